"""Choosing a model by its test error."""

from collections.abc import Callable, Iterator
from operator import attrgetter

from lessoncheck import Evidence, Stated, claim, conditional, equals, on_average, unchecked
from lessoncheck_reference import Floats

from ..facts.leakage import Winner, best_of, selection_flatters

MANY = 50
MOST_SIMULATED = 200  # time and memory grow with the number of models


@claim(
    "apartments.test-set-wears-out",
    "A test set that is used again and again for tuning stops being fair.",
    at="wear and tear",
    foil={"candidates": 1},
)
def reuse_wears_out(seed: int, candidates: int = MANY) -> Evidence:
    return selection_flatters(candidates, seed)


@claim(
    "apartments.selection-inevitably-overfits",
    "A model chosen by its test error is certain to score better than it deserves.",
    at=["After multiple iterations", "tweaking hyperparameters"],
    foil={"candidates": 1},
    why="The winner's score is usually too good, but not every time.",
    correction="Say that the chosen model's score tends to be optimistic.",
)
def selection_inevitably_overfits(seed: int, candidates: int = MANY) -> Evidence:
    winner = best_of(MANY, seed)
    what = "share of runs in which the winner's score is too good"
    return conditional(
        "it is meant on average",
        inside=selection_flatters(candidates, seed),
        outside=on_average(winner.reported < winner.true, what, above=0.99),
    )


@claim(
    "apartments.fresh-set-restores-honesty",
    "Rows that had no part in choosing a model still score it fairly.",
    at=["an independent validation set", "The standard defense"],
    foil={"final_score": attrgetter("reported")},
)
def fresh_set_restores_honesty(
    seed: int, final_score: Callable[[Winner], Floats] = attrgetter("untouched")
) -> Evidence:
    winner = best_of(MANY, seed)
    what = f"for the best of {MANY} models, final MSE divided by the MSE on new data"
    return on_average(final_score(winner) / winner.true, what, above=0.85, below=1.15)


@claim(
    "apartments.quiz-pick-model",
    "A quiz asks which of two models to use, given their training and test errors.",
    at=[
        "Model A: ... {a_training} ... test MSE {a_test}",
        "Model B: ... {b_training} ... test MSE {b_test}",
    ],
    foil=[{hole: "-1"} for hole in ("a_training", "a_test", "b_training", "b_test")],
)
def quiz_pick_model(
    a_training: Stated, a_test: Stated, b_training: Stated, b_test: Stated
) -> Evidence:
    least = min(map(float, (a_training, a_test, b_training, b_test)))
    assert least >= 0, f"a mean of squares cannot be {least:g}"
    a, b = float(a_test), float(b_test)
    lower = "Neither" if a == b else "A" if a < b else "B"
    return unchecked(
        "The lesson marks no answer.",
        f"{lower} has the lower test MSE: A goes from {a_training} in training to {a_test}, "
        f"and B from {b_training} to {b_test}",
    )


@claim(
    "apartments.quiz-best-of-fifty",
    "A quiz asks how far to trust the best of {models} test scores.",
    at=["{models} different models", "result out of {attempts}", "the lowest test error"],
)
def quiz_best_of_many(models: Stated, attempts: Stated, seed: int) -> Iterator[Evidence]:
    yield equals(attempts, models, what="the number of models tried")
    assert int(models) > 0, f"there is no best of {models} models"
    simulated = selection_flatters(min(int(models), MOST_SIMULATED), seed)
    yield unchecked("The lesson marks no answer.", simulated.observed)
