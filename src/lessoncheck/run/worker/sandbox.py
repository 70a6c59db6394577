"""Run code that nobody has read in a fork that has no secrets, and can change nothing."""

import fcntl
import json
import os
import re
import resource
import select
import signal
import stat
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from random import getstate, setstate
from typing import Any, NoReturn

from lessoncheck.model.errors import ENGINE_FOLDER
from lessoncheck.run import journal, limits
from lessoncheck.run.journal import Event
from lessoncheck.run.worker import landlock
from lessoncheck.run.worker.held_secrets import forget_secrets
from lessoncheck.run.worker.observe.dependencies import CHANGES, Watcher

_LONGEST_ANSWER = 16 * limits.MIB
_PATIENCE = 3  # times its limit on processor time: a busy machine must not fail a test
_SYSTEM = (
    "/usr/lib", "/usr/lib64", "/usr/share", "/usr/local/lib", "/usr/local/share", "/lib", "/lib64",
    "/System", "/Library/Fonts", "/sys/devices/system", "/sys/fs/cgroup",
    "/etc/fonts", "/etc/localtime", "/etc/ld.so.cache", "/dev/urandom", "/proc/cpuinfo",
    "/proc/meminfo", "/proc/self/maps", "/proc/self/cgroup", "~/scikit_learn_data",
    "~/.cache/matplotlib", "~/.config/matplotlib", "~/.matplotlib",
)  # fmt: skip
_PRIVATE = re.compile(
    r"^\.|secret|credential|passw|api.?key|(?:\b|_)(?:token|keys?|auth)(?:\b|_)|^id_[a-z\d]+$"
    r"|\.(?:pem|p12|pfx|env)$|^kaggle\.json$|service.?account",
    re.IGNORECASE,
)
_FORBIDDEN = {
    "change a file": {*CHANGES, "os.mkdir", "os.chown", "os.utime", "os.setxattr", "shutil.rmtree"},
    "start a process": {"subprocess.Popen", "os.system", "os.exec", "os.fork", "os.forkpty"}
    | {"os.spawn", "os.posix_spawn"},
    "signal a process": {"os.kill", "os.killpg"},
    "open a database": {"sqlite3.connect"},
    "lift its limits": {"resource.setrlimit", "resource.prlimit"},
    "search the memory": {"gc.get_objects", "ctypes.string_at"},
}
_ATTEMPTS = {event: attempt for attempt, events in _FORBIDDEN.items() for event in events}
# The pools of libraries would start processes, or ask one for the number of cores.
_ENVIRONMENT = {"JOBLIB_MULTIPROCESSING": "0", "OMP_NUM_THREADS": "1"}


