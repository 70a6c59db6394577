"""Bind claims to the text: find each statement, and read the values that it states."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from lessoncheck.claims.cells import cells_with, modelled_code
from lessoncheck.claims.declare import Claim
from lessoncheck.claims.denial import denial
from lessoncheck.claims.locators import Locator, Sighting
from lessoncheck.claims.passages import Passage, Span, flatten, passages_of, squeeze
from lessoncheck.claims.stated import Written
from lessoncheck.claims.wording import VALUE, Wording
from lessoncheck.model.finding import Verdict
from lessoncheck.model.lesson import Code, Lesson, Output, Place, Prose

_VALUES = re.compile(rf"{VALUE}(?:,? ?(?:and |or )?{VALUE})+")  # a list may grow or shrink


@dataclass(frozen=True)
class Seal:
    """What a claim was written against. It stands in for the text, and tells when that changes."""

    line: int
    values: Mapping[str, Written]
    wording: Sequence[Sequence[str]]  # for each locator, a digest of every place where it fits
    code: str | None = None


class Problem(NamedTuple):
    """Why a claim cannot be decided as it stands."""

    verdict: Verdict
    why: str
    detail: str | None = None


class Quote(NamedTuple):
    place: Place
    text: str
    passage: Passage | None = None  # of a value, with its offset there
    start: int = 0


@dataclass(frozen=True)
class Binding:
    claim: Claim
    statement: Quote | None = None
    values: Mapping[str, Written] = field(default_factory=dict)
    quotes: Mapping[tuple[str, int | None], Quote] = field(default_factory=dict)  # of the values
    block: int | None = None  # where the statement stands; absent without the text
    cells: Mapping[int, Code] = field(default_factory=dict)  # those that the claim names
    seal: Seal | None = None  # of the text as it is now
    edited: tuple[tuple[str, int], ...] = ()  # the values that differ from the recorded ones
    problem: Problem | None = None
    wording: Wording | None = None
    denial: str | None = None  # words of the sentence that turn the located ones round


class _Candidate(NamedTuple):
    sighting: Sighting
    digest: str


def bind_to_seal(claim: Claim, seal: Seal) -> Binding:
    return Binding(claim, Quote(Place(None, seal.line), ""), seal.values)


def bind(
    claims: Sequence[Claim], lesson: Lesson, seals: Mapping[str, Seal] | None = None
) -> list[Binding]:
    passages = passages_of(lesson)
    sightings = [[list(locator.find(passages)) for locator in claim.locators] for claim in claims]
    # Values that any claim reads are masked for all: one sentence often serves several claims,
    # and a wrong value in it should be the fault of one. Any other number is wording.
    masks: dict[int, set[Span]] = defaultdict(set)
    for sighting in (one for per_claim in sightings for found in per_claim for one in found):
        for reading in sighting.readings:
            masks[sighting.passage.index].update(reading.spans)
    return [
        _bind(
            claim,
            lesson,
            [
                [_Candidate(s, _wording(s, masks[s.passage.index])) for s in found]
                for found in all_found
            ],
            seals,
        )
        for claim, all_found in zip(claims, sightings, strict=True)
    ]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def _wording(sighting: Sighting, masks: set[Span]) -> str:
    """A digest of the statement without its values. An output has one for each line."""
    block = sighting.passage.block
    if isinstance(block, Output):
        return " ".join(_masked(block.text, [line], masks) for line in sighting.wording)
    return _masked(block.text, sighting.wording, masks)


def _between(text: str, stretch: Span, masks: set[Span]) -> Iterator[str]:
    at, end = stretch
    for mask_start, mask_end in sorted(m for m in masks if at <= m[0] and m[1] <= end):
        yield text[at:mask_start]
        at = max(at, mask_end)
    yield text[at:end]


def _masked(text: str, stretches: Sequence[Span], masks: set[Span]) -> str:
    parts = (part for stretch in stretches for part in _between(text, stretch, masks))
    # A list may grow or shrink, and that is a change of value, not of wording.
    return _digest("\0".join(filter(lambda part: part not in ("", ","), map(squeeze, parts))))


def _values(candidate: _Candidate) -> dict[str, Written]:
    return {reading.name: reading.value for reading in candidate.sighting.readings}


def _bind(
    claim: Claim, lesson: Lesson, found: list[list[_Candidate]], seals: Mapping[str, Seal] | None
) -> Binding:
    recorded = (seals or {}).get(claim.id)
    if claim.fault is not None:
        return Binding(claim, problem=Problem("error", claim.fault.method, claim.fault.detail))
    chosen: list[list[_Candidate]] = []
    reworded: list[Passage] = []
    misprinted: list[Passage] = []
    for position, (locator, candidates) in enumerate(zip(claim.locators, found, strict=True)):
        if locator.twin:
            candidates = _own_twin(*locator.twin, candidates, recorded, position)
        if recorded is None:
            # A line that a cell prints stands in its code as well; the one shown is the statement.
            candidates = _within(candidates, Prose) or _within(candidates, Output) or candidates
            if len({(c.digest, repr(_values(c))) for c in candidates}) > 1:
                return _lost(claim, _ambiguous(locator, candidates))
        else:
            digests = recorded.wording[position]
            intact = [c for c in candidates if c.digest in digests]
            if len(intact) < len(digests):
                candidates = [c for c in candidates if c.digest not in digests]
                if locator.cell:
                    misprinted += [_first_change(c, digests[0], recorded) for c in candidates]
                else:
                    reworded += [c.sighting.passage for c in candidates]
            else:
                # Where a sentence is repeated, the copy that was edited is the one to check.
                candidates = sorted(intact, key=lambda c: not _edited(_values(c), recorded))
        if not candidates:
            return _lost(claim, f"The lesson does not have {locator.description}.")
        chosen.append(candidates)

    named: list[int] = []
    for words in (*claim.cells, *(it.cell for it in claim.locators if it.cell)):
        if not (cells := cells_with(lesson, words)):
            return _lost(claim, f'The lesson has no cell with "{words}".')
        named += cells
    # A claim that takes the cells themselves sees any edit to them, and needs no digest.
    modelled = seals is not None and named and not claim.takes("cells")
    code = _digest(modelled_code(lesson, named)) if modelled else None

    sightings = [candidates[0].sighting for candidates in chosen]
    values = {name: v for candidates in chosen for name, v in _values(candidates[0]).items()}
    passage = [*reworded, *misprinted, sightings[0].passage][0]
    problem = None
    if recorded and claim.testable and (reworded or code != recorded.code):
        what = "The statement was reworded" if reworded else "The code behind it was edited"
        problem = Problem("suspect", f"{what} since this claim was written; review it.")
    elif misprinted:
        # The same code prints the same words, so here a change of wording needs no review.
        problem = Problem("wrong", "From this line on, the output is not what the cell prints.")
    return Binding(
        claim,
        Quote(passage.place(), passage.text),
        values,
        {key: quote for sighting in sightings for key, quote in _quotes(sighting).items()},
        passage.index,
        {at: cell for at in sorted(named) if isinstance(cell := lesson.blocks[at], Code)},
        Seal(passage.place().line, values, [[c.digest for c in each] for each in chosen], code),
        _edited(values, recorded) if recorded and not problem else (),
        problem,
        _worded(claim, sightings),
        next(filter(None, (_denial(claim, sighting) for sighting in sightings)), None),
    )


def _denial(claim: Claim, sighting: Sighting) -> str | None:
    if not (sighting.located and isinstance(sighting.passage.block, Prose)):
        return None
    own_words = [claim.paraphrase, *(words for it in claim.locators for words in it.quotes)]
    return denial(sighting.passage.flat, sighting.located, flatten(". ".join(own_words)))


def _worded(claim: Claim, sightings: Sequence[Sighting]) -> Wording:
    """Without any number: those are decided afresh. A shown output has a rule of its own."""
    lines = []
    for locator, sighting in zip(claim.locators, sightings, strict=True):
        block = sighting.passage.block
        masks = {span for reading in sighting.readings for span in reading.spans}
        for start, end in () if locator.cell else sighting.wording:
            numbers = Passage(0, block, start, end).numbers.values()
            masks |= {(start + number.start, start + number.end) for number in numbers}
            text = VALUE.join(_between(block.text, (start, end), masks))
            lines.append(_VALUES.sub(VALUE, " ".join(flatten(text).split())))
    at = ", ".join(locator.description for locator in claim.locators)
    return Wording(at, "\n".join(dict.fromkeys(lines)))


def _own_twin(
    number: int, of: int, candidates: list[_Candidate], recorded: Seal | None, position: int
) -> list[_Candidate]:
    intact = [c for c in candidates if recorded and c.digest in recorded.wording[position]]
    for twins in (intact, candidates):
        if len(twins) == of:
            return [twins[number - 1]]
    # With a twin gone, counting on would bind the claim to a line that is not its own.
    return [c for c in intact if recorded and not _edited(_values(c), recorded)]


def _first_change(shown: _Candidate, digests: str, recorded: Seal) -> Passage:
    """The first line of an output that differs from the record, or the last if some are gone."""
    passage, lines, [reading] = (
        shown.sighting.passage,
        shown.sighting.wording,
        shown.sighting.readings,
    )
    pairs = zip(lines, shown.digest.split(), digests.split(), strict=False)
    changes = [
        lines[-1][0],
        *(line[0] for line, now, then in pairs if now != then),
        *(start for start, _ in lines[len(digests.split()) :]),
        *(
            reading.spans[at][0]
            for _, at in _edited(_values(shown), recorded)
            if at < len(reading.spans)
        ),
    ]
    start, end = next(line for line in lines if min(changes) < line[1])
    return Passage(passage.index, passage.block, start, end)


def _within(candidates: list[_Candidate], kind: type) -> list[_Candidate]:
    return [c for c in candidates if isinstance(c.sighting.passage.block, kind)]


def _edited(values: Mapping[str, Written], recorded: Seal) -> tuple[tuple[str, int], ...]:
    def items(value: Written) -> list[str]:
        return [value] if isinstance(value, str) else value

    return tuple(
        (name, at)
        for name, value in values.items()
        for at, (now, then) in enumerate(
            zip_longest(items(value), items(recorded.values.get(name, [])))
        )
        if now != then
    )


def _lost(claim: Claim, why: str) -> Binding:
    return Binding(claim, problem=Problem("error", f"Claim {claim.id} is lost. {why}"))


def _ambiguous(locator: Locator, candidates: Sequence[_Candidate]) -> str:
    places = (candidate.sighting.passage.place() for candidate in candidates)
    where = [f"cell {place.cell}" if place.cell else f"line {place.line}" for place in places]
    return f"The lesson has {locator.description} at {', '.join(where)}; add words to pick one."


def _quotes(sighting: Sighting) -> dict[tuple[str, int | None], Quote]:
    passage, block = sighting.passage, sighting.passage.block

    def quote(start: int, end: int) -> Quote:
        return Quote(block.place(start), block.text[start:end], passage, start - passage.start)

    quotes: dict[tuple[str, int | None], Quote] = {}
    for reading in sighting.readings:
        whole = reading.spans and quote(reading.spans[0][0], reading.spans[-1][1])
        if whole and (len(reading.spans) == 1 or "\n" not in whole.text):
            quotes[reading.name, None] = whole
        quotes |= {(reading.name, at): quote(*span) for at, span in enumerate(reading.spans)}
    return quotes
