"""Markdown, with the conventions of MyST, Quarto, MkDocs, pandoc, kramdown and R Markdown."""

import re
from dataclasses import replace
from pathlib import PurePath

from lessoncheck.read import paired, rest
from lessoncheck.read.comments import obey
from lessoncheck.read.directives import OPTION, VERBATIM, add_directive
from lessoncheck.read.draft import Draft
from lessoncheck.read.fences import Fenced, find_fenced, label_of
from lessoncheck.read.includes import INCLUDE, SHORTCODE, SNIPPET, borrowing, expanded
from lessoncheck.read.lines import (
    Line,
    Lines,
    dedented,
    first_where,
    indented_end,
    joined,
    split_lines,
    trimmed,
)
from lessoncheck.read.listings import Label, add_listing, language_of, names_output
from lessoncheck.read.markers import Marks
from lessoncheck.read.metadata import after_front_matter, apply_project
from lessoncheck.read.paragraphs import add_paragraphs
from lessoncheck.read.pasted import line_shapes
from lessoncheck.read.sessions import session_end
from lessoncheck.read.table_syntax import html_table_end
from lessoncheck.source.names import parse_cell
from lessoncheck.text.markup import is_text

_ENGINES = r"(?:python|pyodide(?:-python)?|r|julia|ojs|bash|sh|sql|dot|stan|rcpp)"
_CELL = re.compile(r"^[ \t>]*+[`~:]{3,}+ ?\{(?:code-cell|python)[\s,}]", re.I | re.M)
_REGION = re.compile(r"<!--\s*+#(end)?(?:region|markdown|md|raw)\b")
_DIRECTIVE = re.compile(rf"\s*+\{{(?!{_ENGINES}\}})([\w:-]++)\}}", re.IGNORECASE)
_CHECKABLE = re.compile(r"\d|<!--\s*+[=?]")  # a number, a pin or a sentence test
_HTML = re.compile(
    r"</?(?:div|p|img|a|span|fig\w+|center|t[rdh]\w*|li|[uo]l|br|iframe|h\d|su\w+)\b"
)

# What a line can open, once its indentation is gone.
_OPENING = re.compile(
    r"""
      (?P<session>>>>\ (?!>))
    | (?P<quote>>(?!>>>))
    | (?P<fence>```++[^`]*+$|~~~++\ ?[{\w])
    | (?P<box>(?:!!!|\?\?\?\+?)(?=\ *+[\w"])|===[!+]?(?=\ *+"))
    | (?P<colons>:::++|///)
    | (?P<html>(?i:<!--|<(?:pre|script|style)\b))
    | (?P<table>(?i:<table\b))
    | (?P<percent>%(?:\ |$))
    | (?P<jsx>\{/\*)
    | (?P<markup>\+\+\+|\{:|\{%.*%\}\s*$|\([\w:.-]++\)=\s*$)
    """
    rf"| (?P<include>{SHORTCODE}|{SNIPPET})",
    re.VERBOSE,
)


def read(text: str, draft: Draft) -> None:
    lines: Lines = split_lines(text)
    draft.has_cells |= draft.path.suffix.lower() in (".qmd", ".rmd") or _declares_cells(lines)
    if draft.has_cells or "\njupyter:" in text:
        apply_project(draft)
    lines = after_front_matter(lines, draft)
    if draft.has_cells and draft.path.suffix.lower() != ".rmd":
        draft.jupytext = None  # Quarto and MyST have their own rules, whoever wrote the file
    draft.has_cells |= draft.jupytext is not None
    read_markdown(lines, draft)


def _declares_cells(lines: Lines) -> bool:
    """Whether some fence is a cell, and not merely an example of one in a longer fence."""
    if not _CELL.search(joined(lines)):
        return False
    examples = {
        index
        for start, (end, info, _) in find_fenced(lines).items()
        if not (info and info.text.lstrip().startswith("{"))
        for index in range(start, end)
    }
    return any(_CELL.match(line.text) and index not in examples for index, line in enumerate(lines))


def read_markdown(lines: Lines, draft: Draft) -> None:
    with draft.nested():
        fenced = find_fenced(lines)
        index = text_start = 0
        while index < len(lines):
            opening = _OPENING.match(lines[index].text.lstrip(" \t"))
            in_paragraph = index > text_start and not lines[index - 1].blank
            if opening and opening.lastgroup == "table":
                index = _past_html_table(lines, index, fenced)
            elif (opening or index in fenced) and not (in_paragraph and _is_inline(lines[index])):
                add_paragraphs(draft, lines[text_start:index])
                text_start = index = _add_block(draft, lines, index, opening, fenced.get(index))
            else:
                index += 1
        add_paragraphs(draft, lines[text_start:])


def _past_html_table(lines: Lines, start: int, fenced: dict[int, Fenced]) -> int:
    """Its rows may be indented like code. But one that lays out fences is no table of values."""
    end = html_table_end(lines, start) or start + 1
    return start + 1 if any(at in fenced and fenced[at].info for at in range(start, end)) else end


