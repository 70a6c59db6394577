"""Declare claims, and collect those that a module declares."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cached_property, partial
from types import ModuleType
from typing import Any

from lessoncheck.claims.comparing import unchecked
from lessoncheck.claims.locators import Locator, phrase
from lessoncheck.model.evidence import Evidence

FIXTURES = ("lesson", "cells", "rng", "seed")
# While a file of claims is loaded, a bad declaration gives a broken claim, and raises nothing.
keep_broken: ContextVar[bool] = ContextVar("keep_broken", default=False)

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
    why: str | None = None
    testable: bool = True
    fault: Evidence | None = None  # why it cannot be decided at all

    @property
    def holes(self) -> tuple[str, ...]:
        return tuple(hole for locator in self.locators for hole in locator.holes)

    def takes(self, name: str) -> bool:
        return name in inspect.signature(self.function).parameters

    def uses_of(self, argument: str) -> frozenset[str]:
        """The attributes that the function takes from an argument, and "" for any other use."""
        if not self.takes(argument):
            return frozenset()
        nodes = self._syntax
        attributes = {it.value: it.attr for it in nodes if isinstance(it, ast.Attribute)}
        names = (it for it in nodes if isinstance(it, ast.Name) and it.id == argument)
        return frozenset(attributes.get(name, "") for name in names) if nodes else frozenset([""])

    @cached_property
    def _syntax(self) -> list[ast.AST]:
        """Every node of the function, or of the whole file if that cannot stand alone."""
        function = inspect.unwrap(self.function)
        while isinstance(function, partial):
            function = function.func
        try:
            return list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function)))))
        except SyntaxError:  # a lambda in the middle of a statement
            return list(ast.walk(ast.parse("".join(inspect.findsource(function)[0]))))
        except (OSError, TypeError):  # it has no source
            return []


def broken_claim(id: str, why: str, detail: str | None = None) -> Claim:
    fault = Evidence("error", method=why, detail=detail)
    return Claim(id, "", (), lambda: fault, fault=fault)


def claim(
    id: str,
    paraphrase: str,
    *,
    at: Where,
    cells: str | Sequence[str] = (),
    foil: Foil | Sequence[Foil] = (),
    why: str | None = None,
    correction: str | None = None,
    known: bool = False,
) -> Callable[[Callable[..., Any]], Claim]:
    """Bind the decorated function to a statement.

    paraphrase: the statement in other words. A hole's name in braces shows its stated value.
    at: where the statement stands. Each hole becomes an argument of the function.
    cells: a few words of each cell that the claim is about.
    foil: arguments under which the verdict must flip, to show that it can.
    why: the reason in plain words, if the claim is wrong or conditional.
    correction: what the lesson should say, if the claim is wrong or conditional.
    known: the claim is wrong, and that is not to fail the run.
    """

    def declare(function: Callable[..., Any]) -> Claim:
        try:
            places = [at] if isinstance(at, str | Locator) else at
            declared = Claim(
                id,
                paraphrase,
                tuple(phrase(place) if isinstance(place, str) else place for place in places),
                function,
                (cells,) if isinstance(cells, str) else tuple(cells),
                (foil,) if isinstance(foil, Mapping) else tuple(foil),
                correction,
                known,
                why,
            )
            if problem := next(_problems(declared), None):
                raise ValueError(f"claim {id}: {problem}")
        except (ValueError, TypeError, AttributeError) as error:
            if not keep_broken.get():
                raise
            return broken_claim(str(id), f"Bad declaration: {error}.")
        return declared

    return declare


def untestable(id: str, paraphrase: str, *, at: Where, reason: str) -> Claim:
    """A statement that no code can decide. It is listed as unchecked, with the reason."""
    return replace(claim(id, paraphrase, at=at)(lambda: unchecked(reason)), testable=False)


def claims_among(value: object) -> list[Claim]:
    items = value if isinstance(value, list | tuple) else [value]
    return [item for item in items if isinstance(item, Claim)]


def claims_in(module: ModuleType, *more: Claim) -> tuple[Claim, ...]:
    """The claims among a module's names, alone or in a list or tuple."""
    found = {id(it): it for value in [*vars(module).values(), more] for it in claims_among(value)}
    claims, taken = [], set()
    for it in found.values():
        twin = f"Two claims have the id {it.id}; change one."
        claims.append(broken_claim(it.id, twin) if it.id in taken and it.fault is None else it)
        taken.add(it.id)
    return tuple(claims)


def _problems(declared: Claim) -> Iterator[str]:
    parameters, holes = inspect.signature(declared.function).parameters, declared.holes
    texts = (declared.id, declared.paraphrase, declared.why or "", declared.correction or "")
    if not all(isinstance(it, str) for it in (*texts, *declared.cells)):
        yield "its id, paraphrase, why, correction and cells must be text"
    if not declared.locators:
        yield "`at` names no place"
    for name in holes:
        if holes.count(name) > 1:
            yield f"two holes are called {name}"
        if name in FIXTURES:
            yield f"the hole {name} has the name of a fixture"
        if name not in parameters:
            yield f"the function does not take the hole {name}, so it would go unchecked"
    for name, parameter in parameters.items():
        if parameter.default is parameter.empty and name not in (*holes, *FIXTURES):
            yield f"the argument {name} is neither a hole nor one of {', '.join(FIXTURES)}"
    if "cells" in parameters and not declared.cells:
        yield "the function takes cells, so name them with cells="
    for name in {name for foil in declared.foils for name in foil} - parameters.keys():
        yield f"the foil sets {name}, which the function does not take"
