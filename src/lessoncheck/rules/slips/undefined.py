"""Names that no cell defines. A lesson that is run shows these by itself."""

import ast
import re
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from lessoncheck.model.lesson import Code, Place
from lessoncheck.model.rule import Case
from lessoncheck.rules.slips.slip import Slip
from lessoncheck.source.flow import place_in
from lessoncheck.source.names import names_in, parse_cell, without_magics

_OF_IPYTHON = {"display", "get_ipython", "In", "Out", "exit", "quit", "cd", "ls", "pwd"}
_OF_PYTHON_2 = {"unicode", "basestring"}  # read behind a test of the version
_PAGES = ("markdown", "rest", "plain")
_BRINGS_NAMES = re.compile(r"^\s*%(?:run|pylab|load|store)\b|\bexec\(|globals\(\)|import \*", re.M)
_LEFT_TO_READER = re.compile(
    r"(?i)#.*\b(?:your (?:code|answer|solution|turn)|todo|fill in|solution goes|exercise)|___"
)
# A lesson that lacks more than this shows fragments, or goes on from another.
_MOST_NAMES = 3
_DEFINED_FOR_EACH = 10


def check_defined(case: Case) -> Iterator[Slip]:
    codes = [it for it in case.lesson.codes.values() if it.language == "python"]
    if case.run.executed or case.settings.prelude or not codes:
        return
    readable = [it for it in codes if not it.skip and not it.source.startswith("%%")]
    readable = [it for it in readable if parse_cell(it.source)]
    unread = "\n".join(it.source for it in set(codes) - set(readable))
    missing = _missing(readable, given=_OF_IPYTHON.union(_OF_PYTHON_2, re.findall(r"\w+", unread)))
    if not missing:
        return
    defined = {name for code in readable for name in names_in(code.source).bound}
    renamed = {short: name for name in sorted(defined) for short in _shorter_forms(name)}
    if _may_get_names_unseen(codes):
        missing = {name: place for name, place in missing.items() if name in renamed}
    if len(missing) > min(_MOST_NAMES, len(defined) // _DEFINED_FOR_EACH):
        return
    text = "\n".join(it.text for it in case.lesson.blocks if not isinstance(it, Code))
    for name, place in missing.items():
        # The text shows the error on purpose, or asks the reader to make the name.
        if f"name '{name}' is not defined" in text or f"`{name}`" in text:
            continue
        # A page's listings need not be one program, and often leave out imports and data.
        is_the_lessons = name in renamed or (name in defined and "_" in name)
        if is_the_lessons or case.lesson.format not in _PAGES:
            message = f"No cell defines `{name}`{' before this line' * (name in defined)}."
            advice = f"Did you mean `{renamed[name]}`?" if name in renamed else None
            yield Slip("undefined-name", place, name, message, advice)


def _may_get_names_unseen(codes: list[Code]) -> bool:
    """From other code, or from the reader, for whom a cell with nothing but a comment is left."""
    return any(
        _BRINGS_NAMES.search(it.source) or _LEFT_TO_READER.search(it.source) for it in codes
    ) or any(re.fullmatch(r"\s*#.*\s*", it.source) for it in codes[:-1])


def _shorter_forms(name: str) -> Iterator[str]:
    """What a name may have been before a number, or a word in its middle, was added."""
    if len(stem := name.rstrip("0123456789")) > 2 and stem != name:
        yield stem
    if len(words := name.split("_")) == 3:
        yield "_".join(words[::2])


def _missing(codes: list[Code], given: set[str]) -> dict[str, Place]:
    """Where each undefined name is first read, unless the lesson shows that error on purpose."""
    from pyflakes import checker, messages

    sources = [without_magics(code.source) for code in codes]
    starts = list(accumulate((it.count("\n") + 1 for it in sources), initial=1))
    try:
        with warnings.catch_warnings(action="ignore"):
            found = checker.Checker(ast.parse("\n".join(sources)), builtins=given).messages
    except (SyntaxError, RecursionError):
        return {}
    missing: dict[str, Place] = {}
    for message in sorted(found, key=lambda it: it.lineno):
        if isinstance(message, messages.UndefinedName | messages.ImportStarUsage):
            at, name = bisect_right(starts, message.lineno) - 1, message.message_args[0]
            code = codes[at]
            is_cleared = f"del {name}" in code.source  # a tidying up, which is usually guarded
            if not (code.may_raise or is_cleared or name.startswith("_")):
                missing.setdefault(name, place_in(code, message.lineno - starts[at] + 1))
    return missing