def _is_inline(line: Line) -> bool:
    """A pin, a sentence test or a percent sign that wrapping has moved to the start of a line."""
    return bool(
        re.match(r"\s*+(?:<!--\s*+[=?]|% (?!skip:|invisible-|clear-|lessoncheck:))", line.text)
    )


def _add_block(
    draft: Draft, lines: Lines, index: int, opening: re.Match[str] | None, fenced: Fenced | None
) -> int:
    """Add what starts on a line, and say where it ends."""
    kind = opening.lastgroup if opening else None
    line = lines[index].unindented()
    if fenced and kind != "quote" and (fenced.info or kind != "box"):
        return _add_fenced(draft, lines, fenced)
    assert opening is not None
    end = index + 1
    if kind == "session":
        end = session_end(lines, index)
        add_listing(draft, lines[index:end], Label("python"))
    elif kind == "quote":
        read_markdown(quoted := _prefixed(lines, index, ">"), draft)
        end = index + len(quoted)
    elif kind == "fence" and lines[index].indent:  # too deep for CommonMark, but not for MkDocs
        end = indented_end(lines, index, lines[index].indent - 1)
        read_markdown(dedented(lines[index:end]), draft)
    elif kind == "box":
        end = indented_end(lines, end, lines[index].indent)
        draft.add_prose([line.drop(line.text.find('"') % (len(line.text) + 1))], "label")
        read_markdown(dedented(lines[index + 1 : end]), draft)
    elif kind == "colons":
        end = _add_colon_fence(draft, lines, index, opening[0])
    elif kind == "html":
        end = _add_html(draft, lines, index, opening[0].lower())
    elif kind == "percent":
        comment = _prefixed(lines, index, "%")
        end = index + len(comment)
        for at, first in enumerate(comment):
            has_code = "invisible" in first.text.lower()
            if not obey(draft, comment[at:] if has_code else [first]) or has_code:
                break
    elif kind == "jsx":
        obey(draft, [line.drop(opening.end())], end="*/}")
    elif kind == "include":
        end = _add_include(draft, lines, index, opening)
    return end


def _add_include(draft: Draft, lines: Lines, index: int, opening: re.Match[str]) -> int:
    end, first, place = index + 1, len(draft.blocks), [lines[index].unindented()]
    if not (opening["file"] or opening["snippet"]):  # a list of snippets
        closing = first_where(lines, end, INCLUDE.match)
        end = closing + 1 if closing < len(lines) else end
    with borrowing(draft, place, hidden=True):
        text = expanded(draft, dedented(lines[index:end]))
        read_markdown(after_front_matter(text, draft), draft)
    # A partial is no lesson of its folder, so nothing else would say that its text is left out.
    texts = (block.text for block in draft.blocks[first:] if is_text(block))
    if PurePath(opening["file"] or "").name.startswith("_") and any(map(_CHECKABLE.search, texts)):
        reason = f"the text of {opening['file']} is checked only when that file is named"
        draft.add_code(place, Marks(skip=reason), "text")
    return end


def _prefixed(lines: Lines, start: int, sign: str) -> Lines:
    """The run of lines that open with a sign, without it."""
    end = first_where(lines, start, lambda text: not text.lstrip(" \t").startswith(sign))
    inner = (line.unindented().drop(1) for line in lines[start:end])
    return [line.drop(line.text.startswith((" ", "\t"))) for line in inner]


def _add_fenced(draft: Draft, lines: Lines, fenced: Fenced) -> int:
    end, info, body = fenced
    if info is None:
        first = body[0].text.lstrip()
        opening = _OPENING.match(first)
        markup = _HTML.match(first) or (opening and opening.lastgroup != "session")
        words = line_shapes.is_sentence(first) or (
            line_shapes.is_item(first) and not line_shapes.is_data(first)
        )
        follows_code = draft.awaiting_output == len(draft.blocks) - 1
        if markup or "```" in joined(body) or (words and not follows_code and first[0] != "#"):
            read_markdown(dedented(body), draft)
            return end
    elif directive := _DIRECTIVE.match(info.text):
        _add_directive(draft, directive, info, body)
        return end
    label = label_of(info.text if info else "")
    if end < len(lines) and lines[end].text.lstrip().startswith("{:"):  # kramdown
        classes = label_of(lines[end].text.replace(":", " ", 1).replace(".source", ".python"))
        label = replace(classes, language=label.language or classes.language, cell=False)
        end += 1
    if info and info.text.lstrip().startswith("{{"):  # how Quarto shows a cell without running it
        label = Label(label.language, marks=Marks(skip="an illustration of a cell"))
    is_read = label.cell or (
        not draft.is_quarto and language_of(label.language) in ("python", "text")
    )
    if is_read and any(INCLUDE.match(line.text) for line in body):
        with borrowing(draft, trimmed(body), hidden=False):
            add_listing(draft, expanded(draft, body), label)
    elif not (info and _add_paired_cell(draft, lines[end - 1], info, body, label)):
        swallowed = _swallowed_fence(lines[end - 1], body, label) if info else len(body)
        add_listing(draft, body[:swallowed], label)
        if body[swallowed:]:
            read_markdown(body[swallowed:], draft)
        elif draft.path.suffix.lower() == ".qmd" and not label.cell:
            _add_inner_cells(draft, body, includes=False)
    return end


