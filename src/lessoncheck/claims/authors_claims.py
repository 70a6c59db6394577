"""An author's own claims: `DIR/NAME.py` is decided inside the process of the lesson NAME."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from lessoncheck.claims.binding import Binding
from lessoncheck.claims.claim_findings import findings_on
from lessoncheck.claims.comparing import unchecked
from lessoncheck.claims.decide import decide, decide_with_foils
from lessoncheck.claims.loading import digest_of, load_claims
from lessoncheck.claims.ownership import claims_files
from lessoncheck.claims.restating import only_restates
from lessoncheck.claims.rewording import bindings_in
from lessoncheck.claims.stated import holes_with_numbers
from lessoncheck.model.evidence import Correction, Evidence
from lessoncheck.model.finding import Finding, Reads
from lessoncheck.model.lesson import Code, Lesson
from lessoncheck.model.picture import Picture, Series
from lessoncheck.model.run import Failure, Probe, Run
from lessoncheck.model.settings import Settings
from lessoncheck.source.names import names_in
from lessoncheck.text.system_forms import command_line, relative_name


def claim_probes(lesson: Lesson, folder: Path, settings: Settings) -> Iterator[Probe]:
    for file in claims_files(lesson, folder):
        for it in bindings_in(file, lesson, drafted=False):
            if not it.problem and (not settings.shift or _may_be_luck(it)):
                question = _question(file, it, settings.seed) | {"reseeded": bool(settings.shift)}
                yield Probe(_key(file, it), _after(lesson, it), f"{__name__}:answer", question)


def _may_be_luck(binding: Binding) -> bool:
    numbers = holes_with_numbers(binding.values)
    return binding.claim.takes("lesson") and not only_restates(binding.claim.function, numbers)


def claim_findings(lesson: Lesson, run: Run, folder: Path, seed: int) -> Iterator[Finding]:
    rerun = command_line(["lessoncheck", "check", lesson.name, "--claims", relative_name(folder)])
    for file in claims_files(lesson, folder):
        bindings = bindings_in(file, lesson, drafted=False)
        decided = {
            it.claim.id: _revived(
                run.answers.get(_key(file, it))
                if run.executed
                else answer(None, _question(file, it, seed))
            )
            for it in bindings
            if not it.problem
        }
        findings = findings_on(lesson.name, bindings, decided, lambda _: rerun)
        for it, finding in zip(bindings, findings, strict=True):
            if it.claim.takes("lesson") and not it.problem:
                finding = replace(finding, reads=Reads(_after(lesson, it), _names_read(it)))
            yield finding


def _names_read(binding: Binding) -> frozenset[str] | None:
    uses = binding.claim.uses_of("lesson")
    return None if uses & {"", "__dict__"} else uses


def answer(namespace: Mapping[str, Any] | None, question: Mapping[str, Any]) -> dict[str, Any]:
    """The probe: runs in the lesson's process."""
    claims = load_claims(Path(question["file"]), question["digest"])
    claim = next(claim for claim in claims if claim.id == question["id"])
    cells = [Code(text=text, line=1) for text in question["cells"]]
    given = {"seed": question["seed"], "cells": cells, "namespace": namespace}
    if question.get("reseeded"):
        return asdict(decide(claim, question["values"], lenient=True, **given))
    return asdict(decide_with_foils(claim, question["values"], **given))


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


def _key(file: Path, binding: Binding) -> str:
    return f"claim:{file.stem}:{binding.claim.id}"


def _question(file: Path, binding: Binding, seed: int) -> dict[str, Any]:
    """No line numbers, so that a cached answer outlives edits to other prose."""
    return {
        "file": str(file),
        "digest": digest_of(file),
        "id": binding.claim.id,
        "values": binding.values,
        "cells": [cell.source for cell in binding.cells.values()],
        "seed": seed,
    }


def _after(lesson: Lesson, binding: Binding) -> int:
    """How many cells run before a claim: up to those it names, or else up to its sentence."""
    cells = lesson.codes
    end = max(binding.cells, default=binding.block or 0)
    # A sentence may introduce a function that only the next cell defines.
    for name in () if binding.cells else binding.claim.uses_of("lesson"):
        defining = (
            at for at, it in cells.items() if not it.skip and name in names_in(it.source).bound
        )
        end = max(end, next(defining, 0))
    return sum(at <= end for at in cells)
