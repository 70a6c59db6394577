"""Find the functions that have a known name, and lift each out with its helpers and imports."""

import ast
import copy
import re
import symtable
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from lessoncheck.model.lesson import Code, Lesson, Place
from lessoncheck.rules.functions.quantities import is_slope_of, quantity_named
from lessoncheck.source.flow import place_in
from lessoncheck.source.names import calls_in, names_of, top_level

_EXERCISE = re.compile(r"(?i)\b(?:todo|your (?:code|answer|solution)|fill in|implement)\b")
_CALLS = ("__call__", "forward", "loss", "transform")  # the class's name says what these compute


class _TopLevel(NamedTuple):
    after: int  # how many code blocks there are, up to and including its own
    code: Code
    node: ast.stmt


class OwnFunction(NamedTuple):
    title: str
    code: Code
    place: Place
    after: int  # the block by which it has all that it needs, and has been called
    is_stub: bool
    asked: dict[str, Any]  # the probe's argument


def own_functions(lesson: Lesson) -> Iterator[OwnFunction]:
    codes = [(at, it) for at, it in enumerate(lesson.codes.values(), 1) if it.language == "python"]
    if not any("def " in code.source or "lambda" in code.source for _, code in codes):
        return
    statements = [_TopLevel(at, code, it) for at, code in codes for it in top_level(code.source)]
    earlier: list[ast.FunctionDef] = []
    for at, (_, _, node) in enumerate(statements):
        owner = node if isinstance(node, ast.ClassDef) else None
        functions = list(filter(None, map(_as_function, owner.body if owner else [node])))
        earlier += [] if owner else functions
        for function in functions:
            others = functions if owner else earlier
            primals = {it.name for it in others if _differentiates(function, it)}
            primal = primals.pop() if len(primals) == 1 else None
            if quantity := _quantity(function.name, owner) or (primal and "derivative"):
                primal = primal if quantity == "derivative" else None
                yield _lifted(statements, at, function, quantity, primal)


def _as_function(node: ast.stmt) -> ast.FunctionDef | None:
    match node:
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda(args=args, body=body)):
            made = ast.FunctionDef(name=name, args=args, body=[ast.Return(body)], decorator_list=[])
            return ast.copy_location(made, node)
    return node if isinstance(node, ast.FunctionDef) else None


def _quantity(name: str, owner: ast.ClassDef | None) -> str | None:
    if owner and (whole := quantity_named(owner.name)):
        if name in _CALLS and (name == "transform") == whole.endswith("scaler"):
            return whole
        if name != "backward" and (slope := quantity_named(f"{whole}_{name}")) != whole and slope:
            return slope
    return quantity_named(name)


def _differentiates(function: ast.FunctionDef, other: ast.FunctionDef) -> bool:
    ours, theirs = ([it.arg for it in each.args.args] for each in (function, other))
    is_named = other.name.lower() in function.name.lower() and len(ours) == len(theirs) == 1
    fits = function.name != "backward" and (is_named or set(ours) == set(theirs))
    return fits and is_slope_of(function.name, other.name)


