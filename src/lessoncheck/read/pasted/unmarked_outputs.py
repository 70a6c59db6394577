"""Find the output under a cell on a pasted page, where only a blank line sets it off."""

import ast
import re
from dataclasses import dataclass, field

from lessoncheck.read.lines import Lines, joined, next_filled, paragraph_end
from lessoncheck.read.pasted import line_shapes
from lessoncheck.read.pasted.code_in_text import Statement, statement_at
from lessoncheck.read.sessions import is_prompt
from lessoncheck.source.expected_prints import Printing
from lessoncheck.source.names import names_in, parse_cell

_LONGEST_TRACEBACK = 200  # lines; further on, an error belongs to another cell
_NAME = re.compile(r"[^\W\d]\w*+")


@dataclass
class Seen:
    """What the cells so far have defined."""

    names: set[str] = field(default_factory=set)
    strings: set[str] = field(default_factory=set)  # its literals, in lower case
    functions: dict[str, Printing] = field(default_factory=dict)

    def learn(self, source: str) -> None:
        self.names |= names_in(source).bound
        for node in ast.walk(parse_cell(source) or ast.Pass()):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                self.strings.add(node.value.lower())


def is_shown(statement: Statement, printing: Printing) -> bool:
    """Whether lines that would pass for code are rather what the code above them showed."""
    source = statement.source
    if not printing.shows_something or statement.kind == "text":
        return False
    if statement.kind == "comment":
        return any(t.parts[0].startswith("#") and t.fits(source) for t in printing.templates)
    if statement.kind == "bare":
        return not _NAME.match(source) or printing.fits(source) or " " in source.partition("[")[0]
    if line_shapes.is_repr(source):
        return True
    values_only = statement.kind == "broken" or not names_in(source).read
    name, equals, _ = source.partition("=")
    values_only |= not equals and not source.endswith(")")  # `cos(pi) is -1.0` parses
    named = any(t.parts[0].startswith(name + equals) for t in printing.templates)
    return values_only and (printing.fits(source) or (bool(equals) and named))


def output_after(lines: Lines, index: int, printing: Printing, seen: Seen) -> range | None:
    """The lines that show the output of the cell that ends at `index`."""
    start, labelled = _past_labels(lines, index, printing)
    end = _end_of_output(lines, start, printing, seen, labelled=labelled)
    if end == start and start < len(lines) and line_shapes.is_sentence(lines[start].text):
        # A remark may stand between the two. Only the cell's own wording is proof across it.
        start = end = next_filled(lines, paragraph_end(lines[start : start + 5], 0) + start)
        text = lines[start].text if start < len(lines) else ""
        if line_shapes.is_diagnostic(text) or (printing.fits(text) and line_shapes.is_data(text)):
            end = _end_of_output(lines, start, printing, seen, labelled=False)
    return range(start, end) or None


def _past_labels(lines: Lines, index: int, printing: Printing) -> tuple[int, bool]:
    labelled = False
    while (index := next_filled(lines, index)) < len(lines):
        text = lines[index].text.strip()
        label = line_shapes.is_output_label(text)
        if printing.fits(text) or not (
            label or line_shapes.announces_output(text) or line_shapes.is_furniture(text)
        ):
            break
        labelled |= label and not text.lower().startswith("result")  # also a section's title
        index += 1
    return index, labelled


def _end_of_output(
    lines: Lines, start: int, printing: Printing, seen: Seen, *, labelled: bool
) -> int:
    end = _traceback_end(lines, start)
    if end > start:
        return end
    while (at := next_filled(lines, end)) < len(lines) and (at > end or end == start):
        texts = [line.text.strip() for line in lines[at : _printed_end(lines, at, printing, seen)]]
        if not texts:
            break
        if _is_surely_printed(texts, printing) or (labelled and end == start):
            belongs = True
        elif not printing.shows_something or _is_page_markup(texts):
            belongs = False
        elif end == start:
            belongs = _opens_output(texts, printing, seen)
        else:  # after a blank line the page has usually moved on, so more evidence is needed
            set_off = texts[1:] or printing.spaced or re.match(r"[\[(<]|.*   ", texts[0])
            belongs = bool(set_off) and _is_mostly_data(texts)
        if not belongs:
            break
        end = at + len(texts)
    return end


