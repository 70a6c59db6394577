"""What the rules for slips share: a lesson's code, taken apart once, and the form of a result."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from lessoncheck.model.lesson import Code, Lesson, Place
from lessoncheck.source.flow import place_in
from lessoncheck.source.names import parse_cell


class Slip(NamedTuple):
    rule: str
    place: Place
    stated: str
    message: str
    suggestion: str | None = None


class Cell(NamedTuple):
    code: Code
    tree: ast.Module
    nodes: list[ast.AST]  # in the order of evaluation, as far as an assignment goes

    def place(self, node: ast.expr | ast.stmt) -> Place:
        return place_in(self.code, node.lineno)


def cells_of(lesson: Lesson) -> list[Cell]:
    """The cells that are valid Python."""
    codes = (code for code in lesson.codes.values() if code.language == "python")
    return [Cell(it, tree, list(_nodes(tree))) for it in codes if (tree := parse_cell(it.source))]


def _nodes(tree: ast.AST) -> Iterator[ast.AST]:
    pending = [tree]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, ast.Assign):
            pending += [*node.targets, node.value]
        elif not isinstance(node, ast.Name | ast.Constant):
            pending += reversed(list(ast.iter_child_nodes(node)))
