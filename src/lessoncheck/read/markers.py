"""The in-file markers of other tools, mapped onto the fields of `Code`."""

import re
from collections.abc import Iterable, Mapping
from itertools import takewhile
from typing import TypedDict

from lessoncheck.model.lesson import Stage


class Marks(TypedDict, total=False):
    """Fields of `Code`. Where two sets are merged with `|`, the later one wins."""

    skip: str | None
    session: bool
    hidden: bool
    may_raise: bool
    ignore_output: str | None
    options: frozenset[str]
    fresh_namespace: bool
    stands_for: str
    mocks: bool
    groups: tuple[str, ...]
    stage: Stage


NO, YES = ("false", "f", "no"), ("true", "t", "yes")

# Words that mean a tag on a fence or a directive. As the tags of a cell, no tool heeds them.
_FLAGS = {
    **dict.fromkeys(("skip", "notest", "no-execute", "verbatim"), "skip-execution"),
    **dict.fromkeys(("okexcept", "raises"), "raises-exception"),
    **dict.fromkeys(("suppress", "hide", "hide-code"), "remove-cell"),
}

_NBVAL_COMMENT = re.compile(r"^[ \t]*+#++[ \t]*+((?:NBVAL|PYTEST_VALIDATE)_[A-Z_]++)[ \t]*+$", re.M)
_DOCTEST_COMMENT = re.compile(r"#[ \t]*x?doctest:([^\n'\"]*)$", re.M | re.I)
OPTION_COMMENT = re.compile(r"#[ \t]*+\| ?(?:[ \t]*+([\w.-]++)[ \t]*+[:=](.*))?")


def tag_marks(tags: Iterable[str]) -> Marks:
    """The tags of a cell, which count only in their exact spelling."""
    return _marks((tag, tag) for tag in tags)


def flag_marks(words: Iterable[str]) -> Marks:
    """The bare words of a fence's info string, a directive's flags, or nbval's comments."""
    spelt = ((word.lower().replace("_", "-"), word) for word in words)
    return _marks((_FLAGS.get(tag, tag), word) for tag, word in spelt)


def _marks(tags: Iterable[tuple[str, str]]) -> Marks:
    marks = Marks()
    for tag, written in tags:
        if tag in ("nbval-skip", "skip-execution"):
            marks["skip"] = f"marked {written}"
        elif tag.startswith("fixture:"):
            marks["skip"] = f"needs a pytest fixture ({written})"
        elif tag in ("nbval-ignore-output", "pytest-validate-ignore-output"):
            marks["ignore_output"] = f"marked {written}"
        elif tag == "nbval-check-output":
            marks["ignore_output"] = None
        elif tag in ("nbval-raises-exception", "raises-exception"):
            marks["may_raise"] = True
        elif tag in ("remove-cell", "remove-input", "remove_cell", "remove_input"):
            marks["hidden"] = True
    return marks


def option_marks(options: Mapping[str, object]) -> Marks:
    """The cell options of Quarto, R Markdown, MyST and Sphinx."""
    values = {
        str(key).lower(): str(value).partition("#")[0].strip(" \t'\",")
        for key, value in options.items()
    }
    said = {key: value.lower() for key, value in values.items()}
    marks = tag_marks(re.findall(r"[\w-]+", values.get("tags", "")))
    if said.get("eval") in NO:
        marks["skip"] = "marked eval: false"
    elif said.get("eval") in YES:
        marks.setdefault("skip", None)
    if said.get("error") in NO + YES:
        marks["may_raise"] = said["error"] in YES
    if shown := [said[key] for key in ("echo", "include") if key in said]:
        marks["hidden"] = any(value in NO for value in shown)
    if said.get("test", "").startswith("skip"):
        marks["skip"] = "marked test=skip"
    if "skipif" in values:
        marks["skip"] = f"marked skipif: {values['skipif']}"
    return marks | doctest_marks(values.get("options", ""))


def doctest_marks(flags: str) -> Marks:
    """From a list such as `+SKIP, -ELLIPSIS`."""
    options = frozenset(re.findall(r"\+[ \t]*(\w+)", flags.upper()))
    marks = Marks(options=options) if options else Marks()
    for flag in sorted(options & {"SKIP", "SKIPBLOCK", "REMOTE_DATA"}):
        marks["skip"] = f"marked doctest: +{flag}"
    if "IGNORE_OUTPUT" in options:
        marks["ignore_output"] = "marked doctest: +IGNORE_OUTPUT"
    return marks


def comment_marks(source: str, *, doctest: bool = True) -> Marks:
    """What the comments of a cell say about it. Quarto's options count only at its top."""
    options = takewhile(bool, map(OPTION_COMMENT.match, source.split("\n")))
    marks = option_marks({option[1]: option[2] for option in options if option and option[1]})
    marks |= flag_marks(_NBVAL_COMMENT.findall(source))
    return marks | doctest_marks(doctest_flags(source) if doctest else "")


def doctest_flags(source: str) -> str:
    return " ".join(_DOCTEST_COMMENT.findall(source)).upper()
