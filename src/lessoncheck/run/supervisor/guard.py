"""Hold one running lesson to its limits, and end all its processes."""

import time
from contextlib import suppress
from pathlib import Path

import psutil

from lessoncheck.run import journal, limits
from lessoncheck.run.processes import kill_group, may_have_children

_GRACE = 3.0  # seconds that exit handlers and threads get after the last cell
_CENSUS_INTERVAL = 0.5  # seconds


class Guard:
    def __init__(self, folder: Path, pid: int) -> None:
        job = journal.read_job(folder)
        share = psutil.virtual_memory().total * limits.DEFAULT_MEMORY_SHARE
        self.folder, self.pid = folder, pid
        self.timeout, self.cell_timeout = job["timeout"], job["cell_timeout"]
        self.memory = job["memory"] or int(share / limits.MIB)
        self.started = self.last_census = self.last_check = time.monotonic()
        self.finished: float | None = None
        self.stop: limits.Stop | None = None
        self.family: list[psutil.Process] = []  # the lesson's process comes first
        with suppress(psutil.Error):
            self.family.append(psutil.Process(pid))

    def check(self) -> None:
        now = time.monotonic()
        if (self.folder / journal.OFF_CLOCK).exists():
            self.started += now - self.last_check
        self.last_check = now
        if now - self.last_census > _CENSUS_INTERVAL:
            self._take_census()
        if self.finished is None and (self.folder / journal.FINISHED).exists():
            self.finished = now
        if self.finished is None:
            self.stop = self.stop or self._breach(now)
        if self.stop or (self.finished and now - self.finished > _GRACE):
            self._take_census()
            self.kill()

    def kill(self) -> None:
        kill_group(self.pid)
        for process in self.family:
            with suppress(psutil.Error):
                process.kill()

    def _breach(self, now: float) -> limits.Stop | None:
        if now - self.started > self.timeout:
            return limits.out_of_time(self.timeout)
        if self.cell_timeout:
            with suppress(OSError):
                began = (self.folder / journal.IN_CELL).stat().st_mtime
                if time.time() - began > self.cell_timeout:
                    return limits.cell_out_of_time(self.cell_timeout)
        printed = sum((self.folder / name).stat().st_size for name in journal.STREAMS)
        if printed > limits.PRINTED_BYTES:
            return limits.TOO_MUCH_TEXT
        if (self.folder / journal.EVENTS).stat().st_size > limits.JOURNAL_BYTES:
            return limits.too_much_output(f"{limits.JOURNAL_BYTES // limits.MIB} MiB")
        if self._over_memory():
            return limits.out_of_memory(self.memory)
        return None

    def _over_memory(self) -> bool:
        allowed = self.memory * limits.MIB
        with suppress(psutil.Error):
            sizes = [process.memory_info().rss for process in self.family if process.is_running()]
            if sum(sizes) > allowed >= max(sizes, default=0):
                # Forks share most of their pages, so count only what each has to itself.
                own = [p.memory_full_info().uss for p in self.family[1:] if p.is_running()]
                return sizes[0] + sum(own) > allowed
            return sum(sizes) > allowed
        return False

    def _take_census(self) -> None:
        self.last_census = time.monotonic()
        with suppress(psutil.Error):
            is_parent = self.family and may_have_children(self.pid)
            found = self.family[0].children(recursive=True) if is_parent else []
            known = [process for process in self.family[1:] if process.is_running()]
            self.family[1:] = dict.fromkeys(known + found)
