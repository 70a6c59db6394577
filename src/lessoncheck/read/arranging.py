"""Put a lesson's blocks in the order in which its own tool runs them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from textwrap import dedent

from lessoncheck.model.lesson import Block, Code, Located, Output, Prose, Table
from lessoncheck.read.draft import Draft
from lessoncheck.text.markup import code_spans

# A block with its index in the draft, by which an output finds its code. A new one has none.
_Entry = tuple[int | None, Block]


def arranged(draft: Draft) -> tuple[Block, ...]:
    entries = _by_group(list(_in_place(draft)), draft)
    blocks: list[Block] = []
    moved = {}
    for index, block in entries:
        moved[index] = len(blocks)
        blocks.append(
            replace(block, code=moved[block.code]) if isinstance(block, Output) else block
        )
    return tuple(blocks)


def _in_place(draft: Draft) -> Iterator[_Entry]:
    """Each block of an included file at its include, and inline code ahead of the next cell."""
    inline: list[_Entry] = []
    for index, block in enumerate(draft.blocks):
        if isinstance(block, Code):
            yield from inline
            inline = []
        place, hidden = draft.borrowed.get(index, (None, False))
        if isinstance(block, Prose | Table):
            found = _inline_code(draft, block)
            inline += [(None, replace(code, **place) if place else code) for code in found]
        if place is None:
            yield index, block
        elif isinstance(block, Code):
            hidden |= block.hidden
            yield index, replace(block, **place, stands_for=block.source, hidden=hidden)
        elif isinstance(block, Output):
            reason = "it stands in an included file"
            yield index, replace(block, **place, stands_for=block.text, by_hand=reason)
    yield from inline


def _inline_code(draft: Draft, block: Located) -> Iterator[Code]:
    """Quarto's `{python} x` and MyST's {eval}`x`. They show their value in the text alone."""
    if not (draft.has_cells and draft.language == "python" and "{" in block.text):
        return
    for start, end in code_spans(block.text):
        quarto = draft.is_quarto and re.match(r"\{python\}[ \t]", block.text[start:end])
        if quarto or block.text.endswith("{eval}`", 0, start):
            expression = block.text[start:end].removeprefix("{python}").replace("\n", " ")
            yield replace(_unseen(f"({expression.strip()});", block, start), skip=draft.off)


def _unseen(source: str, block: Located, offset: int = 0) -> Code:
    """Code that has no text of its own, located at the end of a block's line."""
    cell, line, column = block.place(len(block.text[:offset] + block.text[offset:].split("\n")[0]))
    return Code(text="", cell=cell, line=line, margins=(column,), stands_for=source, hidden=True)


def _by_group(entries: list[_Entry], draft: Draft) -> list[_Entry]:
    """Sphinx runs each group afresh: all of its set-up, then its tests, then its clean-up.

    Text and other listings stay with the test above them. What is for `*` comes after a
    group's own.
    """
    grouped = [block for _, block in entries if isinstance(block, Code) and block.groups]
    if not grouped:
        return entries
    tests_first = sorted(grouped, key=lambda code: code.stage != "test")
    named = (name for code in tests_first for name in code.groups if name != "*")
    names = list(dict.fromkeys(named)) or ["default"]
    parts: dict[tuple[str, str], list[_Entry]] = defaultdict(list)
    homes: dict[int | None, list[tuple[str, str]]] = {}
    current = names[0]
    for index, block in entries:
        if isinstance(block, Output):
            homes[index] = homes[block.code]
            if len(homes[index]) > 1 or (homes[index][0][0] == "*" and names[1:]):
                block = replace(block, by_hand="it is the output of several groups")
        elif isinstance(block, Code) and block.groups:
            groups = ("*",) if "*" in block.groups else block.groups
            homes[index] = [(name, block.stage) for name in groups]
            current = groups[0] if block.stage == "test" and groups[0] != "*" else current
        else:
            homes[index] = [(current, "test")]
        for home in homes[index]:
            parts[home].append((index, block))
    site = draft.sites.get("sphinx")
    for stage in ("setup", "cleanup"):
        if site and isinstance(source := site.options.get(f"doctest_global_{stage}"), str):
            parts["", stage] = [(None, _unseen(dedent(source), grouped[0]))]

    ordered: list[_Entry] = []
    for name in names:
        setup = parts["", "setup"] + parts[name, "setup"] + parts["*", "setup"]
        tests = parts[name, "test"] + parts["*", "test"]
        cleanup = parts[name, "cleanup"] + parts["*", "cleanup"] + parts["", "cleanup"]
        due = min((block.line for _, block in setup), default=0)
        later = (at for at, (_, it) in enumerate(tests) if isinstance(it, Code) or it.line > due)
        start = next(later, len(tests))
        rest = [*setup, *tests[start:], *cleanup]
        if ordered and rest and isinstance(first := rest[0][1], Code):
            rest[0] = rest[0][0], replace(first, fresh_namespace=True)
        ordered += [*tests[:start], *rest]
    return ordered
