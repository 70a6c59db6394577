"""Bind claims to the text: find each statement, and read the values that it states."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lessoncheck.claims.cells import cells_with
from lessoncheck.claims.declare import Claim
from lessoncheck.claims.locators import Locator, Sighting
from lessoncheck.claims.passages import Passage, passages_of, squeeze
from lessoncheck.claims.stated import Written
from lessoncheck.model.finding import Verdict
from lessoncheck.model.lesson import Code, Lesson, Output, Place, Prose
from lessoncheck.text.phrases import spoken


class Problem(NamedTuple):
    """Why a claim cannot be decided as it stands."""

    verdict: Verdict
    why: str
    detail: str | None = None


class Quote(NamedTuple):
    place: Place
    text: str
    passage: Passage | None = None
    start: int = 0  # within that


@dataclass(frozen=True)
class Binding:
    claim: Claim
    statement: Quote | None = None
    values: Mapping[str, Written] = field(default_factory=dict)
    quotes: Mapping[tuple[str, int | None], Quote] = field(default_factory=dict)  # of the values
    block: int | None = None  # where the statement stands; absent without the text
    cells: Mapping[int, Code] = field(default_factory=dict)  # those that the claim names
    sightings: tuple[Sighting, ...] = ()  # one for each locator
    edited: tuple[tuple[str, int], ...] = ()  # the values that differ from recorded ones
    problem: Problem | None = None


def bind(claims: Sequence[Claim], lesson: Lesson) -> list[Binding]:
    passages = passages_of(lesson)
    return [
        bind_at(claim, lesson, [meant(it, list(it.find(passages))) for it in claim.locators])
        for claim in claims
    ]


def meant(locator: Locator, found: list[Sighting]) -> list[Sighting]:
    """Of the places where a locator fits, those that can be its statement."""
    if locator.twin:
        number, of = locator.twin
        return [found[number - 1]] if len(found) == of else []
    # A line that a cell prints stands in its code as well; the one shown is the statement.
    shown = ([it for it in found if isinstance(it.passage.block, kind)] for kind in (Prose, Output))
    return next(filter(None, shown), found)


def bind_at(claim: Claim, lesson: Lesson, places: Sequence[Sequence[Sighting]]) -> Binding:
    """`places` has, for each locator, its statement and any copies of it."""

    def lost(why: str) -> Binding:
        return Binding(claim, problem=Problem("error", f"Claim {claim.id} is lost. {why}"))

    if claim.fault is not None:
        return Binding(claim, problem=Problem("error", claim.fault.method, claim.fault.detail))
    for locator, copies in zip(claim.locators, places, strict=True):
        if not copies:
            return lost(f"The lesson does not have {locator.description}.")
        if len({(squeeze("\0".join(it.words())), repr(it.values)) for it in copies}) > 1:
            where = ", ".join(spoken(it.passage.place()) for it in copies)
            return lost(f"The lesson has {locator.description} at {where}; add words to pick one.")
    named: list[int] = []
    for words in (*claim.cells, *(it.cell for it in claim.locators if it.cell)):
        if not (cells := cells_with(lesson, words)):
            return lost(f'The lesson has no cell with "{words}".')
        named += cells
    sightings = tuple(copies[0] for copies in places)
    passage = sightings[0].passage
    return Binding(
        claim,
        Quote(passage.place(), passage.text, passage),
        {name: value for sighting in sightings for name, value in sighting.values.items()},
        {key: quote for sighting in sightings for key, quote in _quotes(sighting).items()},
        passage.index,
        {at: lesson.codes[at] for at in sorted(named)},
        sightings,
    )


def _quotes(sighting: Sighting) -> dict[tuple[str, int | None], Quote]:
    passage, block = sighting.passage, sighting.passage.block

    def quote(start: int, end: int) -> Quote:
        return Quote(block.place(start), block.text[start:end], passage, start - passage.start)

    quotes: dict[tuple[str, int | None], Quote] = {}
    for reading in sighting.readings:
        whole = reading.spans and quote(*reading.extent)
        if whole and (len(reading.spans) == 1 or "\n" not in whole.text):
            quotes[reading.name, None] = whole
        quotes |= {(reading.name, at): quote(*span) for at, span in enumerate(reading.spans)}
    return quotes
