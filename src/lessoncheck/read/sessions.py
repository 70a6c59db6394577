"""Transcripts with `>>>` or `In [1]:` prompts: one code block a statement, and its output."""

import re
from collections.abc import Iterator

from lessoncheck.read.draft import Draft
from lessoncheck.read.fragments import INSTALL_REASON, fragment_reason
from lessoncheck.read.lines import (
    Line,
    Lines,
    first_where,
    joined,
    next_filled,
    paragraph_end,
    trimmed,
)
from lessoncheck.read.markers import Marks, comment_marks, doctest_flags, flag_marks
from lessoncheck.read.pasted import line_shapes
from lessoncheck.read.pasted.code_in_text import is_program, scan, without_strings
from lessoncheck.source.installs import is_install

_PROMPT = re.compile(r"[ \t]*+(?:>>>|In ?\[[\d ]*+\]:)(?:[ \t\xa0]|$)")
_MORE = re.compile(r"[ \t]*+\.\.\.(?:[ \t\xa0]|$)")
_IPYTHON_MORE = re.compile(r"[ \t]*+\.{3,}+:(?: |$)")
_EXPECTS_MORE = re.compile(r'[:(\[{\\]\s*$|"""|^(?:for|if|while|with|def|class) ')
RESULT_PROMPT = re.compile(r"Out ?\[\d*+\]: ?")
_DECORATOR = re.compile(r"\s*@(suppress|verbatim|doctest|savefig|okexcept|okwarning)\b")
_LEFT_OUT = re.compile(r"\?++|# \D++")  # a question, or a remark in place of the output
_LIFTED = re.compile(r"-[ \t]*+(\w++)")  # a flag of its directive that a statement turns off
_VARIES = re.compile(r"#[ \t]*+(may vary|random|uninitialized)[ \t]*+$", re.M | re.I)


def is_prompt(text: str) -> bool:
    return bool(_PROMPT.match(text))


def is_session(lines: Lines) -> bool:
    """Whether a listing opens with a prompt, after any comments or the interpreter's banner."""
    for line in lines:
        lead = line.text.lstrip().startswith(("#", "$ python", "$ ipython", "Python 3", 'Type "'))
        if not (line.blank or lead or _DECORATOR.match(line.text)):
            return is_prompt(line.text)
    return False


def session_end(lines: Lines, index: int) -> int:
    """Where a transcript that stands in running text ends."""
    while True:
        end = paragraph_end(lines, index)
        following = next_filled(lines, end)
        if following == len(lines) or not is_prompt(lines[following].text):
            return end
        index = following


def add_sessions_in(draft: Draft, text: Lines, marks: Marks) -> None:
    """Add the transcripts that stand in a text, and pass over the rest of it."""
    end = 0
    while (start := first_where(text, end, is_prompt)) < len(text):
        end = paragraph_end(text, start)
        add_session(draft, text[start:end], marks)


def add_session(draft: Draft, lines: Lines, marks: Marks) -> None:
    marks = draft.take_marks() | marks | Marks(session=True)
    for source, output, decorators in _exchanges(lines):
        text = joined(source)
        if not without_strings(text).strip():
            continue
        own = flag_marks(decorators) | comment_marks(text)
        if "doctest" in decorators:
            own["ignore_output"] = None
        if varies := _VARIES.search(f"{text}\n{joined(output)}"):
            own["ignore_output"] = f"marked # {varies[1]}"
        if left_out := "ignore_output" not in marks | own and _LEFT_OUT.fullmatch(joined(output)):
            own["ignore_output"] = "the page leaves it for the reader to find"
        inherited = marks.get("options", frozenset())
        lifted = inherited & set(_LIFTED.findall(doctest_flags(text)))
        own["options"] = inherited - lifted | own.get("options", frozenset())
        if "SKIP" in lifted:
            own["skip"] = None
        if "SKIPBLOCK" in own["options"]:
            marks["skip"] = own.get("skip")
        reason = INSTALL_REASON if is_install(text) else fragment_reason(text)
        if reason and "SyntaxError" not in joined(output):
            own["skip"] = own.get("skip") or reason
        code = draft.add_code(source, marks | own)
        marks["fresh_namespace"] = False
        if output:
            draft.add_output(output, code, approximate=bool(left_out))


