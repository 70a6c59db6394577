"""Implementations with one defect each, named for it."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np

import lessoncheck_reference as reference
from lessoncheck_properties.adapters import RowByRow


def mean_of_signed_errors(predicted, actual):
    return np.mean(np.subtract(predicted, actual))


def first_label(X, y):
    return reference.Constant(y[0])


def overlapping_split(n, fraction, *, seed):
    train, test = reference.produce_split(n, fraction, seed=seed)
    return train, [*test[1:], train[0]]


def split_without_shuffling(n, fraction, *, seed):
    return range(int(n * fraction)), range(int(n * fraction), n)


def folds_that_drop_the_remainder(n, folds, *, seed):
    return reference.k_fold(n - n % folds, folds, seed=seed)


def bag_of_substrings(text, vocabulary):
    return [int(word in text) for word in vocabulary]


def bag_of_counts(text, vocabulary):
    return [text.split().count(word) for word in vocabulary]


def neighbour_by_first_feature(X, y, *, k=1):
    model = reference.fit_knn_classifier(X[:, :1], y, k=k)
    return SimpleNamespace(predict=lambda rows: model.predict(rows[:, :1]))


def neighbour_along_the_axes(X, y):
    return RowByRow(lambda row: y[np.abs(X - row).sum(axis=1).argmin()])


def neighbour_by_dot_product(X, y):
    return RowByRow(lambda row: y[(X @ row).argmax()])


def neighbour_on_rounded_rows(X, y):
    return RowByRow(lambda row: y[((X.round() - row) ** 2).sum(axis=1).argmin()])


def neighbour_that_skips_the_last_row(X, y):
    return reference.fit_knn_classifier(X[:-1], y[:-1])


def neighbour_that_ignores_k(X, y, *, k):
    return reference.fit_knn_classifier(X, y)


def neighbours_that_favour_fruit(X, y):
    return RowByRow(lambda row: min(y[reference.nearest(X, [row], 2).indices[0]]))


def outlier_score_from_one_neighbour(X, *, k):
    return reference.fit_outlier_score(X, k=1)


def stump_on_first_feature(X, y):
    return reference.fit_stump(X[:, :1], y)


def stump_in_one_direction(X, y):
    rules = [
        reference.fit_threshold(X, y, feature=feature, above="fruit", below="veg")
        for feature in range(X.shape[1])
    ]
    return max(rules, key=lambda rule: reference.accuracy(rule.predict(X), y))


def threshold_kept_inside_the_data(X, y, *, feature, above, below):
    rule = reference.fit_threshold(X, y, feature=feature, above=above, below=below)
    return replace(rule, threshold=max(rule.threshold, X[:, feature].min()))


def stump_with_plain_midpoint(X, y):
    return replace(reference.fit_stump(X, y), threshold=X.mean())


def line_through_the_origin(X, y):
    return reference.Line(np.linalg.lstsq(X, y, rcond=None)[0], 0.0)


def line_with_a_penalty(X, y):
    centred = X - X.mean(axis=0)
    w = np.linalg.solve(centred.T @ centred + 0.01 * np.eye(X.shape[1]), centred.T @ y)
    return reference.Line(w, y.mean() - X.mean(axis=0) @ w)


def line_from_the_squared_matrix(X, y):
    A = np.column_stack([X, np.ones(len(X))])
    theta = np.linalg.pinv(A.T @ A) @ A.T @ y
    return reference.Line(theta[:-1], theta[-1])


def gradient_without_its_factor_of_two(X, y, w, b):
    dw, db = reference.mse_gradient(X, y, w, b)
    return dw / 2, db / 2


def gradient_of_the_sum(X, y, w, b):
    dw, db = reference.mse_gradient(X, y, w, b)
    return dw * len(X), db * len(X)


def descent_that_updates_in_turn(X, y, *, rate, max_steps, start):
    w, b = start
    for _ in range(max_steps):
        w = w - rate * reference.mse_gradient(X, y, w, b)[0]
        b = b - rate * reference.mse_gradient(X, y, w, b)[1]
    return reference.Line(w, b)


def descent_at_double_rate(X, y, *, rate, **options):
    return reference.fit_descent(X, y, rate=2 * rate, **options)


def descent_at_half_rate(X, y, *, rate, **options):
    return reference.fit_descent(X, y, rate=rate / 2, **options)


def svm_that_ignores_c(X, y, *, C):
    return reference.fit_svm(X, y, C=0.05)


def svm_without_intercept(X, y, *, C):
    return replace(reference.fit_svm(X, y, C=C), b=0.0)


def svm_with_half_the_margin(X, y, *, C):
    model = reference.fit_svm(X, y, C=C)
    return SimpleNamespace(w=model.w, margin=model.margin / 2, predict=model.predict)


def svm_between_the_class_means(X, y, *, C):
    w = X[y == 1].mean(axis=0) - X[y == -1].mean(axis=0)
    return replace(reference.fit_svm(X, y, C=C), w=w)


def svm_with_swapped_classes(X, y, *, C):
    return replace(reference.fit_svm(X, y, C=C), classes=np.array([1, -1]))


def svm_that_skips_a_row(X, y, *, C):
    return reference.fit_svm(X[1:], y[1:], C=C) if len(set(y[1:])) == 2 else reference.fit_svm(X, y)


def kmeans_that_overshoots(X, k, *, start, max_steps):
    model = reference.fit_kmeans(X, k, start=start, max_steps=max_steps)
    return replace(model, centres=start + 3 * max_steps * (model.centres - start))


def kmeans_that_never_moves(X, k):
    return reference.fit_kmeans(X, k, max_steps=0)


def kmeans_from_one_point(X, k):
    return reference.fit_kmeans(X, k, start=[X.mean(axis=0)] * k, max_steps=0)


def clusters_named_in_order(X, y, unlabelled, *, k):
    return replace(reference.fit_cluster_then_label(X, y, unlabelled, k=k), names=np.sort(y))


def pca_without_centring(X, k):
    components = np.linalg.svd(X)[2][:k]
    return replace(reference.fit_pca(X, k), components=components)


def policy_without_foresight(moves, rewards, *, discount):
    return reference.Policy(rewards)
