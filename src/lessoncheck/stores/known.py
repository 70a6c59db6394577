"""Faults that an author has acknowledged, so that only new ones fail."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lessoncheck.model.excerpt import line_finder
from lessoncheck.model.finding import Finding, Review
from lessoncheck.stores.ledger import Ledger, load_entries, save_entries

KNOWN_NAME = "lessoncheck.known"
_ADDRESS = re.compile(r"\b0x[0-9a-fA-F]{6,}")
_LONGEST_LINE = 2000  # characters; each of a line's faults repeats it
_CUT = " ... sha256:"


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
    # Of an exception. An entry without it was made before the outputs of failed cells were
    # compared, so it cannot tell their old differences from new ones, and covers them.
    output: str

    @property
    def trace(self) -> tuple[str, str]:
        return self.line.partition(_CUT)[0], ""


Known = Ledger[Fault]


def load_known(root: Path) -> Known:
    def fault(entry: Mapping[str, object]) -> Fault:
        stored = Fault(*(str(entry.get(key, "")) for key in Fault._fields))
        return stored._replace(line=_abridged(stored.line))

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
    were_wrong = {(it.stated, it.line): it for it in unused if it[:2] == ("wrong", "output")}
    covered, covers_outputs = set(), False
    for index, fault in _faults(review, known).items() if unused else ():
        forms = [fault, fault._replace(output=""), fault._replace(output="", rule="")]
        if review.findings[index].unsteady:  # a residual, which an earlier release called wrong
            forms.append(were_wrong.get((fault.stated, fault.line), fault))
        if entry := next((it for it in forms if unused[it]), None):
            unused[entry] -= 1
            covered.add(index)
            covers_outputs |= entry.output != fault.output
    if covers_outputs:
        covered.update(at for at, it in enumerate(review.findings) if it.beside_failure)
    return covered, list(unused.elements())


def covers_too_much(review: Review, known: Known) -> bool:
    """Whether a difference passes only because an old entry for an exception covers it."""
    if not any(it.known and it.beside_failure for it in review.findings):
        return False
    entries = known.lessons.get(known.name_of(Path(review.name)), ())
    return any(it[:2] == ("error", "code") and not it.output for it in entries)


def _abridged(line: str) -> str:
    if len(line) <= _LONGEST_LINE:
        return line
    return line[: _LONGEST_LINE // 2].rpartition(" ")[0] + _CUT + _digest(line)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]


def _faults(review: Review, known: Known) -> dict[int, Fault]:
    line_of, root = line_finder(review.lesson), str(known.path.parent)

    def portable(text: str | None) -> str:
        return " ".join(_ADDRESS.sub("0x", (text or "").replace(root, ".")).split())

    recorded_line = cache(lambda line: _abridged(portable(line)))

    def fault(finding: Finding) -> Fault:
        observed = None if finding.unsteady else finding.observed
        if not (finding.line or finding.claim):  # nothing else tells it from the next
            observed = finding.message.replace(review.name, "")
        return Fault(
            finding.verdict,
            finding.kind,
            claim=portable(finding.claim),
            stated=portable(finding.stated),
            observed=portable(observed),
            line=recorded_line(line_of(finding)),
            further=_digest("\n".join(map(portable, finding.further))) if finding.further else "",
            rule=finding.rule,
            output="compared" if finding.rule == "exception" else "",
        )

    return {
        index: fault(finding)
        for index, finding in enumerate(review.findings)
        if replace(finding, known=False).fails(strict=True)
    }
