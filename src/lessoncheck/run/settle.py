"""Decide which run of each lesson to trust."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from lessoncheck.finding import Finding
from lessoncheck.run.pool import run_lessons
from lessoncheck.run.records import Request, Run
from lessoncheck.run.stored import stored_run

Judge = Callable[[Request, Run], list[Finding]]


def settle(
    requests: Sequence[Request],
    judge: Judge,
    *,
    jobs: int | None = None,
    progress: Callable[[str], None] | None = None,
    twice: bool = False,
) -> list[tuple[Run, list[Finding]]]:
    """With `twice`, every executed run comes with an independent `repeat`."""
    runs = iter(run_lessons([r for r in requests if r.settings.run], jobs=jobs))
    settled = []
    for request in requests:
        run = next(runs) if request.settings.run else stored_run(request.lesson)
        findings = judge(request, run)
        doubted = any(
            f.verdict in ("wrong", "error") or (f.verdict, f.kind) == ("suspect", "output")
            for f in findings
        )
        if run.executed and (twice or doubted):
            run = replace(run_lessons([request], plain=True)[0], repeat=run)
            findings = judge(request, run)
        settled.append((run, findings))
        if progress:
            progress(request.lesson.name)
    return settled
