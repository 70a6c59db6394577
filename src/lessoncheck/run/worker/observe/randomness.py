"""Hear each draw on a generator that the lesson has not seeded, and make it repeatable.

Where a reader's generator would be filled with the system's entropy, it is filled from a hidden
seed. So every check sees the same numbers, and a repeat under another seed shows what they decide.
"""

import random
import sys
import threading
from collections.abc import Callable
from functools import cache, reduce, wraps
from itertools import count
from traceback import walk_stack
from types import FrameType
from typing import Any

from lessoncheck.model.errors import ENGINE_FOLDER
from lessoncheck.run.journal import Event
from lessoncheck.run.worker.observe.listeners import listen_before, once_imported
from lessoncheck.run.worker.observe.shifted_seeds import shift_numpy, shifted, shifting
from lessoncheck.run.worker.observe.untraceable import INSTALLED, is_standard
from lessoncheck.run.worker.tracebacks import Sources

_SEEDED_BY = {"torch": "manual_seed", "tensorflow": "random.set_seed"}


class Randomness:
    """Reports the first unseeded draw of each top-level statement, and of each probe.

    Given a `shift`, it adds that to the lesson's own seeds, and reports those draws too.
    """

    def __init__(
        self, seed: int, shift: int, sources: Sources, report: Callable[[Event], None]
    ) -> None:
        # One stream for each use, as a warm start changes the order in which they are first needed.
        self.hidden = cache(lambda use: random.Random(f"lessoncheck {seed} {use}"))
        self.shift, self.sources, self.report = shift, sources, report
        self.listening = True
        self.new_generators: dict[int, Event] = {}
        self.numbers = count()
        self.before_import: Any = None  # the state of `random`, if a library drew as it loaded
        self._watch_python()
        once_imported("numpy.random", self._watch_numpy)
        for library in _SEEDED_BY if shift else ():
            once_imported(library, self._shift_library)

    def _shifted(self, seed: Any) -> Any:
        other = shifted(seed, self.shift) if self.shift else seed
        if other is seed or self.describe() is None:
            return seed
        if self.listening:
            self._drew()
        return other

    def _shift_library(self, library: Any) -> None:
        *path, name = _SEEDED_BY[library.__name__].split(".")
        owner = reduce(getattr, path, library)
        setattr(owner, name, shifting(getattr(owner, name), self._shifted))

    def end_statement(self) -> None:
        for draw in list(self.new_generators.values())[:1]:
            self.report(draw)
        self.new_generators.clear()
        if self.before_import and self.listening:  # a warm start has that import behind it
            random.setstate(self.before_import)
        self.before_import = None
        self.listening = True

    def _drew(self) -> None:
        if (draw := self.describe()) is not None:
            self.listening = False
            self.report(draw)

    def describe(self) -> Event | None:
        """The lesson's lines behind the draw that is being made, or None if it decides nothing."""
        lines: list[tuple[int, int]] = []
        below: list[FrameType] = []  # the libraries' frames, from the draw up to the lesson
        frame = sys._current_frames().get(threading.main_thread().ident or 0)
        while frame:
            code = frame.f_code
            if found := self.sources.locate_frame(frame):
                lines.append(found)
                if code.co_name == "<module>":
                    break
            elif not lines and not code.co_filename.startswith(ENGINE_FOLDER):
                if _is_unused(frame) or _is_loading_a_library(frame, below):
                    return None
                below.append(frame)
            frame = frame.f_back
        if not lines:
            return {}
        called = next(filter(None, map(_public_name, reversed(below))), "")
        return {"call": lines[0], "statement": lines[-1], "name": called}

    def _entropy(self, use: str, bits: int) -> int:
        # The workers of a pool must not all draw the same numbers.
        source = random.SystemRandom() if _is_pool_worker() else self.hidden(use)
        return source.getrandbits(bits)

    def _watch_python(self) -> None:
        shared: Any = random.random.__self__  # type: ignore[attr-defined]
        seed_generator = random.Random.seed
        unseeded = True

        @wraps(seed_generator)
        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            nonlocal unseeded
            if generator is shared:
                unseeded, self.before_import = a is None or bool(self.shift), None
            a = self._shifted(a)
            if a is None and _is_asked_for() and self.describe() is not None:
                a = self._entropy("python", 128)
                if generator is not shared:
                    self._drew()
            seed_generator(generator, a, version)

        def drawing(*arguments: Any) -> None:
            if unseeded and self.listening:
                self._drew()
                if self.listening and not self.before_import:
                    self.before_import = shared.getstate()

        random.Random.seed = seed  # type: ignore[method-assign, assignment]
        random.seed = shared.seed
        shared.seed(self._entropy("python", 128))
        unseeded = True
        for name in ("random", "getrandbits"):  # all its other methods call these
            listen_before(random, name, drawing)
            setattr(shared, name, getattr(random, name))

    def _watch_numpy(self, numpy_random: Any) -> None:
        randomness, plain = self, numpy_random.MT19937

        class Entropy(int):
            """`RandomState(0)` asks for entropy too, but lets go of it within the same call."""

            number: int
            asked_at: tuple[object, int]

            def __del__(self) -> None:
                if self.asked_at == _instruction(sys._getframe().f_back):
                    randomness.new_generators.pop(self.number, None)
                elif _is_pool_worker():  # no statement ends there
                    randomness.end_statement()

            def __reduce__(self) -> Any:
                return int, (int(self),)

        def entropy(bits: int) -> int:
            if _has_a_seed(sys._getframe(1)):
                return 0
            draw, number = self.describe() if _is_asked_for() else None, next(self.numbers)
            value = Entropy(self._entropy("idle" if draw is None else "generators", bits))
            value.asked_at = _instruction(sys._getframe(1))
            value.number = number
            if draw is not None:
                self.new_generators[number] = draw
            return value

        class Lock:
            """NumPy takes its generator's lock for every draw, which is the only sign of one."""

            __enter__ = (held := threading.RLock()).__enter__
            acquire, release = held.acquire, held.release

            def __exit__(self, *exception: object) -> None:
                self.held.release()
                if randomness.listening and shared.has_drawn():
                    randomness._drew()

        class MT19937(plain):  # type: ignore[misc, valid-type]
            lock = Lock()
            position: object = None  # when it was last looked at; None while it is seeded

            def _legacy_seeding(self, seed: Any) -> None:
                hidden = seed is None
                given = randomness._entropy("numpy", 32) if hidden else randomness._shifted(seed)
                super()._legacy_seeding(given)
                self.position = _position(self) if hidden or randomness.shift else None

            def has_drawn(self) -> bool:
                before, self.position = self.position, self.position and _position(self)
                return self.position != before

            def __reduce__(self) -> Any:
                return plain, (0,), self.__getstate__()

        shared = MT19937(0)
        numpy_random.set_bit_generator(shared)
        numpy_random.seed()
        numpy_random.bit_generator.randbits = entropy
        if self.shift:
            shift_numpy(numpy_random, self._shifted)


