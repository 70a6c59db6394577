"""Comments that speak to a test runner: Sybil's, phmutest's, doctestplus's and their like."""

import re
import sys

from lessoncheck.model.lesson import Located
from lessoncheck.read.asides import missing_module
from lessoncheck.read.code_blocks import add_cell
from lessoncheck.read.draft import Draft
from lessoncheck.read.lines import Lines, dedented, joined, position
from lessoncheck.read.listings import language_of
from lessoncheck.read.markers import Marks, flag_marks

_SKIP_NEXT = re.compile(
    r"skip::? ?next\b.*|(?:phm(?:u|doc)test|doctest)-(?:skip|mark\.skip|remote-data):*"
    r"|pytest(?:\.mark\.|-codeblocks:)skip(?:if\(.*|\(.*)?"
)


def obey(draft: Draft, comment: Lines, *, end: str = "") -> bool:
    """Act on a comment if it is a marker. `comment` starts after the opening delimiter."""
    written = comment[0].text.strip()
    written = written.removesuffix(end).rstrip("- \t") if end else written
    said = " ".join(written.lower().split())
    skip = Marks(skip=f"marked {written}")
    if joined(comment).lstrip().startswith("lessoncheck:"):
        draft.markers.append(Located(**position(comment, draft.cell)))
    elif hidden := re.fullmatch(r"invisible-code-block::? ?(\S*)", said):
        _add_invisible(draft, comment[1:], language_of(hidden[1] or "python"), end)
    elif _SKIP_NEXT.fullmatch(said):
        draft.upcoming |= skip
    elif re.match(r"skip::? ?start\b|doctest-skip-all|pytest-codeblocks:skipfile", said):
        draft.region = skip
    elif re.fullmatch(r"skip::? ?end", said):
        draft.region = Marks()
    elif re.fullmatch("clear-namespace:*", said):
        draft.upcoming["fresh_namespace"] = True
    elif version := re.fullmatch(r"phm(?:u|doc)test-(?:mark\.)?skipif<3\.(\d{1,3})", said):
        draft.upcoming |= skip if sys.version_info.minor < int(version[1]) else Marks()
    elif said.startswith("doctest-requires:"):
        draft.upcoming |= requirement_marks(written.partition(":")[2])
    elif said.startswith("pmd-metadata:"):
        draft.upcoming |= flag_marks(said.split()[1:])
    elif said == "pytest-codeblocks:expected-output":
        draft.output_is_next = True
    else:
        return False
    return True


def requirement_marks(requirements: str) -> Marks:
    names = re.findall(r"(?:^|[\s,:])([^\W\d]\w*)", requirements)
    module = missing_module(names)
    return Marks(skip=f"requires {module}, which is not installed") if module else Marks()


def _add_invisible(draft: Draft, body: Lines, language: str, end: str) -> None:
    marks = Marks(hidden=True)
    if end and body and body[-1].text.rstrip().endswith(end):
        if body[-1].text.strip(" \t->"):  # the comment closes on the last line of code
            source = "\n".join(line.text for line in dedented(body))
            marks["stands_for"] = source.rstrip().removesuffix(end).rstrip("-")
        else:
            body = body[:-1]
    add_cell(draft, dedented(body), marks, language)
    draft.awaiting_output = None  # the reader sees no code that an output could belong to