def _exchanges(lines: Lines) -> Iterator[tuple[Lines, Lines, list[str]]]:
    index = 0
    decorators: list[str] = []
    while index < len(lines):
        first = lines[index]
        index += 1
        if decorator := _DECORATOR.match(first.text):
            decorators.append(decorator[1])
        if not (prompt := _PROMPT.match(first.text)):
            continue
        doctest = ">>>" in prompt[0]
        source = [first.drop(prompt.end())]
        while index < len(lines) and (more := _continued(lines[index], source, doctest)):
            source.append(more)
            index += 1
        if doctest and len(source) == 1 and (rest := _unprompted(lines, index, source[0])):
            source += rest
            index = next_filled(lines, index + len(rest))
        start, index = index, _output_end(lines, index, doctest)
        output = [line.outdent(first.indent) for line in lines[start:index]]
        output = [
            line.drop(result.end()) if (result := RESULT_PROMPT.match(line.text)) else line
            for line in output
        ]
        yield trimmed(source), trimmed(output), decorators
        decorators = []


def _continued(line: Line, source: Lines, doctest: bool) -> Line | None:
    text = line.text.strip()
    if more := (_MORE if doctest else _IPYTHON_MORE).match(line.text):
        # A lone `...` under a whole statement stands for output that was left out.
        elided = text == "..." and len(source) == 1 and not _EXPECTS_MORE.search(source[0].text)
        return None if elided else line.drop(more.end())
    if doctest or not text or is_prompt(text):
        return None
    # A notebook has one prompt for all the lines of a cell.
    statement = is_program(text) or (text.endswith(":") and is_program(f"{text} pass"))
    silent = not any("print" in earlier.text for earlier in source)
    if source[-1].text.endswith((":", ",", "(", "[", "{")) or (
        statement and silent and not line_shapes.is_repr(text)
    ):
        aligned = line.indent >= source[0].margin - line.margin
        return line.outdent(source[0].margin - line.margin) if aligned else line
    return None


def _unprompted(lines: Lines, start: int, first: Line) -> Lines:
    """The rest of a statement whose further lines have no `...`, as IDLE shows them."""
    width = first.margin - lines[start - 1].margin  # of the prompt, with its indentation
    margin = lines[start - 1].indent
    has_body = without_strings(first.text).rstrip().endswith(":")
    depth, quote = scan(first.text, "")
    end = start
    while end < len(lines) and not (lines[end].blank or is_prompt(lines[end].text)):
        line = lines[end]
        is_open = depth > 0 or quote or (has_body and line.indent > margin)
        if not is_open or line_shapes.is_diagnostic(line.text):
            break
        opened, quote = scan(line.text, quote)
        depth, end = depth + opened, end + 1
    rest = lines[start:end]
    # A body is indented either from the statement or from the prompt.
    columns = width if rest and rest[0].indent > width else margin
    return [line.outdent(columns) for line in rest]


def _output_end(lines: Lines, index: int, doctest: bool) -> int:
    """Doctest stops at a blank line. A pasted array or report goes on past it, and so do we."""
    start = index
    while index < len(lines):
        if lines[index].blank:
            following = next_filled(lines, index)
            if following == len(lines) or (doctest and index == start):
                break
            if lines[following].text.lstrip().startswith("#"):
                break
            if doctest and line_shapes.is_sentence(lines[following].text):
                break
            index = following
        if is_prompt(lines[index].text) or _DECORATOR.match(lines[index].text):
            break
        index += 1
    return index
