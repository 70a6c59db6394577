"""Words that pick out each of the lesson's cells, and the labels that its outputs print."""

TINY = "for features, label in"
TINY_CHART = 'kind="scatter"'
CONSTANT = "def always_fruit"
GENERATOR = "def make_produce"
SPLIT = "def train_test_split"
NEIGHBOUR = "def nearest_neighbour"
PREDICTIONS = "predictions = [nearest_neighbour"
ACCURACY = "def accuracy"
BASELINE = "import Counter"
RULE = "def threshold_rule"
THRESHOLD_SEARCH = "def fit_threshold"
STUMP_SEARCH = "def fit_stump"
LOSSES = "def mse"
CONSTANTS = 'print("mean:"'
PARABOLA = 'ylabel="MSE"'
BOTH_MODELS = "def stump_predict"
NEW_BATCH = "X_new, y_new ="

LABELS = ("fruit", "veg")
