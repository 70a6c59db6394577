"""Hypothesis strategies, and laws that any implementation can be held to.

A law is called with the implementation: `stump_is_optimal(fit_stump)`.
"""

from .adapters import plain_line, plain_neighbour, plain_stump
from .laws.data import (
    bag_of_words_marks_presence,
    folds_test_every_row_once,
    split_depends_on_its_seed_alone,
    split_partitions_the_rows,
)
from .laws.descent import (
    descent_converges_below_the_critical_rate,
    descent_diverges_above_the_critical_rate,
    descent_steps_against_the_gradient,
    gradient_matches_finite_differences,
    mini_batch_gradients_average_to_the_full_one,
)
from .laws.invariance import (
    classifier_ignores_label_names,
    classifier_ignores_rotation,
    classifier_ignores_row_order,
    classifier_ignores_scale,
    classifier_ignores_shift,
    classifiers_agree,
    regressor_follows_target_units,
    regressor_ignores_rotation,
    regressor_ignores_row_order,
    regressor_ignores_scale,
    regressor_ignores_shift,
    regressors_agree,
)
from .laws.least_squares import (
    least_squares_solves_the_normal_equations,
    least_squares_survives_dependent_features,
    line_is_optimal,
    line_survives_ill_conditioning,
)
from .laws.neighbours import (
    nearest_neighbour_copies_a_nearest_label,
    nearest_neighbour_is_perfect_on_training,
    neighbours_average,
    neighbours_vote,
    outlier_score_is_distance_to_neighbours,
)
from .laws.reinforcement import policy_earns_the_most, values_satisfy_bellman
from .laws.scores import (
    accuracy_counts_matches,
    error_rate_counts_mistakes,
    mae_averages_absolute_errors,
    majority_maximises_accuracy,
    mean_minimises_mse,
    median_minimises_mae,
    mse_averages_squared_errors,
    rmse_is_a_scaled_distance,
)
from .laws.stumps import (
    stump_is_optimal,
    stump_separates_close_values,
    stump_survives_a_constant_feature,
    sweep_equals_exhaustive_search,
    threshold_is_optimal,
)
from .laws.svm import (
    svm_has_no_duality_gap,
    svm_margin_is_the_widest_gap,
    svm_moves_with_its_data,
    svm_needs_only_its_support_vectors,
    svm_predicts_by_side,
    svm_satisfies_kkt,
    svm_trades_scale_for_penalty,
    svms_agree,
)
from .laws.unsupervised import (
    kmeans_ends_at_a_fixed_point,
    kmeans_finds_separate_clusters,
    kmeans_never_raises_its_loss,
    one_label_names_a_whole_cluster,
    pca_keeps_the_most_variance,
)
from .outcomes import LawBroken, LawHeld, LawUndecided
from .search import Law, law

__all__ = [
    "Law",
    "LawBroken",
    "LawHeld",
    "LawUndecided",
    "accuracy_counts_matches",
    "bag_of_words_marks_presence",
    "classifier_ignores_label_names",
    "classifier_ignores_rotation",
    "classifier_ignores_row_order",
    "classifier_ignores_scale",
    "classifier_ignores_shift",
    "classifiers_agree",
    "descent_converges_below_the_critical_rate",
    "descent_diverges_above_the_critical_rate",
    "descent_steps_against_the_gradient",
    "error_rate_counts_mistakes",
    "folds_test_every_row_once",
    "gradient_matches_finite_differences",
    "kmeans_ends_at_a_fixed_point",
    "kmeans_finds_separate_clusters",
    "kmeans_never_raises_its_loss",
    "law",
    "least_squares_solves_the_normal_equations",
    "least_squares_survives_dependent_features",
    "line_is_optimal",
    "line_survives_ill_conditioning",
    "mae_averages_absolute_errors",
    "majority_maximises_accuracy",
    "mean_minimises_mse",
    "median_minimises_mae",
    "mini_batch_gradients_average_to_the_full_one",
    "mse_averages_squared_errors",
    "nearest_neighbour_copies_a_nearest_label",
    "nearest_neighbour_is_perfect_on_training",
    "neighbours_average",
    "neighbours_vote",
    "one_label_names_a_whole_cluster",
    "outlier_score_is_distance_to_neighbours",
    "pca_keeps_the_most_variance",
    "plain_line",
    "plain_neighbour",
    "plain_stump",
    "policy_earns_the_most",
    "regressor_follows_target_units",
    "regressor_ignores_rotation",
    "regressor_ignores_row_order",
    "regressor_ignores_scale",
    "regressor_ignores_shift",
    "regressors_agree",
    "rmse_is_a_scaled_distance",
    "split_depends_on_its_seed_alone",
    "split_partitions_the_rows",
    "stump_is_optimal",
    "stump_separates_close_values",
    "stump_survives_a_constant_feature",
    "svm_has_no_duality_gap",
    "svm_margin_is_the_widest_gap",
    "svm_moves_with_its_data",
    "svm_needs_only_its_support_vectors",
    "svm_predicts_by_side",
    "svm_satisfies_kkt",
    "svm_trades_scale_for_penalty",
    "svms_agree",
    "sweep_equals_exhaustive_search",
    "threshold_is_optimal",
    "values_satisfy_bellman",
]
