"""What the form of a drafted test shows, before anything is run."""

import ast
import textwrap
import warnings
from collections.abc import Collection, Iterator, Set
from dataclasses import dataclass, replace
from functools import cached_property

from lessoncheck.claims.tautologies import BUILT_IN, essence, free_names, sides_of
from lessoncheck.source.names import names_of

# The sandbox would leave these nothing to find, and a test of nothing could still be true.
_OUT_OF_BOUNDS = frozenset(
    {"eval", "exec", "compile", "globals", "locals", "breakpoint", "get_ipython", "input"}
    | {"ctypes", "gc", "subprocess", "socket", "multiprocessing", "builtins", "_posixsubprocess"}
)
_OUT_OF_BOUNDS_ATTRIBUTES = frozenset(
    {"environ", "environb", "getenv", "ctypes", "ctypeslib", "f_globals", "f_locals", "f_back"}
    | {"mkfifo", "mknod", "fork_exec"}  # which Python does not report to the sandbox
)
_HARMLESS = frozenset({"__name__", "__class__", "__version__", "__doc__", "__len__", "__init__"})
_FUNCTIONS = (ast.Lambda, ast.FunctionDef)
_ORDERS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


@dataclass(frozen=True)
class Form:
    test: ast.expr
    setup: ast.Module
    holes: Collection[str]

    @classmethod
    def of(cls, test: str, setup: str, holes: Collection[str]) -> "Form":
        """Raises SyntaxError."""
        try:
            with warnings.catch_warnings(action="ignore"):
                expression = ast.parse(f"({test}\n)", "<test>", "eval").body
                return cls(expression, ast.parse(textwrap.dedent(setup), "<setup>"), holes)
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(str(error)) from error

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [*ast.walk(self.setup), *ast.walk(self.test)]

    @cached_property
    def names(self) -> frozenset[str]:
        """Those that reach the test from outside, directly or through its set-up."""
        names = free_names(self.test)
        # A function that fills one of them may be called by any statement.
        functions = (it for it in ast.walk(self.setup) if isinstance(it, _FUNCTIONS))
        is_indirect = any(names & _filled_by(it) for it in functions)
        for statement in reversed(self.setup.body):
            touched = names_of(statement)
            if is_indirect or names & (touched.bound | touched.changed):
                if isinstance(statement, ast.Assign | ast.FunctionDef | ast.For):
                    names -= touched.bound
                names |= free_names(statement)
        return frozenset(names)

    @property
    def reads(self) -> frozenset[str]:
        """The names of the lesson, or of libraries."""
        return frozenset(it for it in self.names if not (it in self.holes or it in BUILT_IN))

    def apart_from(self, others: Set[str]) -> set[str]:
        """The names in the test that owe nothing to `others`, even through the set-up."""
        used = free_names(self.spelled_out)
        return {
            it for it in used if not replace(self, test=ast.Name(it, ast.Load())).names & others
        }

    @property
    def spelled_out(self) -> ast.expr:
        """The test, which may be no more than a name for the last line of its set-up."""
        match self.setup.body[-1:], self.test:
            case [ast.Assign([ast.Name(name)], value)], ast.Name(used) if used == name:
                return value
        return self.test

    @cached_property
    def essence(self) -> "Form":
        """The form to ask whether the test has evidence."""
        return replace(self, test=essence(self.test))

    @property
    def is_constant(self) -> bool:
        """As far as that shows without a run."""
        match self.test:
            case ast.Compare(left=left, comparators=[right]) if ast.dump(left) == ast.dump(right):
                return True
        return not self.essence.reads and self.essence.names.isdisjoint(self.holes)

    @property
    def has_evidence(self) -> bool:
        """Whether its outcome is more than the model's word, as that of `n == 4` is."""
        idle = BUILT_IN - {*self.holes}
        compared = [free_names(ast.Tuple(it)) - idle for it in map(sides_of, self.nodes) if it]
        uses = [it.id for it in self.nodes if isinstance(it, ast.Name)]
        if any({hole} in compared and uses.count(hole) == 1 for hole in self.holes):
            return False
        return bool(self.reads) or any(len(it & {*self.holes}) > 1 for it in compared)

    @property
    def ordered(self) -> set[str]:
        """The names that it compares by size."""
        comparisons = (it for it in self.nodes if isinstance(it, ast.Compare))
        orders = (it for it in comparisons if any(isinstance(op, _ORDERS) for op in it.ops))
        return {name for it in orders for name in free_names(it)}

    @property
    def scales_by_100(self) -> bool:
        sums = (it for it in self.nodes if isinstance(it, ast.BinOp))
        sides = (side for it in sums for side in (it.left, it.right))
        return any(isinstance(it, ast.Constant) and it.value == 100 for it in sides)

    @property
    def catches(self) -> bool:
        return any(isinstance(it, ast.Try | ast.TryStar | ast.With) for it in self.nodes)


def out_of_bounds(*trees: ast.AST) -> Iterator[str]:
    """The names by which code would reach past the lesson's variables."""
    for node in (node for tree in trees for node in ast.walk(tree)):
        match node:
            case ast.Attribute(attr=name):
                barred = name in _OUT_OF_BOUNDS_ATTRIBUTES
            case ast.Name(id=name) | ast.alias(name=name) | ast.ImportFrom(module=str(name)):
                barred = name.partition(".")[0] in _OUT_OF_BOUNDS | _OUT_OF_BOUNDS_ATTRIBUTES
            case _:
                continue
        if barred or (name.startswith("__") and name not in _HARMLESS):
            yield name


def _filled_by(function: ast.AST) -> set[str]:
    """The names whose items it sets, or whose methods it calls, as in `seen.append(x)`."""
    parts = (it for it in ast.walk(function) if isinstance(it, ast.Attribute | ast.Subscript))
    return {it.value.id for it in parts if isinstance(it.value, ast.Name)}
