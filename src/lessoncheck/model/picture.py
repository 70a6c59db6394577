"""A chart as plain data, so that a claim can explain itself without drawing anything."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Series:
    label: str
    x: tuple[float, ...]
    y: tuple[float, ...] = ()  # a cut has none: it is a vertical line at each x
    style: Literal["points", "rings", "line", "dashed", "cut"] = "points"


@dataclass(frozen=True)
class Picture:
    title: str
    series: tuple[Series, ...]
    x_label: str = ""
    y_label: str = ""
    log_x: bool = False
    log_y: bool = False
