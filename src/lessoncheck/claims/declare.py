"""Declare claims, and collect those that a module declares."""

import inspect
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from lessoncheck.claims.evidence import unchecked
from lessoncheck.claims.locators import Locator, phrase

FIXTURES = ("lesson", "cells", "rng", "seed")

Where = str | Locator | Sequence[str | Locator]
Foil = Mapping[str, Any]


@dataclass(frozen=True)
class Claim:
    id: str
    paraphrase: str
    locators: tuple[Locator, ...]
    function: Callable[..., Any]
    cells: tuple[str, ...] = ()
    foils: tuple[Foil, ...] = ()
    correction: str | None = None
    known: bool = False
    testable: bool = True

    @property
    def holes(self) -> tuple[str, ...]:
        return tuple(hole for locator in self.locators for hole in locator.holes)

    def takes(self, name: str) -> bool:
        return name in inspect.signature(self.function).parameters


def claim(
    id: str,
    paraphrase: str,
    *,
    at: Where,
    cells: str | Sequence[str] = (),
    foil: Foil | Sequence[Foil] = (),
    correction: str | None = None,
    known: bool = False,
) -> Callable[[Callable[..., Any]], Claim]:
    """Bind the decorated function to a statement.

    paraphrase: the statement in other words. A hole's name in braces shows its stated value.
    at: where the statement stands. Each hole becomes an argument of the function.
    cells: a few words of each cell that the claim is about.
    foil: arguments under which the verdict must flip, to show that it can.
    correction: what the lesson should say, if the claim is wrong or conditional.
    known: the claim is wrong, and that is not to fail the run.
    """

    def declare(function: Callable[..., Any]) -> Claim:
        declared = Claim(
            id,
            paraphrase,
            _locators(at),
            function,
            (cells,) if isinstance(cells, str) else tuple(cells),
            (foil,) if isinstance(foil, Mapping) else tuple(foil),
            correction,
            known,
        )
        _validate(declared)
        return declared

    return declare


def untestable(id: str, paraphrase: str, *, at: Where, reason: str) -> Claim:
    """A statement that no code can decide. It is listed as unchecked, with the reason."""
    declared = Claim(id, paraphrase, _locators(at), lambda: unchecked(reason), testable=False)
    _validate(declared)
    return declared


def claims_in(module: ModuleType) -> tuple[Claim, ...]:
    """The claims among a module's names, alone or in a list or tuple."""
    values = [
        item
        for value in vars(module).values()
        for item in (value if isinstance(value, list | tuple) else [value])
    ]
    claims = tuple({id(value): value for value in values if isinstance(value, Claim)}.values())
    if repeated := _repeated([declared.id for declared in claims]):
        raise ValueError(f"two claims have the id {repeated}")
    return claims


def _locators(at: Where) -> tuple[Locator, ...]:
    places = [at] if isinstance(at, str | Locator) else at
    return tuple(phrase(place) if isinstance(place, str) else place for place in places)


def _repeated(names: Sequence[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if count > 1), None)


def _validate(declared: Claim) -> None:
    parameters = inspect.signature(declared.function).parameters
    holes = declared.holes
    required = [name for name, it in parameters.items() if it.default is it.empty]
    problems = [
        *(["`at` names no place"] if not declared.locators else []),
        *([f"two holes are called {name}"] if (name := _repeated(holes)) else []),
        *(f"the hole {name} has the name of a fixture" for name in holes if name in FIXTURES),
        *(
            f"the function does not take the hole {name}, so it would go unchecked"
            for name in holes
            if name not in parameters
        ),
        *(
            f"the argument {name} is neither a hole nor one of {', '.join(FIXTURES)}"
            for name in required
            if name not in (*holes, *FIXTURES)
        ),
        *(
            ["the function takes cells, so name them with cells="]
            if "cells" in parameters and not declared.cells
            else []
        ),
        *(
            f"the foil sets {name}, which the function does not take"
            for foil in declared.foils
            for name in foil
            if name not in parameters
        ),
    ]
    if problems:
        raise ValueError(f"claim {declared.id}: {problems[0]}")