class Sandbox:
    """Made in a probe's fork, which it strips of secrets. Each call then has a fork of its own."""

    def __init__(self, shell: Any, watcher: Watcher, folder: Path) -> None:
        self.shell, self.watcher, self.folder = shell, watcher, folder
        self.oversteps: list[str] = []  # within a call, what it has been refused so far
        with watcher.quietly():
            self.libraries = _libraries()
            self.data = _data(watcher)
            home = {"HOME": os.environ.get("HOME", "")}
            forget_secrets(shell.user_ns, shell.sources.cells)
            os.environ.clear()
            os.environ.update(_ENVIRONMENT | home)
        if joblib := sys.modules.get("joblib"):  # it has read the variable already
            joblib.parallel_config("sequential")
        watcher.forget()

    def call(self, work: Callable[[], Any], *, seconds: float, mib: int) -> tuple[Any, str]:
        """What `work` returns, which must be JSON, or else a clause that says why it stopped."""
        reading, writing = os.pipe()
        random_state = getstate()
        if (child := self.watcher.fork()) == 0:
            setstate(random_state)  # Python reseeds it in a fork
            self._work_and_exit(work, writing, seconds, mib)
        os.close(writing)
        status = 0
        try:
            said = _read_all(reading, _PATIENCE * seconds)
        finally:
            os.close(reading)
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(child, signal.SIGKILL)
                status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if said is None or status == -signal.SIGPROF:
            return None, f"it timed out, at its limit of {seconds:g} s"
        try:
            outcome = json.loads(said)
        except ValueError:
            return None, "it ended its process"
        if "stopped" in outcome:
            return None, str(outcome["stopped"])
        for draw in outcome["draws"]:
            journal.record(self.folder, "draw", probe=draw)
        if outcome["inputs"]:
            journal.record(self.folder, "inputs", **outcome["inputs"])
        return outcome["value"], ""

    def _work_and_exit(
        self, work: Callable[[], Any], pipe: int, seconds: float, mib: int
    ) -> NoReturn:
        events: list[Event] = []
        try:
            journal.record = lambda folder, event, /, **fields: events.append(fields)
            try:
                with self.watcher.quietly():
                    self._confine(pipe, seconds, mib)
                value = work()
                self.shell.end_statement()
                outcome = {
                    "value": value,
                    "draws": [it["probe"] for it in events if "probe" in it][:1],
                    "inputs": None if self.oversteps else self.watcher.summary(),
                }
            except MemoryError:
                outcome = {"stopped": f"it needed more than {mib} MiB of memory"}
            except BaseException as error:
                cause = f"it raised {type(error).__name__}: {error}"
                is_refusal = self.oversteps and isinstance(error, OSError)
                outcome = {"stopped": self.oversteps[-1] if is_refusal else cause}
            with os.fdopen(pipe, "w") as answer:
                json.dump(outcome, answer)
        finally:
            os._exit(0)

    def _confine(self, pipe: int, seconds: float, mib: int) -> None:
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        signal.setitimer(signal.ITIMER_REAL, _PATIENCE * seconds + 1)  # should its parent be gone
        _cut_descriptors(but=pipe)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if sys.platform == "linux":
            held = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
            with suppress(ValueError):  # it has a lower limit already
                resource.setrlimit(resource.RLIMIT_DATA, (held + mib * limits.MIB,) * 2)
        self.libraries += [Path(it).expanduser().resolve() for it in _SYSTEM]
        landlock.restrict([*self.libraries, *self.data])
        sys.addaudithook(self._audit)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        attempt = _ATTEMPTS.get(event)
        match event, arguments:
            case "open", (str() | bytes() | os.PathLike() as path, _, flags):
                attempt = self._to_opening(Path(os.fsdecode(path)), flags)
            case _ if event.startswith("socket.") and event != "socket.gethostname":
                attempt = "use the network"
        if attempt:
            refusal = f"it tried to {attempt}, which a drafted test may not do"
            if "__pycache__" not in str(arguments[:1]):  # Python carries on without its bytecode
                self.oversteps.append(refusal)
            raise PermissionError(refusal)

    def _to_opening(self, path: Path, flags: int) -> str | None:
        with self.watcher.quietly():
            real, has_content = path.resolve(), path.exists() and not path.is_dir()
        if real == Path(os.devnull):
            return None
        if flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC):
            return f"write {path.name}"
        inner = [real.relative_to(it).parts for it in self.data if real.is_relative_to(it)]
        if inner:
            allowed = not any(_PRIVATE.search(part) for part in max(inner, key=len))
        else:
            allowed = not has_content
        return None if allowed or any(map(real.is_relative_to, self.libraries)) else f"read {path}"


def _libraries() -> list[Path]:
    """A folder on the path that holds the lesson, or the home, is not a library."""
    ours = ("lessoncheck_reference", "lessoncheck_properties")
    specs = filter(None, map(find_spec, ours))
    folders = [sys.prefix, sys.base_prefix, ENGINE_FOLDER, *sys.path]
    folders += [folder for spec in specs for folder in spec.submodule_search_locations or ()]
    real = {Path(folder).resolve() for folder in folders}
    return [it for it in real if not any(at.is_relative_to(it) for at in (Path.cwd(), Path.home()))]


def _data(watcher: Watcher) -> list[Path]:
    """What lies in the lesson's folder, and the files that it has read elsewhere."""
    read = (Path(name) for name in watcher.files)
    paths = (*Path().iterdir(), *(it for it in read if it.is_file()))
    folders = set(Path.cwd().parents) | {Path.cwd(), Path.home()}

    def is_private(path: Path) -> bool:
        own_parts = (it.name for it in (path, *path.parents) if it not in folders)
        return path in folders or any(map(_PRIVATE.search, own_parts))

    return [
        real for it in paths if not (_PRIVATE.search(it.name) or is_private(real := it.resolve()))
    ]


def _cut_descriptors(*, but: int) -> None:
    """The lesson's connections, and the files that it has open for writing, lead nowhere."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in {int(it.name) for it in Path("/dev/fd").iterdir()} - {but}:
        with suppress(OSError):
            reads = fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY
            if not (reads and stat.S_ISREG(os.fstat(descriptor).st_mode)):
                os.dup2(nowhere, descriptor)


def _read_all(pipe: int, seconds: float) -> bytes | None:
    said, deadline = bytearray(), time.monotonic() + seconds
    while len(said) < _LONGEST_ANSWER:
        if not select.select([pipe], [], [], max(deadline - time.monotonic(), 0))[0]:
            return None
        if not (more := os.read(pipe, limits.MIB)):
            break
        said += more
    return bytes(said)
