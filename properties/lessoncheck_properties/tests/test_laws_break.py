"""Every law has to be seen to fail."""

from inspect import getmembers

import pytest
from sklearn.tree import DecisionTreeClassifier

import lessoncheck_properties as laws
import lessoncheck_reference as reference
from lessoncheck_properties.tests import broken


def tree_of_depth_one(X, y):
    """It minimises impurity, which is not the number of mistakes."""
    return DecisionTreeClassifier(max_depth=1, random_state=0).fit(X, y)


CASES = [
    (laws.mse_averages_squared_errors, reference.mae),
    (laws.rmse_is_a_scaled_distance, reference.mse),
    (laws.mae_averages_absolute_errors, broken.mean_of_signed_errors),
    (laws.accuracy_counts_matches, reference.error_rate),
    (laws.error_rate_counts_mistakes, reference.accuracy),
    (laws.mean_minimises_mse, reference.fit_median),
    (laws.median_minimises_mae, reference.fit_mean),
    (laws.majority_maximises_accuracy, broken.first_label),
    (laws.split_partitions_the_rows, broken.overlapping_split),
    (laws.split_depends_on_its_seed_alone, broken.split_without_shuffling),
    (laws.folds_test_every_row_once, broken.folds_that_drop_the_remainder),
    (laws.bag_of_words_marks_presence, broken.bag_of_substrings),
    (laws.bag_of_words_marks_presence, broken.bag_of_counts),
    (laws.nearest_neighbour_is_perfect_on_training, broken.neighbour_by_first_feature),
    (laws.nearest_neighbour_copies_a_nearest_label, broken.neighbour_along_the_axes),
    (laws.neighbours_vote, broken.neighbour_that_ignores_k),
    (laws.neighbours_average, broken.neighbour_that_ignores_k),
    (laws.outlier_score_is_distance_to_neighbours, broken.outlier_score_from_one_neighbour),
    (laws.stump_is_optimal, broken.stump_on_first_feature),
    (laws.stump_is_optimal, broken.stump_in_one_direction),
    (laws.stump_is_optimal, tree_of_depth_one),
    (laws.threshold_is_optimal, broken.threshold_kept_inside_the_data),
    (laws.stump_separates_close_values, broken.stump_with_plain_midpoint),
    (laws.stump_survives_a_constant_feature, broken.first_label),
    (laws.sweep_equals_exhaustive_search, (reference.fit_stump, broken.stump_on_first_feature)),
    (laws.least_squares_solves_the_normal_equations, broken.line_through_the_origin),
    (laws.least_squares_solves_the_normal_equations, reference.fit_knn_regressor),
    (laws.least_squares_survives_dependent_features, broken.line_with_a_penalty),
    (laws.line_is_optimal, broken.line_through_the_origin),
    (laws.line_survives_ill_conditioning, broken.line_from_the_squared_matrix),
    (laws.gradient_matches_finite_differences, broken.gradient_without_its_factor_of_two),
    (laws.mini_batch_gradients_average_to_the_full_one, broken.gradient_of_the_sum),
    (laws.descent_steps_against_the_gradient, broken.descent_that_updates_in_turn),
    (laws.descent_converges_below_the_critical_rate, broken.descent_at_double_rate),
    (laws.descent_diverges_above_the_critical_rate, broken.descent_at_half_rate),
    (laws.svm_satisfies_kkt, broken.svm_that_ignores_c),
    (laws.svm_has_no_duality_gap, broken.svm_without_intercept),
    (laws.svm_margin_is_the_widest_gap, broken.svm_with_half_the_margin),
    (laws.svm_margin_is_the_widest_gap, broken.svm_that_ignores_c),
    (laws.svm_needs_only_its_support_vectors, broken.svm_between_the_class_means),
    (laws.svm_predicts_by_side, broken.svm_with_swapped_classes),
    (laws.svm_trades_scale_for_penalty, broken.svm_that_ignores_c),
    (laws.svm_moves_with_its_data, broken.svm_that_skips_a_row),
    (laws.svms_agree, (reference.fit_svm, broken.svm_that_ignores_c)),
    (laws.kmeans_never_raises_its_loss, broken.kmeans_that_overshoots),
    (laws.kmeans_ends_at_a_fixed_point, broken.kmeans_that_never_moves),
    (laws.kmeans_finds_separate_clusters, broken.kmeans_from_one_point),
    (laws.one_label_names_a_whole_cluster, broken.clusters_named_in_order),
    (laws.pca_keeps_the_most_variance, broken.pca_without_centring),
    (laws.values_satisfy_bellman, broken.policy_without_foresight),
    (laws.policy_earns_the_most, broken.policy_without_foresight),
    (laws.classifier_ignores_row_order, broken.neighbour_that_skips_the_last_row),
    (laws.classifier_ignores_label_names, broken.neighbours_that_favour_fruit),
    (laws.classifier_ignores_shift, broken.neighbour_by_dot_product),
    (laws.classifier_ignores_scale, broken.neighbour_on_rounded_rows),
    (laws.classifier_ignores_rotation, reference.fit_stump),
    (laws.classifiers_agree, (reference.fit_stump, reference.fit_knn_classifier)),
    (laws.regressor_ignores_row_order, broken.first_label),
    (laws.regressor_ignores_shift, broken.line_through_the_origin),
    (laws.regressor_ignores_scale, broken.line_with_a_penalty),
    (laws.regressor_ignores_rotation, broken.neighbour_along_the_axes),
    (laws.regressor_follows_target_units, broken.line_through_the_origin),
    (laws.regressors_agree, (reference.fit_least_squares, broken.line_with_a_penalty)),
]


@pytest.mark.parametrize(
    ("law", "implementation"), CASES, ids=lambda each: getattr(each, "__name__", "pair")
)
def test_law_breaks_and_its_snippet_breaks_it_again(law, implementation):
    with pytest.raises(laws.LawBroken) as found:
        law(implementation)
    assert type(found.value.__cause__) is AssertionError, "it crashed; the law did not catch it"
    with pytest.raises(laws.LawBroken) as again:
        exec(found.value.snippet, {})
    assert str(again.value) == str(found.value)


def test_every_law_is_seen_to_break():
    public = {each for _, each in getmembers(laws) if isinstance(each, laws.Law)}
    assert {law for law, _ in CASES} == public
