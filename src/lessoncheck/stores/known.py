"""Faults that an author has acknowledged, so that only new ones fail."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lessoncheck.model.excerpt import line_finder
from lessoncheck.model.finding import Finding, Review
from lessoncheck.stores.ledger import Ledger, load_entries, save_entries

KNOWN_NAME = "lessoncheck.known"
_ADDRESS = re.compile(r"\b0x[0-9a-fA-F]{6,}")


class Fault(NamedTuple):
    """What tells one fault from another. It has no line number, so moving text changes nothing."""

    verdict: str
    kind: str
    claim: str
    stated: str
    observed: str
    line: str
    further: str  # a digest of its other differences; an entry without one covers none
    rule: str  # an entry without one is for any rule

    @property
    def trace(self) -> tuple[str, str]:
        return self.line, ""


Known = Ledger[Fault]


def load_known(root: Path) -> Known:
    def fault(entry: Mapping[str, object]) -> Fault:
        return Fault(*(str(entry.get(key, "")) for key in Fault._fields))

    return Known(root / KNOWN_NAME, load_entries(root / KNOWN_NAME, fault, "acknowledge"))


def save_known(known: Known) -> None:
    save_entries(known, lambda fault: {key: it for key, it in fault._asdict().items() if it})


def acknowledged(reviews: Iterable[Review], known: Known) -> Known:
    """The faults of these reviews in place of their lessons' entries; deleted lessons go too."""
    lessons = {**known.lessons, **dict.fromkeys(known.gone(), ())}
    for review in reviews:
        found = list(_faults(review, known).values())
        if review.run and not review.run.executed:  # it could not see the faults of the code
            found += _covered(review, known)[1]
        lessons[known.name_of(Path(review.name))] = tuple(sorted(found))
    return Known(known.path, lessons)


def with_known(review: Review, known: Known) -> Review:
    """The review with its acknowledged findings marked."""
    covered, _ = _covered(review, known)
    marked = (
        replace(it, known=True) if at in covered else it for at, it in enumerate(review.findings)
    )
    return replace(review, findings=tuple(marked))


def stale_entries(reviews: Iterable[Review], known: Known) -> list[tuple[str, Fault]]:
    """The entries whose lesson is gone, or was run and no longer has that fault."""
    stale = [(name, fault) for name in known.gone() for fault in known.lessons[name]]
    for review in reviews:
        if review.run and review.run.executed:
            stale += [(known.name_of(Path(review.name)), it) for it in _covered(review, known)[1]]
    return stale


def _covered(review: Review, known: Known) -> tuple[set[int], list[Fault]]:
    """Which findings have an entry, and the entries left. Each covers one, so a copy fails."""
    unused = Counter(known.lessons.get(known.name_of(Path(review.name))) if known.lessons else ())
    covered = set()
    for index, fault in _faults(review, known).items() if unused else ():
        entry = fault if unused[fault] else fault._replace(rule="")
        if unused[entry]:
            unused[entry] -= 1
            covered.add(index)
    return covered, list(unused.elements())


def _faults(review: Review, known: Known) -> dict[int, Fault]:
    line_of, root = line_finder(review.lesson), str(known.path.parent)

    def portable(text: str | None) -> str:
        return " ".join(_ADDRESS.sub("0x", (text or "").replace(root, ".")).split())

    def fault(finding: Finding) -> Fault:
        observed = None if finding.unsteady else finding.observed
        if not (finding.line or finding.claim):  # nothing else tells it from the next
            observed = finding.message.replace(review.name, "")
        further = "\n".join(map(portable, finding.further)).encode(errors="backslashreplace")
        digest = hashlib.sha256(further).hexdigest()[:12] if finding.further else ""
        texts = (finding.claim, finding.stated, observed, line_of(finding), digest, finding.rule)
        return Fault(finding.verdict, finding.kind, *map(portable, texts))

    return {
        index: fault(finding)
        for index, finding in enumerate(review.findings)
        if replace(finding, known=False).fails(strict=True)
    }
