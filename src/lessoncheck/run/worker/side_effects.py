"""End a repeat just before it would have an effect outside its scratch folder, and say why."""

import os
import re
import shlex
import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from traceback import walk_stack
from typing import Any, NoReturn

from lessoncheck.run.job import Job, Repeat
from lessoncheck.run.processes import cores
from lessoncheck.run.worker.observe.dependencies import CHANGES, NETWORK
from lessoncheck.run.worker.observe.listeners import listen_before
from lessoncheck.run.worker.observe.untraceable import (
    calling_file,
    is_hardware_query,
    is_socket_pair,
    untraceable_module,
)
from lessoncheck.run.worker.shell_commands import only_fetches, only_shows
from lessoncheck.run.worker.stand_in import StandIn
from lessoncheck.source.flow import WRITES_A_FILE

# For each audit event, the position of each path that it changes, and of its folder's descriptor.
_PATHS: dict[str, list[tuple[int, int | None]]] = {
    **{event: [it[:2] for it in paths] for event, paths in CHANGES.items()},
    "os.mkdir": [(0, 2)],
    "os.chown": [(0, 3)],
    "os.utime": [(0, 3)],
    "sqlite3.connect": [(0, None)],
    "shutil.rmtree": [(0, 1)],
}
_NEEDS_NO_CONTENT = ("os.remove", "os.rmdir", "os.mkdir", "os.symlink", "shutil.rmtree")
_NOT_A_FILE = re.compile(rf"{os.devnull}$|/dev/(?:tty|pts/|shm/pym-)|:memory:|$")
_LEADS_OUTSIDE = re.compile(r"""["'](?:/|~|\.\.|[A-Z]:\\)|\.parent|\.home\(""")
_STARTS_A_PROCESS = "it starts a process"
_HEARD = (
    "open",
    "import",
    "os.",
    "ctypes.dl",
    "subprocess.",
    "http.",
    "socket.",
    "sqlite3.",
    "shutil.",
)


