"""Tell from the code whether a tiny number is a result, or what rounding left of a zero."""

import re
from collections.abc import Iterator, Mapping

from lessoncheck.model.lesson import Code

_SMALL_BY_NATURE = re.compile(
    r"(?i:\bp\b|p.?val|prob(?:s?\b|a)|likelihood)"
    r"|(?:pdf|pmf|cdf|\.sf|test\w*|pearsonr|summary|exp|prod|pow|factorial|finfo)\("
    r"|\*=|\*\* ?\(?(?:[-a-z3-9]|[12]\d)|\de[-+]?\d\d|\de-[5-9]|0\.0{5}"
)
_MAY_CANCEL = re.compile(r" - |[\d)\]]-[\w(]|@|\b(?:dot|linalg|fit)\b|tol=")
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
