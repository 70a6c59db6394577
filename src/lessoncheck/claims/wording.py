"""`DIR/NAME.seal.json`: the sentences that an author's claims were written for."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lessoncheck.claims.binding import Binding
from lessoncheck.claims.passages import flatten, passages_of, squeeze
from lessoncheck.model.errors import UsageError
from lessoncheck.model.lesson import Lesson
from lessoncheck.stores.atomic import replace_json
from lessoncheck.text.system_forms import relative_name

VERSION = 1
VALUE = "□"  # stands for a number, or for what a hole holds
_LIST = re.compile(rf"{VALUE}(?:,? ?(?:and |or )?{VALUE})+")  # which may grow or shrink


class Wording(NamedTuple):
    at: str  # the claim's locators; with others it is a new claim
    text: str


Record = Mapping[str, Wording]  # by the id of the claim


def wording_of(binding: Binding) -> Wording:
    """Without any number: those are decided afresh. A shown output has a rule of its own."""
    lines, locators = [], binding.claim.locators
    for locator, sighting in zip(locators, binding.sightings, strict=True):
        for start, end in () if locator.cell else sighting.wording:
            numbers = replace(sighting.passage, start=start, end=end).numbers.values()
            masks = [(start + number.start, start + number.end) for number in numbers]
            text = VALUE.join(replace(sighting, wording=((start, end),)).words(masks))
            lines.append(_LIST.sub(VALUE, " ".join(flatten(text).split())))
    return Wording(", ".join(it.description for it in locators), "\n".join(dict.fromkeys(lines)))


def seal_file(claims: Path) -> Path:
    return claims.with_suffix(".seal.json")


def load_records(claims: Path) -> dict[Path, Record]:
    """By the lesson's real path."""
    path = seal_file(claims)
    if not os.path.lexists(path):  # a link to nothing is refused, as saving would follow it
        return {}
    try:
        data = json.loads(path.read_bytes())
        if data["version"] != VERSION:
            raise UsageError(f"{path} has version {data['version']}. Upgrade lessoncheck.")
        return {
            (path.parent / name).resolve(): {
                key: Wording(str(entry["at"]), str(entry["text"])) for key, entry in record.items()
            }
            for name, record in data["lessons"].items()
        }
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise UsageError(
            f"{path} cannot be read ({type(error).__name__}: {error}). Restore it, or delete it "
            "and run `lessoncheck lock`."
        ) from error


def readable_records(claims: Path) -> dict[Path, Record]:
    """A damaged file is the fault of its own claims, and stops no others."""
    try:
        return load_records(claims)
    except UsageError:
        return {}


def save_records(claims: Path, records: Mapping[Path, Record]) -> None:
    lessons = {
        relative_name(lesson, claims.parent): {
            key: wording._asdict() for key, wording in sorted(record.items())
        }
        for lesson, record in sorted(records.items())
    }
    replace_json(seal_file(claims), {"version": VERSION, "lessons": lessons})


def recorded_as(lesson: Lesson, records: Mapping[Path, Record], *, named: bool) -> Path | None:
    """The lesson's own path, or one that is gone and that it has taken over.

    It has, if it is `named` like the claims file, or else has most of the recorded sentences.
    """
    if (path := lesson.path.resolve()) in records:
        return path
    gone = [old for old in records if not old.exists()]
    passages = [passage.squeezed for passage in passages_of(lesson)] if gone else []
    return next((old for old in gone if named or _mostly_in(records[old], passages)), None)


def _mostly_in(record: Record, passages: Sequence[str]) -> bool:
    lines = [line.split(VALUE) for it in record.values() for line in it.text.splitlines()]
    found = [any(all(squeeze(words) in it for words in line) for it in passages) for line in lines]
    return 2 * sum(found) > len(found)
