"""One test for each claim, on the text in `LESSONCHECK_LESSONS` or else on the recorded values."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

from lessoncheck.audit.bundle import lesson_names, load_bundle
from lessoncheck.audit.bundled_claims import prepare, with_findings
from lessoncheck.claims.binding import Binding
from lessoncheck.claims.decide import decide
from lessoncheck.model.finding import Review
from lessoncheck.pytest_lessons import conclude


def _lessons() -> Path | None:
    named = os.environ.get("LESSONCHECK_LESSONS")
    folder = Path(named) if named else Path(__file__).parents[3] / "shared" / "lessons"
    return folder if folder.is_dir() else None


def _cases() -> Iterator[object]:
    for name in lesson_names():
        review, bindings = prepare(load_bundle(name), _lessons())
        for binding in bindings:
            yield pytest.param(review, binding, id=binding.claim.id)


@pytest.mark.parametrize(("review", "binding"), list(_cases()))
def test_claim(
    review: Review,
    binding: Binding,
    record_review: Callable[[Review], None],
    pytestconfig: pytest.Config,
) -> None:
    cells = tuple(binding.cells.values())
    claim = binding.claim
    decided = {} if binding.problem else {claim.id: decide(claim, binding.values, cells=cells)}
    review = with_findings(review, [binding], decided)
    record_review(review)
    if claim.known and review.findings[-1].verdict == "holds":
        pytest.fail("[XPASS(strict)] this erratum now holds; remove known=True", pytrace=False)
    conclude(review.findings, strict=pytestconfig.getoption("lessons_strict"), lesson=review.lesson)
