"""Ten short lessons of five cells each: seven on scikit-learn, one on NumPy, two on plain Python.

Blank lines part the cells, and a closing `#:` line is the prose after its cell. `SEED` stands for
the lesson's seed, and the braces in the prose are filled from the lesson's variables.
"""

TOPICS = {
    "counting": """
import random
from collections import Counter
#: We roll a die many times.

dice = random.Random(SEED)
rolls = [dice.randint(1, 6) for _ in range(600)]

counts = Counter(rolls)
print(sorted(counts.items()))
#: A six came up {counts[6]} times.

mean = sum(rolls) / len(rolls)
round(mean, 3)
#: The mean is {mean:.3f}.

print(max(counts.values()) - min(counts.values()))
""",
    "entropy": """
import math
import random
#: Entropy measures how mixed the labels are.

def entropy(p):
    return -sum(q * math.log2(q) for q in (p, 1 - p))

share = random.Random(SEED).uniform(0.1, 0.4)
print(f'{share:.3f}')

bits = entropy(share)
print(f'entropy: {bits:.3f}')
#: The entropy is {bits:.3f} bits.

[round(entropy(p / 10), 2) for p in range(1, 6)]
""",
    "descent": """
import matplotlib.pyplot as plt
import numpy as np
#: We fit a slope by descent.

rng = np.random.default_rng(SEED)
x = rng.normal(size=200)
y = 3 * x + rng.normal(size=200)

slope, losses = 0.0, []
for _ in range(50):
    losses.append(np.mean((slope * x - y) ** 2))
    slope -= 0.1 * np.mean((slope * x - y) * x)

print(f'slope: {slope:.3f}')
#: The slope settles at {slope:.3f}.

plt.plot(losses)
plt.title('Loss')
plt.show()
""",
    "regression": """
import matplotlib.pyplot as plt
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split

X, y = load_diabetes(return_X_y=True)
X.shape
#: There are {X.shape[0]} patients.

X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=SEED)

model = LinearRegression().fit(X_train, y_train)
score = model.score(X_test, y_test)
print(f'score: {score:.3f}')
#: The score is {score:.3f}.

plt.scatter(y_test, model.predict(X_test))
plt.show()
""",
    "logistic": """
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

X, y = load_breast_cancer(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=SEED)

model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X_train, y_train)

accuracy = model.score(X_test, y_test)
print(f'accuracy: {accuracy:.3f}')
#: The accuracy is {accuracy:.1%}.

print(confusion_matrix(y_test, model.predict(X_test)))
""",
    "neighbours": """
import matplotlib.pyplot as plt
from sklearn.datasets import make_moons
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

X, y = make_moons(300, noise=0.3, random_state=SEED)
#: We try several values of k.

ks = [1, 3, 5, 9, 15]
scores = [cross_val_score(KNeighborsClassifier(k), X, y).mean() for k in ks]

best = max(scores)
print(f'best accuracy: {best:.3f}')
#: The best accuracy is {best:.3f}.

plt.plot(ks, scores, marker='o')
plt.show()
""",
    "margins": """
import matplotlib.pyplot as plt
from sklearn.datasets import make_circles
from sklearn.svm import SVC

X, y = make_circles(200, noise=0.1, factor=0.5, random_state=SEED)
#: No line parts two rings.

linear = SVC(kernel='linear').fit(X, y).score(X, y)
print(f'linear: {linear:.3f}')

model = SVC().fit(X, y)
kept = len(model.support_)
print('support vectors:', kept)
#: It keeps {kept} support vectors.

plt.scatter(*X.T, c=model.predict(X))
plt.show()
""",
    "forest": """
import pandas as pd
from sklearn.datasets import load_wine
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split

X, y = load_wine(return_X_y=True, as_frame=True)
print(X.iloc[:3, :3])

X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=SEED)
forest = RandomForestClassifier(50, random_state=SEED).fit(X_train, y_train)

accuracy = forest.score(X_test, y_test)
print(f'accuracy: {accuracy:.3f}')
#: The accuracy is {accuracy:.3f}.

print(pd.Series(forest.feature_importances_, X.columns).nlargest(3).round(3))
""",
    "clusters": """
import matplotlib.pyplot as plt
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import silhouette_score

X, _ = make_blobs(400, centers=4, random_state=SEED)
#: The points have no labels.

model = KMeans(4, n_init=5, random_state=SEED).fit(X)
print(f'inertia: {model.inertia_:.1f}')

silhouette = silhouette_score(X, model.labels_)
print(f'silhouette: {silhouette:.3f}')
#: The silhouette is {silhouette:.3f}.

plt.scatter(*X.T, c=model.labels_)
plt.show()
""",
    "components": """
import matplotlib.pyplot as plt
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA

X, y = load_digits(return_X_y=True)
X, y = X[SEED::2], y[SEED::2]
X.shape
#: Each image has {X.shape[1]} pixels.

model = PCA(2, svd_solver='full').fit(X)
print(model.explained_variance_ratio_.round(3))

kept = model.explained_variance_ratio_.sum()
print(f'kept: {kept:.3f}')
#: Two components keep {kept:.1%} of the variance.

plt.scatter(*model.transform(X).T, c=y, s=5)
plt.show()
""",
}
