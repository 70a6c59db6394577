"""Findings as text, for the terminal and for pytest."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from click import style

from lessoncheck.model.excerpt import line_finder
from lessoncheck.model.finding import MOST_URGENT_FIRST, Finding, Review
from lessoncheck.model.lesson import Block, Code, Lesson, Output, Prose
from lessoncheck.report.console import one_line, printable

_COLOURS = {"error": "red", "wrong": "red", "suspect": "yellow", "conditional": "yellow"}
_WIDTH = 160  # characters of a quoted line
_LONG_LINE = 2000  # characters
_WORDS_OF_A_SENTENCE = 6  # a stated value, or a short list of them, has fewer
_DETAIL_LINES = 14  # the JSON and the HTML report have the rest


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def location(finding: Finding) -> str:
    parts = (finding.lesson, finding.cell and f"cell {finding.cell}", finding.line)
    return one_line(":".join(str(part) for part in parts if part))


def heading(finding: Finding) -> str:
    remarks = {
        "known": finding.known,
        "fine print": finding.fine_print,
        "drafted by a language model": finding.drafted and not finding.is_opinion,
        "a language model's opinion": finding.is_opinion,
    }
    verdict = finding.verdict + "".join(f" ({it})" for it, applies in remarks.items() if applies)
    source = finding.rule + (f": {one_line(finding.claim)}" if finding.claim else "")
    return (
        f"{style(location(finding), bold=True)}: "
        f"{style(verdict, fg=_COLOURS.get(finding.verdict))}: "
        f"{_shortened(one_line(finding.message), limit=3 * _WIDTH)} [{source}]"
    )


def describe(finding: Finding, line: str = "") -> str:
    """Where the finding is, what was stated and observed, and what to do about it."""
    line = _near(finding, line).strip()
    rows = [f"    | {_shortened(one_line(line), finding.stated)}"] if line else []
    is_fault = finding.is_problem
    detail, observed = finding.detail or "", finding.observed or ""
    # A diff of one line says no more than the two values.
    repeats = detail.count("\n") < 2 and detail.startswith(("-", "+")) and observed in detail
    is_the_line = finding.stated == line and not observed
    quoted = rows and (is_the_line or _is_sentence(finding))
    condition, suggestion = finding.condition or "", finding.suggestion
    if suggestion and finding.drafted:
        suggestion += "\n(the model's wording, which `lessoncheck fix` will not apply)"
    fields = {
        "condition": None if condition in finding.message else condition,
        "test": finding.test,
        "stated": finding.stated if is_fault and not quoted else None,
        "compared" if finding.test else "observed": observed
        if finding.stated or not finding.message.startswith(observed)
        else None,
        "suggestion": suggestion,
        "detail": _abridged(detail) if is_fault and not repeats else None,
        "reproduce": (finding.snippet or _rerun(finding)) if is_fault else None,
    }
    for label, text in fields.items():
        for number, part in enumerate(text.rstrip().split("\n") if text else ()):
            whole = label in ("condition", "test", "suggestion", "reproduce")  # no use if cut
            shown = printable(part) if whole else _shortened(printable(part))
            rows.append(f"    {'' if number else label + ':':<12}{shown}".rstrip())
    return "\n".join([heading(finding), *rows])


def describe_all(review: Review, *, strict: bool, verbose: bool) -> Iterator[str]:
    """The findings that ask for attention. Those that ask for less take one line each."""
    listed = [
        it for it in review.findings if it.is_problem or (verbose and it.verdict == "unchecked")
    ]
    line_of = line_finder(review.lesson if listed else None)
    for finding in sorted(listed, key=lambda finding: finding.fine_print):
        if finding.known and not verbose:
            yield heading(finding) + _values(finding)
        elif finding.verdict == "conditional" and not (verbose or strict):
            yield heading(finding)
        else:
            yield describe(finding, line_of(finding)) + "\n"


def compared_nothing(reviews: Sequence[Review]) -> bool:
    return all(it.verdict == "unchecked" for review in reviews for it in review.findings)


def summary(reviews: Sequence[Review], project: Sequence[Review], *, failing: bool) -> str:
    """The outcome, and the count of each verdict."""
    outcome = [style("Failed", fg="red")] if failing else []
    if compared_nothing(reviews):
        outcome.append(style("Nothing was compared", fg="yellow"))
    findings = [finding for review in (*reviews, *project) for finding in review.findings]
    tally = f"{count(len(reviews), 'lesson')}: {verdict_counts(findings)}."
    return ". ".join([*(outcome or [style("Passed", fg="green")]), tally])


def verdict_counts(findings: Sequence[Finding]) -> str:
    totals = Counter(finding.verdict for finding in findings)
    known = Counter(finding.verdict for finding in findings if finding.known)
    counts = [
        f"{totals[verdict]} {verdict}" + (f" ({known[verdict]} known)" if known[verdict] else "")
        for verdict in MOST_URGENT_FIRST
        if totals[verdict]
    ]
    return ", ".join(counts) or "nothing to check"


def outline(lesson: Lesson) -> str:
    """Each block's kind and lines, with the start of its text."""
    rows = [f"{one_line(lesson.name)}: {lesson.format}, {count(len(lesson.blocks), 'block')}"]
    for block in lesson.blocks:
        lines = f"{block.line}-{block.last_line}"
        where = f"cell {block.cell}:{lines}" if block.cell else lines
        start = _shortened(one_line(block.text.strip().partition("\n")[0]), limit=60)
        kind = type(block).__name__.lower()
        rows.append(f"  {kind:<6} {where:<14} {one_line(_remarks(block))}{start}".rstrip())
    return "\n".join(rows)


