"""What a cell's code says about its results: what printed each line, and the data written in it."""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import repeat

from lessoncheck.rules.numbers.results import Printer, Result
from lessoncheck.source.names import top_level
from lessoncheck.source.prints import is_print, slots_of
from lessoncheck.text.words import words_of

_LITERAL = re.compile(r"(?<![\w.])(?:[0-9]{1,30}\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_MODEL = re.compile(r"\b(?=[A-Z])(\w*(?:Classifier|Regressor|Regression|SV[CR]|NB|Ridge|Lasso))\(")
_LONGEST = 200  # characters of an expression that are kept as its name


@lru_cache(maxsize=1024)
def literals_in(code: str) -> frozenset[float]:
    return frozenset(map(float, _LITERAL.findall(_COMMENT.sub("", code))))


def model_in(code: str) -> str:
    """The class of the model that a cell makes, if just one: its results are about that."""
    models = set(_MODEL.findall(code))
    return re.sub(r"Classifier|Regress(?:or|ion)", "", models.pop()) if len(models) == 1 else ""


def with_sources(code: str, lines: Sequence[tuple[str, str]]) -> list[tuple[str, Printer]]:
    """Each line of output with the expressions that printed it, where the code makes that plain."""
    body = top_level(code)
    rows = code.encode(errors="replace").split(b"\n")

    def written(nodes: Sequence[ast.expr]) -> Printer:
        remark = nodes and _COMMENT.search(rows[nodes[0].lineno - 1].decode(errors="ignore"))
        parts = [_written(rows, part) for node in nodes for part in _values(node)]
        return Printer(parts, remark[0][:_LONGEST] if remark else "")

    values = [statement.value for statement in body if isinstance(statement, ast.Expr)]
    calls = [call for call in values if is_print(call)]
    last = values[-1:] if body and isinstance(body[-1], ast.Expr) else []
    shown = written([node for node in last if node not in calls])
    count = sum(kind == "stdout" for kind, _ in lines)
    if len(calls) != code.count("print("):  # some are in a loop or a function
        printed: list[Printer] = []
    elif len(calls) == count:
        printed = [written([call]) for call in calls]
    else:
        printed = [written(calls)] * count if len(calls) == 1 else []
    if "print(" not in code:  # a page does not say whether its output was printed or displayed
        return [(line, Printer() if kind == "drawn" else shown) for kind, line in lines]
    printers = {"stdout": iter(printed), "result": repeat(shown)}
    return [(line, next(printers.get(kind, iter(())), Printer())) for kind, line in lines]


def _values(node: ast.expr) -> Iterator[ast.expr]:
    """The expressions whose values a print call or a displayed expression shows."""
    for slot in slots_of(node):
        if isinstance(slot.value, ast.Tuple):
            yield from (value for item in slot.value.elts for value in _values(item))
        else:
            yield slot.value


def _written(rows: list[bytes], node: ast.expr) -> str:
    if node.lineno == node.end_lineno and (node.end_col_offset or 0) - node.col_offset > _LONGEST:
        return rows[node.lineno - 1][node.col_offset :][:_LONGEST].decode(errors="ignore")
    return ast.unparse(node)[:_LONGEST]


def data_in(index: int, code: str) -> list[Result]:
    """The lists of numbers written in a cell, one a row, named as the code names them."""
    rows = [row for statement in top_level(code) for row in _rows(statement, "")]
    captions = {len(items): items for _, items in rows if all(isinstance(i, str) for _, i in items)}
    results = []
    for row, (name, items) in enumerate(rows):
        texts = " ".join(item for _, item in items if isinstance(item, str))[:_LONGEST]
        names = captions.get(len(items), ()) if not texts else ()
        for column, (key, item) in enumerate(items):
            if isinstance(item, str):
                continue
            label = " ".join(f"{name} {texts} {key} {names[column][1] if names else ''}".split())
            results.append(
                Result(
                    code=index,
                    text=repr(item),
                    value=item,
                    step=0,
                    whole=isinstance(item, int),
                    row=row,
                    column=column,
                    slot=column,
                    label=label,
                    words=words_of(label),
                )
            )
    return results


Items = list[tuple[str, str | float]]


def _rows(node: ast.AST, name: str) -> Iterator[tuple[str, Items]]:
    children: list[tuple[str, ast.AST]]
    match node:
        case (
            ast.Assign(targets=[ast.Name(id=name)], value=value)
            | ast.keyword(arg=str(name), value=value)
        ):
            yield from _rows(value, name)
            return
        case ast.Dict(keys=keys, values=values):
            children = [(str(_constant(k) or ""), v) for k, v in zip(keys, values, strict=True)]
        case ast.List(elts=values) | ast.Tuple(elts=values):
            children = [("", value) for value in values]
        case ast.Call() | ast.Expr() | ast.Assign() | ast.AnnAssign() | ast.Attribute():
            for child in ast.iter_child_nodes(node):
                yield from _rows(child, name)
            return
        case _:
            return
    items = [(key, item) for key, child in children if (item := _constant(child)) is not None]
    if len(items) == len(children) > 1:
        yield name, items
    else:
        for key, child in children:
            yield from _rows(child, key or name)


def _constant(node: ast.AST | None) -> str | float | None:
    match node:
        case ast.Constant(value=str() | float() as value):
            return value
        case ast.Constant(value=int(value)) if abs(value) < 1e30:
            return value
        case ast.List(elts=[only]):  # a row of a one-column matrix
            return _constant(only)
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as value)):
            return -value
    return None
