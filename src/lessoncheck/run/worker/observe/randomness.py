"""Notice where a lesson first draws on randomness that it has not seeded. Nothing is seeded."""

import ast
import random
import re
import sys
from typing import Any

from lessoncheck.run.worker.observe.listeners import listen_before

_SEEDED_BY_ARGUMENT = frozenset(
    {"default_rng", "RandomState", "Random", "SeedSequence", "PCG64", "MT19937", "seed"}
)
_NEVER_SEEDED = frozenset(
    {"SystemRandom", "urandom", "uuid4", "token_bytes", "token_hex", "token_urlsafe", "randbelow"}
)
_MENTIONS_ENTROPY = re.compile("|".join(sorted(_SEEDED_BY_ARGUMENT | _NEVER_SEEDED)))
LOOKS_LIKE_A_DRAW = re.compile(r"rand|shuffle|sample|choice|split\(|rvs\(")


class Randomness:
    """Asked after each top-level statement, until it has an answer."""

    def __init__(self) -> None:
        self.found = False
        self.python_state: object = random.getstate()  # None once the lesson has seeded it
        self.numpy_start: tuple[Any, bytes] | None = None
        self.functions: dict[str, tuple[int, int]] = {}  # that ask for entropy: cell and line
        for name in ("seed", "setstate"):
            listen_before(random, name, self._seeding)
        if numpy_random := sys.modules.get("numpy.random"):
            # Every fork of a warm parent would otherwise draw the same numbers.
            numpy_random.set_bit_generator(numpy_random.MT19937())

    def _seeding(self, *args: Any, **kwargs: Any) -> None:
        if not self._python_drew():
            self.python_state = None

    def first_draw(self, cell: int, code: str, statement: ast.stmt) -> tuple[int, int] | None:
        """The cell and line of the draw, if the statement that has just run made the first one."""
        if self.found:
            return None
        if isinstance(statement, ast.Import | ast.ImportFrom):
            # Some libraries draw as they load, for names of their own.
            self.python_state = self.python_state and random.getstate()
            return None
        place = self._entropy(cell, code, statement)
        if place is None and (self._python_drew() or self._numpy_drew()):
            lines = code.split("\n")
            span = range(statement.lineno, (statement.end_lineno or statement.lineno) + 1)
            likely = (n for n in span if LOOKS_LIKE_A_DRAW.search(lines[n - 1].partition("#")[0]))
            place = cell, next(likely, statement.lineno)
        self.found = place is not None
        return place

    def _entropy(self, cell: int, code: str, statement: ast.stmt) -> tuple[int, int] | None:
        if not self.functions and not _MENTIONS_ENTROPY.search(code):
            return None
        calls = [node for node in ast.walk(statement) if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda call: call.lineno):
            name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
            place = (cell, call.lineno) if _asks_for_entropy(name, call) else None
            if place := place or self.functions.get(name):
                if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
                    return place
                self.functions[statement.name] = place
                break
        return None

    def _python_drew(self) -> bool:
        return self.python_state is not None and random.getstate() != self.python_state

    def _numpy_drew(self) -> bool:
        numpy_random: Any = sys.modules.get("numpy.random")
        if not hasattr(numpy_random, "get_bit_generator"):
            return False
        generator = numpy_random.get_bit_generator()
        # `numpy.random.seed` drops the seed sequence that the system's entropy filled.
        if generator.seed_seq is None or not isinstance(generator, numpy_random.MT19937):
            return False
        if self.numpy_start is None:
            self.numpy_start = _position(numpy_random.MT19937(generator.seed_seq))
        return _position(generator) != self.numpy_start


def _position(generator: Any) -> tuple[Any, bytes]:
    state = generator.state["state"]
    return state["pos"], state["key"].tobytes()


def _asks_for_entropy(name: str, call: ast.Call) -> bool:
    arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
    unseeded = all(isinstance(node, ast.Constant) and node.value is None for node in arguments)
    return name in _NEVER_SEEDED or (name in _SEEDED_BY_ARGUMENT and unseeded)