def _is_sentence(finding: Finding) -> bool:
    return bool(finding.statement) and len((finding.stated or "").split()) >= _WORDS_OF_A_SENTENCE


def _values(finding: Finding) -> str:
    """A message that paraphrases a statement lacks the values, which any other has."""
    if not finding.statement:
        return ""
    values = {"stated": not _is_sentence(finding) and finding.stated, "observed": finding.observed}
    return "".join(
        f" {label}: {_shortened(one_line(text))};" for label, text in values.items() if text
    ).removesuffix(";")


def _rerun(finding: Finding) -> str | None:
    if finding.origin is None:
        return None
    code = replace(finding, cell=finding.origin.cell, line=finding.origin.line)
    return f"run the lesson up to the code at {location(code)}"


def _remarks(block: Block) -> str:
    remarks: list[str | bool | None] = []
    if isinstance(block, Code):
        remarks = [
            block.language != "python" and block.language,
            block.skip and f"not run: {block.skip}",
            block.hidden and "hidden",
            block.may_raise and "may raise",
            block.ignore_output and f"not compared: {block.ignore_output}",
        ]
    elif isinstance(block, Prose):
        remarks = [block.heading and "heading"]
    elif isinstance(block, Output):
        remarks = [not block.text.strip() and "no text"]
    return "".join(f"[{remark}] " for remark in remarks if remark)


def _near(finding: Finding, line: str) -> str:
    """More of the line than is quoted, but not all: one line can have thousands of findings."""
    if len(line) <= _LONG_LINE:
        return line
    # The column also counts a margin, such as "> ", which the line lacks.
    found = line.find(finding.stated or "", max(0, (finding.column or 0) - _WIDTH // 4))
    return line[max(0, found - _WIDTH) : max(0, found) + 2 * _WIDTH]


def _shortened(line: str, around: str | None = None, limit: int = _WIDTH) -> str:
    if len(line) <= limit:
        return line
    start = max(0, min(line.find(around or "") - limit // 2, len(line) - limit))
    return "..." * (start > 0) + line[start : start + limit] + "..." * (start + limit < len(line))


def _abridged(text: str) -> str:
    lines = text.rstrip().split("\n")
    if len(lines) <= _DETAIL_LINES + 1:
        return text
    half = _DETAIL_LINES // 2
    return "\n".join([*lines[:half], f"({len(lines) - 2 * half} more lines)", *lines[-half:]])
