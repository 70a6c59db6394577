"""Bind a bundled claim by its seal, a record that holds none of the lesson's sentences.

These claims model the lessons' code instead of running it. So a seal also covers that code, and
every number that no claim reads.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from lessoncheck.audit.modelled_code import modelled_code
from lessoncheck.claims.binding import Binding, Problem, Quote, bind, bind_at, meant
from lessoncheck.claims.declare import Claim
from lessoncheck.claims.locators import Sighting
from lessoncheck.claims.passages import Passage, Span, passages_of, squeeze
from lessoncheck.claims.stated import Written
from lessoncheck.model.lesson import Lesson, Output, Place

_Digest = Callable[[Sighting], str]


@dataclass(frozen=True)
class Seal:
    """What a claim was written against. It stands in for the text, and tells when that changes."""

    line: int
    values: Mapping[str, Written]
    wording: Sequence[Sequence[str]]  # for each locator, a digest of every place where it fits
    code: str | None = None


def bind_to_seal(claim: Claim, seal: Seal) -> Binding:
    return Binding(claim, Quote(Place(None, seal.line), ""), seal.values)


def seals_of(claims: Sequence[Claim], lesson: Lesson) -> dict[str, Seal]:
    """Of the text as it is now, for the claims that find their statements."""
    found, digest = _sighted(claims, lesson)
    seals = {}
    for it, places in zip(bind(claims, lesson), found, strict=True):
        if it.statement:
            wording = [list(map(digest, each)) for each in map(meant, it.claim.locators, places)]
            seals[it.claim.id] = Seal(
                it.statement.place.line, it.values, wording, _code(it, lesson)
            )
    return seals


def bind_sealed(
    claims: Sequence[Claim], lesson: Lesson, seals: Mapping[str, Seal]
) -> list[Binding]:
    found, digest = _sighted(claims, lesson)
    pairs = zip(claims, found, strict=True)
    return [_bind(claim, lesson, places, seals[claim.id], digest) for claim, places in pairs]


def _sighted(claims: Sequence[Claim], lesson: Lesson) -> tuple[list[list[list[Sighting]]], _Digest]:
    """Where each locator of each claim fits, and a way to digest the wording there."""
    passages = passages_of(lesson)
    found = [[list(locator.find(passages)) for locator in claim.locators] for claim in claims]
    # Values that any claim reads are masked for all: one sentence often serves several claims,
    # and a wrong value in it should be the fault of one.
    masks: dict[int, set[Span]] = defaultdict(set)
    for sighting in (one for places in found for each in places for one in each):
        masks[sighting.passage.index] |= sighting.value_spans

    def digest(sighting: Sighting) -> str:
        """An output has one for each line. A list that grows is a change of value."""
        lines = [sighting]
        if isinstance(sighting.passage.block, Output):
            lines = [replace(sighting, wording=(line,)) for line in sighting.wording]
        parts = (map(squeeze, line.words(masks[line.passage.index])) for line in lines)
        return " ".join(
            _hash("\0".join(it for it in line if it not in ("", ","))) for line in parts
        )

    return found, digest


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def _code(binding: Binding, lesson: Lesson) -> str | None:
    """A claim that takes the cells themselves sees any edit to them, and needs no digest."""
    modelled = binding.cells and not binding.claim.takes("cells")
    return _hash(modelled_code(lesson, binding.cells)) if modelled else None


def _bind(
    claim: Claim, lesson: Lesson, places: list[list[Sighting]], seal: Seal, digest: _Digest
) -> Binding:
    chosen: list[list[Sighting]] = []
    reworded: list[Passage] = []
    misprinted: list[Passage] = []
    for locator, found, digests in zip(claim.locators, places, seal.wording, strict=True):
        intact = [it for it in found if digest(it) in digests]
        if locator.twin:
            # With a twin gone, counting on would bind the claim to a line that is not its own.
            unedited = [it for it in intact if not any(_edited(it.values, seal))]
            found = meant(locator, intact) or meant(locator, found) or unedited
            intact = [it for it in found if it in intact]
        if len(intact) >= len(digests):
            # Where a sentence is repeated, the copy that was edited is the one to check.
            found = sorted(intact, key=lambda it: not any(_edited(it.values, seal)))
        else:
            found = [it for it in found if it not in intact]
            if locator.cell:
                misprinted += [_first_change(it, digest(it), digests[0], seal) for it in found]
            else:
                reworded += [it.passage for it in found]
        chosen.append(found[:1])
    binding = bind_at(claim, lesson, chosen)
    if binding.problem:
        return binding
    for passage in [*reworded, *misprinted][:1]:
        statement = Quote(passage.place(), passage.text)
        binding = replace(binding, statement=statement, block=passage.index)
    if claim.testable and (reworded or _code(binding, lesson) != seal.code):
        what = "The statement was reworded" if reworded else "The code behind it was edited"
        why = f"{what} since this claim was written; review it."
        return replace(binding, problem=Problem("suspect", why))
    if misprinted:  # the same code prints the same words, so this change needs no review
        why = "From this line on, the output is not what the cell prints."
        return replace(binding, problem=Problem("wrong", why))
    return replace(binding, edited=tuple(_edited(binding.values, seal)))


def _first_change(shown: Sighting, now: str, then: str, seal: Seal) -> Passage:
    """The first line of an output that differs from the record, or the last if some are gone."""
    lines, spans = shown.wording, shown.readings[0].spans
    pairs = zip(lines, zip_longest(now.split(), then.split()), strict=False)
    changes = [
        lines[-1][0],
        *(start for (start, _), (new, old) in pairs if new != old),
        *(spans[at][0] for _, at in _edited(shown.values, seal) if at < len(spans)),
    ]
    start, end = next(line for line in lines if min(changes) < line[1])
    return replace(shown.passage, start=start, end=end)


def _edited(values: Mapping[str, Written], seal: Seal) -> Iterator[tuple[str, int]]:
    for name, value in values.items():
        now, then = ([it] if isinstance(it, str) else it for it in (value, seal.values[name]))
        yield from ((name, at) for at, (a, b) in enumerate(zip_longest(now, then)) if a != b)
