"""The function under test, and the ways in which it might be meant to be called."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from inspect import Parameter, signature
from typing import Any, NamedTuple

from lessoncheck_reference.arrays import Floats

Arguments = dict[str, Any]
# The arguments, and the right answer under each convention. The usual one is first, and named "".
Trial = tuple[Arguments, dict[str, Any]]

FEATURES = r"X\w*|xs?|x_\w+|t_?x|features?|data|design\w*"
WEIGHTS = r"(?i:w|ws|weights?|slope|thetas?|betas?|coef\w*|params?)"
BIAS = r"b|bias|intercept"
_TRUTH = r"(?i:.*(true|truth|act|targ|label|real|obs|test|gold|gt|expect|orig|correct).*|t)"
_PREDICTION = (
    r"(?i:.*(pred|hat|out|est(?<!test)|prob|score|logit|fit|guess|model).*|y_?p?_|yp|[hp])"
)


class Form(NamedTuple):
    """One reading of a signature. `trial` raises ValueError if a table has no right answer."""

    trial: Callable[[Floats], Trial]
    note: str = ""  # how it is called, where that is worth saying
    hint: str = ""  # a pattern in the source that makes this reading the likeliest
    sure: bool = True  # a wrong answer counts against the function
    any_shape: bool = False  # even an answer of another shape, which mostly means a wrong reading


class UncheckedError(Exception):
    """The message is a clause that says why there is no verdict."""


@dataclass(frozen=True)
class Subject:
    quantity: str
    source: str  # of the function, with its imports and helpers
    scope: dict[str, Any]  # in which that source has run
    callee: str  # an expression for the function
    primal: str | None  # and one for the function that it is the derivative of
    passed: Mapping[str, str]  # by parameter, the expression that the lesson passes
    seen: Mapping[str, Any]  # and its value, where that is known

    @cached_property
    def function(self) -> Any:
        return eval(self.callee, self.scope)

    @cached_property
    def parameters(self) -> Mapping[str, Parameter]:
        return named_parameters(self.function)

    @cached_property
    def required(self) -> list[str]:
        return [name for name, it in self.parameters.items() if it.default is it.empty]

    def named(self, pattern: str) -> str | None:
        return next((name for name in self.parameters if re.fullmatch(pattern, _plain(name))), None)

    def mentions(self, *patterns: str) -> bool:
        return all(re.search(pattern, self.source) for pattern in patterns)

    def has_constants(self) -> bool:
        """A number such as 255 or 9.8 gives a vague name a meaning of the lesson's own."""
        numbers = re.findall(r"(?<![\w.])\d+\.?\d*(?:e-?\d+)?", self.source)
        return any(it > 1e-3 and it not in (0.5, 1, 2, 3) for it in map(float, numbers))

    def truth_of(self, name: str) -> int:
        """Above zero for true values and below for predictions, by its name or the call's."""
        for words in (name, self.passed.get(name, "")):
            if re.fullmatch(_PREDICTION, words):
                return -2
            if re.fullmatch(_TRUTH, words):
                return 2
        return int(_plain(name) in ("y", "Y", "ys"))


def _plain(name: str) -> str:
    return re.sub(r"^(?:my_?|_)(?=.)", "", name)


def named_parameters(function: Any) -> dict[str, Parameter]:
    parameters = signature(function).parameters.items()
    return {
        name: it for name, it in parameters if it.kind not in (it.VAR_POSITIONAL, it.VAR_KEYWORD)
    }
