"""What training and test errors say about new data."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.polynomial import Polynomial

from lessoncheck import (
    Evidence,
    Picture,
    Stated,
    claim,
    conditional,
    equals,
    expect,
    on_average,
)
from lessoncheck_reference import Floats, fit_least_squares, mse

from ..facts import rents
from ..facts.charts import marks
from ..facts.holdout import (
    RENT_STUDY,
    Study,
    close_estimates,
    held_out_error_is_fair,
    simulate,
    training_error_flatters,
    wide_gaps,
)
from ..facts.markets import (
    CURVED_RENTS,
    LARGE_APARTMENTS,
    RENTS,
    Market,
    fit_lines,
    fit_memorisers,
)

AMPLE = Study(RENTS, training_rows=200, test_rows=300)
SKEWED = replace(AMPLE, training_survey=RENTS.draw_bargains, test_survey=RENTS.draw_bargains)
MEMORISERS = replace(RENT_STUDY, test_rows=100, learner=fit_memorisers)
# A model that is told the trend adapts to no sample, so its training error flatters nothing.
TOLD_THE_TREND = replace(RENT_STUDY, learner=lambda sample: RENTS.trend)
# Large apartments on the very same line: the kindest case for extrapolation.
SAME_TREND = replace(LARGE_APARTMENTS, trend=RENTS.trend)


def _beyond_the_training(what: Stated) -> Market:
    """Where inputs come from that lie outside the training set, or outside its distribution."""
    if what == "distribution":
        return LARGE_APARTMENTS
    names_of_a_sample = ("set", "data", "dataset", "sample", "samples", "examples", "split")
    assert what in names_of_a_sample, f"the training {what} is neither a set nor a distribution"
    return CURVED_RENTS


def _extrapolation() -> Picture:
    areas = np.linspace(CURVED_RENTS.smallest, LARGE_APARTMENTS.largest, 16)
    line = fit_least_squares(*rents.TABLE).predict(areas[:, None])
    series = (
        marks("the ten apartments", np.column_stack(rents.TABLE)),
        marks("a true trend that fits them too", np.c_[areas, CURVED_RENTS.trend(areas)], "dashed"),
        marks("the fitted line", np.c_[areas, line], "line"),
    )
    return Picture("A line can fit its own range and fail beyond it", series, "area (m²)", "rent")


def _estimates(seed: int, *, test: Market, use: Market) -> Evidence:
    """The error on a test set from one market tells the error where the line is used."""
    study = replace(AMPLE, market=use, training_survey=CURVED_RENTS.draw, test_survey=test.draw)
    errors = simulate(study, seed)
    trained, tested, used = (
        f"{it.smallest} to {it.largest} m²" for it in (CURVED_RENTS, test, use)
    )
    what = (
        f"a line is fitted at {trained} and tested at {tested}, but used at {used}; "
        "its test MSE divided by its MSE in use"
    )
    ratios = errors.test / errors.true
    return on_average(ratios, what, above=0.8, below=1.25, picture=_extrapolation())


@claim(
    "apartments.generalisation-outside-distribution",
    "Generalisation, which a test error estimates, is about inputs from outside the training "
    "{what}.",
    at="part of the training {what:word}",
    foil={"what": "set"},
    known=True,
    why="Generalisation is about new inputs from the same distribution. A test error says nothing "
    "about inputs from outside it, where the real error can be a hundred times larger.",
    correction="Write “training set”. New inputs should come from the same distribution: a random "
    "split says nothing about any others.",
)
def generalisation_defined(what: Stated, seed: int) -> Evidence:
    return _estimates(seed, test=CURVED_RENTS, use=_beyond_the_training(what))


@claim(
    "apartments.test-isolated-from-distribution",
    "A sound test set has to be kept apart from the training {what}.",
    at="isolated from the training {what:word}",
    foil={"what": "set"},
    known=True,
    why="It is the rows that must be kept apart, not the distribution. A test set from another "
    "distribution misjudges the error that the model will really make.",
    correction="Write “training set”. The two sets should share their distribution, and no rows.",
)
def isolated_test_set(what: Stated, seed: int) -> Evidence:
    return _estimates(seed, test=_beyond_the_training(what), use=CURVED_RENTS)


@claim(
    "apartments.training-error-optimistic",
    "The training error is nearly always below the true error.",
    at="In-sample training error",
    foil={"study": TOLD_THE_TREND},
)
def training_error_optimistic(seed: int, study: Study = RENT_STUDY) -> Iterator[Evidence]:
    errors = simulate(study, seed)
    yield training_error_flatters(study, seed)
    yield on_average(errors.training < errors.true, "share of runs in which it is lower", above=0.8)


@claim(
    "apartments.training-scores-inherently-optimistic",
    "A training score is by its nature better than the score on new data.",
    at="Training scores ... memorization baselines",
    cells=rents.SPLIT_CELL,
    foil={"study": TOLD_THE_TREND},
    why="On many splits of the lesson's own table, the line does better on its test rows.",
    correction="Say that training scores tend to be optimistic.",
)
def inherently_optimistic(seed: int, study: Study = RENT_STUDY) -> Evidence:
    splits = rents.on_every_split(fit_least_squares)
    reversals = sum(scores.test < scores.training for scores in splits)
    return conditional(
        "it is meant on average",
        inside=training_error_flatters(study, seed),
        outside=expect(
            reversals == 0,
            f"the line scores worse in training on {reversals} of the {len(splits)} splits",
        ),
    )


@claim(
    "apartments.flexible-model-memorises",
    "A model with enough freedom fits its training rows exactly, and new ones very badly.",
    at="flexible model ... error to {error}",
    foil={"degree": 3},
    why="No model can fit two rows that have the same input and different labels.",
    correction="Add that this takes distinct inputs: no model fits two labels for one input.",
)
def flexible_model_memorises(error: Stated, degree: int = 9) -> Evidence:
    def memorises(areas: Floats, prices: Floats, rows: str) -> Evidence:
        missed = mse(Polynomial.fit(areas, prices, degree)(areas), prices)
        # An exact fit leaves only rounding, near 1e-25.
        return expect(abs(missed - float(error)) < 1e-12, f"{rows} has training MSE {missed:.3f}")

    curve = Polynomial.fit(rents.AREAS, rents.RENTS, degree)
    return conditional(
        "equal inputs have equal labels",
        inside=[
            memorises(rents.AREAS, rents.RENTS, f"a curve of degree {degree} through the table"),
            expect(curve(80) < 0, f"it prices 80 m² at {curve(80):.1f}"),
        ],
        outside=memorises(
            np.append(rents.AREAS, 48),
            np.append(rents.RENTS, 11.4),
            "with a second 48 m² apartment, at 11.4, the curve",
        ),
        fine_print=True,
    )


@claim(
    "apartments.test-error-unbiased",
    "Keeping rows out of training is enough to make their error an unbiased estimate.",
    at=["an unbiased estimate", "apart from the start"],
    foil={"study": replace(RENT_STUDY, test_survey=LARGE_APARTMENTS.draw)},
    why="Rows that were held out of a biased survey are as biased as the rest of it.",
    correction="Add that the test rows must be a random sample of the data that the model will "
    "meet, and play no part in choosing it.",
)
def held_out_error_unbiased(seed: int, study: Study = RENT_STUDY) -> Evidence:
    errors = simulate(SKEWED, seed)
    what = "with a survey that finds only cheap apartments, test MSE divided by the MSE on new data"
    return conditional(
        "the test rows are drawn at random from the data that the model will meet",
        inside=held_out_error_is_fair(study, seed),
        outside=on_average(errors.test / errors.true, what, above=0.9, below=1.1),
    )


@claim(
    "apartments.gap-means-overfitting",
    "A test error far above the training error shows that the model learned noise.",
    at=["substantially higher test error", "This failure mode"],
    foil={"sound": replace(AMPLE, test_rows=1)},
    why="A sound model shows the same gap when the test set is tiny, or when the market has moved.",
    correction="Say that such a gap suggests overfitting. A tiny test set, or one from a changed "
    "market, opens it too.",
)
def gap_means_overfitting(seed: int, sound: Study = AMPLE) -> Evidence:
    dearer = replace(RENTS, trend=lambda area: 1.3 * RENTS.trend(area))
    shifted = replace(AMPLE, test_survey=dearer.draw)
    return conditional(
        "the test set is large and comes from the training distribution",
        inside=[
            wide_gaps(MEMORISERS, seed, "a memoriser", above=0.9),
            wide_gaps(sound, seed, "a well-fitted line", below=0.05),
        ],
        outside=wide_gaps(shifted, seed, "that line, after rents rise by 30%,", below=0.05),
    )


@claim(
    "apartments.test-set-large-and-representative",
    "A test set gives a reliable error only if it is both large and typical.",
    at=["A rigorous test set", "stable error estimation"],
    foil=[{"good": RENT_STUDY}, {"good": SKEWED}],
)
def large_and_representative(seed: int, good: Study = AMPLE) -> Iterator[Evidence]:
    errors = simulate(SKEWED, seed)
    yield close_estimates(good, seed, above=0.9)
    yield close_estimates(RENT_STUDY, seed, below=0.5)
    what = "on 300 cheap apartments only, test MSE divided by the MSE on new data"
    yield on_average(errors.test / errors.true, what, below=0.5)


@claim(
    "apartments.small-test-high-variance",
    "The error on a few test rows varies widely.",
    at=[
        "high-variance performance estimates",
        "With only {rows} apartments, this",
        "variance in error estimation",
        "only {commented} apartments: another split",
    ],
    cells=rents.SPLIT_CELL,
    foil={"small": AMPLE},
)
def small_test_high_variance(
    rows: Stated, commented: Stated, seed: int, small: Study = RENT_STUDY
) -> Iterator[Evidence]:
    yield from (
        equals(stated, len(rents.trials()[0].test.y), what="the number of test rows")
        for stated in (rows, commented)
    )
    yield close_estimates(small, seed, below=0.5)
    yield close_estimates(AMPLE, seed, above=0.9)


@claim(
    "apartments.biased-data-skews-both",
    "A biased sample misleads the model, and its score too.",
    at=["biased or unrepresentative", "data distribution they observe"],
    foil={"study": AMPLE},
)
def biased_data_skews_both(seed: int, study: Study = SKEWED) -> Iterator[Evidence]:
    errors = simulate(study, seed)
    what = "fitted to cheap apartments only, MSE on new data divided by the least possible"
    yield on_average(errors.true / RENTS.noise**2, what, above=1.25)
    yield on_average(
        errors.test / errors.true, "test MSE divided by the MSE on new data", below=0.5
    )


@claim(
    "apartments.extrapolation-is-risky",
    "Outside the range of its data a model is often far off.",
    at="observed feature boundaries",
    foil={"elsewhere": RENTS},
)
def extrapolation_is_risky(rng: np.random.Generator, elsewhere: Market = SAME_TREND) -> Evidence:
    lines = fit_lines(RENTS.draw(rng, (4000, 7)))
    doubled = elsewhere.error(lines) > 2 * RENTS.error(lines)
    return on_average(doubled, "share of lines whose MSE doubles at 150 to 250 m²", above=0.5)


@claim(
    "apartments.training-score-only-shows-memory",
    "A training score tells how well the rows were memorised, and nothing else.",
    at="In-sample training score",
    foil={"flexible": AMPLE},
    why="A simple model cannot memorise many rows, and its training error is then close to its "
    "real one.",
    correction="Say this of models that can memorise. A simple model with many rows scores about "
    "the same in training as on new data.",
)
def training_score_only_shows_memory(seed: int, flexible: Study = MEMORISERS) -> Evidence:
    def says_nothing(study: Study, model: str) -> Evidence:
        errors = simulate(study, seed)
        what = f"training MSE divided by the MSE on new data, for {model}"
        return on_average(errors.training / errors.true, what, below=0.5)

    return conditional(
        "the model is flexible enough to memorise its rows",
        inside=says_nothing(flexible, "1-NN"),
        outside=says_nothing(AMPLE, f"a line through {AMPLE.training_rows} rows"),
    )