def _traceback_end(lines: Lines, start: int) -> int:
    """A traceback has blank lines and code in it, and runs on to the line that names the error."""
    head = joined(lines[start : start + 2])
    if re.match(r"(?:-{20,}\n)?(?:\w++ ++)?Traceback \(most|\s*+(?:File \"|Cell In)", head):
        for at in range(start + 1, min(start + _LONGEST_TRACEBACK, len(lines))):
            if re.match(r"[\w.]*(?:Error|Exception|Iteration)(?::|$)", lines[at].text):
                return at + 1
    return start


def _printed_end(lines: Lines, start: int, printing: Printing, seen: Seen) -> int:
    """Up to a blank line or, on a page that leaves none, to the next sentence or code."""
    end = sure = start
    while end < len(lines) and not lines[end].blank:
        text = lines[end].text
        quoted = end > start and lines[end].indent  # such as the source line under a warning
        literal = printing.unworded and text.strip().lower() in seen.strings
        echoed = line_shapes.is_repr(text) and is_shown(statement_at(lines, end), printing)
        certain = quoted or literal or echoed or _is_surely_printed([text], printing)
        if not certain and (_is_text(text) or _is_code(lines, end, printing, seen, end == start)):
            return sure if sure > start else end  # the next section's title is left out
        end += 1
        sure = end if certain or line_shapes.is_data(text) else sure
    return end


def _is_text(text: str) -> bool:
    return line_shapes.is_sentence(text) or text.lstrip().startswith(("•", "$$"))


def _is_code(lines: Lines, index: int, printing: Printing, seen: Seen, first: bool) -> bool:
    statement = statement_at(lines, index)
    if statement.kind == "bare":
        root = re.match(r"(\w++)[.\[]", statement.source)
        return bool(root and root[1] in seen.names)
    if statement.kind == "text" or (statement.kind == "broken" and not first):
        return is_prompt(statement.source)
    return not is_shown(statement, printing)


def _opens_output(texts: list[str], printing: Printing, seen: Seen) -> bool:
    if line_shapes.is_repr(texts[0]):
        return True
    if len(texts) == 1:
        return _is_whole_output(texts[0], printing, seen)
    return _is_mostly_data(texts) or printing.unworded or any(map(printing.shares_wording, texts))


def _is_whole_output(text: str, printing: Printing, seen: Seen) -> bool:
    """A single line is the hard case: it may be a heading, a button or a short remark."""
    if line_shapes.is_value(text) or (text.lower() in seen.strings and not printing.templates):
        return True
    if not printing.prints:  # how IPython shows a type
        return bool(re.fullmatch(r"\w++(?:\.\w++)++|int|float|str", text))
    if line_shapes.is_heading(text.strip('"“”')):
        return printing.shares_wording(text) and bool(re.search(r"[:,].*\d|\d.*[:,] ", text))
    if labelled := re.fullmatch(r"(?:[^\s:=]++ ?){1,3}([:=]) ?-?\d[\d.]*+%?", text):
        reworded = any(template.parts[0].endswith(labelled[1]) for template in printing.templates)
        return reworded or printing.unworded or printing.shares_wording(text)
    if line_shapes.is_data(text):
        return printing.shares_wording(text) or (printing.unworded and len(text.split()) < 6)
    brief = re.fullmatch(r"\w[\w'-]*+(?: [\w'.-]++){0,2}(?<!\.)", text)
    return bool(brief) and (printing.unworded or printing.shares_wording(text))


def _is_surely_printed(texts: list[str], printing: Printing) -> bool:
    return line_shapes.is_diagnostic(texts[0]) or any(map(printing.fits, texts))


def _is_mostly_data(texts: list[str]) -> bool:
    return 2 * sum(map(line_shapes.is_data, texts)) >= len(texts)


def _is_page_markup(texts: list[str]) -> bool:
    """A list, or a table: even a data frame that the page drew as one is not its printed form."""
    listed = line_shapes.is_item(texts[0]) and not line_shapes.is_data(texts[0])
    return listed or (len(texts) > 1 and all("\t" in text for text in texts[1:]))
