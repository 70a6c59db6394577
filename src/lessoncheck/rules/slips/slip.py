"""What the rules for slips share: a lesson's code, taken apart once, and the form of a result."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from lessoncheck.model.lesson import Code, Place
from lessoncheck.model.rule import Case
from lessoncheck.source.flow import place_in
from lessoncheck.source.names import called_name, parse_cell

_MODEL = re.compile(
    r"[A-Z]\w*(?:Classifier|Regressor|Regression|NB|DiscriminantAnalysis)(?:CV)?"
    r"|(?:Linear|Nu)?SV[CR]|(?:Ridge|Lasso|ElasticNet)(?:CV)?|Perceptron"
)
_WORDS_OF_A_NAME = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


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


def cells_of(case: Case) -> list[Cell]:
    """The cells that are valid Python."""
    codes = (code for code in case.lesson.codes.values() if code.language == "python")
    return [Cell(it, tree, list(_nodes(tree))) for it in codes if (tree := parse_cell(it.source))]


def _nodes(tree: ast.AST) -> Iterator[ast.AST]:
    pending = [tree]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, ast.Assign):
            pending += [*node.targets, node.value]
        elif not isinstance(node, ast.Name | ast.Constant):
            pending += reversed(list(ast.iter_child_nodes(node)))


def parts_of_name(name: str) -> list[str]:
    return [word.lower() for word in _WORDS_OF_A_NAME.findall(name)]


def model_built(node: ast.expr) -> str | None:
    """The class of the model that an expression builds, alone or at the end of a pipeline."""
    match node:
        case ast.Call(func=ast.Attribute(value=inner, attr="fit")):
            return model_built(inner)
        case ast.Call(args=[*_, last]) if called_name(node) == "make_pipeline":
            return model_built(last)
    return name if _MODEL.fullmatch(name := called_name(node)) else None
