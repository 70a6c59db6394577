"""The lists, quotations and folds that reach over several blocks, code among them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from markupsafe import Markup

from lessoncheck.report.html.clean import Clean

# The cleaning lets no null through, so these are never the lesson's own.
_FOLD = re.compile("<\0(/?)details>")
_SUMMARY = re.compile(r"\s*<summary>((?:(?!<summary>).)*?)</summary>", re.DOTALL)
_LIST = re.compile(r'<ul>|<(?P<ordered>ol)(?: start="(?P<start>\d{1,9})")?>')


def cleaned_between_folds(html: str, clean: Clean) -> str:
    """Cleaning would close a `<details>` at the end of its first block, and show the answer."""
    parts = re.split(r"(?i)<(/?)details\b[^<>]*>", re.sub(r"(?s)<!--.*?(?:-->|$)", "", html))
    return "".join(f"<\0{it}details>" if at % 2 else clean(it) for at, it in enumerate(parts))


@dataclass
class Nesting:
    """What is open at a point of the lesson."""

    cell: int | None = None
    elements: list[str] = field(default_factory=list)
    lists: list[tuple[int, int | None]] = field(default_factory=list)  # indent and next number

    def enter(self, cell: int | None, quotations: int) -> Markup:
        """The tags that go before a block. As in Jupyter, all that is open ends with its cell."""
        tags = self.close(0) if cell != self.cell else Markup()
        while self.elements.count("blockquote") > quotations:
            tags += self.close(len(self.elements) - 1)
        opened = ["blockquote"] * (quotations - self.elements.count("blockquote"))
        if opened:
            self.elements, self.lists = [*self.elements, *opened], []
        self.cell = cell
        return tags + Markup("<blockquote>") * len(opened)

    def close(self, keep: int) -> Markup:
        closed, self.elements, self.lists = self.elements[keep:], self.elements[:keep], []
        return Markup("".join(f"</{name}>" for name in reversed(closed)))

    def folded(self, html: str) -> Iterator[tuple[Markup, Markup]]:
        """Each part of a block, after the tags that open or close a fold before it."""
        parts = _FOLD.split(html)
        for slash, part in zip([None, *parts[1::2]], parts[::2], strict=True):
            tags = ""
            if slash == "":
                self.elements.append("details")
                tags = "<details>"
            elif slash and self.elements[-1:] == ["details"]:
                tags = f"</{self.elements.pop()}>"
            if self.elements[-1:] == ["details"] and (summary := _SUMMARY.match(part)):
                tags += f'<summary class="content">{summary[1]}</summary>'
                part = part[summary.end() :]
            yield Markup(tags), Markup(part)

    def listed(self, html: str, indent: int, *, renumber: bool) -> tuple[str, int]:
        """A block with its number in its list, and how many list items it lies within."""
        number = None
        while self.lists and indent < self.lists[-1][0] + 2:  # one space nests nothing
            number = self.lists.pop()[1]
        depth = len(self.lists)
        if item := _LIST.match(html):
            if item["ordered"]:
                number = number if number and renumber else int(item["start"] or 1)
                html = f'<ol start="{number}">{html[item.end() :]}'
            following = (number or 0) + html.count("<li>") if item["ordered"] else None
            self.lists.append((indent, following))
        return html, depth
