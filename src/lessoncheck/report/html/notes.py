"""Findings as the pages show them: each with an address, counted, and in order of urgency."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from hashlib import sha256

from lessoncheck.model.excerpt import line_finder
from lessoncheck.model.finding import MOST_URGENT_FIRST, Finding, Review, Verdict
from lessoncheck.report.html.folder import slug


@dataclass(frozen=True)
class Note:
    id: str  # unique in its page
    finding: Finding

    @property
    def label(self) -> str:
        return self.finding.verdict.capitalize() + (", known" if self.finding.known else "")

    @property
    def urgency(self) -> tuple[int, int, bool]:
        """Sorts by verdict, except that a known fault waits behind whatever may be a new one."""
        finding = self.finding
        waits_as = MOST_URGENT_FIRST.index("conditional") if finding.known else 0
        return max(finding.severity, waits_as), finding.severity, finding.fine_print


def notes_on(review: Review) -> list[Note]:
    """The findings in reading order. An id comes from what the finding is about, and not from
    its line or its verdict, so a link leads to the same finding or to none."""
    findings = sorted(review.findings, key=lambda f: (f.cell or 0, f.line or 0, f.column or 0))
    line_of = line_finder(review.lesson)
    codes = (
        {it.place()[:2]: it.text for it in review.lesson.codes.values()} if review.lesson else {}
    )

    hashed = cache(lambda text: sha256(text.encode(errors="replace")))  # once for a long line
    stripped = cache(str.strip)

    def name_of(finding: Finding) -> str:
        if finding.claim:
            return f"claim-{slug(finding.claim)}"
        if finding.in_output and finding.origin:
            digest = hashed(codes.get(finding.origin[:2], ""))
        else:
            digest = hashed(stripped(line_of(finding)) or finding.message).copy()
            digest.update(f" {finding.stated} {finding.test}".encode(errors="replace"))
        return f"{finding.kind}-{digest.hexdigest()[:8]}"

    names = list(map(name_of, findings))
    alike, seen, notes = Counter(names), Counter[str](), []
    for name, finding in zip(names, findings, strict=True):
        seen[name] += 1
        # With their number in it, twins lose their links when one goes, instead of swapping them.
        notes.append(Note(name + f"--{seen[name]}of{alike[name]}" * (alike[name] > 1), finding))
    return notes


def tally(notes: Iterable[Note]) -> dict[Verdict, int]:
    counts = Counter(note.finding.verdict for note in notes)
    return {verdict: counts[verdict] for verdict in MOST_URGENT_FIRST}
