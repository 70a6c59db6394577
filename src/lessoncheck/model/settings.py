"""The options in force for one lesson."""

from dataclasses import dataclass, field
from pathlib import Path

from lessoncheck.model.check import Check


@dataclass(frozen=True, kw_only=True)
class Settings:
    root: Path = field(default_factory=Path.cwd)  # holds the lock file and the cache
    cwd: Path | None = None  # where the code runs; by default the lesson's own folder
    prelude: Path | None = None
    claims: Path | None = None
    run: bool = True
    cache: bool = True
    timeout: float | None = None  # seconds for the lesson; by default its own limit, or ours
    memory: int | None = None  # MiB
    seed: int = 0
    reseed: int = 0  # how many other seeds tests and claims are also decided under
    shift: int = 0  # in a run for one of those: what is added to each seed of the lesson
    strict: bool = False
    ignore: frozenset[str] = frozenset()  # names of rules
    checks: tuple[Check, ...] = ()  # drafted by a model, for this review alone
