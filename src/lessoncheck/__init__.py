"""A fact-checker for machine-learning lessons: `check`, and the names for writing claims."""

import os
from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lessoncheck.claims.cells import run_cells
    from lessoncheck.claims.comparing import (
        Evidences,
        conditional,
        equals,
        expect,
        obeys,
        unchecked,
    )
    from lessoncheck.claims.declare import claim, untestable
    from lessoncheck.claims.drafts.saved import drafted
    from lessoncheck.claims.locators import column, nth, output, row
    from lessoncheck.claims.simulation import on_average
    from lessoncheck.claims.stated import Stated
    from lessoncheck.model.evidence import Evidence
    from lessoncheck.model.finding import Review
    from lessoncheck.model.picture import Picture, Series

__all__ = [
    "Evidence",
    "Evidences",
    "Picture",
    "Series",
    "Stated",
    "check",
    "claim",
    "column",
    "conditional",
    "drafted",
    "equals",
    "expect",
    "nth",
    "obeys",
    "on_average",
    "output",
    "row",
    "run_cells",
    "unchecked",
    "untestable",
]

_HOMES = ("cells", "declare", "comparing", "locators", "simulation", "stated", "drafts.saved")


def check(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]], **options: Any
) -> "list[Review]":
    """Check lessons as `lessoncheck check` does, but print nothing and write no report.

    The options are the command's, with underscores: `check("docs", no_run=True)`.
    """
    from pathlib import Path

    from lessoncheck.config import plan_check
    from lessoncheck.course import check_plan, project_reviews

    if options.keys() & {"json", "html"}:
        raise TypeError("check() writes no report; pass its result to write_report()")
    if "lessons" in options:
        raise TypeError("check() takes no options by glob; put those in pyproject.toml")
    named = [paths] if isinstance(paths, str | os.PathLike) else paths
    plan = plan_check([Path(path) for path in named], options)
    return [*check_plan(plan), *project_reviews(plan)]


def __getattr__(name: str) -> Any:
    # Loaded on first use: every pytest run imports this package, and so does every lesson.
    if name in __all__:
        modules = ["lessoncheck.model.picture", *(f"lessoncheck.claims.{home}" for home in _HOMES)]
        for module in map(import_module, modules):
            if name in vars(module):
                return vars(module)[name]
    raise AttributeError(f"module 'lessoncheck' has no attribute {name!r}")
