"""Phrases that many messages share."""

from lessoncheck.model.lesson import Place


def spoken(place: Place) -> str:
    return f"cell {place.cell}, line {place.line}" if place.cell else f"line {place.line}"
