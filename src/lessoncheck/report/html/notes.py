"""Findings as the pages show them: each with an address, counted, and in order of urgency."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from lessoncheck.model.finding import MOST_URGENT_FIRST, Finding, Verdict
from lessoncheck.report.html.folder import slug


@dataclass(frozen=True)
class Note:
    id: str  # unique in its page
    finding: Finding

    @property
    def is_problem(self) -> bool:
        return self.finding.verdict not in ("holds", "unchecked")

    @property
    def label(self) -> str:
        return self.finding.verdict.capitalize() + (", known" if self.finding.known else "")

    @property
    def severity(self) -> int:
        return MOST_URGENT_FIRST.index(self.finding.verdict)

    @property
    def urgency(self) -> tuple[int, int]:
        """Sorts by verdict, except that a known fault waits behind whatever may be a new one."""
        waits_as = MOST_URGENT_FIRST.index("conditional") if self.finding.known else 0
        return max(self.severity, waits_as), self.severity


def notes_on(findings: Iterable[Finding]) -> list[Note]:
    """The findings in reading order, with ids that survive a change of verdict."""
    notes = []
    seen: Counter[str] = Counter()
    for finding in sorted(findings, key=lambda f: (f.cell or 0, f.line or 0, f.column or 0)):
        place = [f"{word}{n}" for word, n in (("cell", finding.cell), ("line", finding.line)) if n]
        name = f"claim-{slug(finding.claim)}" if finding.claim else "-".join([finding.kind, *place])
        seen[name] += 1
        notes.append(Note(name if seen[name] == 1 else f"{name}--{seen[name]}", finding))
    return notes


def tally(notes: Iterable[Note]) -> dict[Verdict, int]:
    counts = Counter(note.finding.verdict for note in notes)
    return {verdict: counts[verdict] for verdict in MOST_URGENT_FIRST}
