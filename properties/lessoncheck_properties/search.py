"""`@law`: a function with plain asserts becomes a search for a counterexample."""

import os
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from copy import deepcopy
from functools import update_wrapper
from inspect import signature
from tempfile import TemporaryDirectory
from typing import Any

import hypothesis
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory
from hypothesis.errors import Flaky, HypothesisException, Unsatisfiable

from lessoncheck_reference.arrays import require_count

from .outcomes import LawBroken, LawHeld, LawUndecided
from .snippets import readable, snippet

# How many times the usual number of examples each LESSONCHECK_PROFILE runs.
PROFILES = {"default": 1, "deep": 25}
# With fewer of its inputs accepted than this, a search says more about its filter than its law.
LEAST_ACCEPTED = 0.05
# Shrinking gets this many times a search's examples. Later calls mostly confirm the minimum.
SHRINKING = 5
# A message is one line in a terminal; the full example is in `.example`.
WIDEST = 300

Example = dict[str, Any]


class Law:
    """Call it with an implementation. It returns `LawHeld` or raises `LawBroken`."""

    __name__: str

    def __init__(
        self,
        check: Callable[..., object],
        strategies: Mapping[str, st.SearchStrategy[Any]],
        pinned: Sequence[Example],
        max_examples: int,
    ) -> None:
        update_wrapper(self, check)
        self.__signature__ = signature(self.__call__)
        self._check, self._strategies = check, strategies
        self._pinned, self._max_examples = pinned, max_examples

    def __repr__(self) -> str:
        return f"<law {self.__name__}>"

    def __reduce__(self) -> str:
        """Pickled by name, as the function that it replaces would be."""
        return self.__name__

    def __call__(
        self, implementation: Any, *, seed: int = 0, features: int | None = None
    ) -> LawHeld:
        """`features` is for an implementation that takes only rows of that length."""
        if features is not None:
            require_count(features, "features")
            if "features" not in signature(self._check).parameters:
                raise TypeError(f"{self.__name__} cannot be told a number of features")
        told = {} if features is None else {"features": features}
        budget = self._max_examples * _depth()
        drawn = ran = since_failure = 0
        failures: list[LawBroken] = []

        @st.composite
        def examples(draw: st.DrawFn) -> Example:
            nonlocal drawn
            drawn += 1
            return {name: draw(strategy) for name, strategy in self._strategies.items()} | told

        def attempt(example: Example) -> None:
            nonlocal ran, since_failure
            since_failure += bool(failures)
            if since_failure > SHRINKING * budget:
                raise _SmallEnough
            try:
                self.replay(implementation, **example)
            except LawBroken as broken:
                failures.append(broken)
                raise
            ran += 1

        test = hypothesis.given(examples())(attempt)
        for example in reversed(self._pinned):
            test = hypothesis.example(example | told)(test)
        test = hypothesis.seed(seed)(_settings(budget)(test))
        try:
            with _storage_elsewhere(), suppress(Unsatisfiable):
                test()
        except LawBroken as smallest:
            failures = [smallest]
        except (_SmallEnough, Flaky):
            # A failure that does not repeat, as with an unseeded implementation, still happened.
            if not failures:
                raise
        if failures:
            broken = min(reversed(failures), key=lambda broken: len(broken.snippet))
            if not ran and not isinstance(broken.__cause__, AssertionError):
                broken.always_raises = not self._ever_runs(implementation, examples(), seed)
            raise broken from broken.__cause__

        searched = max(0, ran - len(self._pinned))
        if searched == 0 or searched < LEAST_ACCEPTED * drawn:
            raise LawUndecided(
                f"{self.__name__} ran on {searched} of {drawn} inputs, as the rest were filtered "
                "out; build valid inputs in the strategy instead of filtering"
            )
        return LawHeld(examples=ran)

    def _ever_runs(
        self, implementation: Any, examples: st.SearchStrategy[Example], seed: int
    ) -> bool:
        """A search stops at its first failure, which may be the only input of its kind."""
        ran = False

        @hypothesis.seed(seed)
        @_settings(self._max_examples)
        @hypothesis.given(examples)
        def attempt(example: Example) -> None:
            nonlocal ran
            if not ran:
                try:
                    self.replay(implementation, **example)
                    ran = True
                except LawBroken as broken:
                    ran = isinstance(broken.__cause__, AssertionError)

        with _storage_elsewhere(), suppress(Unsatisfiable):
            attempt()
        return ran

    def replay(self, implementation: Any, /, **example: Any) -> None:
        """Try one example."""
        if not __debug__:
            raise LawUndecided("laws are made of asserts, which -O removes; run Python without it")
        try:
            self._check(implementation, **deepcopy(example))
        except (HypothesisException, LawUndecided):
            raise
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)[1:]
            if isinstance(error, NameError | ImportError) and len(frames) == 1:
                raise LawUndecided(f"{self.__name__} itself has a fault: {error}") from error
            arguments = ", ".join(f"{name}={readable(each)}" for name, each in example.items())
            reason = _reason(error, frames[-1].line if frames else None)
            raise LawBroken(
                f"{self.__name__} is broken by {_clipped(arguments)}: {_clipped(reason)}",
                deepcopy(example),
                snippet(self, implementation, example),
            ) from error


def law(
    *,
    examples: Sequence[Example] = (),
    max_examples: int = 50,
    **strategies: st.SearchStrategy[Any],
) -> Callable[[Callable[..., object]], Law]:
    """Decorate `def some_law(implementation, name, ...)`, giving a strategy for each name.

    `examples` are tried first under every seed, so pin each counterexample that you know of.
    """

    def decorate(check: Callable[..., object]) -> Law:
        if not strategies:
            raise TypeError(f"{check.__name__} needs a strategy, as in @law(x=st.integers())")
        for arguments in (strategies, *examples):
            try:
                signature(check).bind(None, **arguments)
            except TypeError as error:
                raise TypeError(
                    f"{check.__name__} cannot take an implementation and {list(arguments)}: {error}"
                ) from error
        return Law(check, strategies, tuple(examples), max_examples)

    return decorate


class _SmallEnough(BaseException):
    """Ends shrinking. Hypothesis would take an ordinary exception for one more failure."""


def _depth() -> int:
    profile = os.environ.get("LESSONCHECK_PROFILE") or "default"
    if profile not in PROFILES:
        raise LawUndecided(f"LESSONCHECK_PROFILE is {profile!r}; use {' or '.join(PROFILES)}")
    return PROFILES[profile]


def _settings(max_examples: int) -> hypothesis.settings:
    """Independent of whichever Hypothesis profile the user or their CI has loaded."""
    phase = hypothesis.Phase
    return hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=max_examples,
        phases=(phase.explicit, phase.generate, phase.shrink),
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )


@contextmanager
def _storage_elsewhere() -> Iterator[None]:
    """Even without a database, Hypothesis writes caches into the working directory."""
    usual = storage_directory()
    with ExitStack() as stack:
        folder = os.devnull  # Where nothing may be written, Hypothesis does without its caches.
        with suppress(OSError):
            folder = stack.enter_context(TemporaryDirectory(prefix="lessoncheck-"))
        set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            # Older versions of Hypothesis give the path itself.
            set_hypothesis_home_dir(str(getattr(usual, "path", usual)))


def _reason(error: Exception, source_line: str | None) -> str:
    message = str(error).strip().partition("\n")[0]
    if isinstance(error, AssertionError):
        return message or source_line or "an assertion failed"
    return f"raised {type(error).__name__}: {message}"


def _clipped(text: str) -> str:
    return text if len(text) <= WIDEST else text[: WIDEST - 1] + "…"
