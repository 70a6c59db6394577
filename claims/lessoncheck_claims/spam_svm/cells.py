"""Words that pick out each of the lesson's cells."""

BLOBS = "plt.rcParams"
KMEANS = "kmeans.fit_predict"
SVM = "plt.gca()"
WORDS = "in emails.items()"
EXERCISE_11 = "Your comparison comment"
EXERCISE_12 = "labels = np.zeros"
EXERCISE_13 = "in emails.values()"
