"""The in-file markers of other tools, mapped onto the fields of `Code`."""

import re
from collections.abc import Iterable, Mapping
from typing import TypedDict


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


_SKIPPING = {"nbval-skip", "skip-execution", "skip", "notest", "no-execute", "verbatim"}
_IGNORING = {"nbval-ignore-output", "pytest-validate-ignore-output"}
_RAISING = {"nbval-raises-exception", "raises-exception", "okexcept", "raises"}
_HIDING = {"remove-cell", "remove-input", "suppress", "hide", "hide-code"}

_NBVAL_COMMENT = re.compile(r"^[ \t]*#[ \t]*((?:NBVAL|PYTEST_VALIDATE)_\w+)[ \t]*$", re.M | re.I)
_DOCTEST_COMMENT = re.compile(r"#[ \t]*x?doctest:([^\n'\"]*)$", re.M | re.I)
_OPTION_COMMENT = re.compile(r"^#[ ]?\|[ \t]*([\w.-]+)[ \t]*[:=](.*)$", re.MULTILINE)


def tag_marks(tags: Iterable[str]) -> Marks:
    """Cell tags, and the bare words of a fence's info string."""
    marks = Marks()
    for written in tags:
        tag, reason = written.lower().replace("_", "-"), f"marked {written}"
        if tag in _SKIPPING:
            marks["skip"] = reason
        elif tag.startswith("fixture:"):
            marks["skip"] = f"needs a pytest fixture ({written})"
        elif tag in _IGNORING:
            marks["ignore_output"] = reason
        elif tag == "nbval-check-output":
            marks["ignore_output"] = None
        elif tag in _RAISING:
            marks["may_raise"] = True
        elif tag in _HIDING:
            marks["hidden"] = True
    return marks


def option_marks(options: Mapping[str, object]) -> Marks:
    """The cell options of Quarto, R Markdown, MyST and Sphinx."""
    values = {
        str(key).lower(): str(value).partition("#")[0].strip(" \t'\",")
        for key, value in options.items()
    }
    said = {key: value.lower() for key, value in values.items()}
    no, yes = ("false", "f", "no"), ("true", "t", "yes")
    marks = tag_marks(re.findall(r"[\w-]+", values.get("tags", "")))
    if said.get("eval") in no:
        marks["skip"] = "marked eval: false"
    elif said.get("eval") in yes:
        marks.setdefault("skip", None)
    if said.get("error") in no + yes:
        marks["may_raise"] = said["error"] in yes
    if shown := [said[key] for key in ("echo", "include") if key in said]:
        marks["hidden"] = any(value in no for value in shown)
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


def comment_marks(source: str) -> Marks:
    """What the comments of a cell say about it."""
    marks = option_marks(dict(_OPTION_COMMENT.findall(source)))
    marks |= tag_marks(_NBVAL_COMMENT.findall(source))
    marks |= doctest_marks(" ".join(_DOCTEST_COMMENT.findall(source)))
    return marks


def language_marks(language: str) -> Marks:
    if language == "python":
        return Marks()
    return Marks(skip="not code" if language == "text" else f"not Python ({language})")
