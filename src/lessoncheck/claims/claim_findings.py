"""Turn the evidence on a claim into a finding at the right place."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from lessoncheck.claims.binding import Binding, Quote
from lessoncheck.claims.stated import Stated
from lessoncheck.model.evidence import Evidence
from lessoncheck.model.finding import Finding, Replacement
from lessoncheck.model.lesson import Output


def findings_on(
    lesson: str,
    bindings: Sequence[Binding],
    decided: Mapping[str, Evidence],
    rerun: Callable[[str], str],
) -> Iterator[Finding]:
    """One for each binding. `decided` and `rerun` give a claim's evidence and command by its id."""
    for binding in bindings:
        problem, key = binding.problem, binding.claim.id
        evidence = (
            Evidence(problem.verdict, method=problem.why, detail=problem.detail)
            if problem
            else decided[key]
        )
        yield _finding(lesson, binding, evidence, rerun(key))


def _swaps(binding: Binding, evidence: Evidence) -> list[tuple[Quote, str]]:
    corrections = evidence.corrections if binding.block is not None else ()
    return [(binding.quotes[hole, at], text) for hole, at, text in corrections]


def _finding(lesson: str, binding: Binding, evidence: Evidence, rerun: str) -> Finding:
    claim, verdict = binding.claim, evidence.verdict
    quote = _subject(binding, evidence)
    paraphrase = _paraphrase(binding)
    swaps = _swaps(binding, evidence) if verdict == "wrong" else []
    faulty = verdict in ("wrong", "conditional")
    condition = f"True only if {evidence.condition}." if evidence.condition and faulty else ""
    # What is known is the fault as recorded, and not a new one in the same sentence.
    as_recorded = not (binding.edited or binding.problem)
    why = claim.why if faulty and as_recorded else None
    # A fault's reason comes first, and its statistics go with the detail.
    named = evidence.in_words and f"Compared with {evidence.in_words}."
    grounds = [named, "" if why or condition else evidence.method]
    return Finding(
        lesson=lesson,
        cell=quote and quote.place.cell,
        line=quote and quote.place.line,
        column=quote.place.column if quote and binding.block is not None else None,
        in_output=bool(quote and quote.passage and isinstance(quote.passage.block, Output)),
        rule="claim",
        kind="claim",
        claim=claim.id or None,
        verdict=verdict,
        known=claim.known and verdict == "wrong" and as_recorded,
        stated=(quote and quote.text) or None,
        observed=evidence.observed or None,
        message=" ".join(filter(None, [why or paraphrase, condition, *grounds])),
        basis="claim",
        statement=paraphrase or None,
        condition=evidence.condition,
        fine_print=evidence.fine_print,
        origin=next((cell.place() for cell in reversed(list(binding.cells.values()))), None),
        suggestion=(_correction(binding, evidence) if faulty else None),
        detail=evidence.detail or ((why or condition) and evidence.method) or None,
        snippet=evidence.snippet or (None if verdict in ("holds", "unchecked") else rerun),
        picture=evidence.picture,
        edits=tuple(Replacement(quote.place, quote.text, new) for quote, new in swaps),
    )


def _paraphrase(binding: Binding) -> str:
    """With the stated values in place of the names in braces."""

    def filled(braces: re.Match[str]) -> str:
        name = braces[1]
        stated = Stated(name, binding.values.get(name, "…"))
        return str(stated) if name in binding.claim.holes else braces[0]

    return re.sub(r"\{(\w+)\}", filled, binding.claim.paraphrase)


def _correction(binding: Binding, evidence: Evidence) -> str | None:
    if binding.claim.correction and not (binding.edited or binding.problem):
        return binding.claim.correction
    swaps = [f"{new} for {quote.text}" for quote, new in _swaps(binding, evidence)]
    return f"Write {', '.join(swaps)}." if swaps else None


def _subject(binding: Binding, evidence: Evidence) -> Quote | None:
    """The value in question, or else the statement as a whole."""
    hole = evidence.hole
    compared = binding.quotes.get((hole or "", evidence.position))
    edited = [binding.quotes[key] for key in binding.edited if key in binding.quotes]
    if evidence.verdict == "wrong" and edited:
        lines = {quote.place[:2] for quote in edited}
        if compared is None or compared.place[:2] not in lines:
            return edited[0]  # an edited input can make a result on another line wrong
    if compared or binding.statement is None:
        return compared
    if binding.statement.text:
        return binding.statement
    recorded = [Stated(name, v) for name, v in binding.values.items() if hole in (None, name)]
    return binding.statement._replace(text="; ".join(map(str, recorded)))
