"""Tell an exception from its knock-on effects, so that each cause is named once."""

import re
from collections.abc import Mapping

from lessoncheck.model.lesson import Code, Place
from lessoncheck.model.run import Failure
from lessoncheck.source.flow import Spread, stands_at, statements
from lessoncheck.source.names import names_in

# These say that something is missing, so the same message has one cause wherever it is raised.
_MISSING = ("NameError", "ModuleNotFoundError", "ImportError", "FileNotFoundError")
_ASSIGNED = re.compile(r"^(\w++) *+=", re.MULTILINE)


def knock_ons(codes: Mapping[int, Code], failures: Mapping[int, Failure]) -> dict[int, Place]:
    """For each cell that an earlier failure spoils, where that failure is.

    A skipped cell is a cause only of the names that are missing without it.
    """
    spoiled: dict[int, Place] = {}
    spread = Spread()
    reported: dict[tuple[str, str, Place | None], Place] = {}
    skipped: dict[str, Place] = {}
    lost_star_import = None
    for index, code in codes.items() if failures else ():
        failure = failures.get(index)
        if code.skip:
            if code.language == "python":  # a fragment such as `key = <your key>` does not parse
                bound = names_in(code.source).bound or _ASSIGNED.findall(code.source)
                skipped.update(dict.fromkeys(bound, Place(code.cell, code.line)))
            continue
        if failure is None:
            if cause := spread.follow(code, lambda _: None):
                spoiled[index] = cause
            continue

        # An exception from a function of an earlier cell may have come from any statement.
        parts = list(statements(code))
        at = next((n for n, part in enumerate(parts) if stands_at(part, code, failure.place)), None)
        for part in parts[: at or 0]:
            spread.record(part, spread.cause_of(part))
        rest = parts[at or 0 :]
        cause = next(filter(None, map(spread.cause_of, rest if at is None else rest[:1])), None)
        if failure.name == "NameError":
            name = failure.message.partition("'")[2].partition("'")[0]
            cause = spread.causes.get(name) or skipped.get(name) or lost_star_import
        place = failure_place(code, failure)
        fault = (failure.name, failure.message, None if failure.name in _MISSING else place)
        if cause := cause or reported.get(fault):
            spoiled[index] = cause
        else:
            cause = reported[fault] = place
        for part in rest:
            spread.record(part, cause)
            spread.record_unwritten_files(part, cause)
            if "*" in part.names.bound:
                lost_star_import = cause
    return spoiled


def failure_place(code: Code, failure: Failure) -> Place:
    return failure.place or Place(code.cell, code.line)
