"""What only the source tells of a lesson's method: what it computes by hand, and what it keeps."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lessoncheck.model.lesson import Lesson, Place
from lessoncheck.run.job import runnable
from lessoncheck.source.flow import place_in
from lessoncheck.source.names import called_name, calls_in, names_of, top_level

Spot = Sequence[int]  # among the cells that run, from 0, and the line in that cell, from 1

_STATISTICS = re.compile(r"(nan)?(mean|average|median|mode|std|var|a?min|a?max|ptp)|describe")
_BEST = re.compile(r"(nan)?(arg|idx)?(min|max)|argsort")
_FILLS = ("fillna", "replace", "nan_to_num", "where", "mask")


class ByHand(NamedTuple):
    spot: tuple[int, int]
    action: str  # "fills" or "scales"
    column: str | None  # that it names


class Source:
    def __init__(self, lesson: Lesson) -> None:
        self.codes = [code for _, code in runnable(lesson)]
        bodies = enumerate(top_level(code.source) for code in self.codes)
        self.statements = [(cell, node) for cell, body in bodies for node in body]
        self.statistics: set[str] = set()  # names that hold one
        for _, statement in self.statements:
            for node in ast.walk(statement):
                if isinstance(node, ast.Assign) and self._is_statistic(node.value):
                    self.statistics |= names_of(node).bound

    def place(self, spot: Spot) -> Place:
        return place_in(self.codes[spot[0]], spot[1])

    def where(self, spots: Sequence[Spot]) -> str:
        cell, line, _ = self.place(spots[-1])
        return f"line {line}" if cell is None else f"line {line} of cell {cell}"

    def text(self, spots: Sequence[Spot]) -> str:
        lines = (self.codes[cell].source.split("\n")[line - 1 : line] for cell, line in spots)
        return "\n".join(map("".join, lines))

    def position(self, spot: Spot) -> int | None:
        for at, (cell, node) in enumerate(self.statements):
            if cell == spot[0] and _spans(node, spot[1]):
                return at
        return None

    def call_at(self, spot: Spot, name: str) -> ast.Call | None:
        if (at := self.position(spot)) is None:
            return None
        calls = (it for it in calls_in(self.statements[at][1]) if _spans(it, spot[1]))
        return next((it for it in calls if re.fullmatch(name, called_name(it))), None)

    def _is_statistic(self, node: ast.AST) -> bool:
        """Of whole columns: one of each row is the same whichever other rows there are."""
        if isinstance(node, ast.Name):
            return node.id in self.statistics
        if isinstance(node, ast.Call):
            axes = [ast.unparse(it.value) for it in node.keywords if it.arg == "axis"]
            if _STATISTICS.fullmatch(called_name(node)):
                return axes in ([], ["0"])
            if called_name(node) == "transform" and node.args:
                return bool(_STATISTICS.search(ast.unparse(node.args[0])))
            if called_name(node) in _FILLS:
                return False
        if isinstance(node, ast.BinOp):  # data less its mean is data
            sides = [it for it in (node.left, node.right) if not isinstance(it, ast.Constant)]
            return bool(sides) and all(map(self._is_statistic, sides))
        return any(map(self._is_statistic, ast.iter_child_nodes(node)))

    def by_hand(self, cell: int, statement: ast.stmt, chains_work: bool) -> Iterator[ByHand]:
        for node in ast.walk(statement):
            text = ast.unparse(node) if isinstance(node, ast.Expr) else ""
            # From pandas 3 on, `table[column].fillna(..., inplace=True)` changes only a copy.
            is_in_place = "inplace=True" in text and (chains_work or re.match(r"\w+\.\w+\(", text))
            if is_in_place or isinstance(node, ast.Assign | ast.AugAssign | ast.Return):
                for part in ast.walk(node):
                    if found := self._action(part):
                        yield ByHand((cell, getattr(part, "lineno", 1)), *found)

    def _action(self, node: ast.AST) -> tuple[str, str | None] | None:
        match node:
            case ast.Call(func=ast.Attribute(value=filled, attr=name)) if name in _FILLS:
                given = [*node.args, *(it.value for it in node.keywords)]
                is_of_gaps = name == "fillna" or re.search(r"(?i)nan|isn", ast.unparse(node))
                if is_of_gaps and any(map(self._is_statistic, given)):
                    return "fills", _column(filled)
            case ast.Assign(targets=[ast.Subscript(slice=rows)], value=value):
                if re.search(r"isn(a|an|ull)\(", ast.unparse(rows)) and self._is_statistic(value):
                    return "fills", None
            case ast.Call() if (
                called_name(node) == "zscore" or "apply(zscore" in ast.unparse(node)[-13:]
            ):
                return "scales", None
            case (
                ast.BinOp(left=data, op=ast.Sub() | ast.Div(), right=by)
                | ast.AugAssign(target=data, op=ast.Sub() | ast.Div(), value=by)
            ) if self._is_statistic(by) and not self._is_statistic(data):
                return "scales", None
        return None

    def behind(self, spots: Sequence[Spot], chains_work: bool) -> Iterator[ByHand]:
        """What was done by hand to the table that is parted or fitted there, latest first."""
        if (start := self.position(spots[-1])) is None:
            return
        call = self.call_at(spots[-1], r"train_test_split|cross_val\w+|fit")
        given = call.args[called_name(call).startswith("cross") :][:1] if call else []
        wanted = set(names_of(given[0] if given else self.statements[start][1]).read)
        ends = {self.position(spot): spot[1] for spot in spots}  # what follows comes too late
        for at in range(start, -1, -1):
            cell, node = self.statements[at]
            names = names_of(node)
            if isinstance(node, ast.ClassDef) or (
                at < start and not wanted & (names.bound | names.changed | _files(node, "to_"))
            ):
                continue
            found = self.by_hand(cell, node, chains_work)
            yield from (it for it in found if at not in ends or it.spot[1] <= ends[at])
            if at < start or not isinstance(node, ast.Assign | ast.Expr):
                wanted = wanted - (names.bound if at < start else set()) | names.read
                wanted |= _files(node, "read_")

    def choice_after(self, spots: Sequence[Spot]) -> Spot | None:
        """Where the best of the scores that a loop computes at these lines is kept."""
        for spot in spots:
            if (start := self.position(spot)) is None:
                continue
            scores: set[str] = set()
            collected: set[str] = set()
            for at, (cell, statement) in enumerate(self.statements[start:], start):
                nodes = (it for it in ast.walk(statement) if isinstance(it, ast.stmt))
                for node in sorted(nodes, key=lambda it: it.lineno):
                    if at == start and _keeps_the_best(node, scores, spot[1]):
                        return cell, node.lineno
                    if hasattr(node, "body"):
                        continue
                    if line := _takes_the_best(node, collected):
                        return cell, line
                    names = names_of(node)
                    if at == start and (_spans(node, spot[1]) or names.read & scores):
                        scores |= names.bound
                        is_list = any(isinstance(it, ast.comprehension) for it in ast.walk(node))
                        collected |= names.changed | (names.bound if is_list else set())
                    elif names.read & collected:
                        collected |= names.bound
                    else:
                        collected -= names.bound
        return None


def _keeps_the_best(node: ast.stmt, scores: set[str], line: int) -> bool:
    """As in `if score > best: best = score`."""
    if not (isinstance(node, ast.If) and re.search(" [<>]", ast.unparse(node.test))):
        return False
    compared = names_of(node.test).read
    is_of_scores = compared & scores or _spans(node.test, line)
    return bool(is_of_scores and compared & names_of(node).bound)


def _takes_the_best(node: ast.stmt, collected: set[str]) -> int | None:
    if re.match(r"(plt|ax\w*)\b", ast.unparse(node)):
        return None  # the limits of a plot
    for call in calls_in(node):
        is_best = _BEST.fullmatch(called_name(call)) and len(call.args) < 2
        if is_best and names_of(call).read & collected and "axis=1" not in ast.unparse(call):
            return call.lineno
    return None


def _files(statement: ast.stmt, verb: str) -> set[str]:
    """A table keeps its history when the lesson saves it and reads it back."""
    calls = (it for it in calls_in(statement) if it.args)
    return {
        f"file {ast.unparse(it.args[0]).replace('./', '')}"
        for it in calls
        if called_name(it).startswith(verb)
    }


def _spans(node: ast.stmt | ast.expr, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or node.lineno)


def _column(node: ast.expr) -> str | None:
    match node:
        case ast.Subscript(slice=ast.Constant(value=str(name))) | ast.Attribute(attr=name):
            return name
    return None
