"""How much a lesson may use, and what it is told when it uses more."""

import signal
from typing import NamedTuple

MIB = 2**20

DEFAULT_TIMEOUT = 600.0  # seconds for a whole lesson
DEFAULT_MEMORY_SHARE = 0.8  # of the machine's memory: stop one lesson before the system stalls
PRINTED_BYTES = 16 * MIB
PRINTED_LINES = 2_000_000
DISPLAYS = 20_000
JOURNAL_BYTES = 256 * MIB  # all output, figures included


class Stop(NamedTuple):
    name: str
    message: str


def out_of_time(seconds: float) -> Stop:
    return Stop(
        "Timeout",
        f"the lesson timed out: it was still running after {seconds:g} s. "
        "Look for an endless loop, or allow more with --timeout.",
    )


def cell_out_of_time(seconds: float) -> Stop:
    return Stop(
        "Timeout",
        f"the cell timed out: it was still running after the {seconds:g} s that the lesson allows "
        "each cell. Raise that limit, or override it with --timeout.",
    )


def out_of_memory(mib: int) -> Stop:
    return Stop(
        "MemoryLimit",
        f"the lesson used more than {mib} MiB of memory. Use less, or allow more with --memory.",
    )


def too_much_output(limit: str) -> Stop:
    return Stop(
        "OutputLimit",
        f"the lesson's output passed the limit of {limit}. Look for an endless loop, or show less.",
    )


TOO_MUCH_TEXT = too_much_output(f"{PRINTED_BYTES // MIB} MiB of printed text")


def crashed(status: int | None) -> Stop:
    """`status` is an exit code or, if negative, a signal."""
    if status is None:
        how = "was killed"
    elif status >= 0:
        how = f"exited with status {status} (os._exit, or a crash in compiled code)"
    else:
        names = {member.value: member.name for member in signal.Signals}
        how = f"was killed by {names.get(-status, f'signal {-status}')}"
        how += f" ({signal.strsignal(-status)})"
    return Stop("Crash", f"the process {how} before the code had finished.")
