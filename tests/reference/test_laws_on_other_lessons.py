"""The laws fit implementations that have other labels, or a fixed number of features."""

from functools import partial

import pytest

import lessoncheck_properties as laws
import lessoncheck_reference as reference
from lessoncheck_properties.tests import broken


def stump(X, y, *, labels, directions=(1, -1)):
    def right(rule):
        feature, cut, above, below = rule
        return sum((above if x[feature] > cut else below) == it for x, it in zip(X, y, strict=True))

    cuts = [(j, cut) for j in range(len(X[0])) for cut in [-1e9, *(row[j] for row in X)]]
    return max(((*cut, *labels[::way]) for cut in cuts for way in directions), key=right)


@pytest.mark.parametrize("labels", [(0, 1), (-1, 1), ("spam", "ham"), ("veg", "fruit")])
def test_a_stump_may_have_any_two_labels_built_in(labels):
    for given in (None, labels):
        laws.stump_is_optimal(laws.plain_stump(partial(stump, labels=labels), labels=given))
        one_way = partial(stump, labels=labels, directions=(1,))
        with pytest.raises(laws.LawBroken, match="training rows right"):
            laws.stump_is_optimal(laws.plain_stump(one_way, labels=given))


def test_a_stump_has_two_labels():
    with pytest.raises(ValueError, match="two different"):
        laws.plain_stump(stump, labels=(1, 1))


@pytest.mark.parametrize("features", [1, 2, 4])
@pytest.mark.parametrize(
    "law",
    [
        laws.kmeans_never_raises_its_loss,
        laws.kmeans_ends_at_a_fixed_point,
        laws.kmeans_finds_separate_clusters,
    ],
)
def test_kmeans_gets_the_number_of_features_that_it_takes(law, features):
    def fit(X, k, **options):
        assert X.shape[1] == features
        return reference.fit_kmeans(X, k, **options)

    assert law(fit, features=features).examples >= 10


def test_a_snippet_keeps_the_number_of_features():
    with pytest.raises(laws.LawBroken) as found:
        laws.kmeans_ends_at_a_fixed_point(broken.kmeans_that_never_moves, features=2)
    assert "features=2" in found.value.snippet
    with pytest.raises(laws.LawBroken):
        exec(found.value.snippet, {})


def test_other_laws_refuse_a_number_of_features():
    with pytest.raises(TypeError, match="cannot be told"):
        laws.line_is_optimal(reference.fit_least_squares, features=2)
