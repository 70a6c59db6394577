"""What the laws share. Every message gives the value observed, then the value required."""

import traceback
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lessoncheck_reference import Floats, Labels

from .adapters import Fit
from .outcomes import LawUndecided
from .snippets import readable

# Inputs stay below about 100, so honest rounding is near 1e-12, while a wrong formula is off by
# at least a step of the grid squared, 1e-4.
ROUNDING = 1e-8

_ADVICE = "see the law's docstring, or use plain_stump, plain_neighbour or plain_line"


def fitted(fit: Fit, *data: Any, **options: Any) -> Any:
    """The model. `fit` gets copies, so that it cannot change the data on which it is judged."""
    copies = [np.copy(each) if isinstance(each, np.ndarray) else each for each in data]
    try:
        model = fit(*copies, **options)
    except TypeError as error:
        if len(traceback.extract_tb(error.__traceback__)) == 1:  # The call never got inside `fit`.
            raise LawUndecided(f"the law cannot call this: {error}; {_ADVICE}") from error
        raise
    if not hasattr(model, "predict"):
        raise LawUndecided(f"the {type(model).__name__} it returned has no `predict`; {_ADVICE}")
    return model


def predictions(fit: Fit, X: Floats, y: Labels, at: Floats, **options: Any) -> Labels:
    """What a model fitted to X and y says of the rows `at`."""
    predicted = _answer("predict", fitted(fit, X, y, **options).predict(at.copy()))
    assert predicted.shape == (len(at),), f"{len(at)} rows got answers of shape {predicted.shape}"
    return predicted


def _answer(what: str, observed: ArrayLike) -> Labels:
    """NumPy would read None as nan, and a forgotten `return` would pass for a counterexample."""
    answer = np.asarray(observed)
    if answer.dtype == object and answer.size and all(it is None for it in answer.flat):
        raise LawUndecided(f"{what}: got None, as from a function with no `return`")
    return answer


def probes(X: Floats) -> Floats:
    """The rows, and new ones between and beyond them."""
    return np.vstack(
        [X, 0.3 * X + 0.7 * np.roll(X, 1, axis=0), X.min(axis=0) - 1, X.max(axis=0) + 1]
    )


def assert_close(
    what: str, observed: ArrayLike, required: ArrayLike, *, within: float = ROUNDING
) -> None:
    """`within` is absolute for values up to 1, and relative to the largest value above that."""
    got, wanted = _answer(what, observed).astype(float), np.asarray(required, dtype=float)
    slack = within * np.abs(wanted).max(initial=1)
    close = got.shape == wanted.shape and (np.abs(got - wanted) <= slack).all()
    assert close, f"{what}: got {readable(got)}, expected {readable(wanted)}"


def assert_equal(what: str, observed: ArrayLike, required: ArrayLike) -> None:
    got, wanted = _answer(what, observed).tolist(), np.asarray(required).tolist()
    assert got == wanted, f"{what}: got {got}, expected {wanted}"


def assert_at_most(what: str, observed: float, limit: float, *, within: float = ROUNDING) -> None:
    slack = within * max(1, abs(limit))
    assert observed <= limit + slack, f"{what}: got {observed:.10g}, expected at most {limit:.10g}"
