"""The ways in which an output may differ, as its code and the code's markers say."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from lessoncheck.model.lesson import Code
from lessoncheck.source.clock import find_timings, module_may_print_times
from lessoncheck.source.magnitudes import cells_with_small_results, residual_bounds
from lessoncheck.text.noise import RUN_TIMES, TOOL_TIMINGS, Pattern

_PRINTS_VERSIONS = re.compile(r"(?<![a-z])version|watermark", re.IGNORECASE)
_VERSIONS = (".", r"(?<![0-9])[0-9]+(?:\.[0-9]+){2,}\w*")
_OWN_VERSIONS = (_VERSIONS, "It shows the versions of the author's libraries.")
_MODULE_TIMES = (RUN_TIMES, "It differs only in a run time that a module prints.")


@dataclass(frozen=True)
class Allowances:
    any_rounding: bool = False
    any_line_breaks: bool = False
    small_results: bool = False  # so a tiny number is no residual
    residuals_below: float = 0  # where the code shows that rounding errors are all that is left
    timings: tuple[Pattern, ...] = TOOL_TIMINGS  # the clock readings that it prints
    # What may be noise, with the reason. An output that differs only there is `unchecked`.
    possible_noise: tuple[tuple[Pattern, str], ...] = ()
    uses_sklearn: bool = False
    more_before: bool = False  # where an output is shown in several blocks
    more_after: bool = False
    cut_short: bool = False  # the code raised, so the rest of what is shown never came


def allowances_of(codes: Mapping[int, Code]) -> dict[int, Allowances]:
    timings, small = find_timings(codes), set(cells_with_small_results(codes))
    source = "\n".join(code.source for code in codes.values())
    bounds = residual_bounds(codes)
    uses_sklearn = "sklearn" in source
    times = (_MODULE_TIMES,) if module_may_print_times(source) else ()
    return {
        index: Allowances(
            any_rounding="NUMBER" in code.options,
            any_line_breaks="NORMALIZE_WHITESPACE" in code.options,
            small_results=index in small,
            residuals_below=bounds.get(index, 0),
            timings=timings.of_cell(index),
            possible_noise=(*times, _OWN_VERSIONS)
            if _PRINTS_VERSIONS.search(code.source)
            else times,
            uses_sklearn=uses_sklearn,
        )
        for index, code in codes.items()
    }