def _lifted(
    statements: list[_TopLevel],
    at: int,
    function: ast.FunctionDef,
    quantity: str,
    primal: str | None,
) -> OwnFunction:
    after, code, node = statements[at]
    owner = node.name if isinstance(node, ast.ClassDef) else None
    called_at, call = _first_call(statements, at, function.name, is_method=bool(owner))
    taken = {
        at: _trimmed(node, {function.name, primal or "", "fit" * (function.name == "transform")})
    }
    pending = [*_globals(taken[at]), *([primal] if primal and not owner else [])]
    known, free = {owner or function.name}, []
    # As a call would find them: those since its own cell began, then earlier, then later ones.
    nearest = [*range(called_at, -1, -1), *range(called_at + 1, len(statements))]
    nearest.sort(key=lambda n: not after <= statements[n].after <= statements[called_at].after)
    while pending:
        if (name := pending.pop()) not in known:
            known.add(name)
            source = next((n for n in nearest if name in names_of(statements[n].node).bound), None)
            if source is not None and _can_be_lifted(statements[source]):
                taken[source] = _trimmed(statements[source].node, None)
                pending += _globals(taken[source])
            else:
                free.append(name)
    text = "\n".join(code.source.split("\n")[function.lineno - 1 : function.end_lineno])
    arguments, keywords = (call.args, call.keywords) if call else ([], [])
    asked = {
        "quantity": quantity,
        "name": function.name,
        "owner": owner,
        "primal": primal,
        "source": "\n".join(ast.unparse(taken[n]) for n in sorted(taken)),
        "free": sorted(free),
        "arguments": [ast.unparse(it) for it in arguments],
        "keywords": {it.arg: ast.unparse(it.value) for it in keywords if it.arg},
        "exercise": bool(_EXERCISE.search(text)),
    }
    title = f"{owner}.{function.name}" if owner else function.name
    after = max(statements[n].after for n in (*taken, called_at))
    place = place_in(code, function.lineno)
    return OwnFunction(title, code, place, after, _is_stub(function), asked)


def _first_call(
    statements: list[_TopLevel], at: int, name: str, *, is_method: bool
) -> tuple[int, ast.Call | None]:
    """Outside any function, since only there can the arguments' values be looked up."""
    for n, (_, code, node) in enumerate(statements[at + 1 :], at + 1):
        if name not in code.source:
            continue
        if not (code.skip or isinstance(node, ast.FunctionDef | ast.ClassDef)):
            for call in calls_in(node):
                if getattr(call.func, "attr" if is_method else "id", None) == name:
                    return n, call
        if name in names_of(node).bound:
            break
    return at, None


def _can_be_lifted(statement: _TopLevel) -> bool:
    match statement.node:
        case ast.Assign(value=ast.Constant(value=float(value))):
            return value < 1e-3  # an epsilon; any other number may describe the lesson's data
        case ast.Import() | ast.ImportFrom() | ast.ClassDef():
            return not statement.code.skip
    return bool(_as_function(statement.node))


def _trimmed(node: ast.stmt, wanted: set[str] | None) -> ast.stmt:
    """Without a function's decorators, docstrings, annotations, or the methods that go unused."""
    node = copy.deepcopy(node)
    if isinstance(node, ast.FunctionDef):
        node.decorator_list = []
    if isinstance(node, ast.ClassDef) and wanted:
        methods = {it.name: it for it in node.body if isinstance(it, ast.FunctionDef)}
        kept = [name for name in methods if name in wanted or name in ("__init__", "__call__")]
        for name in kept:
            used = {getattr(it, "attr", "") for it in ast.walk(methods[name])}
            kept += sorted(used & methods.keys() - {*kept})
        node.body = [it for it in node.body if getattr(it, "name", None) in (None, *kept)]
    for inner in ast.walk(node):
        if isinstance(inner, ast.arg):
            inner.annotation = None
        elif isinstance(inner, ast.FunctionDef):
            inner.returns = None
            inner.body = inner.body[bool(ast.get_docstring(inner)) :] or [ast.Pass()]
    return node


def _globals(node: ast.stmt) -> Iterator[str]:
    with suppress(SyntaxError):  # such as a stray `nonlocal`, which the lesson's run reports
        tables = [symtable.symtable(ast.unparse(node), "lesson", "exec")]
        for table in tables:
            tables += table.get_children()
            read = (it for it in table.get_symbols() if it.is_global() and it.is_referenced())
            yield from (it.get_name() for it in read)


def _is_stub(function: ast.FunctionDef) -> bool:
    reads = False
    for node in (it for statement in function.body for it in ast.walk(statement)):
        match node:
            case ast.Assign() | ast.Return() if getattr(node.value, "value", None) is ...:
                return True
            case ast.Name(id=name, ctx=ast.Load()):
                reads |= not name.startswith("NotImplemented")
    return not reads
