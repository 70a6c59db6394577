"""Phrases that many messages share."""

from lessoncheck.model.lesson import Place
from lessoncheck.model.run import Run


def spoken(place: Place) -> str:
    return f"cell {place.cell}, line {place.line}" if place.cell else f"line {place.line}"


def why_unanswered(run: Run) -> str:
    """For a pin or a test that has no value."""
    return "the run ended before it" if run.executed else "the code was not run"
