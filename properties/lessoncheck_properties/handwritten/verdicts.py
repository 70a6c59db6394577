"""From a function's source to a verdict on it."""

import sys
import warnings
from ast import literal_eval
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from inspect import signature
from typing import Any

import numpy as np

from .comparison import compare
from .curves import ACTIVATIONS, activation_forms, impurity_forms, slope_forms, softmax_forms
from .geometry import distance_forms, scaler_forms
from .gradients import gradient_forms
from .outcome import Outcome, first_line
from .partitions import judge_split
from .scores import error_forms, rate_forms
from .subject import Form, Subject, UncheckedError

_DISTANCES = ("", "Euclidean ", "squared Euclidean ", "Manhattan ", "cosine ")
FORMS: dict[str, Callable[[Subject], Iterable[Form]]] = {
    **dict.fromkeys(("MSE", "RMSE", "MAE", "R²"), error_forms),
    **dict.fromkeys(("accuracy", "precision", "recall", "F1"), rate_forms),
    **dict.fromkeys(ACTIVATIONS, activation_forms),
    **{f"{name} derivative": slope_forms for name in ACTIVATIONS},
    "softmax": softmax_forms,
    **dict.fromkeys(("entropy", "Gini impurity"), impurity_forms),
    **{f"{kind}distance": distance_forms for kind in _DISTANCES},
    "cosine similarity": distance_forms,
    **dict.fromkeys(("scaler", "standard scaler", "min-max scaler"), scaler_forms),
    "derivative": gradient_forms,
}
# A scaler class is judged on rows that it was not fitted to.
_FITTED = """

def fit_then_transform(rows, new_rows):
    scaler = {}()
    scaler.fit(rows)
    return scaler.transform(new_rows)"""


def judge(namespace: Mapping[str, Any], asked: Mapping[str, Any]) -> dict[str, Any]:
    """A probe. `asked` describes the function; `namespace` has the lesson's variables."""
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            outcome = _outcome(_subject(namespace, asked))
        if outcome.verdict == "constant":
            if asked["exercise"]:
                raise UncheckedError("it is an exercise, left for the reader to complete")
            outcome = outcome._replace(verdict="suspect")
    except UncheckedError as error:
        outcome = Outcome("unchecked", str(error))
    return outcome._asdict()


def _subject(namespace: Mapping[str, Any], asked: Mapping[str, Any]) -> Subject:
    """The source runs in a scope of its own, so the lesson's variables are out of its reach."""
    source, owner, scope = asked["source"], asked["owner"], {"__name__": "lesson"}
    for name in (name for name in asked["free"] if name in namespace):
        value = namespace[name]
        if type(value) is type(np):
            source = f"import {value.__name__} as {name}\n{source}"
        elif library := _library_with(name, value):  # it came with `import *`
            source = f"from {library} import {name}\n{source}"
        else:
            raise UncheckedError(f"it depends on the lesson's variable `{name}`")
    callee, primal = asked["name"], asked["primal"]
    if owner and callee == "transform":
        source, callee, owner = source + _FITTED.format(owner), "fit_then_transform", None
    try:
        exec(source, scope)
        if owner:
            made = _instance(owner, scope)
            callee, primal = f"{made}.{callee}", primal and f"{made}.{primal}"
        parameters = list(signature(eval(callee, scope)).parameters)
    except Exception as error:
        raise UncheckedError(f"it cannot be defined: {first_line(error)}") from error
    passed = dict(zip(parameters, asked["arguments"], strict=False)) | asked["keywords"]
    seen = {name: namespace[text] for name, text in passed.items() if text in namespace}
    for name, text in passed.items():
        with suppress(ValueError, SyntaxError, TypeError):
            seen[name] = literal_eval(text)
    return Subject(asked["quantity"], source, scope, callee, primal, passed, seen)


def _library_with(name: str, value: Any) -> str | None:
    for library in ("numpy", "math", getattr(value, "__module__", "")):
        if library != "__main__" and getattr(sys.modules.get(library), name, ...) is value:
            return library
    return None


def _instance(owner: str, scope: dict[str, Any]) -> str:
    """An expression for one. If it needs arguments, its methods must do without its state."""
    try:
        eval(f"{owner}()", scope)
    except Exception:
        return f"{owner}.__new__({owner})"
    return f"{owner}()"


def _outcome(subject: Subject) -> Outcome:
    if not subject.required:
        raise UncheckedError("it takes no data as an argument")
    if subject.quantity == "split":
        return judge_split(subject)
    flag = (
        subject.named(r"(?i)\w*(deriv|grad|prime)\w*") if subject.quantity in ACTIVATIONS else None
    )
    outcome = compare(subject, FORMS[subject.quantity](subject), {flag: False} if flag else {})
    if flag and outcome.verdict == "holds":
        sloped = replace(subject, quantity=f"{subject.quantity} derivative")
        second = compare(sloped, slope_forms(sloped), {flag: True})
        both = f"{outcome.clause}, and with `{flag}` {second.clause}"
        return second._replace(clause=both) if second.verdict == "holds" else second
    return outcome
