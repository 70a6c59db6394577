"""The process that starts lessons, watches them, and outlives its caller to clear up.

At each "." on its input it runs the scratch folder's new jobs, and prints the number of
each as it ends. At any other byte, or when the caller dies, it kills all that it started.
"""

import gc
import os
import queue
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

import psutil

from lessoncheck.run import journal, limits
from lessoncheck.run.processes import adopt_orphans, may_have_children, python_command
from lessoncheck.run.supervisor.guard import Guard

_POLL_INTERVAL = 0.05  # seconds; a lesson can fill about 100 MiB in that time
_PATIENCE = 2.0  # seconds; a process that has lasted so long is not ours to kill


class _Root(NamedTuple):
    """The first process of the import tree, with this end of its pipes."""

    pid: int
    tokens: int
    reports: int
    orders: int


class _Tokens:
    """The right to use a core, handed to the import tree through a pipe."""

    def __init__(self, descriptor: int, count: int) -> None:
        self.pipe = os.fdopen(descriptor, "wb", buffering=0)
        self.pipe.write(b"." * count)
        self.holders: set[int] = set()

    def release(self, holder: int) -> None:
        if holder in self.holders and not self.pipe.closed:
            self.holders.remove(holder)
            self.pipe.write(b".")

    def close(self) -> None:
        self.pipe.close()


class Supervisor:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.slots = self.taken = 0
        self.orders: BinaryIO | None = None  # to the root of the import tree
        self.caller = os.getppid()
        self.waiting: deque[int] = deque()
        self.guards: dict[int, Guard] = {}  # by process id
        self.children: set[int] = set()  # those started here; any other child is an orphan
        self.news: queue.SimpleQueue[list[str]] = queue.SimpleQueue()
        self.last_check = 0.0
        self.tree_is_gone = False
        _in_background(self._listen_to_caller)

    def run_warm(self, root: _Root) -> None:
        """Run lessons from the import tree while it lasts. Those it cannot serve stay waiting."""
        self._await(root.pid, lambda: _status_of(root.pid))
        self.orders = os.fdopen(root.orders, "wb", buffering=0)
        while not self.slots:
            self._next()
        _in_background(lambda: self._relay(root.reports))
        tokens = _Tokens(root.tokens, self.slots)
        while not self.tree_is_gone or self.guards:
            match self._next():
                case ["busy", pid]:
                    tokens.holders.add(int(pid))
                case ["idle", pid]:
                    tokens.release(int(pid))
                case ["started", index, pid]:
                    self.guards[int(pid)] = Guard(self.scratch / index, int(pid))
                case ["exited", pid, status]:
                    tokens.release(int(pid))
                    if int(status) < 0 and int(pid) not in self.guards:
                        tokens.close()  # a killed branch may take tokens with it
                    self._ended(int(pid), int(status), may_retry=True)
                case ["silent"]:
                    self._retire_tree()
                    self.tree_is_gone = True

    def _retire_tree(self) -> None:
        """Once it has ended, it is plain which lessons it has lost."""
        if self.orders:
            (self.scratch / journal.COLD).touch()
            self.orders.close()
            self.orders = None

    def _take_jobs(self) -> None:
        count, self.slots = journal.read_batch(self.scratch)
        self.waiting.extend(range(self.taken, count))
        if self.orders:
            with suppress(BrokenPipeError):
                self.orders.write(f"{self.taken} {count}\n".encode())
        self.taken = count

    def run_plain(self) -> None:
        """Until it is dismissed."""
        while True:
            while self.waiting and len(self.guards) < self.slots:
                folder = self.scratch / str(self.waiting.popleft())
                worker = self._start_worker(folder)
                self.guards[worker] = Guard(folder, worker)
            match self._next():
                case ["exited", pid, status]:
                    self._ended(int(pid), int(status), may_retry=False)

    def clear_up(self) -> None:
        for guard in self.guards.values():
            guard.kill()
        self.guards.clear()
        self.children.clear()
        # A lesson that dies during a search hands over its children too late to be found by it.
        deadline = time.monotonic() + _PATIENCE
        self._kill_orphans()
        while _has_children() and time.monotonic() < deadline:
            self._kill_orphans()

    def _start_worker(self, folder: Path) -> int:
        with (folder / "stderr").open("ab") as errors:
            child = subprocess.Popen(
                python_command("worker.lesson_process", folder),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                start_new_session=True,
            )
        self._await(child.pid, child.wait)
        return child.pid

    def _await(self, pid: int, status: Callable[[], int]) -> None:
        self.children.add(pid)
        _in_background(lambda: self.news.put(["exited", str(pid), str(status())]))

    def _listen_to_caller(self) -> None:
        while os.read(sys.stdin.fileno(), 1) == b".":
            self.news.put(["start"])
        self.news.put(["dismissed"])

    def _relay(self, descriptor: int) -> None:
        with os.fdopen(descriptor) as reports:
            for line in reports:
                self.news.put(line.split())
        self.news.put(["silent"])

    def _next(self) -> list[str]:
        """The next report, if one comes soon. Meanwhile the lessons are held to their limits."""
        if time.monotonic() - self.last_check > _POLL_INTERVAL:
            self.last_check = time.monotonic()
            for guard in self.guards.values():
                guard.check()
        words = []
        with suppress(queue.Empty):
            words = self.news.get(timeout=_POLL_INTERVAL)
        # A fork of the caller can keep our standard input open after the caller has died.
        if words == ["dismissed"] or os.getppid() != self.caller:
            raise SystemExit
        if words == ["start"]:
            self._take_jobs()
        return words or self._adopted_exit()

    def _adopted_exit(self) -> list[str]:
        """A lesson whose parent has died ends with nobody but this process to report it."""
        for pid in self.guards.keys() - self.children:
            try:
                ended, status = os.waitpid(pid, os.WNOHANG)
            except ChildProcessError:
                if self.tree_is_gone and not psutil.pid_exists(pid):
                    return ["exited", str(pid), str(-signal.SIGKILL)]
            else:
                if ended:
                    return ["exited", str(pid), str(os.waitstatus_to_exitcode(status))]
        return []

    def _ended(self, pid: int, status: int, *, may_retry: bool) -> None:
        self.children.discard(pid)
        guard = self.guards.pop(pid, None)
        if guard:
            guard.kill()
        if may_have_children(os.getpid(), besides=self.children | self.guards.keys()):
            self._kill_orphans()
        if guard is None:
            self._retire_tree()  # a branch has failed
            return
        folder = guard.folder
        if may_retry:
            if not guard.stop and not (folder / journal.EVENTS).stat().st_size:
                self._retire_tree()  # the lesson had not begun
                return
            self.waiting.remove(int(folder.name))
        if not (folder / journal.FINISHED).exists():
            journal.record_stop(folder, guard.stop or limits.crashed(status))
        print(folder.name, flush=True)

    def _kill_orphans(self) -> None:
        """A living lesson adopts its own, so these belong to one that has ended."""
        ours = self.children | self.guards.keys()
        # Killing one hands its children to this process, so look again until none is left.
        while orphans := [p for p in psutil.Process().children() if p.pid not in ours]:
            for orphan in orphans:
                try:
                    orphan.kill()
                except psutil.Error:
                    ours.add(orphan.pid)  # gone, or not ours to kill
            psutil.wait_procs(orphans, timeout=1)


