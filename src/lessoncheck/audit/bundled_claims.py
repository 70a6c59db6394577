"""Decide the bundled claims: against the lessons' text, or else against the recorded values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from lessoncheck.audit.bundle import BUNDLED, Bundle, lesson_names, load_bundle, read_named
from lessoncheck.audit.seals import bind_sealed, bind_to_seal
from lessoncheck.claims.binding import Binding, Problem
from lessoncheck.claims.cells import run_cells
from lessoncheck.claims.claim_findings import findings_on
from lessoncheck.claims.decide import decide
from lessoncheck.claims.declare import claims_in
from lessoncheck.claims.stated import Written
from lessoncheck.model.errors import UnreadableLessonError, UsageError
from lessoncheck.model.evidence import Evidence
from lessoncheck.model.finding import Review, file_error
from lessoncheck.model.lesson import Code, Lesson

_Task = tuple[str, Mapping[str, Written], tuple[Code, ...]]


def audit(
    lessons: Path | None,
    *,
    seed: int = 0,
    jobs: int | None = None,
    progress: Callable[[int, int], object] | None = None,
    package: str = BUNDLED,
    only: str | None = None,
) -> list[Review]:
    from joblib import Parallel, delayed

    bundles = [load_bundle(name, package) for name in lesson_names(package)]
    prepared = [prepare(bundle, lessons) for bundle in bundles]
    if only:
        chosen = (
            (review, [it for it in found if it.claim.id == only]) for review, found in prepared
        )
        if not (prepared := [(review, bindings) for review, bindings in chosen if bindings]):
            raise UsageError(
                f"No bundled claim has the id {only}. The report and the JSON give them."
            )
    pending = {it.claim.id: it for _, bindings in prepared for it in bindings if not it.problem}
    # A module's claims stay together, because they share their fits and searches.
    work = [
        delayed(_decide_module)(module, [_task(pending[key]) for key in keys], seed)
        for bundle in bundles
        for module, claims in bundle.modules.items()
        if (keys := [claim.id for claim in claims if claim.id in pending])
    ]
    decided: dict[str, Evidence] = {}
    for batch in Parallel(jobs or -1, return_as="generator_unordered", batch_size=1)(work):
        decided |= batch
        if progress:
            progress(len(decided), len(pending))
    return [with_findings(review, bindings, decided) for review, bindings in prepared]


def prepare(bundle: Bundle, lessons: Path | None) -> tuple[Review, list[Binding]]:
    """The lesson, with an error if it cannot be read, and its claims ready to be decided."""
    unsealed = Problem("error", "The claim has no current record in seal.json; seal it first.")
    new = [Binding(it, problem=unsealed) for it in bundle.claims if not bundle.has_sealed(it)]
    claims = list(filter(bundle.has_sealed, bundle.claims))
    if lessons is None:
        recorded = [bind_to_seal(it, bundle.seals[it.id]) for it in claims]
        return Review(bundle.name, ()), [*new, *recorded]
    try:
        lesson = read_named(lessons, bundle.name)
    except UnreadableLessonError as error:
        name = (lessons / bundle.name).as_posix()
        failure = file_error(name, error)
        unread = Problem("unchecked", "The lesson could not be read.")
        return Review(name, (failure,)), [Binding(it, problem=unread) for it in bundle.claims]
    return Review(lesson.name, (), lesson), [*new, *bind_sealed(claims, lesson, bundle.seals)]


def with_findings(
    review: Review, bindings: Sequence[Binding], decided: Mapping[str, Evidence]
) -> Review:
    needs_text = {it.claim.id for it in bindings if it.claim.takes("cells")}

    def rerun(id: str) -> str:
        return f"lessoncheck audit --only {id}{' --lessons DIR' * (id in needs_text)}"

    # `fix` never runs the bundled claims, so they offer no edits.
    findings = (replace(it, edits=()) for it in findings_on(review.name, bindings, decided, rerun))
    return replace(review, findings=(*review.findings, *findings))


def with_figures(reviews: list[Review]) -> list[Review]:
    """Run the lessons that draw, so that the report can show it. No verdict rests on these runs."""
    drawing = {it.name: it.lesson.blocks for it in reviews if it.lesson and _draws(it.lesson)}
    runs = dict(zip(drawing, run_cells(*drawing.values()), strict=True))
    return [replace(review, run=runs.get(review.name)) for review in reviews]


def _draws(lesson: Lesson) -> bool:
    return any("matplotlib" in it.source for it in lesson.codes.values())


def _task(binding: Binding) -> _Task:
    return binding.claim.id, binding.values, tuple(binding.cells.values())


def _decide_module(module: str, tasks: Sequence[_Task], seed: int) -> dict[str, Evidence]:
    claims = {claim.id: claim for claim in claims_in(import_module(module))}
    return {
        key: decide(claims[key], values, seed=seed, cells=cells) for key, values, cells in tasks
    }
