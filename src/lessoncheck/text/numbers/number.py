"""A written number: what it allows the true value to be, and how to write another like it."""

import math
import re
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property

from lessoncheck.text.numbers.spelled_out import spelled

TO_SUPERSCRIPT = str.maketrans("0123456789-+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺")
FROM_SUPERSCRIPT = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺−", "0123456789-+-")
POWER = r"(?:[-+−]?[0-9]{1,3}(?![0-9])|[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3})"

# Binary arithmetic leaves an exact half, such as 0.125, a few units off in its last place.
_FLOAT_NOISE = 1e-14
# What is left of a sum that cancels, such as that of the residuals of a fit.
_NOTHING = 1e-9


@dataclass(frozen=True)
class Style:
    """How a number is spelled, apart from its digits."""

    sign: str = ""
    currency: str = ""  # only where it stands between the sign and the digits
    group: str = ""  # between thousands
    point: str = "."
    decimals: int = 0
    bare_point: bool = False  # ".5"
    power: str = ""  # "e-3", or " \times 10^{-3}"
    exponent: int = 0
    suffix: str = ""  # the percent sign, with any space before it


@dataclass(frozen=True)
class Number:
    text: str  # as written, without currency or unit
    start: int
    end: int
    value: Decimal  # 75 for "75%"
    percent: bool = False
    hedged: bool = False
    style: Style | None = None  # absent for a number in words
    # "1,234" and "1.234" mean different things in English and in German. `value` is the English
    # reading and this is the other; a caller that does not know the language must weigh both.
    continental: "Number | None" = None

    @cached_property
    def digits(self) -> int:
        """How many digits are significant."""
        return max(1, self.value.adjusted() - self.last_place + 1) if self.value else 1

    @cached_property
    def last_place(self) -> int:
        """The power of ten of the last significant digit."""
        style = self.style or Style()
        if self.hedged and self.value and not style.decimals:
            return int(self.value.normalize().as_tuple().exponent)
        return style.exponent - style.decimals

    @cached_property
    def meant(self) -> float:
        """The value, as a fraction if it is written as a percent."""
        return float(self.value.scaleb(-2 * self.percent))

    @cached_property
    def step(self) -> float:
        """The size of the last significant digit, in the unit of `meant`."""
        return float(Decimal(1).scaleb(self.last_place - 2 * self.percent))

    @property
    def measured(self) -> bool:
        """Whether this is a decimal or a percent, as most results are and most counts are not."""
        return self.percent or bool(self.style and (self.style.decimals or self.style.power))

    @cached_property
    def is_none(self) -> bool:
        """Whether this is a bare 0, which says "none" and not "less than a half"."""
        return not self.value and self._bare

    @property
    def _bare(self) -> bool:
        style = self.style or Style()
        return not (self.hedged or self.percent or style.decimals or style.power)

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """The least and the greatest value that round to this; as fractions, for a percent."""
        if self.is_none:
            return -_NOTHING, _NOTHING
        size = abs(self.value)
        above = below = Decimal(5).scaleb(self.last_place - 1)
        if size == 2 * above and (self.last_place > 0 or (self.style and self.style.power)):
            below /= 10  # to one digit, 60 is "about 60" and not "about 100"
        unit = 100 if self.percent else 1
        low, high = float((size - below) / unit), float((size + above) / unit)
        low, high = low - abs(low) * _FLOAT_NOISE, high + high * _FLOAT_NOISE
        return (-high, -low) if self.value < 0 else (low, high)

    def agrees(self, computed: float) -> bool:
        """Whether `computed` rounds to the digits written. A percent expects a fraction."""
        low, high = self.bounds
        return bool(low <= computed <= high) and math.isfinite(computed)

    def is_residual_like(self, computed: float) -> bool:
        """Whether both may be what floating-point arithmetic leaves of zero, on two machines."""
        return max(abs(self.meant), abs(computed)) < _NOTHING

    def cuts_short(self, computed: float) -> bool:
        """Whether this is `computed` with its later digits dropped, as 0.66 is 2/3."""
        dropped = (computed - self.meant) * math.copysign(1, self.meant)
        return 0 <= dropped < self.step - abs(computed) * _FLOAT_NOISE

    def rewrite(self, computed: float) -> str:
        """`computed` as the author would have written it here."""
        if not math.isfinite(computed):
            return str(computed)
        exact = Decimal(computed) if isinstance(computed, int) else Decimal(repr(float(computed)))
        if self.percent:
            exact = exact.scaleb(2)
        if self.hedged and self.last_place > 0:
            exact = _rounded(exact, exact.adjusted() - self.digits + 1)
        style = self.style or Style()
        vanishes = not style.power and not _rounded(exact, -style.decimals)
        if abs(computed) > _NOTHING and (vanishes or (self.is_none and abs(computed) < 1)):
            # These digits cannot show it, so it gets its first significant one.
            style = replace(style, decimals=-exact.adjusted())
            return _styled(exact, style, self.value)
        if self.style is None:
            words = spelled(int(_rounded(exact, 0)))
            return words.capitalize() if self.text[0].isupper() else words
        return _styled(exact, self.style, self.value)


def _rounded(value: Decimal, place: int) -> Decimal:
    return value.scaleb(-place).to_integral_value(ROUND_HALF_UP).scaleb(place)


def _styled(value: Decimal, style: Style, written: Decimal) -> str:
    exponent, power = 0, ""
    if style.power:
        lead = written.adjusted() - style.exponent if written else 0  # 1 for "12e3"
        value = _rounded(value, value.adjusted() - lead - style.decimals)
        exponent = value.adjusted() - lead if value else 0
        power = _with_exponent(style.power, exponent)
    size = _rounded(abs(value).scaleb(-exponent), -style.decimals)
    whole, _, fraction = f"{size:,.{style.decimals}f}".partition(".")
    digits = "" if style.bare_point and whole == "0" else whole.replace(",", style.group)
    if fraction:
        digits += style.point + fraction
    if power.startswith("10"):  # a bare power of ten had no factor
        digits = "" if size == 1 else digits + (r" \times " if "{" in power else " × ")
    plus, minus = ("+", "-") if style.sign == "+" else ("", style.sign or "-")
    sign = minus if value < 0 and size else plus
    return sign + style.currency + digits + power + style.suffix


def _with_exponent(power: str, exponent: int) -> str:
    *_, old = re.finditer(POWER, power)
    figures = old[0].lstrip("-+−")
    new = str(abs(exponent)).zfill(len(figures) if figures[0] == "0" else 1)
    if exponent < 0:
        new = ("−" if "−" in power else "-") + new
    elif old[0][0] == "+":
        new = "+" + new
    if not figures.isascii():
        new = new.translate(TO_SUPERSCRIPT)
    return power[: old.start()] + new + power[old.end() :]
