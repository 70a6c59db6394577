"""The names that the package hands out."""

from .activations import relu, sigmoid, softmax
from .arrays import Floats, Indices, Labels
from .baselines import Constant, fit_majority, fit_mean, fit_median
from .clustering import KMeans, LabelledClusters, fit_cluster_then_label, fit_kmeans
from .datasets import (
    EMAILS,
    VOCABULARY,
    Dataset,
    apartments,
    blobs,
    deliveries,
    emails,
    houses,
    produce,
    spam_blobs,
    tiny_produce,
)
from .descent import Descent, critical_rate, fit_descent, mse_gradient
from .differences import central_differences
from .distances import cosine_similarity, euclidean, manhattan
from .impurity import entropy, gini, shares
from .least_squares import Line, fit_least_squares, fit_normal_equation
from .neighbours import (
    NeighbourClassifier,
    NeighbourRegressor,
    Neighbours,
    fit_knn_classifier,
    fit_knn_regressor,
    nearest,
)
from .outliers import OutlierScore, fit_outlier_score
from .pca import PCA, fit_pca
from .reinforcement import Policy, fit_q_learning, value_iteration
from .scaling import min_max, standardise, unit_length
from .scores import accuracy, error_rate, f1, mae, mse, precision, r2, recall, rmse
from .splits import (
    Model,
    Split,
    apartments_split,
    cross_validate,
    houses_split,
    k_fold,
    produce_split,
)
from .stumps import Stump, fit_stump, fit_stump_exhaustive, fit_threshold, midpoints
from .svm import SVM, fit_svm
from .tally import Tally
from .words import bag_of_words, bags_of_words

__all__ = [
    "EMAILS",
    "PCA",
    "SVM",
    "VOCABULARY",
    "Constant",
    "Dataset",
    "Descent",
    "Floats",
    "Indices",
    "KMeans",
    "LabelledClusters",
    "Labels",
    "Line",
    "Model",
    "NeighbourClassifier",
    "NeighbourRegressor",
    "Neighbours",
    "OutlierScore",
    "Policy",
    "Split",
    "Stump",
    "Tally",
    "accuracy",
    "apartments",
    "apartments_split",
    "bag_of_words",
    "bags_of_words",
    "blobs",
    "central_differences",
    "cosine_similarity",
    "critical_rate",
    "cross_validate",
    "deliveries",
    "emails",
    "entropy",
    "error_rate",
    "euclidean",
    "f1",
    "fit_cluster_then_label",
    "fit_descent",
    "fit_kmeans",
    "fit_knn_classifier",
    "fit_knn_regressor",
    "fit_least_squares",
    "fit_majority",
    "fit_mean",
    "fit_median",
    "fit_normal_equation",
    "fit_outlier_score",
    "fit_pca",
    "fit_q_learning",
    "fit_stump",
    "fit_stump_exhaustive",
    "fit_svm",
    "fit_threshold",
    "gini",
    "houses",
    "houses_split",
    "k_fold",
    "mae",
    "manhattan",
    "midpoints",
    "min_max",
    "mse",
    "mse_gradient",
    "nearest",
    "precision",
    "produce",
    "produce_split",
    "r2",
    "recall",
    "relu",
    "rmse",
    "shares",
    "sigmoid",
    "softmax",
    "spam_blobs",
    "standardise",
    "tiny_produce",
    "unit_length",
    "value_iteration",
]
