"""Faults that an author has acknowledged, so that only new ones fail."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from lessoncheck.model.errors import UsageError
from lessoncheck.model.excerpt import line_finder
from lessoncheck.model.finding import Finding, Review
from lessoncheck.stores.atomic import replace_json

KNOWN_NAME = "lessoncheck.known"
_VERSION = 1
_ADDRESS = re.compile(r"\b0x[0-9a-fA-F]{6,}")


class Fault(NamedTuple):
    """What tells one fault from another. It has no line number, so moving text changes nothing."""

    verdict: str
    kind: str
    claim: str
    stated: str
    observed: str
    line: str


@dataclass(frozen=True)
class Known:
    root: Path
    faults: Mapping[str, tuple[Fault, ...]]  # by the lesson's path from the root

    @property
    def path(self) -> Path:
        return self.root / KNOWN_NAME


def load_known(root: Path) -> Known:
    path = root / KNOWN_NAME
    if not os.path.lexists(path):  # a dangling link is refused, as saving would follow it
        return Known(root, {})
    try:
        data = json.loads(path.read_text(encoding="utf-8-sig"))
        if data["version"] != _VERSION:
            raise UsageError(f"{path} has version {data['version']}. Upgrade lessoncheck.")
        faults = {
            name: tuple(
                Fault(*(str(entry.get(key, "")) for key in Fault._fields)) for entry in entries
            )
            for name, entries in data["lessons"].items()
        }
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise UsageError(
            f"{path} cannot be read ({type(error).__name__}: {error}). Restore it, or delete it "
            "and run `lessoncheck acknowledge` again."
        ) from error
    return Known(root, faults)


def save_known(known: Known) -> None:
    lessons = {
        name: [
            {key: value for key, value in fault._asdict().items() if value}
            for fault in sorted(faults)
        ]
        for name, faults in sorted(known.faults.items())
        if faults
    }
    try:
        replace_json(known.path, {"version": _VERSION, "lessons": lessons})
    except OSError as error:
        raise UsageError(f"{known.path} cannot be written: {error.strerror}.") from error


def acknowledged(reviews: Iterable[Review], known: Known) -> Known:
    """The faults of these reviews in place of their lessons' entries; deleted lessons go too."""
    faults = {name: old for name, old in known.faults.items() if (known.root / name).exists()}
    for review in reviews:
        name, found = _name(review, known), Counter(_faults(review, known).values())
        if review.run and not review.run.executed:  # it could not see the faults of the code
            found |= Counter(faults.get(name, ()))
        faults[name] = tuple(found.elements())
    return Known(known.root, faults)


def with_known(review: Review, known: Known) -> Review:
    """Mark the acknowledged findings. One entry covers one finding, so a copy of a fault fails."""
    unused = Counter(known.faults.get(_name(review, known), ()))
    if not unused:
        return review
    findings = list(review.findings)
    for index, fault in _faults(review, known).items():
        if unused[fault]:
            unused[fault] -= 1
            findings[index] = replace(findings[index], known=True)
    return replace(review, findings=tuple(findings))


def stale_entries(reviews: Iterable[Review], known: Known) -> list[tuple[str, Fault]]:
    """The entries whose lesson is gone, or was run and no longer has that fault."""
    stale = [
        (name, fault)
        for name, faults in known.faults.items()
        if not (known.root / name).exists()
        for fault in faults
    ]
    for review in reviews:
        name = _name(review, known)
        if name in known.faults and review.run and review.run.executed:
            unused = Counter(known.faults[name]) - Counter(_faults(review, known).values())
            stale += [(name, fault) for fault in unused.elements()]
    return stale


def _name(review: Review, known: Known) -> str:
    path = Path(review.name)
    return Path(os.path.relpath(path.parent.resolve() / path.name, known.root)).as_posix()


def _faults(review: Review, known: Known) -> dict[int, Fault]:
    line_of = line_finder(review.lesson)

    def portable(text: str | None) -> str:
        return " ".join(_ADDRESS.sub("0x", (text or "").replace(str(known.root), ".")).split())

    def fault(finding: Finding) -> Fault:
        observed = finding.observed
        if finding.kind == "file":
            observed = finding.message.replace(review.name, "")
        elif finding.verdict == "suspect" and finding.kind == "output":
            observed = None  # drift differs from one machine to the next
        texts = (finding.claim, finding.stated, observed, line_of(finding))
        return Fault(finding.verdict, finding.kind, *map(portable, texts))

    return {
        index: fault(finding)
        for index, finding in enumerate(review.findings)
        if replace(finding, known=False).fails(strict=True)
    }
