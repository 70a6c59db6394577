"""Hold an author's claims to the sentences that they were written for, and record those."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lessoncheck.claims.binding import Binding, Problem, bind
from lessoncheck.claims.declare import broken_claim
from lessoncheck.claims.drafts.quotes import Text
from lessoncheck.claims.drafts.saved import DraftedClaim, bind_drafted
from lessoncheck.claims.loading import digest_of, load_claims
from lessoncheck.claims.ownership import claims_files
from lessoncheck.claims.passages import flatten, squeeze
from lessoncheck.claims.wording import (
    Wording,
    load_records,
    recorded_as,
    save_records,
    seal_file,
    wording_of,
)
from lessoncheck.model.errors import UnreadableLessonError, UsageError
from lessoncheck.model.lesson import Lesson, Prose
from lessoncheck.model.settings import Settings
from lessoncheck.read import read_lesson
from lessoncheck.text.words import NEGATION

_REVIEW = "If the claim still says what the sentence does, run `lessoncheck lock`."
_CALLED_FALSE = re.compile(
    r"\b(?:(?:is|was|are|'s) (?:\w+ly |quite )?(?:false|untrue|wrong|incorrect|not (?:true|so))"
    r"(?=\s*(?:that\b|to\b|[.,:;!]|$))|myth|misconception|fallacy|(?:wrong|false|mistaken)ly)\b",
    re.I,
)
_CLAUSE_BREAK = re.compile(r"[,;:()]\s|\s-\s|\b(?:but|and|so|because|while|whereas)\b", re.I)


def bindings_in(file: Path, lesson: Lesson, *, drafted: bool) -> list[Binding]:
    """Of the file's drafted checks, or else of its other claims."""
    claims = load_claims(file, digest_of(file))
    if drafted:
        text = Text(lesson)
        bindings = [bind_drafted(it, lesson, text) for it in claims if isinstance(it, DraftedClaim)]
    else:
        bindings = bind([it for it in claims if not isinstance(it, DraftedClaim)], lesson)
    try:
        records = load_records(file)
    except UsageError as error:
        records = {}
        bindings += bind([broken_claim("", str(error))] * (not drafted), lesson)
    key = recorded_as(lesson, records, named=True)
    return [_held_to(records[key].get(it.claim.id) if key else None, it) for it in bindings]


def _held_to(recorded: Wording | None, binding: Binding) -> Binding:
    if not (binding.sightings and binding.claim.testable):
        return binding
    wording = wording_of(binding)
    if recorded and recorded.at == wording.at:
        if squeeze(recorded.text) == squeeze(wording.text):
            return binding
        why = f'The statement was reworded since it read "{recorded.text}"'
    elif words := denial(binding):
        why = f'The sentence has "{words}", which the claim does not mention.'
    else:
        return binding
    return replace(binding, problem=Problem("suspect", f"{why} {_REVIEW}"))


def denial(binding: Binding) -> str | None:
    """The words that deny it, unless the claim's own words show that its author knows of them.

    A negation counts in the located words' own clause, and only ahead of their end.
    """
    claim = binding.claim
    own_words = ". ".join(
        [claim.paraphrase, *(words for it in claim.locators for words in it.quotes)]
    )
    for sighting in binding.sightings:
        if sighting.located and isinstance(sighting.passage.block, Prose):
            sentence, (start, end) = sighting.passage.flat, sighting.located
            for reading in sighting.readings:  # a hole for text at either end is not located words
                left, right = (at - sighting.passage.start for at in reading.extent)
                start, end = right if left == start else start, left if right == end else end
            clause = _CLAUSE_BREAK.split(sentence[:start])[-1] + sentence[start:end]
            for pattern, text in ((_CALLED_FALSE, sentence), (NEGATION, clause)):
                found = pattern.search(" ".join(text.split()))
                if found and not pattern.search(flatten(own_words)):
                    return found[0]
    return None


def record_wording(lessons: Mapping[Path, Settings], *, accept: bool = False) -> list[str]:
    """Record new claims and, with `accept`, reworded ones too. Returns what to tell the author."""
    told = []
    for path, settings in lessons.items():
        if settings.claims and (accept or settings.run):
            with suppress(UnreadableLessonError):  # the check says why
                lesson = read_lesson(path)
                told += [
                    _record(lesson, it, accept) for it in claims_files(lesson, settings.claims)
                ]
    return list(filter(None, told))


def _record(lesson: Lesson, file: Path, accept: bool) -> str | None:
    try:
        records = load_records(file)
    except UsageError:
        return None  # a finding says so, and the file stays as it is
    key = recorded_as(lesson, records, named=True)
    old = records.pop(key) if key else {}
    bindings = [it for kind in (False, True) for it in bindings_in(file, lesson, drafted=kind)]
    now = {
        it.claim.id: wording_of(it)
        for it in bindings
        if it.sightings and (accept or not it.problem)
    }
    new = dict(now.items() - old.items())
    if not new and key in (None, lesson.path.resolve()):
        return None
    try:
        save_records(file, records | {lesson.path.resolve(): {**old, **new}})
    except OSError as error:
        failure = f"{seal_file(file)} cannot be written: {error.strerror}."
        if accept:
            raise UsageError(failure) from error
        return f"{failure} A reworded sentence will go unnoticed."
    accepted = [it.claim.id for it in bindings if it.problem and it.claim.id in new]
    told = f"Recorded the claimed sentences of {lesson.name} in {seal_file(file).name}; commit it."
    return told + f" Accepted as now worded: {', '.join(accepted)}." * bool(accepted)
