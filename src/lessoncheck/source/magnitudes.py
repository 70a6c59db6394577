"""Tell from the code whether a tiny number is a result, or what rounding left of a zero."""

import re
from collections.abc import Iterator, Mapping

from lessoncheck.model.lesson import Code

_SMALL_BY_NATURE = re.compile(
    r"(?i:\bp\b(?!\.| ?= ?[A-Z]\w*\()|p.?val|prob(?:s?\b|a)|likelihood)"
    r"|(?:pdf|pmf|cdf|\.sf|test\w*|pearsonr|summary|exp|prod|pow|factorial|finfo)\("
    r"|\*=|\*\* ?\(?(?:[-a-z3-9]|[12]\d)|\de[-+]?\d\d|\de-[5-9]|0\.0{5}"
)
_MAY_CANCEL = re.compile(r" - |[\d)\]]-[\w(]|@|\b(?:dot|linalg|fit)\b|tol=")
_LEAVES_A_RESIDUAL = re.compile(
    r"[\w)\]] ?- ?[\w(]|@|\b(?:dot|linalg|subtract|diff)\b|_error\(|resid|[sS]cale"
)
_CHANCES = re.compile(r"(?i:p.?val|prob|likelihood)|(?:pdf|pmf|cdf|\.sf|test\w*|summary)\(")
_SINGLE_PRECISION = re.compile(r"float32|\b(?:torch|tensorflow|keras|jax)\b")
# What rounding leaves of values up to a million in float64, and up to some tens in float32.
_DOUBLE_RESIDUAL, _SINGLE_RESIDUAL = 1e-9, 1e-5
_TEXT = re.compile(r"""#.*|(?<!f)(?:"[^"\n]*"|'[^'\n]*')""")
_EXPONENT = re.compile(r"(?<=[0-9.])e-")
_ASSIGNED = re.compile(r"\s*+([\w, ]++)[-+*/]?=(?!=)")
_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*")


def cells_with_small_results(codes: Mapping[int, Code]) -> Iterator[int]:
    """The cells that work with probabilities, powers or tiny constants, and subtract none."""
    small: set[str] = set()
    for index, code in codes.items():
        is_small = False
        for line in code.source.split("\n"):
            assigned = _ASSIGNED.match(line)
            targets = set(_NAME.findall(assigned[1])) if assigned else set()
            if _SMALL_BY_NATURE.search(line) or not small.isdisjoint(_NAME.findall(line)):
                is_small = not _MAY_CANCEL.search(line)
                small -= targets
                small.update(targets if is_small else ())
        if is_small:
            yield index


def residual_bounds(codes: Mapping[int, Code]) -> dict[int, float]:
    """For each cell that shows a difference, the size up to which that may be rounding alone."""
    bounds: dict[int, float] = {}
    differences: set[str] = set()
    bound = _DOUBLE_RESIDUAL
    for index, code in codes.items():
        bound = _SINGLE_RESIDUAL if _SINGLE_PRECISION.search(code.source) else bound
        for line in _TEXT.sub("", code.source).split("\n"):
            assigned = _ASSIGNED.match(line)
            targets = set(_NAME.findall(assigned[1])) if assigned else set()
            value = _EXPONENT.sub("", line[assigned.end() if assigned else 0 :])
            cancels = _LEAVES_A_RESIDUAL.search(value) or differences & {*_NAME.findall(value)}
            differences -= targets
            if cancels and not _CHANCES.search(line):
                differences |= targets
                bounds[index] = bound
        if _CHANCES.search(code.source):
            bounds.pop(index, None)
    return bounds
