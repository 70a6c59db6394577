"""Draw a `Picture` as SVG. Series differ in shape as well as in colour, which the CSS sets."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from lessoncheck.model.picture import Picture, Series

WIDTH, HEIGHT = 400, 250
LEFT, RIGHT, TOP, BOTTOM = 56, 388, 10, 210
MAX_MARKERS = 8  # on one line; more would hide it
MIN_DECADES = 0.2  # on a logarithmic axis, so that a few percent of noise looks small
COLOURS = 6
MANY_POINTS = 40  # from here on they are drawn smaller
# Outlines, so that two equal points of different series both show. r is the radius, d twice that.
_SHAPES = (
    "m-{r} 0a{r} {r} 0 1 0 {d} 0a{r} {r} 0 1 0-{d} 0",
    "m-{r}-{r}l{d} {d}m0-{d}l-{d} {d}",
    "m0-{r}l{r} {d}h-{d}z",
    "m-{r}-{r}h{d}v{d}h-{d}z",
    "m0-{r}v{d}m-{r}-{r}h{d}",
    "m0-{r}l{r} {r}l-{r} {r}l-{r}-{r}z",
    "m0 {r}l{r}-{d}h-{d}z",
)
_DASHES = {
    "line": ("none", "14 4", "14 4 2 4"),
    "dashed": ("5 5", "0.5 4", "6 4 0.5 4"),
    "cut": ("none", "5 5", "0.5 4"),
}
_LARGEST = 1e300  # leaves room to subtract and pad without overflow


@dataclass(frozen=True)
class Trace:
    label: str
    style: str
    colour: int
    line: str  # SVG path data
    markers: str
    dashes: str
    key_line: str  # the same two, for the legend
    key_marker: str


@dataclass(frozen=True)
class Chart:
    picture: Picture
    traces: list[Trace]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


@dataclass(frozen=True)
class _Axis:
    low: float  # an exponent, on a logarithmic axis
    high: float
    log: bool
    start: float  # in the drawing
    end: float

    def at(self, value: float) -> float:
        share = ((math.log10(value) if self.log else value) - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self) -> list[float]:
        if not self.log:
            return _round_values(self.low, self.high)
        powers = range(math.ceil(self.low), math.floor(self.high) + 1)
        if len(powers) >= 3:
            return [10.0**power for power in powers[:: math.ceil(len(powers) / 6)]]
        near = range(math.floor(self.low), math.ceil(self.high))
        values = [digit * 10.0**power for power in near for digit in (1, 2, 5)]
        values = [value for value in values if value and self.low <= math.log10(value) <= self.high]
        return values if len(values) >= 2 else _round_values(10**self.low, 10**self.high)


def short_number(value: float) -> str:
    if value and not 1e-4 <= abs(value) < 1e6:
        digits, _, power = f"{value:.5e}".partition("e")
        return f"{float(digits):g}e{int(power)}".replace("-", "−")
    return f"{value:,g}".replace("-", "−")


def chart_of(
    picture: Picture,
    *,
    x_names: Mapping[float, str] | None = None,
    y_name: Callable[[float], str] = short_number,
) -> Chart:
    """Points that an axis cannot show, such as infinity or the logarithm of zero, are left out."""
    xs = (x for series in picture.series for x in series.x)
    ys = (y for series in picture.series for y in series.y)
    across, up = _axis(xs, picture.log_x, LEFT, RIGHT), _axis(ys, picture.log_y, BOTTOM, TOP)
    x_names = x_names or {x: short_number(x) for x in across.ticks()}
    return Chart(
        picture,
        [_trace(picture.series, number, across, up) for number in range(len(picture.series))],
        [(across.at(x), name) for x, name in x_names.items()],
        [(up.at(y), y_name(y)) for y in up.ticks() if any(series.y for series in picture.series)],
    )


def _trace(every: Sequence[Series], number: int, across: _Axis, up: _Axis) -> Trace:
    series = every[number]
    points = [
        f"{across.at(x)} {up.at(y)}"
        for x, y in zip(series.x, series.y, strict=False)
        if _fits(x, across.log) and _fits(y, up.log)
    ]
    scattered = sum(len(other.x) for other in every if other.style == "points")
    radius = 4 if scattered < MANY_POINTS else 2.5
    shape, line, key_line = _SHAPES[number % len(_SHAPES)], "", ""
    patterns = _DASHES.get(series.style, ("none",))
    dashes = patterns[sum(other.style == series.style for other in every[:number]) % len(patterns)]
    match series.style:
        case "cut":
            cuts = (across.at(x) for x in series.x if _fits(x, across.log))
            line, key_line, shape = "".join(f"M{x} {TOP}V{BOTTOM}" for x in cuts), "M14 0V20", ""
        case "line" | "dashed":
            line, key_line = "M" + "L".join(points) if points else "", "M0 10H28"
            # Among scattered points a marker would pass for one, so dashes tell lines apart.
            shape, dashes = ("", dashes) if scattered else (shape, patterns[0])
            points = points[:: math.ceil(len(points) / MAX_MARKERS) or 1]
        case "rings":
            shape, radius = _SHAPES[0], 2.25 * radius
    shape = shape.format(r=radius, d=2 * radius)
    markers = "".join(f"M{point}{shape}" for point in points) if shape else ""
    colour = number % COLOURS
    return Trace(
        series.label, series.style, colour, line, markers, dashes, key_line, f"M14 10{shape}"
    )


def _fits(value: float, log: bool) -> bool:
    return 1 / _LARGEST < value < _LARGEST if log else abs(value) < _LARGEST


def _axis(values: Iterable[float], log: bool, start: float, end: float) -> _Axis:
    shown = [math.log10(value) if log else value for value in values if _fits(value, log)] or [0]
    low, high = min(shown), max(shown)
    margin = (high - low) * 0.07
    if log:
        margin = min(max(margin, (MIN_DECADES - (high - low)) / 2), 5)  # 10**305 is still a float
    elif math.isclose(low, high, rel_tol=1e-4, abs_tol=1 / _LARGEST):  # no label could part them
        margin = max(abs(high) / 2, 1 / _LARGEST) if high else 1
    return _Axis(low - margin, high + margin, log, start, end)


def _round_values(low: float, high: float) -> list[float]:
    """Three to six round values between two bounds."""
    power = 10.0 ** math.floor(math.log10((high - low) / 6))
    steps: Sequence[float] = [digit * power for digit in (1, 2, 5, 10)]
    step = next((step for step in steps if (high - low) / step <= 6), steps[-1])
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
