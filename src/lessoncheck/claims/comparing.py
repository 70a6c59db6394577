"""What a claim returns: comparisons that were made, and how they came out."""

import ast
import inspect
import sys
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import replace
from functools import lru_cache
from types import FrameType
from typing import Any

from lessoncheck.claims.blame import refutes
from lessoncheck.claims.stated import Stated, as_values, shown
from lessoncheck.model.evidence import Correction, Evidence
from lessoncheck.model.finding import MOST_URGENT_FIRST
from lessoncheck.model.picture import Picture

# Laws are searched from the seed of the run without each claim having to pass it on.
current_seed: ContextVar[int] = ContextVar("current_seed", default=0)

_MIND_THE_UNIT = 'Check the unit: "50%" is compared with 0.5, and "2 million" with 2.'


Evidences = Evidence | Iterable[Evidence]


def equals(stated: Stated, computed: Any, *also: Any, what: str = "") -> Evidence:
    """The stated value, or list, agrees with `computed`, and with any second opinions.

    `what` names the quantity, as in "the slope". Without it, the code that computed it does.
    """
    if not isinstance(stated, Stated):
        raise TypeError("equals() takes the stated value first; use expect() for anything else")
    evidence = _compared(stated, computed, *also)
    name = what or _second_argument(sys._getframe(1)) or f"the computed {stated.hole}"
    return replace(evidence, in_words=f"{name}: {evidence.observed}")


def _second_argument(caller: FrameType) -> str:
    from executing import Source

    match Source.executing(caller).node:
        case ast.Call(args=[_, argument, *_]):
            return f"`{ast.unparse(argument)}`"
    return ""


def _compared(stated: Stated, computed: Any, *also: Any) -> Evidence:
    witnesses = [as_values(witness) for witness in (computed, *also)]  # a generator is read once
    dissent = [witness for witness in witnesses if stated != witness]
    if not dissent:
        return Evidence(
            "holds", stated.beside(witnesses[0]), hole=stated.hole, position=stated.position
        )
    items, values = list(stated), dissent[0]
    if len(items) != len(values) or not items:
        method = f"Values stated: {len(items)}; computed: {len(values)}."
        return Evidence("wrong", shown(values), method, hole=stated.hole, position=stated.position)
    differing = [(i, v) for i, v in zip(items, values, strict=True) if not i.matches(v)]
    rescaled = any(item.has_another_unit_than(value) for item, value in differing)
    certain = len({shown(witness) for witness in witnesses}) == 1 and not rescaled
    corrections = tuple(
        Correction(item.hole, item.position, item.like(value))
        for item, value in differing
        if certain and item.number and isinstance(value, int | float)
    )
    subject, value = differing[0] if stated.spans_lines else (stated, values)
    return Evidence(
        "wrong",
        subject.beside(value),
        _MIND_THE_UNIT if rescaled else "",
        hole=subject.hole,
        position=subject.position,
        corrections=corrections,
    )


def expect(
    condition: Any, observed: str, *, picture: Picture | None = None, snippet: str | None = None
) -> Evidence:
    """`condition` is true. `observed` gives the values behind it, whichever way it goes."""
    truths = as_values(condition)
    if not truths or not all(isinstance(truth, bool) for truth in truths):
        raise TypeError(f"expect() needs a comparison, or an array of them, not {condition!r}")
    return Evidence("holds" if all(truths) else "wrong", observed, snippet=snippet, picture=picture)


def unchecked(reason: str, observed: str = "") -> Evidence:
    """There is nothing to compare with. `observed` gives any value that was computed."""
    return Evidence("unchecked", observed, reason)


def obeys(
    law: Callable[..., Any],
    implementation: Any,
    *,
    what: str = "",
    draw: Callable[[Mapping[str, Any]], Picture] | None = None,
) -> Evidence:
    """A search finds no case in which `implementation` breaks `law`; `draw` charts any.

    `what` says what is so in each case. Without it, the law's own first sentence does.
    """
    if "seed" not in inspect.signature(law).parameters:
        raise TypeError("obeys() takes a law first; make one with lessoncheck_properties.law")
    hashable = type(implementation).__hash__ is not None
    search = _search if hashable else _search.__wrapped__
    evidence, example = search(law, implementation, current_seed.get())
    if evidence:
        said = what or (inspect.getdoc(law) or "it obeys the law").partition("\n")[0].rstrip(".")
        return replace(evidence, observed=f"{evidence.observed}: {said}")
    return replace(evidence, picture=draw(example)) if draw and example else evidence


@lru_cache(maxsize=1024)  # many statements are one fact, and one search serves them all
def _search(
    law: Callable[..., Any], implementation: Any, seed: int
) -> tuple[Evidence, Mapping[str, Any]]:
    try:
        passed = law(implementation, seed=seed)
    except AssertionError as broken:
        if not refutes(broken):
            raise
        snippet = getattr(broken, "snippet", None)
        return Evidence("wrong", str(broken), snippet=snippet), getattr(broken, "example", {})
    return Evidence("holds", f"no counterexample in {passed.examples} generated cases"), {}


def conditional(
    condition: str, *, inside: Evidences, outside: Evidences, fine_print: bool = False
) -> Evidence:
    """The statement was tried where `condition` is met, and again where it is not.

    With `fine_print`, a learner will hardly meet the second case, so reports give it last.
    """
    met, unmet = combine(inside), combine(outside)
    if met.verdict != "holds":
        return met
    if unmet.verdict != "wrong":
        return combine([met, unmet])
    return replace(
        unmet,
        verdict="conditional",
        condition=condition,
        fine_print=fine_print,
        observed=f"Where that is so: {_worded(met)}. Where it is not: {_worded(unmet)}",
        in_words="",
        method=_joined([met.method, unmet.method], " "),
        hole=None,
        position=None,
        corrections=(),
    )


def combine(evidences: Evidences) -> Evidence:
    """The worst of several verdicts, with all the evidence that led to it."""
    parts = list(evidences) if isinstance(evidences, Iterable) else [evidences]
    if not parts or not all(isinstance(part, Evidence) for part in parts):
        raise TypeError(
            "the claim gave no evidence: return or yield equals(), expect(), obeys() or the like, "
            "or return True after its asserts"
        )
    worst = min((part.verdict for part in parts), key=MOST_URGENT_FIRST.index)
    telling = [part for part in parts if part.verdict == worst]
    first = telling[0]
    wrong = [part for part in parts if part.verdict == "wrong"]
    # A new number must not make a sentence look sound while its words stay false.
    mendable = all(part.hole or part.corrections for part in wrong)
    if worst == "wrong" and first.hole:
        telling = [first]  # so that what was observed answers what was stated
    return replace(
        first,
        observed=_joined(map(_worded, telling), "; ") if telling[1:] else first.observed,
        in_words="" if telling[1:] else first.in_words,
        method=_joined((part.method for part in telling), " "),
        hole=first.hole if len(telling) == 1 else None,
        corrections=tuple(it for part in wrong for it in part.corrections) if mendable else (),
        snippet=next((part.snippet for part in telling if part.snippet), None),
        picture=next((part.picture for part in (*telling, *parts) if part.picture), None),
    )


def _worded(evidence: Evidence) -> str:
    return evidence.in_words or evidence.observed


def _joined(texts: Iterable[str], separator: str) -> str:
    return separator.join(dict.fromkeys(filter(None, texts)))
