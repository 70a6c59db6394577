"""Time lessoncheck and nbval side by side: `python -m benchmarks.versus_nbval [FOLDER]`."""

import os
import platform
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from . import interfaces_course as lessons

NBVAL = ("pytest", "-q", "-p", "no:cacheprovider", "--nbval", "--nbval-current-env")
CHECK = ("lessoncheck", "check")
RATIOS = {
    "cold": "nbval, 2 workers",
    "unchanged": "nbval, 2 workers",
    "one lesson": "nbval, one lesson",
}
_LEFT_BEHIND = shutil.ignore_patterns(".git", ".venv", ".lessoncheck_cache", ".ipynb_checkpoints")


class Timing(NamedTuple):
    wall: float
    cpu: float  # of all its processes
    status: int


@click.command()
@click.argument(
    "folder", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option("--rounds", default=3, show_default=True, type=click.IntRange(min=1))
def main(folder: Path | None, rounds: int) -> None:
    """Compare on the notebooks in FOLDER, failures included, or else on the generated course.

    Each tool gets a fresh copy in each round, so FOLDER is never changed.
    """
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with TemporaryDirectory() as scratch:
        course = Path(scratch)
        if folder:
            shutil.copytree(folder, course, ignore=_LEFT_BEHIND, dirs_exist_ok=True)
        else:
            lessons.write(course, lessons.course())
        # An empty project, so that no configuration applies.
        (course / "pyproject.toml").write_text("[tool.pytest.ini_options]\n[tool.lessoncheck]\n")
        paths = sorted(str(path.relative_to(course)) for path in course.rglob("*.ipynb"))
        if not paths:
            raise click.ClickException(f"there is no notebook in {folder}")
        timings = _measure(course, paths, paths[0] if folder else "margins-0.ipynb", rounds)
    failed = [name for name, runs in timings.items() if any(run.status for run in runs)]
    if failed and not folder:
        raise click.ClickException(f"the generated course must pass, but failed in: {failed}")

    click.echo(
        f"{len(paths)} notebooks, {os.cpu_count()} cores, Python {platform.python_version()}"
    )
    click.echo(
        f"{'median of ' + str(rounds):<24}{'wall s':>8}{'range':>16}{'CPU s':>8}  exit status"
    )
    wall = {name: median(run.wall for run in runs) for name, runs in timings.items()}
    for name, runs in timings.items():
        spread = f"{min(runs).wall:.2f}-{max(runs).wall:.2f}"
        cpu = median(run.cpu for run in runs)
        click.echo(f"{name:<24}{wall[name]:>8.2f}{spread:>16}{cpu:>8.2f}  {runs[-1].status}")
    click.echo()
    for ours, theirs in RATIOS.items():
        click.echo(f"{ours:<24}{wall[theirs] / wall[ours]:>7.1f}x  against {theirs}")


def _measure(course: Path, paths: list[str], one: str, rounds: int) -> dict[str, list[Timing]]:
    # The commands of a group share a copy: the unchanged check follows the cold one.
    groups: list[dict[str, tuple[str, ...]]] = [
        {"nbval, 2 workers": (*NBVAL, "-n", "2", "--dist", "loadscope", *paths)},
        {"cold": (*CHECK, *paths), "unchanged": (*CHECK, *paths)},
        {"nbval, one lesson": (*NBVAL, one)},
        {"one lesson": (*CHECK, one)},
    ]
    for group in groups[1:3]:  # untimed, to fill the bytecode caches of both tools
        list(_on_a_copy(course, group))
    timings = defaultdict(list)
    for group in groups * rounds:
        for name, timing in _on_a_copy(course, group):
            timings[name].append(timing)
    return timings


def _on_a_copy(course: Path, commands: dict[str, tuple[str, ...]]) -> Iterator[tuple[str, Timing]]:
    with TemporaryDirectory() as copy:
        shutil.copytree(course, copy, dirs_exist_ok=True)
        for name, command in commands.items():
            yield name, _timed(command, copy)


def _timed(command: tuple[str, ...], folder: str) -> Timing:
    def cpu() -> float:
        return os.times().children_user + os.times().children_system

    started, used = time.perf_counter(), cpu()
    status = subprocess.call(
        [sys.executable, "-m", *command], cwd=folder, stdout=subprocess.DEVNULL
    )
    if status not in (0, 1):
        raise click.ClickException(f"{command[0]} exited with {status}; install the `bench` extra")
    return Timing(time.perf_counter() - started, cpu() - used, status)


if __name__ == "__main__":
    main()
