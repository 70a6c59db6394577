"""The lesson's end of the journal: its standard streams, and every event in order."""

import ctypes
import io
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from lessoncheck.run import journal, limits
from lessoncheck.run.processes import IS_UNIX

# So many lines are written one by one, in step with what compiled code and subprocesses print.
# Later ones go in blocks, which lets an endless loop reach the limit in seconds.
_UNBUFFERED_LINES = 10_000


class _Appender(io.RawIOBase):
    """Like a kernel's streams, it keeps working when the lesson closes the descriptor."""

    def __init__(self, path: Path, descriptor: int) -> None:
        self.path = str(path)
        self.descriptor = descriptor
        self.name = f"<{path.name}>"

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self.descriptor

    def write(self, data: Any) -> int:
        journal.append(self.path, bytes(data))
        _keep_at_end(self.descriptor)
        return len(data)


class _Stream(io.TextIOWrapper):
    def __init__(self, reporter: "Reporter", name: str) -> None:
        raw = _Appender(reporter.folder / name, journal.STREAMS[name])
        super().__init__(io.BufferedWriter(raw), "utf-8", "backslashreplace", newline="\n")
        self.reporter = reporter
        self.lines = 0

    def write(self, text: str) -> int:
        written = super().write(text)
        if "\n" in text:
            self.lines += 1
            if self.lines < _UNBUFFERED_LINES:
                self.flush()
            elif self.lines > limits.PRINTED_LINES:
                self.reporter.stop(limits.too_much_output(f"{limits.PRINTED_LINES:,} lines"))
        return written

    def close(self) -> None:
        self.flush()


def _keep_at_end(*descriptors: int) -> None:
    """On Windows a child process does not append: it writes where the descriptor stands."""
    for descriptor in () if IS_UNIX else descriptors:
        with suppress(OSError):  # the lesson has closed it
            os.lseek(descriptor, 0, os.SEEK_END)


def _redirect_descriptors(folder: Path) -> None:
    for name, descriptor in journal.STREAMS.items():
        opened = os.open(folder / name, journal.APPEND)
        os.dup2(opened, descriptor)
        os.close(opened)


class Reporter:
    """Takes over the standard streams of this process."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.printed = 0
        self.displays = 0
        self.lock = threading.RLock()
        self.c_library = ctypes.CDLL(None) if os.name == "posix" else None
        _redirect_descriptors(folder)
        self.streams = _Stream(self, "stdout"), _Stream(self, "stderr")
        sys.stdout, sys.stderr = self.streams
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(before=self.flush)  # or the child would print it again

    def flush(self) -> None:
        for stream in (*self.streams, sys.stdout, sys.__stdout__):
            with suppress(Exception):  # the lesson may have replaced or detached any of them
                stream.flush()  # type: ignore[union-attr]
        if self.c_library:
            self.c_library.fflush(None)

    def record(self, event: str, /, **fields: Any) -> None:
        with self.lock:
            self.flush()
            self.printed += journal.record_printed(self.folder, most=limits.PRINTED_BYTES)
            _keep_at_end(*journal.STREAMS.values())
            self.printed += len(fields.get("text", ""))
            self.displays += event == "emission"
            if self.printed > limits.PRINTED_BYTES:
                self.stop(limits.TOO_MUCH_TEXT)
            if self.displays > limits.DISPLAYS:
                self.stop(limits.too_much_output(f"{limits.DISPLAYS:,} displays"))
            journal.record(self.folder, event, **fields)

    def stop(self, why: limits.Stop) -> NoReturn:
        journal.record_stop(self.folder, why)
        os._exit(1)
