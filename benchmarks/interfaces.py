"""The commands that users call, each timed as a whole process, start-up included.

| Size | Lessons |
|---|---|
| small | one notebook of five cells, with scikit-learn and a figure |
| course | 20 such notebooks |
| 200 lessons | the course ten times |
| 1000 cells | one notebook with 1,000 cells and 5,000 numbers in its prose |
| 5000 pins | the same, with a pin on each number |

Memory is the peak of the largest single process.
"""

import shutil
import subprocess
import sys
from pathlib import Path

from . import interfaces_course as lessons
from . import interfaces_statements as statements

SIZES = ("small", "course", "200 lessons", "1000 cells")

# A child's peak memory starts at its parent's, so a small process goes in between.
_LAUNCHER = """
import resource, subprocess, sys
status = subprocess.call([sys.executable, "-m", *sys.argv[1:]], stdout=sys.stderr)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def setup_cache() -> str:
    course = lessons.course()
    small = {"margins": course["margins-0"]}
    sizes = {
        "small": small,
        "course": course,
        "200 lessons": {f"{n}-{name}": cells for n in range(10) for name, cells in course.items()},
        "1000 cells": {"long": lessons.long_lesson(1000)},
        "5000 pins": {"long": lessons.long_lesson(1000, pinned=True)},
    }
    for size, written in sizes.items():
        lessons.write(Path(size), written)
        stale = {name: lessons.outdated(written[name]) for name in list(written)[::5]}
        lessons.write(Path(f"outdated {size}"), written | stale)
    for suffix in lessons.FORMATS:
        lessons.write(Path(suffix[1:]), small, suffix)
    return str(Path.cwd())


setup_cache.timeout = 300  # type: ignore[attr-defined]


class _Command:
    """A subclass gives `command`, and `requires`, which fails on a commit without the feature."""

    command: str
    requires: str
    statuses: tuple[int, ...] = (0,)

    number = 1
    min_run_count = 1  # asv would run even the slowest twice
    repeat: int | tuple[int, int, float] = (1, 3, 2.0)
    rounds = 1
    warmup_time = 0
    timeout = 600

    def setup(self, scratch: str, *case: str) -> None:
        if sys.platform == "win32" or self._run(scratch, self.requires).returncode:
            raise NotImplementedError  # asv reports a skip
        self.folder = Path(scratch, case[0] if case else "small")
        self.peak = Path(scratch, f"{type(self).__name__} {' '.join(case)}.peak")

    def time_command(self, scratch: str, *case: str) -> None:
        self._measure()

    def track_peak_memory(self, scratch: str, *case: str) -> int:
        if not self.peak.exists():  # the timed run has usually left it
            self._measure()
        return int(self.peak.read_text()) * _RSS_UNIT

    track_peak_memory.unit = "bytes"  # type: ignore[attr-defined]

    def _measure(self) -> None:
        ended = self._run(self.folder, self.command)
        if ended.returncode not in self.statuses:
            raise RuntimeError(f"{self.command} exited with {ended.returncode}:\n{ended.stderr}")
        self.peak.write_text(ended.stdout)

    def _run(self, folder: str | Path, command: str) -> subprocess.CompletedProcess[str]:
        launch = [sys.executable, "-S", "-c", _LAUNCHER, *command.split()]
        return subprocess.run(launch, cwd=folder, capture_output=True, text=True, check=False)


class _Check(_Command):
    params: tuple[tuple[str, ...]] = (SIZES,)
    param_names = ("size",)
    requires = "lessoncheck check --help"


class _FirstCheck(_Check):
    def _measure(self) -> None:
        shutil.rmtree(self.folder / ".lessoncheck_cache", ignore_errors=True)
        super()._measure()


class Check(_FirstCheck):
    params = ((*SIZES, "5000 pins"),)
    command = "lessoncheck check ."


class CheckFormat(_Check):
    params = (tuple(suffix[1:] for suffix in lessons.FORMATS),)
    param_names = ("format",)
    repeat = 1

    def setup(self, scratch: str, *case: str) -> None:
        super().setup(scratch, *case)
        self.command = f"lessoncheck check margins.{case[0]} --no-cache"


class CheckUnchanged(_Check):
    command = "lessoncheck check ."

    def setup(self, scratch: str, *case: str) -> None:
        super().setup(scratch, *case)
        if not self.peak.exists():
            self._run(self.folder, self.command)  # fills the cache, unless `Check` has


class CheckNoRun(_Check):
    command = "lessoncheck check . --no-run"


class Report(_Check):
    """What it takes beyond `CheckNoRun` is the writing of the report."""

    command = "lessoncheck check . --no-run --html .report"
    requires = "lessoncheck.report.html.pages"


class Fix(_Check):
    """One lesson in five has a stale output."""

    params = (("small", "course", "1000 cells"),)
    command = "lessoncheck fix . --no-cache"
    requires = "lessoncheck fix --help"
    statuses = (0, 1)

    def setup(self, scratch: str, *case: str) -> None:
        super().setup(scratch, *case)
        self.folder = Path(scratch, f"fixed {case[0]}")
        shutil.copytree(Path(scratch, f"outdated {case[0]}"), self.folder, dirs_exist_ok=True)


class _WithStatements(_FirstCheck):
    """Lessons with a leak, a slip, a function of their own, sentence tests and a model's reply."""

    params = (("small", "course"),)

    def setup(self, scratch: str, *case: str) -> None:
        super().setup(scratch, *case)
        self.folder = Path(scratch, f"statements {case[0]}")
        statements.write(self.folder, lessons=1 if case[0] == "small" else 20)


class MethodSlipAndFunctionRules(_WithStatements):
    command = "lessoncheck check lessons"
    requires = "lessoncheck explain leak"


class Reseed(_WithStatements):
    command = "lessoncheck check lessons --reseed 5"
    requires = "lessoncheck explain sentence-test"


class ReviewReplies(_WithStatements):
    command = "lessoncheck review lessons --replies replies"
    requires = "lessoncheck review --help"


class PytestLessons(_FirstCheck):
    command = "pytest -q -p no:cacheprovider --lessons ."
    requires = "lessoncheck.pytest_plugin"


class Audit(_Command):
    command = "lessoncheck audit --html .audit"
    requires = "lessoncheck audit --help"
    statuses = (0, 1)  # the lessons have faults


class PytestClaims(_Command):
    command = "pytest -q -p no:cacheprovider --pyargs lessoncheck_claims"
    requires = f"{command} --collect-only"