class Confinement:
    def __init__(
        self,
        job: Job,
        repeat: Repeat,
        scratch: Path,
        cells_begun: list[str],
        refuse: Callable[[str], NoReturn],
    ) -> None:
        self.job, self.repeat, self.scratch = job, repeat, scratch
        self.cells_begun, self.refuse = cells_begun, refuse
        self.files = StandIn(scratch / "files", repeat)
        self.leftovers = {*repeat["created"], *(p for p, was in repeat["changed"].items() if was)}
        self.busy = threading.local()
        self.pid = os.getpid()
        self.has_whole_copy = False

    def begin(self) -> None:
        if self.repeat["created"] or self.repeat["changed"]:
            try:
                self.files.enter()
            except OSError as error:
                self.refuse(_no_copy(error))
        os.environ["JOBLIB_MULTIPROCESSING"] = "0"  # its workers could not be confined
        if joblib := sys.modules.get("joblib"):  # it has read the variable already
            joblib.parallel_config("sequential")
            joblib.Parallel.__call__ = _with_a_workers_threads(joblib.Parallel.__call__)
        tempfile.tempdir = str(self.scratch)
        listen_before(os, "open", self._opening)
        sys.addaudithook(self._audit)

    def _opening(self, *arguments: Any, dir_fd: int | None = None, **options: Any) -> None:
        self.busy.dir_fd = dir_fd  # the audit event leaves it out

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event.startswith(_HEARD) and not getattr(self.busy, "now", False):
            self.busy.now = True
            try:
                reason = self._objection(event, arguments)
            except OSError as error:  # the lesson must not take it for its own
                self.refuse(_no_copy(error))
            else:
                if reason:
                    self.refuse(reason)
            finally:
                self.busy.now = False

    def _objection(self, event: str, arguments: tuple[Any, ...]) -> str | None:
        """A fork needs none: it is confined as this process is, until it runs another program."""
        match event, arguments:
            case "open", (path, mode, flags) if flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT):
                folder = None if mode else getattr(self.busy, "dir_fd", None)
                return self._to_change(_within(path, folder), content=True)
            case "open", (str(path), *_):
                return self._to_reading(path)
            case "import", (module, origin, *_) if "popen_fork" not in module:
                reason = untraceable_module(module, origin or "")
                return reason if reason in (None, _STARTS_A_PROCESS) else self._to_compiled(reason)
            case "ctypes.dlopen", (library,) if library:
                is_loaded = "threadpoolctl" in calling_file() or "libgomp" in str(library)
                return None if is_loaded else self._to_compiled(f"{library} is compiled")
            case "os.system", (command,):
                return self._to_command(os.fsdecode(command))
            case (("subprocess.Popen" | "os.posix_spawn" | "os.exec"), (program, words, *_)):
                return self._to_program(program, words, may_skip=event == "os.exec")
            case (("os.spawn" | "os.startfile"), _):
                return _STARTS_A_PROCESS
            case "http.client.send", (_, data):
                is_get = isinstance(data, bytes) and data.startswith((b"GET ", b"HEAD "))
                return None if is_get else "it sends data over the network"
            case "os.chdir", (str() | Path() as path,) if self.files.root.exists():
                self.files.take_over(str(path), content=False)  # or a link would lead it out
            case "os.mkdir", (path, *_) if os.path.isdir(path):  # noqa: PTH112
                return None
        if event.removeprefix("socket.") in NETWORK:
            return None if is_socket_pair() or self._may_download() else "it uses the network"
        for position, folder in _PATHS.get(event, ()):
            path = _within(arguments[position], arguments[folder] if folder else None)
            if reason := self._to_change(path, content=event not in _NEEDS_NO_CONTENT):
                return reason
        return None

    def _to_change(self, path: Any, *, content: bool) -> str | None:
        if isinstance(path, int) or _NOT_A_FILE.match(name := os.fsdecode(path)):
            return None
        if "__pycache__" in name or Path(name).resolve().is_relative_to(self.scratch):
            return None
        is_safe = not name.startswith("file:") and self.files.take_over(name, content=content)
        return None if is_safe else f"it uses {name} by a path that no copy can stand in for"

    def _to_reading(self, path: str) -> str | None:
        if self.leftovers and os.path.realpath(path) in self.leftovers:
            return f"it uses {path} by a path that no copy can stand in for"
        is_pipe = not path.endswith((".py", ".pyc")) and Path(path).is_fifo()
        return f"{path} is a pipe" if is_pipe else None

    def _to_compiled(self, reason: str) -> str | None:
        """What it writes cannot be heard, so all that it is likely to reach must be a copy."""
        if self.repeat["edited"] is not None and not self.has_whole_copy:
            code = "\n".join(cell["source"] for cell in self.job["cells"])
            may_leave = WRITES_A_FILE.search(code) and _LEADS_OUTSIDE.search(code)
            self.has_whole_copy = not may_leave and self.files.take_over_all()
        return None if self.has_whole_copy else reason.replace("read files", "write files")

    def _to_program(self, program: Any, words: Any, *, may_skip: bool) -> str | None:
        if is_hardware_query(program, words):
            return None
        words = [words] if isinstance(words, str | bytes | os.PathLike) else words
        match list(map(os.fsdecode, words)):
            case [_, "-S", "-c", ""]:  # what an install has been replaced by
                return None
            case [shell, "-c", command] if shell.endswith("sh"):
                is_child = may_skip and os.getpid() != self.pid
                if is_child and self.repeat["edited"] is not None and only_fetches(command):
                    os._exit(0)  # what it fetched in the first run is still there
                return self._to_command(command)
            case words:
                return self._to_command(shlex.join(words))

    def _to_command(self, command: str) -> str | None:
        is_authors = len(self.cells_begun) - 1 not in (self.repeat["edited"] or ())
        return None if is_authors and only_shows(command) else f"it runs `{command}`"

    def _may_download(self) -> bool:
        edited = self.repeat["edited"]
        if edited is None or any(cell < len(self.cells_begun) for cell in edited):
            return False
        modules = (frame.f_globals.get("__name__") for frame, _ in walk_stack(sys._getframe()))
        return any(name in ("http.client", "urllib3.connection") for name in modules)


def _with_a_workers_threads(call: Callable[..., Any]) -> Callable[..., Any]:
    """joblib shares the cores among its workers. With all of them, small fits are far slower."""

    def limited(parallel: Any, tasks: Any) -> Any:
        pools = sys.modules.get("threadpoolctl")
        if not pools or parallel.n_jobs in (None, 0, 1):
            return call(parallel, tasks)
        with pools.threadpool_limits(max(cores() // parallel.n_jobs, 1)):
            return call(parallel, tasks)

    return limited


def _no_copy(error: OSError) -> str:
    """Windows lets few users make the links that the copy consists of."""
    return f"it changes files that no copy can stand in for ({error.strerror})"


def _within(path: Any, descriptor: int | None) -> Any:
    if descriptor is None or descriptor < 0 or isinstance(path, int):
        return path
    return Path(f"/proc/self/fd/{descriptor}").resolve() / os.fsdecode(path)