def _has_children() -> bool:
    """Unlike a search of the process table, this cannot miss one."""
    if sys.platform == "linux":
        with suppress(ChildProcessError):
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
            return True
    return False


def _status_of(child: int) -> int:
    with suppress(ChildProcessError):  # killed and collected in clearing up
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return -signal.SIGKILL


def _in_background(work: Callable[[], object]) -> None:
    threading.Thread(target=work, daemon=True).start()


def _fork_root(scratch: Path) -> _Root:
    """Call it before any thread is started. The fork never returns from here."""
    take, give = os.pipe()
    listen, report = os.pipe()
    inbox, orders = os.pipe()
    if pid := os.fork():
        os.close(report)
        os.close(inbox)
        return _Root(pid, give, listen, orders)
    os.setsid()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (sys.stdin, sys.stdout):
        os.dup2(nowhere, stream.fileno())
    for descriptor in (nowhere, give, listen, orders):
        os.close(descriptor)
    gc.disable()  # until a lesson starts: imports make little garbage
    from lessoncheck.run.supervisor import import_tree

    import_tree.serve(scratch, take, report, inbox)
    sys.exit()


def main(scratch: Path, *, warm: bool) -> None:
    adopt_orphans()
    root = _fork_root(scratch) if warm else None
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    supervisor = Supervisor(scratch)
    try:
        if root:
            supervisor.run_warm(root)
        supervisor.run_plain()
    except BrokenPipeError:
        pass  # the caller has died
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        supervisor.clear_up()
        shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), warm=sys.argv[2] == "warm")
