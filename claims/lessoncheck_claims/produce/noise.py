"""Error that no model can remove, and what chasing it costs."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from scipy import stats

from lessoncheck import Evidence, Stated, claim, conditional, expect, on_average
from lessoncheck_reference import (
    Constant,
    Floats,
    fit_knn_classifier,
    fit_least_squares,
    mse,
)

from ..facts.produce import FRUIT_CENTRE, SPREAD, SWEETNESS, VEG_CENTRE, IdealRule, draw, experiment
from ..facts.scoring import hits, score
from . import cells

# Numbers of neighbours, for the lesson's 60 training items.
_FLEXIBLE, _BALANCED, _STIFF = 1, 11, 59


@claim(
    "produce.some-veg-sweeter",
    "The generator makes some vegetables that are sweeter than some fruit.",
    at="groups in make_produce",
    cells=cells.GENERATOR,
    foil={"spread": 0.1},
)
def some_veg_sweeter(rng: np.random.Generator, spread: float = SPREAD) -> Evidence:
    X, y = draw(rng, 10_000, spread=spread)
    fruit, veg = (X[y == label, SWEETNESS][:4000] for label in cells.LABELS)
    return on_average(veg > fruit, "share of pairs in which the veg is sweeter", above=0.01)


@claim(
    "produce.sweet-veg-unclassifiable",
    "Vegetables that are sweeter than some fruit defeat every rule on the two features.",
    at=["No rule based on", "groups in make_produce"],
    cells=cells.NEW_BATCH,
    foil={"resembles": "veg"},
    why="Crunchiness still gives many of the sweet vegetables away.",
    correction="Say that no rule can get all of them right. Crunchiness gives many sweet "
    "vegetables away; the hopeless ones resemble fruit in both features.",
)
def sweet_veg_unclassifiable(rng: np.random.Generator, resembles: str = "fruit") -> Evidence:
    # A rule cannot tell a vegetable from the fruit around it. Where fruit is the commoner class,
    # winning the vegetables costs more mistakes than it saves.
    X, y = draw(rng, 10_000)
    alike = (X[:, SWEETNESS] > 5) & (IdealRule().predict(X) == resembles)
    new = experiment().new
    rescued = hits(IdealRule(), new)[(new.y == "veg") & (new.X[:, SWEETNESS] > 5)]
    return conditional(
        "the vegetable resembles fruit in crunchiness too",
        inside=on_average(y[alike] == "fruit", "share of fruit among such items", above=0.5),
        outside=expect(
            ~rescued,
            f"the best rule is right on {rescued.sum()} of the {len(rescued)} new vegetables "
            "with a sweetness above 5",
        ),
    )


@claim(
    "produce.best-classifier-below-100",
    "The best rule that could exist for this generator still makes mistakes.",
    at=["best possible classifier ... {ceiling}", "Third, some error"],
    cells=cells.GENERATOR,
    foil=[{"ceiling": "80%"}, {"spread": 0.01}],
)
def best_classifier_below_100(
    ceiling: Stated, rng: np.random.Generator, spread: float = SPREAD
) -> Iterator[Evidence]:
    limit = stats.norm.cdf(np.linalg.norm(FRUIT_CENTRE - VEG_CENTRE) / (2 * spread))
    yield expect(limit < float(ceiling) <= 1, f"the ideal rule's accuracy is {limit:.3f} in theory")
    right = hits(IdealRule(), draw(rng, 40_000, spread=spread))
    # Twelve standard errors to either side.
    yield on_average(right, "simulated", above=limit - 0.02, below=limit + 0.02)


@cache
def _accuracies(k: int, seed: int) -> Floats:
    """k-NN's accuracy on new items, for a run of training sets that is the same for every k."""
    rng = np.random.default_rng(abs(seed))
    runs = 40 if k == _STIFF else 250  # The stiff model is slow, and far behind.
    return np.array(
        [score(fit_knn_classifier(*draw(rng, 60), k=k), draw(rng, 200)) for _ in range(runs)]
    )


def _beats(better: int, worse: int, seed: int) -> Evidence:
    ahead, behind = _accuracies(better, seed), _accuracies(worse, seed)
    runs = min(len(ahead), len(behind))
    return on_average(ahead[:runs] - behind[:runs], f"lead of {better}-NN over {worse}-NN", above=0)


@claim(
    "produce.chasing-errors-fits-noise",
    "A model in between beats both one that fits every training item and one that ignores them.",
    at=["Chasing the last few", "too simple ... too flexible"],
    cells=cells.NEW_BATCH,
    foil={"k": _STIFF},
)
def chasing_errors_fits_noise(seed: int, k: int = _BALANCED) -> Iterator[Evidence]:
    yield _beats(k, _FLEXIBLE, seed)
    constant = score(Constant("fruit"), experiment().new)
    yield on_average(_accuracies(k, seed) - constant, "over a constant answer", above=0)


def _regression_error(rng: np.random.Generator, features: int) -> float:
    """Least squares on 20 rows, each of whose features is a noisy reading of the target."""
    target = rng.normal(size=60)
    X = target[:, None] + rng.normal(scale=2, size=(60, features))
    return mse(fit_least_squares(X[:20], target[:20]).predict(X[20:]), target[20:])


@claim(
    "produce.flexibility-helps-then-hurts",
    "More flexibility helps until a model fits noise, and from there on it does harm.",
    at="Assuming more flexibility",
    cells=cells.GENERATOR,
    foil={"k": _FLEXIBLE},
    why="Far beyond the point of fitting the training set exactly, the error can fall again.",
    correction="Say that it usually hurts after that. Some models improve again once they are "
    "far more flexible than is needed to fit the training set exactly.",
)
def flexibility_helps_then_hurts(
    seed: int, rng: np.random.Generator, k: int = _BALANCED
) -> Evidence:
    # With its intercept, a fit on 19 features passes through all 20 rows.
    worse = [_regression_error(rng, 200) > _regression_error(rng, 19) for _ in range(100)]
    return conditional(
        "flexibility stops at the point where the model fits its training set exactly",
        inside=[_beats(k, _STIFF, seed), _beats(k, _FLEXIBLE, seed)],
        outside=on_average(
            worse,
            "share of regressions on 20 rows in which 200 features do worse than 19",
            above=0.5,
        ),
        fine_print=True,
    )
