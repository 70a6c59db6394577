"""Turn the evidence on a claim into a finding at the right place."""

import re
from collections.abc import Callable

from lessoncheck.claims.binding import Binding, Quote
from lessoncheck.claims.stated import Stated
from lessoncheck.model.evidence import Evidence
from lessoncheck.model.finding import Finding, Replacement


def claim_finding(
    lesson: str, binding: Binding, decided: Callable[[], Evidence], *, rerun: str
) -> Finding:
    """`decided` is asked only if the claim is well bound. `rerun` is a command that repeats it."""
    problem = binding.problem
    evidence = Evidence(problem.verdict, method=problem.why) if problem else decided()
    claim, verdict = binding.claim, evidence.verdict
    quote = _subject(binding, evidence)
    paraphrase = _paraphrase(binding)
    faulty = verdict in ("wrong", "conditional")
    condition = f"True only if {evidence.condition}." if evidence.condition and faulty else ""
    # What is known is the fault as recorded, and not a new one in the same sentence.
    as_recorded = not (binding.edited or problem)
    return Finding(
        lesson=lesson,
        cell=quote and quote.place.cell,
        line=quote and quote.place.line,
        column=quote.place.column if quote and binding.block is not None else None,
        rule="claim",
        kind="claim",
        claim=claim.id,
        verdict=verdict,
        known=claim.known and verdict == "wrong" and as_recorded,
        stated=(quote and quote.text) or None,
        observed=evidence.observed or None,
        message=f"{paraphrase} {condition or evidence.method}".strip(),
        basis="claim",
        statement=paraphrase,
        condition=evidence.condition,
        origin=next((cell.place() for cell in reversed(list(binding.cells.values()))), None),
        suggestion=(_correction(binding, evidence) if faulty else None),
        detail=evidence.detail or (condition and evidence.method) or None,
        snippet=evidence.snippet or (None if verdict in ("holds", "unchecked") else rerun),
        picture=evidence.picture,
        edits=_replacements(binding, evidence) if verdict == "wrong" else (),
    )


def _paraphrase(binding: Binding) -> str:
    """With the stated values in place of the names in braces."""

    def filled(braces: re.Match[str]) -> str:
        name = braces[1]
        stated = Stated(name, binding.values.get(name, "…"))
        return str(stated) if name in binding.claim.holes else braces[0]

    return re.sub(r"\{(\w+)\}", filled, binding.claim.paraphrase)


def _replacements(binding: Binding, evidence: Evidence) -> tuple[Replacement, ...]:
    if binding.block is None:
        return ()
    quoted = ((binding.quotes[hole, at], text) for hole, at, text in evidence.corrections)
    return tuple(Replacement(quote.place, quote.text, text) for quote, text in quoted)


def _correction(binding: Binding, evidence: Evidence) -> str | None:
    if binding.claim.correction and not (binding.edited or binding.problem):
        return binding.claim.correction
    swaps = [f"{edit.new} for {edit.old}" for edit in _replacements(binding, evidence)]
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
