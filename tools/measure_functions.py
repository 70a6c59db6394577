"""Judge the functions that lessons define, then plant bugs in those that hold.

    python tools/measure_functions.py COURSES --show source     read what would run
    python tools/measure_functions.py COURSES --show suspect --show missed

No lesson is run. Each function is lifted out with its helpers and imports and called under the
rule's guard, so what the lesson passes it is known by name only. Copies of a function count once.
A mutant has one change. It is no bug, and is left out, if it crashes or answers as the original
does on every call that was made; one that only differs on other inputs is therefore not counted.
"""

import ast
import contextlib
import copy
import io
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

import click
import numpy as np
import pandas as pd

from lessoncheck.model.errors import UnreadableLessonError
from lessoncheck.read import read_lesson
from lessoncheck.read.discover import find_lessons
from lessoncheck.rules.functions.function_rule import obstacle
from lessoncheck.rules.functions.guarded_call import judge
from lessoncheck.rules.functions.lifting import own_functions
from lessoncheck_properties.handwritten import comparison, partitions
from lessoncheck_properties.handwritten.containers import readings_of, result_of

OPERATORS: dict[type, type] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.Pow: ast.Mult,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Gt: ast.Lt,
    ast.Lt: ast.Gt,
    ast.GtE: ast.LtE,
    ast.LtE: ast.GtE,
    ast.And: ast.Or,
    ast.BitAnd: ast.BitOr,
}
NAMES = {"mean": "sum", "sum": "mean", "std": "var", "min": "max", "max": "min"}
NAMES |= {"argmax": "argmin", "maximum": "minimum", "exp": "exp2", "sqrt": "square"}
DROPPED = ("abs", "absolute", "sqrt", "square", "exp", "log", "log2")


def changes(node: ast.AST, parameters: list[str]) -> Iterator[ast.AST]:
    """What a slip of the pen might put in this node's place."""

    def but(**fields: Any) -> ast.AST:
        changed = copy.copy(node)
        vars(changed).update(fields)
        return changed

    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op) if type(op) in OPERATORS:
            yield but(op=OPERATORS[type(op)]())
            if isinstance(node, ast.BinOp):
                yield node.left
        case ast.Compare(ops=[test]) if type(test) in OPERATORS:
            yield but(ops=[OPERATORS[type(test)]()])
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            yield operand
        case ast.Constant(value=int(value) | float(value)) if not isinstance(value, bool):
            yield but(value=value + 1)
        case ast.Attribute(attr=name) if name in NAMES:
            yield but(attr=NAMES[name])
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[x]) if (
            name in DROPPED
        ):
            yield x
        case ast.Name(id=name, ctx=ast.Load()) if len(parameters) > 1 and name in parameters[:2]:
            yield but(id=parameters[1 - parameters.index(name)])


def mutants(source: str, name: str) -> Iterator[tuple[str, str]]:
    """Each mutant's source, and its change."""
    tree = ast.parse(source)
    for function in (it for it in ast.walk(tree) if isinstance(it, ast.FunctionDef)):
        parameters = [it.arg for it in function.args.args if it.arg != "self"]
        for parent in list(ast.walk(function)) if function.name == name else ():
            for field, value in list(ast.iter_fields(parent)):
                for at, node in enumerate(value if isinstance(value, list) else [value]):
                    for new in changes(node, parameters):
                        is_list = isinstance(value, list)
                        setattr(
                            parent, field, [*value[:at], new, *value[at + 1 :]] if is_list else new
                        )
                        yield ast.unparse(tree), f"{ast.unparse(node)}  ->  {ast.unparse(new)}"
                        setattr(parent, field, value)


def judged(asked: dict[str, Any]) -> tuple[dict[str, Any], dict[str, str]]:
    """The outcome, and the answer to each call that was made."""
    answers: dict[str, str] = {}

    def recorded(subject: Any, call: str) -> Any:
        np.random.seed(0)
        random.seed(0)
        result = result_of(subject, call)
        numbers = {key: it.round(4) + 0 for key, it in readings_of(result).items()}
        answers[call] = str({key: it.ravel().tolist() for key, it in numbers.items()} or result)
        return result

    with (
        contextlib.redirect_stdout(io.StringIO()),
        patch.object(comparison, "result_of", recorded),
        patch.object(partitions, "result_of", recorded),
    ):
        return judge({"np": np, "pd": pd}, asked), answers


@click.command(help=__doc__)
@click.argument("courses", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--show", multiple=True, help="source, missed, or a verdict.")
@click.option("--plant/--no-plant", default=True)
def main(courses: tuple[Path, ...], show: tuple[str, ...], plant: bool) -> None:
    counts: Counter[str] = Counter()
    seen, with_verdicts = set(), set()
    for root, path in [(at, it) for at in courses for it in find_lessons([at])]:
        try:
            functions = list(own_functions(read_lesson(path)))
        except UnreadableLessonError:
            continue
        for function in functions:
            asked = function.asked
            if (key := (asked["source"], asked["name"])) in seen:
                continue
            seen.add(key)
            heading = f"## {path.relative_to(root)}: {function.title}"
            if "source" in show:
                click.echo(f"{heading}\n{'' if obstacle(function) else asked['source']}")
                continue
            reason = obstacle(function)
            outcome, answers = (
                ({"verdict": "unchecked", "clause": reason}, {}) if reason else judged(asked)
            )
            counts[verdict := outcome["verdict"]] += 1
            if verdict != "unchecked":
                with_verdicts.add(path.relative_to(root).parts[0])
            if verdict in show:
                click.echo(f"{heading} {outcome['clause']}\n{outcome.get('snippet') or ''}".strip())
            planted = (
                mutants(asked["source"], asked["name"]) if plant and verdict == "holds" else ()
            )
            for source, change in planted:
                result, given = judged({**asked, "source": source})
                differs = any(given.get(call, it) != it for call, it in answers.items())
                if differs:
                    counts[f"bugs: {result['verdict']}"] += 1
                    if result["verdict"] != "suspect" and "missed" in show:
                        click.echo(f"{heading} MISSED {change}: {result['clause']}")
                else:
                    counts[f"mutants that crash or change nothing: {result['verdict']}"] += 1
    click.echo(f"{len(with_verdicts)} courses have a function with a verdict")
    for name, count in sorted(counts.items()):
        click.echo(f"{name:50} {count:5}")


if __name__ == "__main__":
    main()
