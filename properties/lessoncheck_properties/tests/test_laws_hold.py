"""Every law, on the reference and on scikit-learn."""

from functools import partial
from inspect import getmembers

import pytest

import lessoncheck_properties as laws
import lessoncheck_reference as reference
from lessoncheck_properties import scikit

# Each law, and the functions that it judges, which have the same name in both libraries.
BOTH = {
    laws.mse_averages_squared_errors: "mse",
    laws.rmse_is_a_scaled_distance: "rmse",
    laws.mae_averages_absolute_errors: "mae",
    laws.accuracy_counts_matches: "accuracy",
    laws.error_rate_counts_mistakes: "error_rate",
    laws.mean_minimises_mse: "fit_mean",
    laws.median_minimises_mae: "fit_median",
    laws.majority_maximises_accuracy: "fit_majority",
    laws.split_partitions_the_rows: "apartments_split",
    laws.split_depends_on_its_seed_alone: "apartments_split",
    laws.folds_test_every_row_once: "k_fold",
    laws.bag_of_words_marks_presence: "bag_of_words",
    laws.nearest_neighbour_is_perfect_on_training: "fit_knn_classifier",
    laws.nearest_neighbour_copies_a_nearest_label: "fit_knn_classifier",
    laws.neighbours_vote: "fit_knn_classifier",
    laws.neighbours_average: "fit_knn_regressor",
    laws.outlier_score_is_distance_to_neighbours: "fit_outlier_score",
    laws.stump_is_optimal: "fit_stump",
    laws.threshold_is_optimal: "fit_threshold",
    laws.stump_separates_close_values: "fit_stump",
    laws.stump_survives_a_constant_feature: "fit_stump",
    laws.least_squares_solves_the_normal_equations: "fit_least_squares",
    laws.least_squares_survives_dependent_features: "fit_least_squares",
    laws.line_is_optimal: "fit_least_squares",
    laws.line_survives_ill_conditioning: "fit_least_squares",
    laws.gradient_matches_finite_differences: "mse_gradient",
    laws.mini_batch_gradients_average_to_the_full_one: "mse_gradient",
    laws.descent_steps_against_the_gradient: "fit_descent",
    laws.descent_converges_below_the_critical_rate: "fit_descent",
    laws.descent_diverges_above_the_critical_rate: "fit_descent",
    laws.svm_satisfies_kkt: "fit_svm",
    laws.svm_has_no_duality_gap: "fit_svm",
    laws.svm_margin_is_the_widest_gap: "fit_svm",
    laws.svm_needs_only_its_support_vectors: "fit_svm",
    laws.svm_predicts_by_side: "fit_svm",
    laws.svm_trades_scale_for_penalty: "fit_svm",
    laws.svm_moves_with_its_data: "fit_svm",
    laws.kmeans_never_raises_its_loss: "fit_kmeans",
    laws.kmeans_ends_at_a_fixed_point: "fit_kmeans",
    laws.kmeans_finds_separate_clusters: "fit_kmeans",
    laws.one_label_names_a_whole_cluster: "fit_cluster_then_label",
    laws.pca_keeps_the_most_variance: "fit_pca",
    laws.classifier_ignores_row_order: "fit_knn_classifier",
    laws.classifier_ignores_label_names: "fit_knn_classifier",
    laws.classifier_ignores_shift: "fit_knn_classifier",
    laws.classifier_ignores_scale: "fit_knn_classifier",
    laws.classifier_ignores_rotation: "fit_knn_classifier",
    laws.regressor_ignores_row_order: "fit_least_squares fit_knn_regressor",
    laws.regressor_ignores_shift: "fit_least_squares fit_knn_regressor",
    laws.regressor_ignores_scale: "fit_least_squares fit_knn_regressor",
    laws.regressor_ignores_rotation: "fit_least_squares fit_knn_regressor",
    laws.regressor_follows_target_units: "fit_least_squares fit_knn_regressor",
}
# scikit-learn has nothing like these, or settles their ties by the order of the rows.
REFERENCE_ONLY = {
    laws.split_partitions_the_rows: "houses_split produce_split",
    laws.split_depends_on_its_seed_alone: "houses_split produce_split",
    laws.stump_is_optimal: "fit_stump_exhaustive",
    laws.stump_separates_close_values: "fit_stump_exhaustive",
    laws.classifier_ignores_row_order: "fit_stump fit_svm",
    laws.classifier_ignores_label_names: "fit_stump fit_svm",
    laws.classifier_ignores_shift: "fit_stump fit_svm",
    laws.classifier_ignores_scale: "fit_stump",
    laws.classifier_ignores_rotation: "fit_svm",
    laws.least_squares_solves_the_normal_equations: "fit_normal_equation",
    laws.values_satisfy_bellman: "value_iteration",
    laws.policy_earns_the_most: "value_iteration fit_q_learning",
}


def single(library, label, table):
    return [
        pytest.param(law, getattr(library, name), id=f"{law.__name__}-{label}-{name}")
        for law, names in table.items()
        for name in names.split()
    ]


def pair(law, name, theirs=None, **options):
    fits = getattr(reference, name), theirs or getattr(scikit, name)
    return pytest.param(
        law, tuple(partial(fit, **options) for fit in fits), id=f"{law.__name__}-{name}"
    )


CASES = [
    *single(reference, "reference", BOTH),
    *single(reference, "reference", REFERENCE_ONLY),
    *single(scikit, "sklearn", BOTH),
    pair(laws.sweep_equals_exhaustive_search, "fit_stump", reference.fit_stump_exhaustive),
    pair(laws.classifiers_agree, "fit_majority"),
    pair(laws.classifiers_agree, "fit_knn_classifier", k=3),
    pair(laws.svms_agree, "fit_svm"),
    pair(laws.regressors_agree, "fit_mean"),
    pair(laws.regressors_agree, "fit_median"),
    pair(laws.regressors_agree, "fit_knn_regressor", k=2),
    pair(laws.regressors_agree, "fit_least_squares"),
    pair(laws.regressors_agree, "fit_normal_equation", scikit.fit_least_squares),
]


@pytest.mark.parametrize(("law", "implementation"), CASES)
def test_law_holds(law, implementation):
    assert law(implementation).examples >= 10


def test_every_law_is_run():
    public = {each for _, each in getmembers(laws) if isinstance(each, laws.Law)}
    assert {case.values[0] for case in CASES} == public