def _add_paired_cell(draft: Draft, closing: Line, info: Line, body: Lines, label: Label) -> bool:
    """To jupytext, a fence of backticks at the margin is a cell, unless it is in a region."""
    if draft.jupytext is None or closing.margin or not closing.text.startswith("```"):
        return False
    rmd = draft.path.suffix.lower() == ".rmd"
    if draft.region.get("skip") or label.cell != rmd or not label.language:
        return False
    options = paired.cell_options(info.text.strip("{} ") if rmd else info.text, rmd=rmd)
    if language_of(label.language) != "python":
        return not rmd and paired.add_magic_cell(draft, body, label.language, options)
    marks = (Marks() if "active" in info.text else label.marks) | paired.cell_marks(options)
    body = paired.with_magics(draft, body, options, by_default=rmd)
    add_listing(draft, body, Label("python", cell=True, marks=marks))
    return True


def _swallowed_fence(closing: Line, body: Lines, label: Label) -> int:
    """Where a block of Python opens inside a fence that its author forgot to close."""
    quotes_markdown = label.language.lower() in ("markdown", "md", "myst", "mdx", "qmd", "rmd")
    marks = re.fullmatch(r"\s*+(`{3,}+|~{3,}+)\s*+", closing.text)
    opening = re.compile(rf"{marks[1] if marks else '```'}[`~]*+ ?\{{?\.?(?:i?py|code-cell)", re.I)
    found = next((at for at in range(1, len(body)) if opening.match(body[at].text)), None)
    return len(body) if found is None or quotes_markdown or parse_cell(joined(body)) else found


def _add_directive(draft: Draft, directive: re.Match[str], info: Line, body: Lines) -> None:
    if directive[1].lower() == "eval-rst":
        rest.read_rest(body, draft)
    else:
        add_directive(draft, directive[1], info.drop(directive.end()), body, read_markdown)


def _add_colon_fence(draft: Draft, lines: Lines, index: int, colons: str) -> int:
    """Containers are read as if they were not there, so nothing depends on their nesting."""
    info = lines[index].unindented().drop(len(colons))
    if not (directive := _DIRECTIVE.match(info.text)):
        draft.output_is_next = any(map(names_output, re.findall(r"[\w-]+", info.text)))
        return index + 1
    if directive[1].lower() not in VERBATIM:
        _add_directive(draft, directive, info, [])
        return first_where(lines, index + 1, lambda text: not OPTION.match(text))
    end = first_where(lines, index + 1, lambda text: text.lstrip().startswith(colons))
    body = [line.outdent(lines[index].indent) for line in lines[index + 1 : end]]
    _add_directive(draft, directive, info, body)
    return end + 1


def _add_html(draft: Draft, lines: Lines, index: int, tag: str) -> int:
    closing = "-->" if tag == "<!--" else f"</{tag[1:]}"
    end = first_where(lines, index, lambda text: closing in text.lower()) + 1
    if end > len(lines):
        draft.add_code(trimmed(lines[index:]), Marks(skip=f"its {tag} is never closed"), "html")
        return len(lines)
    block = [lines[index].unindented(), *lines[index + 1 : end]]
    if tag == "<pre":
        draft.add_code(block, Marks(skip="a listing written in HTML"), "html")
    elif draft.jupytext is not None and (region := _REGION.match(block[0].text)):
        draft.region = Marks() if region[1] else Marks(skip="an illustration: part of a text cell")
    elif tag == "<!--":
        inner = block[0].becoming(block[0].text.lstrip("<!-"))
        if not obey(draft, [inner, *block[1:]], end="-->"):
            draft.add_prose(block)
            if draft.is_quarto or draft.path.suffix.lower() == ".rmd":
                _add_inner_cells(draft, block[1:-1], includes=True)
    return end


def _add_inner_cells(draft: Draft, lines: Lines, *, includes: bool) -> None:
    """Quarto and knitr run cells before anything looks for comments, or for longer fences."""
    outer, draft.region = draft.region, draft.region | Marks(hidden=True)
    fenced, index = find_fenced(lines), 0
    while index < len(lines):
        opening = _OPENING.match(lines[index].text.lstrip(" \t"))
        is_cell = index in fenced and re.match(r"\s*+```++\s*+\{python[ ,}]", lines[index].text)
        runs = is_cell or (includes and opening and opening["file"])
        index = _add_block(draft, lines, index, opening, fenced.get(index)) if runs else index + 1
    draft.region = outer
