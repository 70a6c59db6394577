"""Time lessoncheck and nbval side by side: `python -m benchmarks.versus_nbval [NOTEBOOK...]`."""

import os
import platform
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from . import interfaces_course as lessons

NBVAL = ("pytest", "-q", "-p", "no:cacheprovider", "--nbval")
CHECK = ("lessoncheck", "check")


class Timing(NamedTuple):
    wall: float
    cpu: float  # of all its processes
    status: int


@click.command()
@click.argument("notebooks", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--rounds", default=3, show_default=True, type=click.IntRange(min=1))
def main(notebooks: tuple[Path, ...], rounds: int) -> None:
    """Compare on NOTEBOOKS, which are run where they are, or else on the generated course."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with TemporaryDirectory() as scratch:
        # An empty project, so that no outside configuration applies and the cache starts empty.
        Path(scratch, "pyproject.toml").write_text(
            "[tool.pytest.ini_options]\n[tool.lessoncheck]\n"
        )
        if notebooks:
            paths = [str(path.resolve()) for path in notebooks]
            one = paths[0]
        else:
            lessons.write(Path(scratch), lessons.course())
            paths = sorted(path.name for path in Path(scratch).glob("*.ipynb"))
            one = "margins-0.ipynb"
        timings = _measure(scratch, paths, one, rounds)
    failed = [name for name, runs in timings.items() if any(run.status for run in runs)]
    if failed and not notebooks:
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
    for ours, theirs in [
        ("no cache", "nbval, 2 workers"),
        ("unchanged", "nbval, 2 workers"),
        ("one lesson", "nbval, one lesson"),
    ]:
        click.echo(f"{ours:<24}{wall[theirs] / wall[ours]:>7.1f}x  against {theirs}")


def _measure(folder: str, paths: list[str], one: str, rounds: int) -> dict[str, list[Timing]]:
    commands = {
        "nbval, 2 workers": (*NBVAL, "-n", "2", "--dist", "loadscope", *paths),
        "no cache": (*CHECK, "--no-cache", *paths),
        "unchanged": (*CHECK, *paths),
        "nbval, one lesson": (*NBVAL, one),
        "one lesson": (*CHECK, "--no-cache", one),
    }
    # These fill our cache and both tools' bytecode caches.
    for name in ("unchanged", "unchanged", "nbval, one lesson"):
        _timed(commands[name], folder)
    timings: dict[str, list[Timing]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            timings[name].append(_timed(command, folder))
    return timings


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
