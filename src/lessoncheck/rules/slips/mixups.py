"""One variable where another was meant."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from lessoncheck.rules.slips.meanings import model_built
from lessoncheck.rules.slips.slip import Cell, Slip
from lessoncheck.source.names import assigned_in, called_name, names_of

_SCORES_ITSELF = ("score", "predict", "predict_proba")
_SCORES_ARGUMENT = ("cross_val_score", "cross_validate", "cross_val_predict")
_HELD_OUT = re.compile(r"(?<![a-z])(?:test|valid|val)(?![a-z])")
_TRAINING = re.compile(r"(?<![a-zA-Z])(?:train|TRAIN)(?![a-z])|Train(?![a-z])")
_THROWAWAY = re.compile(r"_.*|.|dummy|junk|unused|ignored?|te?mp")


def check_models(cells: list[Cell]) -> Iterator[Slip]:
    models: set[str] = set()
    unused: dict[str, Cell] = {}  # where each was built
    slips: dict[str, Slip] = {}  # for those in whose place an earlier model was scored
    built: set[ast.AST] = set()  # the targets that are given a model
    only_fitted: set[ast.AST] = set()
    latest = ""
    for cell in cells:
        for node in cell.nodes:
            match node:
                case ast.Name(id=name, ctx=ast.Store()):
                    if unused.pop(name, None) and name in slips:
                        yield slips[name]
                    slips.pop(name, None)
                    models.discard(name)
                    if node in built:
                        models.add(latest := name)
                        unused[name] = cell
                case ast.Name(id=name) if node not in only_fitted:
                    unused.pop(name, None)
                case ast.Assign(targets=[target], value=value) if model_built(value):
                    built.add(target)
                case ast.Expr(value=ast.Call(func=ast.Attribute(value=model, attr="fit"))):
                    only_fitted.add(model)
                case ast.Call() if unused.get(latest) is cell and latest not in slips:
                    scored = _model_scored(node)
                    if scored and scored.id in models and scored.id != latest:
                        message = (
                            f"`{latest}` is built just above and never scored, "
                            f"while this scores the earlier `{scored.id}`."
                        )
                        advice = f"Did you mean `{latest}`?"
                        place = cell.place(scored)
                        slips[latest] = Slip("unused-model", place, scored.id, message, advice)
    yield from (slip for name, slip in slips.items() if name in unused)


def _model_scored(call: ast.Call) -> ast.Name | None:
    match call:
        case ast.Call(func=ast.Attribute(ast.Name() as model, method)) if method in _SCORES_ITSELF:
            return model
        case ast.Call(args=[ast.Name() as model, *_]) if called_name(call) in _SCORES_ARGUMENT:
            return model
    return None


def check_arguments(cells: list[Cell]) -> Iterator[Slip]:
    functions = [(c, it) for c in cells for it in c.tree.body if isinstance(it, ast.FunctionDef)]
    ignoring = [(cell, it, ignored) for cell, it in functions if (ignored := _ignored(it))]
    if not ignoring:
        return
    statements = (it for cell in cells for it in cell.tree.body if isinstance(it, ast.Assign))
    variables = {name for it in statements for name in names_of(it).bound}
    nodes = [node for cell in cells for node in cell.nodes]
    calls = {it.func: it for it in nodes if isinstance(it, ast.Call)}
    passed = defaultdict(set)  # by function, and by the parameter's position or name
    for call in calls.values():
        for key, value in (*enumerate(call.args), *((it.arg, it.value) for it in call.keywords)):
            passed[called_name(call), key].add(_spelling(value))
    # Whoever is handed a function decides what it takes.
    handed_on = {it.id for it in nodes if isinstance(it, ast.Name) and it not in calls}
    for cell, function, ignored in ignoring:
        inside = [it for part in function.body for it in ast.walk(part)]
        local = {it.arg for it in ast.walk(function) if isinstance(it, ast.arg)}
        outer = variables - local.union(assigned_in(inside))
        reads = [it for it in inside if isinstance(it, ast.Name) and it.id in outer]
        ignores_all = len(ignored) == len(function.args.args) and function.name not in handed_on
        for at, name in ignored.items():
            given = passed[function.name, at] | passed[function.name, name]
            twins = [it for it in reads if it.id in given or _is_kind_of(it.id, name)]
            if found := twins or (reads if ignores_all else []):
                message = (
                    f"`{function.name}` never uses its argument `{name}`, "
                    f"and reads the global `{found[0].id}`."
                )
                yield Slip("ignored-argument", cell.place(found[0]), found[0].id, message)
                break


def _ignored(function: ast.FunctionDef) -> dict[int, str]:
    """The parameters that the body does not name, even in a string such as a query."""
    read = names_of(function).read
    names = {at: it.arg for at, it in enumerate(function.args.args) if it.arg not in read}
    if not names or function.decorator_list or read & {"locals", "vars", "eval"}:
        return {}
    body = function.body[bool(ast.get_docstring(function)) :]
    texts = (it.value for part in body for it in ast.walk(part) if isinstance(it, ast.Constant))
    quoted = re.findall(r"[@{$](\w+)", " ".join(it for it in texts if isinstance(it, str)))
    return {at: it for at, it in names.items() if it not in (*quoted, "self") and it[0] != "_"}


def _spelling(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else ""


def _is_kind_of(variable: str, parameter: str) -> bool:
    """As `X_test` is of `X`, or a spelling that differs in its last letter."""
    is_misspelt = len(parameter) > 5 and (variable == parameter[:-1] or variable[:-1] == parameter)
    return is_misspelt or variable.startswith(f"{parameter}_") or variable.endswith(f"_{parameter}")


def check_assignments(cells: list[Cell]) -> Iterator[Slip]:
    returned: dict[str, list[str]] = {}  # by function, where it returns a tuple of variables
    bound: set[str] = set()
    for cell in cells:
        for node in cell.nodes:
            match node:
                case ast.Name(id=name, ctx=ast.Store()):
                    bound.add(name)
                case ast.FunctionDef(name=name, body=[*_, last]):
                    result = last.value if isinstance(last, ast.Return) else None
                    returned[name] = [_spelling(it) for it in getattr(result, "elts", ())]
                case ast.Assign(targets=[ast.Tuple() | ast.List() as target], value=value):
                    yield from _bound_twice(cell, target)
                    if isinstance(value, ast.Call):
                        yield from _out_of_order(cell, target, value, returned)
                case ast.For(target=ast.Tuple() as target):
                    yield from _bound_twice(cell, target)
                case ast.Assign(
                    targets=[ast.Name(id=name)], value=ast.Call(args=[ast.Name(id=source)]) as call
                ) if _TRAINING.search(source) and (part := _HELD_OUT.search(name)):
                    twin = source.replace("train", part[0])
                    is_about_both = "train" in name or _HELD_OUT.search(ast.unparse(call))
                    if twin in bound and twin not in (name, source) and not is_about_both:
                        message = f"`{name}` is made from `{source}`, although there is a `{twin}`."
                        yield Slip("wrong-split", cell.place(call), source, message)


def _bound_twice(cell: Cell, target: ast.expr) -> Iterator[Slip]:
    for name, count in Counter(assigned_in(ast.walk(target))).items():
        if count > 1 and not _THROWAWAY.fullmatch(name):
            message = f"`{name}` is bound twice in one unpacking, so its first value is lost."
            yield Slip("unpacking", cell.place(target), name, message)


def _out_of_order(
    cell: Cell, target: ast.Tuple | ast.List, call: ast.Call, returned: dict[str, list[str]]
) -> Iterator[Slip]:
    names, function = [_spelling(it) for it in target.elts], called_name(call)
    order = returned.get(_spelling(call.func), [])
    trains_first = [bool(_TRAINING.search(it)) for it in names] == [True, True, False, False]
    if function == "train_test_split" and function not in returned and trains_first:
        order = [names[0], names[2], names[1], names[3]]
    # Names that go in and come out the other way round are swapped on purpose.
    given = set(map(_spelling, call.args))
    moved = [(a, b) for a, b in zip(names, order, strict=False) if a != b and a in order and a]
    if len(names) == len(order) and len(moved) > 1 and not {it for it, _ in moved} <= given:
        message = (
            f"`{function}` returns `{moved[0][1]}` in the place where this has `{moved[0][0]}`."
        )
        yield Slip("unpacking", cell.place(target), moved[0][0], message)
