"""Names that no cell defines. A lesson that is run shows these by itself."""

import ast
import re
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from lessoncheck.model.lesson import Code, Place
from lessoncheck.model.rule import Case
from lessoncheck.rules.slips.slip import Slip, words_of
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
    if case.run.executed or case.settings.prelude:
        return
    codes = [it for it in case.lesson.codes.values() if it.language == "python"]
    readable = [it for it in codes if not it.skip and not it.source.startswith("%%")]
    readable = [it for it in readable if parse_cell(it.source)]
    unread = "\n".join(it.source for it in set(codes) - set(readable))
    missing = _missing(readable, given=_OF_IPYTHON.union(_OF_PYTHON_2, re.findall(r"\w+", unread)))
    if not missing:
        return
    defined = sorted({name for code in readable for name in names_in(code.source).bound})
    is_open = any(
        _BRINGS_NAMES.search(it.source) or _LEFT_TO_READER.search(it.source) for it in codes
    ) or any(_is_blank(it) for it in readable[:-1])
    text = "\n".join(it.text for it in case.lesson.blocks if not isinstance(it, Code))
    if is_open:
        missing = {it: at for it, at in missing.items() if _renamed(it, defined)}
    if len(missing) > min(_MOST_NAMES, len(defined) // _DEFINED_FOR_EACH):
        return
    for name, place in missing.items():
        # The text shows the error on purpose, or asks the reader to make the name.
        if f"name '{name}' is not defined" in text or f"`{name}`" in text:
            continue
        # A page's listings need not be one program, and often leave out the imports.
        if case.lesson.format in _PAGES and not _is_variable(name, readable, defined):
            continue
        message = f"No cell defines `{name}`{' before this line' * (name in defined)}."
        other = _renamed(name, defined)
        yield Slip("undefined-name", place, name, message, other and f"Did you mean `{other}`?")


def _is_blank(code: Code) -> bool:
    """A cell of comments alone is for the reader to fill."""
    return bool(re.fullmatch(r"\s*#.*\s*", code.source))


def _is_variable(name: str, codes: list[Code], defined: list[str]) -> bool:
    """Whether this page has the name later on, or one much like it, and not as an import."""
    assignment = re.compile(rf"^[ \w,]*\b{name}\b[ \w,]*=(?!=)", re.MULTILINE)
    is_later = name in defined and any(assignment.search(it.source) for it in codes)
    return len(words_of(name)) > 1 and (is_later or bool(_renamed(name, defined)))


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
            if not code.may_raise and not name.startswith("_"):
                line = min(code.line + message.lineno - starts[at], code.last_line)
                missing.setdefault(name, Place(code.cell, line))
    return missing


def _renamed(name: str, defined: list[str]) -> str | None:
    """A name of the lesson that is this one with a number, or a word in its middle, added."""
    words = words_of(name)
    for other in defined:
        theirs = words_of(other)
        is_numbered = len(name) > 2 and re.fullmatch(rf"{name}\d+", other)
        if is_numbered or (len(theirs) == 3 and theirs[::2] == words):
            return other
    return None
