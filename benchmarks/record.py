"""Record benchmarks, compare two commits, or set the reference beside scikit-learn.

Run `python benchmarks/record.py --help`.
"""

import json
import os
import platform
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import psutil

from lessoncheck.audit.benchmark_history import UnreadableHistoryError, load_history, newest
from lessoncheck.audit.benchmark_tables import rivalries_in, speeds_of

CHECKOUT = Path(__file__).resolve().parent.parent
CONFIGURATION = json.loads((CHECKOUT / "asv.conf.json").read_bytes())
# It tells unlike machines apart without publishing a host name.
MACHINE = f"{platform.system()}-{platform.machine()}-{os.cpu_count()}-cores".lower()
# Each case would otherwise spend seconds importing scikit-learn.
LAUNCH = "--launch-method=forkserver" if hasattr(os, "fork") else "--launch-method=spawn"

results_option = click.option(
    "--results",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default=CHECKOUT / CONFIGURATION["results_dir"],
    help="The folder of results, if not reports/history.",
)
bench_option = click.option("--bench", default="", help="Only names that match this regex.")


@click.group()
def main() -> None:
    """Each commit is built and installed apart from the work tree, so commit first."""


@main.command()
@click.argument("commit", default="HEAD")
@bench_option
@results_option
def record(commit: str, bench: str, results: Path) -> None:
    """Measure COMMIT (default HEAD) and add it to the history."""
    sys.exit(asv(results, "run", f"{resolved(commit)}^!", f"--bench={bench or '.'}"))


@main.command()
@click.argument("before")
@click.argument("after", default="HEAD")
@bench_option
@click.option("--factor", default=1.5, show_default=True, help="The rise that is a regression.")
def compare(before: str, after: str, bench: str, factor: float) -> None:
    """Measure both commits now, and fail if AFTER (default HEAD) is worse than BEFORE."""
    ours_only = f"^(?!.*scikit-learn).*(?:{bench})"
    options = f"--bench={ours_only}", f"--factor={factor}", "--attribute=rounds=2"
    with TemporaryDirectory() as results:
        sys.exit(asv(Path(results), "continuous", resolved(before), resolved(after), *options))


@main.command()
@results_option
def ratio(results: Path) -> None:
    """Print how many times faster than scikit-learn the reference is, at the newest commit."""
    try:
        measured = newest(load_history(results))
    except UnreadableHistoryError as error:
        raise click.ClickException(str(error)) from error
    if not (rivalries := rivalries_in(measured)):
        raise click.ClickException(f"{results} has no such timings; run `record` first")
    for it in rivalries:
        click.echo(f"{it.name:<36}{it.case:>14} {it.advantage('time'):>7.2f}x")
    click.echo(f"\ncommit {measured['commit'].iloc[0][:8]}, {len(rivalries)} cases")
    for kind, (mean, least) in speeds_of(rivalries).items():
        click.echo(f"{kind}: geometric mean {mean:.2f}x, worst {least:.2f}x")


def resolved(commit: str) -> str:
    """asv would read HEAD as the tip of the main branch."""
    command = [
        "git",
        "rev-parse",
        "--verify",
        "--quiet",
        "--end-of-options",
        f"{commit}^{{commit}}",
    ]
    found = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, check=False)
    if found.returncode:
        raise click.UsageError(f"{commit} is not a commit; see `git log`")
    return found.stdout.strip()


def asv(results: Path, command: str, *arguments: str) -> int:
    """Run an asv command that saves into `results`, and return its exit status."""
    hardware = {
        "machine": MACHINE,
        "os": platform.system(),
        "ram": f"{round(psutil.virtual_memory().total / 2**30)}GB",
    }
    # asv takes its folders from a configuration file alone, and works where that file is.
    folders = {"repo": ".", "benchmark_dir": "benchmarks", "env_dir": CONFIGURATION["env_dir"]}
    absolute = {key: str(CHECKOUT / folder) for key, folder in folders.items()}
    with TemporaryDirectory() as scratch:
        file = Path(scratch, "asv.conf.json")
        file.write_text(json.dumps(CONFIGURATION | absolute | {"results_dir": str(results)}))
        program = [sys.executable, "-m", "asv", f"--config={file}"]
        describe = [f"--{key}={value}" for key, value in hardware.items()]
        subprocess.run([*program, "machine", *describe], check=True)
        measure = [command, f"--machine={MACHINE}", LAUNCH, "--show-stderr", *arguments]
        return subprocess.run([*program, *measure], check=False).returncode


if __name__ == "__main__":
    main()