def _is_pool_worker() -> bool:
    pools = sys.modules.get("multiprocessing.process")
    return bool(pools and pools.parent_process())


def _position(generator: Any) -> tuple[int, int]:
    state = generator.state["state"]
    return state["pos"], int(state["key"][0])


def _instruction(frame: FrameType | None) -> tuple[object, int]:
    return (frame.f_code, frame.f_lasti) if frame else (None, 0)


def _has_a_seed(frame: FrameType) -> bool:
    """scikit-learn makes several seeded generators for each tree of a forest."""
    is_its_maker = frame.f_code.co_name == "check_random_state"
    return is_its_maker and frame.f_globals.get("__name__") == "sklearn.utils.validation"


def _is_asked_for() -> bool:
    """Whether a new generator is meant for draws: not a copy, nor `tempfile`'s source of names."""
    for frame, _ in walk_stack(sys._getframe(1)):
        module = frame.f_globals.get("__name__")
        if module not in (__name__, shifting.__module__, "random"):
            return module != "numpy.random._pickle" and not is_standard(frame.f_code.co_filename)
    return True


def _is_loading_a_library(frame: FrameType, below: list[FrameType]) -> bool:
    """Some libraries draw as they load, for names of their own."""
    return frame.f_code.co_filename.startswith("<frozen importlib") and all(
        is_standard(file) or file.startswith((*INSTALLED, "<"))
        for file in (it.f_code.co_filename for it in below)
    )


def _is_unused(frame: FrameType) -> bool:
    """scikit-learn draws a seed for libsvm and liblinear, also for solvers that take none."""
    if frame.f_globals.get("__name__") != "sklearn.svm._base":
        return False
    given = frame.f_locals
    if frame.f_code.co_name == "_fit_liblinear":
        return given.get("penalty") == "l2" and not given.get("dual")
    return getattr(given.get("self"), "probability", True) is not True


def _public_name(frame: FrameType) -> str:
    """What a lesson would call this library function, such as "DecisionTreeClassifier.fit"."""
    code, module = frame.f_code, frame.f_globals.get("__name__", "")
    if code.co_name.startswith(("_", "<")) or "<locals>" in code.co_qualname:
        return ""
    if module.startswith("IPython"):
        return ""
    owner = type(frame.f_locals["self"]).__name__ if "self" in code.co_varnames[:1] else ""
    return f"{'random' if module == 'random' else owner}.{code.co_name}".lstrip(".")
