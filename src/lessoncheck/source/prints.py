"""Take a print call apart: the wording that it always writes, and the values between."""

import ast
import re
from collections.abc import Iterator
from itertools import count, groupby
from typing import NamedTuple, TypeGuard

Part = str | ast.expr

_PERCENT_FIELD = re.compile(r"(?<!%)%(?:\(\w*\))?[-+#0-9.]*+[a-z]")
_BRACE_FIELD = re.compile(r"(?<!\{)\{(\w*+)[^{}]*+\}")
_PADDING = ast.Constant("")  # stands where only the width of a text is unknown
_DEEPEST = 50  # a sum of more strings than this is generated, and would exhaust the stack


class Slot(NamedTuple):
    """A printed value, with the wording on either side of it on its line."""

    before: str
    value: ast.expr
    after: str


def is_print(node: ast.AST) -> TypeGuard[ast.Call]:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print"


def parts_of(node: ast.expr) -> list[Part]:
    """What a print call or a built string writes, in order. Any other node is its own one part."""
    parts: list[Part] = []
    for is_text, group in groupby(_parts(node, 0), lambda part: isinstance(part, str)):
        run = list(group)
        parts += ["".join(map(str, run))] if is_text else run
    return parts


def slots_of(node: ast.expr) -> Iterator[Slot]:
    parts = parts_of(node)
    texts = ["", *(part if isinstance(part, str) else "" for part in parts), ""]
    for before, part, after in zip(texts, parts, texts[2:], strict=False):
        if not isinstance(part, str | ast.Constant):
            yield Slot(before.rpartition("\n")[2].strip(), part, after.partition("\n")[0].strip())


def _parts(node: ast.expr, depth: int) -> list[Part]:
    match node:
        case _ if depth > _DEEPEST:
            pass
        case ast.Constant(value=str(text)):
            return [text]
        case ast.Call(func=ast.Name(id="print"), args=values):
            return [part for value in values for part in (" ", *_parts(value, depth + 1))][1:]
        case ast.JoinedStr(values=values):
            return [part for value in values for part in _parts(value, depth + 1)]
        case ast.FormattedValue(value=value):
            is_title = isinstance(value, ast.Constant) and isinstance(value.value, str)
            return [*_parts(value, depth + 1), _PADDING] if is_title else [value]
        case ast.BinOp(left=ast.Constant(value=str(text)), op=ast.Mult()):
            return [text, _PADDING, text]
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            parts = _parts(left, depth + 1) + _parts(right, depth + 1)
            return parts if any(isinstance(part, str) for part in parts) else [node]
        case ast.BinOp(left=ast.Constant(value=str(text)), op=ast.Mod(), right=right):
            given = iter(right.elts if isinstance(right, ast.Tuple) else ())
            first, *rest = (text.replace("%%", "%") for text in _PERCENT_FIELD.split(text))
            return [first, *(part for text in rest for part in (next(given, right), text))]
        case ast.Call(func=ast.Attribute(value=ast.Constant(value=str(text)), attr="format")):
            return list(_formatted(text, node))
    return [node]


def _formatted(template: str, call: ast.Call) -> Iterator[Part]:
    given = {str(position): value for position, value in enumerate(call.args)}
    given |= {keyword.arg or "": keyword.value for keyword in call.keywords}
    unnamed = map(str, count())
    first, *rest = _BRACE_FIELD.split(template)
    yield first
    for field, text in zip(rest[::2], rest[1::2], strict=True):
        yield given.get(field or next(unnamed), call)
        yield text
