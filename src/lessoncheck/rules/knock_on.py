"""Tell an exception from its knock-on effects, so that each cause is named once."""

import re
from collections.abc import Mapping

from lessoncheck.model.lesson import Code, Place
from lessoncheck.model.run import Failure
from lessoncheck.source.flow import (
    DRAWS,
    FILE_NAME,
    GENERATOR,
    Causes,
    Spread,
    joined,
    stands_at,
    statements,
)
from lessoncheck.source.names import names_in

# These say that something is missing, so the same message has one cause wherever it is raised.
_MISSING = ("NameError", "ModuleNotFoundError", "ImportError", "FileNotFoundError")
_ASSIGNED = re.compile(r"^(\w++) *+=", re.MULTILINE)


def knock_ons(codes: Mapping[int, Code], failures: Mapping[int, Failure]) -> Spread:
    """What the failures spoil. A failed cell is among its `cells` only if an earlier one is why.

    A skipped cell is a cause only of the names that are missing without it.
    """
    spread = Spread()
    reported: dict[tuple[str, str, Place | None], Causes] = {}
    skipped: dict[str, Causes] = {}
    lost_star_import: Causes = ()
    is_seeded = False
    for index, code in codes.items() if failures else ():
        is_seeded = is_seeded or "random.seed(" in code.source
        if code.skip:
            if code.language == "python":  # a fragment such as `key = <your key>` does not parse
                bound = names_in(code.source).bound or _ASSIGNED.findall(code.source)
                skipped.update(dict.fromkeys(bound, (Place(code.cell, code.line),)))
        elif failure := failures.get(index):
            # An exception from a function of an earlier cell may have come from any statement.
            parts = list(statements(code))
            at = next((n for n, it in enumerate(parts) if stands_at(it, code, failure.place)), None)
            for part in parts[: at or 0]:
                spread.follow(index, part)
            spread.cells.pop(index, None)  # only the statement that failed decides that
            rest = parts[at or 0 :]
            causes = joined(map(spread.causes_of, rest if at is None else rest[:1]))
            if failure.name == "NameError":
                name = failure.message.partition("'")[2].partition("'")[0]
                causes = spread.causes.get(name) or skipped.get(name) or lost_star_import
            place = failure_place(code, failure)
            fault = (failure.name, failure.message, None if failure.name in _MISSING else place)
            if causes := causes or reported.get(fault, ()):
                spread.cells[index] = causes
            else:
                causes = reported[fault] = (place,)
            for part in rest:
                if spread.causes_of(part):
                    spread.reached.add((index, part.lines))
                spread.record(part, causes)
                if part.node is None:  # it did not compile, so it made none of its names
                    spread.causes.update(dict.fromkeys(_ASSIGNED.findall(part.source), causes))
                if not re.search("read|load", part.source):
                    spread.causes.update(dict.fromkeys(FILE_NAME.findall(part.source), causes))
                if is_seeded and DRAWS.search(part.source):
                    spread.causes[GENERATOR] = causes
                if "*" in part.names.bound:
                    lost_star_import = causes
        else:
            for part in statements(code):
                spread.follow(index, part)
        spread.end_block()
    return spread


def failure_place(code: Code, failure: Failure) -> Place:
    return failure.place or Place(code.cell, code.line)
