"""What the form of a drafted test shows, before anything is run."""

import ast
import builtins
import textwrap
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from lessoncheck.claims.drafts.tautologies import essence, is_settled
from lessoncheck.claims.expressions import is_constant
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
_BUILT_IN = vars(builtins).keys() - {"open"}  # which reads the lesson's data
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
        names = _free(self.test)
        # A function that fills one of them may be called by any statement.
        functions = (it for it in ast.walk(self.setup) if isinstance(it, _FUNCTIONS))
        is_indirect = any(names & _filled_by(it) for it in functions)
        for statement in reversed(self.setup.body):
            touched = names_of(statement)
            if is_indirect or names & (touched.bound | touched.changed):
                if isinstance(statement, ast.Assign | ast.FunctionDef | ast.For):
                    names -= touched.bound
                names |= _free(statement)
        return frozenset(names)

    @property
    def reads(self) -> frozenset[str]:
        """The names of the lesson, or of libraries."""
        return frozenset(it for it in self.names if not (it in self.holes or it in _BUILT_IN))

    @cached_property
    def essence(self) -> "Form":
        """The form to ask whether the test is constant, or has evidence."""
        return Form(essence(self.test, self.holes), self.setup, self.holes)

    @property
    def is_constant(self) -> bool:
        if is_settled(self.test) or (not self.reads and self.names.isdisjoint(self.holes)):
            return True
        match self.test:
            case ast.Compare(left=left, comparators=[right]) if ast.dump(left) == ast.dump(right):
                return True
        names = dict.fromkeys(names_of(self.test).read - _BUILT_IN | {*self.holes})
        return is_constant(ast.unparse(self.test), names)

    @property
    def has_evidence(self) -> bool:
        """Whether its outcome is more than the model's word, as that of `n == 4` is."""
        compared = [self._holes_in(it) for it in self._comparisons]
        typed_in = {
            hole
            for it, holes in zip(self._comparisons, compared, strict=True)
            if len(holes) == 1 and _free(it) - _BUILT_IN <= holes
            for hole in holes
        }
        uses = [it.id for it in self.nodes if isinstance(it, ast.Name)]
        if any(uses.count(hole) == 1 for hole in typed_in):
            return False
        return bool(self.reads) or any(len(holes) > 1 for holes in compared)

    @property
    def ordered(self) -> list[str]:
        """The holes that it compares by size."""
        orders = (it for it in self._comparisons if any(isinstance(op, _ORDERS) for op in it.ops))
        return sorted({hole for it in orders for hole in self._holes_in(it)})

    @property
    def scales_by_100(self) -> bool:
        sums = (it for it in self.nodes if isinstance(it, ast.BinOp))
        sides = (side for it in sums for side in (it.left, it.right))
        return any(isinstance(it, ast.Constant) and it.value == 100 for it in sides)

    @property
    def catches(self) -> bool:
        return any(isinstance(it, ast.Try | ast.TryStar | ast.With) for it in self.nodes)

    @cached_property
    def _comparisons(self) -> list[ast.Compare]:
        return [it for it in self.nodes if isinstance(it, ast.Compare)]

    def _holes_in(self, node: ast.AST) -> set[str]:
        return {name for name in _free(node) if name in self.holes}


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


def _free(node: ast.AST) -> set[str]:
    """The names that it reads, less those of its own comprehensions and functions."""
    inner = [
        it.target for it in ast.walk(node) if isinstance(it, ast.comprehension | ast.NamedExpr)
    ]
    own = {it.id for target in inner for it in ast.walk(target) if isinstance(it, ast.Name)}
    own |= {it.arg for it in ast.walk(node) if isinstance(it, ast.arg)}
    if isinstance(node, ast.FunctionDef):
        own |= names_of(ast.Module(node.body, [])).bound
    elif isinstance(node, ast.For):
        own |= names_of(node.target).bound
    return set(names_of(node).read - own)
