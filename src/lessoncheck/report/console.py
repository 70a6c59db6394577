"""The one way out to a terminal or a CI log. What passes through it is only ever text."""

import errno
import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

# Control characters, line and direction overrides, and the halves of undecodable file names.
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# GitHub's runner obeys "::name" at the start of a line, after any indent, and "##[" anywhere.
_WORKFLOW_COMMAND = re.compile(r"^([^\S\n]*:)(?=:)|(##)(?=\[)", re.MULTILINE)


def printable(text: str) -> str:
    """The text with anything that a terminal or a CI runner would obey spelled out."""
    return _WORKFLOW_COMMAND.sub(r"\1\2\\", _spelled_out(text))


def one_line(text: str) -> str:
    return printable(text.replace("\n", "\\n"))


def printable_patch(patch: str) -> bytes:
    """A patch must keep the file's encoding and line endings in order to apply."""
    if sys.stdout.isatty() or in_actions():
        return printable(patch.replace("\r\n", "\n")).encode()
    return "\r\n".join(map(_spelled_out, patch.split("\r\n"))).encode()


def in_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def _spelled_out(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def say(text: str | bytes, *, end: bool = True) -> None:
    """Print text that is already `printable`, whatever the encoding and whoever is listening."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        click.echo(text, nl=end, color=False if os.environ.get("NO_COLOR") else None)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is Windows' word for it
            raise
        # `| head` has seen enough. The exit status must still come from the findings.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """A `progress(done, total)` that draws on a terminal; None anywhere else."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    # No refresh thread and no redirection: the runner may fork while the bar is up.
    with Progress(
        label,
        BarColumn(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)
