"""When a shown number counts as the printed one."""

import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Literal

Closeness = Literal["same", "drift", "different"]

# Some thousands of float64 rounding errors: the same sum, taken in another order.
EQUAL_WITHIN = Decimal("1e-12")
# With fewer digits, a stale value passes as a rounding too often: 0.9 would cover 0.85 to 0.95.
DIGITS_OF_A_ROUNDING = 3
# Solvers and BLAS builds disagree past this digit, and no lesson's point rests on it.
_STABLE_DIGITS = 4
# What float64 rounding leaves of values up to a few thousand, and the square of that.
_RESIDUALS = 1e-36, 1e-12
_FRACTION = re.compile(r"-?[0-9]+\.[0-9]*(?:e[-+]?[0-9]+)?")
_LONGEST = 400  # characters; float64 written out in full is shorter


def closeness(shown: str, observed: str, *, any_rounding: bool = False) -> Closeness:
    shown, observed = _plain(shown), _plain(observed)
    if shown == observed:
        return "same"
    if (is_integer(shown) and is_integer(observed)) or max(len(shown), len(observed)) > _LONGEST:
        return "different"
    written, value = Decimal(shown), Decimal(observed)
    if not (written.is_finite() and value.is_finite()):
        return "different"
    gap = abs(written - value)
    if gap <= EQUAL_WITHIN * max(abs(written), abs(value)):
        return "same"
    if is_integer(shown):
        return "different"
    digits = _significant_digits(shown)
    may_round = (any_rounding or digits >= DIGITS_OF_A_ROUNDING) and not shown.endswith(".")
    if may_round and gap <= _last_place(written) / 2:
        return "same"
    if is_integer(observed) or not (written and value):  # a count does not drift
        return "different"
    place = Decimal(1).scaleb(min(written.adjusted(), value.adjusted()) - _STABLE_DIGITS + 1)
    return "drift" if gap < (place if digits > _STABLE_DIGITS else place / 2) else "different"


def is_residual(number: str, below: float = 0) -> bool:
    """Whether rounding errors could make this of a zero. Any number under `below` counts."""
    size = abs(float(_plain(number)))
    if size <= below or _RESIDUALS[0] < size < _RESIDUALS[1]:
        return True
    if not _RESIDUALS[1] <= size < 1e-6 or _significant_digits(number) < 7:
        return False
    # Large values and float32 leave more, but it shows: a small multiple of a power of two.
    multiple = math.frexp(size)[0] * 64
    return abs(multiple - round(multiple)) < 1e-4


def without_drift(text: str) -> str:
    """The text with its fractions rounded to digits that machines agree on."""

    def rounded(number: re.Match[str]) -> str:
        value = float(number[0])
        return number[0] if value.is_integer() else f"{value:.{_STABLE_DIGITS + 1}g}"

    return _FRACTION.sub(rounded, text)


def begins(shown: str, observed: str) -> bool:
    """Whether a number cut short, as in `0.83...` or `8.3...e-05`, is the start of another."""
    start, _, exponent = _plain(shown).partition("...")
    observed = _plain(observed)
    if is_integer(start):
        return observed.startswith(start if is_integer(observed) else start + ".")
    if observed.startswith(start) and observed.endswith(exponent):
        return True
    return closeness(start + exponent, observed) == "same"


def restated(shown: str, observed: str) -> str:
    """The observed number, cut or rounded as the author wrote the stale one."""
    start, dots, exponent = shown.partition("...")
    if dots:
        whole = exponent or "e" in observed.lower() or len(observed) <= len(start)
        decimals = len(start.partition(".")[2])
        integral, point, fraction = observed.partition(".")
        cut = f"{integral}{point * bool(decimals)}{fraction[:decimals]}"
        return observed if whole or not _significant_digits(cut) else f"{cut}..."
    written, value = Decimal(_plain(shown)), Decimal(_plain(observed))
    if not (written.is_finite() and value.is_finite()) or len(observed) > _LONGEST:
        return observed
    if "e" in shown.lower():
        rounded = f"{float(value):.{max(_significant_digits(shown) - 1, 0)}e}"
    else:
        context = Context(prec=4 * _LONGEST, rounding=ROUND_HALF_UP)
        rounded = f"{value.quantize(_last_place(written), context=context):f}"
    is_shorter = len(rounded) < len(observed) and not is_integer(shown)
    return rounded if is_shorter and closeness(rounded, observed) == "same" else observed


def is_integer(number: str) -> bool:
    return number.lstrip("+-−").isdigit()


def _plain(number: str) -> str:
    return number.lower().replace("−", "-").removeprefix("+")


def _significant_digits(number: str) -> int:
    return len(number.lower().partition("e")[0].replace(".", "").lstrip("+-−0"))


def _last_place(written: Decimal) -> Decimal:
    return Decimal(1).scaleb(int(written.as_tuple().exponent))
