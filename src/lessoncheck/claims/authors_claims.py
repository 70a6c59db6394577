"""An author's own claims: `DIR/NAME.py` is decided inside the process of the lesson NAME."""

import ast
import inspect
import shlex
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from lessoncheck.claims.binding import Binding, bind
from lessoncheck.claims.claim_findings import claim_finding
from lessoncheck.claims.decide import crashed, decide, flips
from lessoncheck.claims.declare import Claim
from lessoncheck.claims.evidence import unchecked
from lessoncheck.claims.loading import claims_file, digest_of, load_claims
from lessoncheck.model.evidence import Correction, Evidence
from lessoncheck.model.finding import Finding
from lessoncheck.model.lesson import Code, Lesson
from lessoncheck.model.picture import Picture, Series
from lessoncheck.model.run import Failure, Probe, Run
from lessoncheck.model.settings import Settings
from lessoncheck.source.names import names_in


def claim_probes(lesson: Lesson, settings: Settings) -> tuple[Probe, ...]:
    path = claims_file(lesson.path, settings)
    if path is None or isinstance(bindings := _bindings(lesson, path), Evidence):
        return ()
    return tuple(
        Probe(
            _key(binding),
            len(_cells_before(lesson, binding)),
            f"{__name__}:answer",
            _question(path, binding, settings),
        )
        for binding in bindings
        if not binding.problem
    )


def claim_findings(lesson: Lesson, run: Run, settings: Settings) -> list[Finding]:
    path = claims_file(lesson.path, settings)
    if path is None:
        return []
    bindings = _bindings(lesson, path)
    if isinstance(bindings, Evidence):
        message, detail = bindings.method, bindings.detail
        return [
            Finding(
                lesson=lesson.name,
                rule="claim",
                kind="claim",
                verdict="error",
                message=message,
                detail=detail,
            )
        ]
    rerun = shlex.join(["lessoncheck", "check", lesson.name, "--claims", str(path.parent)])

    def decided(binding: Binding) -> Evidence:
        if run.executed:
            evidence = _from_run(lesson, binding, run)
        else:
            evidence = _decide_and_foil(binding.claim, _question(path, binding, settings), None)
        simulated = binding.claim.takes("rng") or binding.claim.takes("seed")
        return replace(evidence, corrections=()) if simulated else evidence

    return [claim_finding(lesson.name, it, partial(decided, it), rerun=rerun) for it in bindings]


def answer(namespace: Mapping[str, Any], question: Mapping[str, Any]) -> dict[str, Any]:
    """The probe: runs in the lesson's process."""
    claims = load_claims(Path(question["file"]), question["digest"])
    claim = next(claim for claim in claims if claim.id == question["id"])
    return asdict(_decide_and_foil(claim, question, namespace))


def _decide_and_foil(
    claim: Claim, question: Mapping[str, Any], namespace: Mapping[str, Any] | None
) -> Evidence:
    def attempt(foil: Mapping[str, Any] | None) -> Evidence:
        cells = [Code(text=text, line=1) for text in question["cells"]]
        return decide(
            claim,
            question["values"],
            seed=question["seed"],
            cells=cells,
            namespace=namespace,
            foil=foil,
        )

    evidence = attempt(None)
    if evidence.verdict in ("holds", "conditional"):
        used = {node.id for node in _syntax(claim) if isinstance(node, ast.Name)}
        if unused := [hole for hole in claim.holes if hole not in used]:
            why = f"It never looks at the hole {unused[0]}; compare it, or write ... in its place."
            return Evidence("error", method=why)
        for foil in claim.foils:
            if (foiled := attempt(foil)).verdict == "error":
                return replace(foiled, method=f"Under its foil: {foiled.method}")
            if not flips(evidence, foiled):
                why = f"It does not reject its foil for {', '.join(foil)}, so it proves nothing."
                return Evidence("error", method=why)
    return evidence


def _from_run(lesson: Lesson, binding: Binding, run: Run) -> Evidence:
    if binding.claim.takes("lesson"):
        for at, cell in _cells_before(lesson, binding).items():
            if at in run.cells and run.cells[at].failure and not cell.may_raise:
                return unchecked("An earlier cell failed, so the lesson's variables prove nothing.")
    evidence = _revived(run.answers.get(_key(binding)))
    again = _revived(run.repeat.answers.get(_key(binding))) if run.repeat else evidence
    # The examples that a search tries vary from process to process, so those count as one result.
    same_value = again.observed == evidence.observed or not evidence.hole
    if {again.verdict, evidence.verdict} & {"unchecked", "error"} or (
        again.verdict == evidence.verdict and same_value
    ):
        return evidence
    method = "Two runs of the lesson gave different results, so it is not reproducible."
    return replace(evidence, verdict="suspect", method=method, corrections=())


def _revived(answered: Any) -> Evidence:
    if answered is None:
        return unchecked("The lesson stopped before this claim was decided.")
    if isinstance(answered, Failure):
        method = f"The claim ended with {answered.name}: {answered.message}"
        return Evidence("error", method=method, detail=answered.traceback or None)
    picture = answered["picture"]
    if picture:
        picture = Picture(**picture | {"series": tuple(Series(**it) for it in picture["series"])})
    corrections = tuple(Correction(*correction) for correction in answered["corrections"])
    return Evidence(**answered | {"picture": picture, "corrections": corrections})


def _key(binding: Binding) -> str:
    return f"claim:{binding.claim.id}"


def _question(path: Path, binding: Binding, settings: Settings) -> dict[str, Any]:
    """No line numbers, so that a cached answer outlives edits to other prose."""
    return {
        "file": str(path.resolve()),
        "digest": digest_of(path),
        "id": binding.claim.id,
        "values": binding.values,
        "cells": [cell.source for cell in binding.cells.values()],
        "seed": settings.seed,
    }


def _cells_before(lesson: Lesson, binding: Binding) -> dict[int, Code]:
    """The cells that run before a claim: up to those it names, or else up to its sentence."""
    cells = lesson.codes
    end = max(binding.cells, default=binding.block or 0)
    # A sentence may introduce a function that only the next cell defines.
    for name in () if binding.cells else _lesson_attributes(binding.claim):
        defining = (
            at for at, it in cells.items() if not it.skip and name in names_in(it.source).bound
        )
        end = max(end, next(defining, 0))
    return {at: cell for at, cell in cells.items() if at <= end}


def _lesson_attributes(claim: Claim) -> set[str]:
    if not claim.takes("lesson"):
        return set()
    return {
        node.attr
        for node in _syntax(claim)
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "lesson"
    }


def _syntax(claim: Claim) -> Iterator[ast.AST]:
    """Every node of the claim's function, or of the whole file if that cannot stand alone."""
    function = claim.function
    while isinstance(function, partial):
        function = function.func
    try:
        return ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function))))
    except SyntaxError:  # a lambda in the middle of a statement
        return ast.walk(ast.parse("".join(inspect.findsource(function)[0])))


def _bindings(lesson: Lesson, path: Path) -> list[Binding] | Evidence:
    try:
        claims = load_claims(path.resolve(), digest_of(path))
    except (Exception, SystemExit) as error:
        return crashed(f"The claims file {path}", error)
    if not claims:
        return Evidence("error", method=f"The claims file {path} declares no claim.")
    return bind(claims, lesson)
