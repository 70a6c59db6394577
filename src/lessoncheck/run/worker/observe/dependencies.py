"""Note everything outside its own code that a lesson's process depends on or changes."""

import base64
import functools
import importlib.machinery
import importlib.util
import inspect
import os
import re
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from lessoncheck.run.cache import fingerprints
from lessoncheck.run.journal import Event
from lessoncheck.run.worker.observe.library_folders import belongs_to_a_library, library_folders
from lessoncheck.run.worker.observe.listeners import (
    listen_before,
    listen_for_file_checks,
    listen_for_variables,
)
from lessoncheck.run.worker.observe.untraceable import (
    INSTALLED,
    SITES,
    STANDARD,
    called_by_library,
    calling_file,
    ignores_the_file,
    is_hardware_query,
    is_socket_pair,
    is_standard,
    lesson_gets_metadata,
    untraceable_code,
    untraceable_module,
)

_SYSTEM = re.compile(r"/(?:proc|sys)(?:/|$)|/dev/(?!shm)")
_MOST_KEPT = 2**26  # bytes of what changed files held before
_LONGEST_PATH = 2**15 if sys.platform == "win32" else 4096
# joblib hands large arrays to its workers in a temporary folder.
_NOT_INPUTS = (*fingerprints.BY_PRODUCTS, "joblib_memmapping_folder")
_CELL_FILES = ("<ipython-input", "<timed", "<magic-timeit")

# Audit events that change a path. For each path: its position, that of the folder descriptor which
# it is relative to, and whether the outcome depends on what was there before.
CHANGES: dict[str, list[tuple[int, int | None, bool]]] = {
    "os.remove": [(0, 1, True)],
    "os.rmdir": [(0, 1, True)],
    "os.truncate": [(0, None, True)],
    "os.chmod": [(0, 2, True)],
    "os.rename": [(0, 2, True), (1, 3, False)],
    "os.link": [(0, 2, True), (1, 3, True)],
    "os.symlink": [(1, 2, True)],
}
NETWORK = ("connect", "bind", "sendto", "sendmsg", "getaddrinfo", "gethostbyname", "gethostbyaddr")
_PROCESSES = ("system", "exec", "fork", "forkpty", "spawn", "startfile")
# Our own packages count as installed, also where they are linked to a checkout.
_PACKAGES = INSTALLED + tuple(
    f"{Path(spec.origin).parent}{os.sep}"
    for name in ("lessoncheck", "lessoncheck_properties", "lessoncheck_reference")
    if (spec := importlib.util.find_spec(name)) and spec.origin
)


class Watcher:
    """Installed before any library loads, so that a fork inherits the notes on their loading."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = str(scratch)
        self.busy = threading.local()  # the watcher's own reading is not the lesson's
        self.well_known = (self.scratch, *STANDARD, *_PACKAGES)
        self.above_packages = {
            str(it) for at in _PACKAGES for it in Path(at, "x").resolve().parents
        }
        self.library_folders = library_folders()
        self.lesson_folder: Path | None = None  # a course may itself lie in one of those
        self.hears_joblib = False  # whether its workers report for themselves
        self.forget()
        self._note_installation()
        self._install()

    def forget(self) -> None:
        self.files: dict[str, str] = {}  # as they were when first seen
        self.listings: dict[str, str] = {}
        self.written: set[str] = set()
        self.appended: set[str] = set()
        self.before: dict[str, str] = {}  # the state of each file just before it was changed
        self.room = _MOST_KEPT
        self.originals: dict[str, str] = {}  # in base64, of files that it changed, for its repeats
        self.installed: set[str] = set()  # and whatever else is known by its size and times
        self.bundles: list[str] = []  # of those paths, which forks then have in common
        self.sources: list[str] = []  # of the lesson's cells and local modules
        self.variables: set[str] = set()
        # For each folder, what is there and what was sought.
        self.searches: dict[str, tuple[fingerprints.Modules, set[str]]] = {}
        self.modules: set[str] = set()  # loaded, and not yet traced to their files
        self.untraceable: str | None = None  # why the run depends on more than can be noted

    def _note_installation(self) -> None:
        self.modules.update(sys.modules)
        for folder in SITES:
            self.listings[folder] = fingerprints.listing_state(folder)
            names = fingerprints.entries(folder)
            self.installed.update(str(Path(folder, n)) for n in names if n.endswith(".pth"))

    def bundle_installed(self) -> None:
        """Thousands of paths as one text, whose files the cache looks at once for all lessons."""
        self.trace_modules()
        self.bundles.append("\0".join(sorted(self.installed)))
        self.installed = set()

    def summary(self) -> Event:
        self.bundle_installed()
        untraceable = self.untraceable or untraceable_code(self.sources)
        return self.summary_of_files() | {"installed": self.bundles, "untraceable": untraceable}

    def summary_of_files(self) -> Event:
        """Enough to repeat the run, but not to keep it."""
        with self.quietly():
            return {
                "files": self.files,
                "written": {path: fingerprints.file_state(path) for path in self.written},
                "appended": sorted(self.appended),
                "before": self.before,
                "originals": self.originals,
                "listings": self.listings,
                "installed": [],
                "variables": sorted(self.variables),
                "searches": {
                    folder: [sorted(names), fingerprints.importable(listing, names)]
                    for folder, (listing, names) in self.searches.items()
                },
                "untraceable": "it did not exit in time",
            }

    def trace_modules(self) -> None:
        names, self.modules = self.modules, set()
        for name in names:
            module = sys.modules.get(name)
            # Asked in the usual way, a lazy module would load itself.
            spec = (
                object.__getattribute__(module, "__dict__").get("__spec__")
                if issubclass(type(module), ModuleType)
                else None
            )
            if isinstance(spec, importlib.machinery.ModuleSpec) and spec.has_location:
                origin = str(spec.origin)
                if not (self.hears_joblib and spec.name.startswith("joblib.")):
                    self.untraceable = self.untraceable or untraceable_module(spec.name, origin)
                if not is_standard(origin) and origin not in self.files:
                    self.installed.add(origin)
                if origin.endswith(".py") and not origin.startswith(self.well_known):
                    with self.quietly(), suppress(OSError):
                        self.sources.append(Path(origin).read_text("utf-8", "replace"))

    def fork(self) -> int:
        """A fork of our own, which does not count as the lesson's starting a process."""
        # Python warns of BLAS threads, which have a handler for forks.
        with self.quietly(), warnings.catch_warnings(action="ignore"):
            return os.fork()

    @contextmanager
    def quietly(self) -> Iterator[None]:
        before, self.busy.now = getattr(self.busy, "now", False), True
        try:
            yield
        finally:
            self.busy.now = before

    def _outside(self, path: Any, dir_fd: int | None = None) -> str | None:
        """The absolute path, unless it is our own or a view of the hardware."""
        if getattr(self.busy, "now", False) or not isinstance(path, str | bytes | os.PathLike):
            return None
        if (name := os.fsdecode(path)) == os.devnull:  # which on Windows is no absolute path
            return None
        if len(name) > _LONGEST_PATH:  # IPython's `HTML(text)` asks whether its text names a file
            return None
        if dir_fd is not None and dir_fd >= 0:
            name = str(Path(self._path_of(dir_fd), name))
        if not name.startswith(self.well_known):
            try:
                name = str(Path(name).absolute())
            except OSError:  # the working folder has been removed
                return None
        is_ours = name.startswith(self.scratch) or any(part in name for part in _NOT_INPUTS)
        return None if is_ours or _SYSTEM.match(name) else name

    def _path_of(self, descriptor: int) -> str:
        with self.quietly(), suppress(OSError):
            return str(Path(f"/proc/self/fd/{descriptor}").readlink())
        self.untraceable = "it reaches files through a descriptor"
        return self.scratch

    def read(self, path: Any) -> None:
        name = self._outside(path)
        if name is None or name in self.files or name in self.written:
            return
        if name.startswith(_PACKAGES):
            self.installed.add(name)
        elif name in self.appended:
            self.files[name] = "growing"  # the next run would find more in it
        elif not name.startswith(STANDARD):
            with self.quietly():
                self.files[name] = fingerprints.file_state(name)

    def search(self, folder: str, modules: set[str]) -> list[str]:
        """Note an import's search of a folder, and give what it finds there."""
        name = folder if folder in self.searches else self._outside(folder)
        if name is None or (name + os.sep).startswith(self.well_known):
            return []
        if name not in self.searches:
            with self.quietly():
                self.searches[name] = fingerprints.modules_in(name), set()
        listing, names = self.searches[name]
        names |= modules
        found = fingerprints.importable(listing, modules)
        for entry in found:
            self.read(Path(name, entry))
            self.read(Path(name, entry, "__init__.py"))
        return found

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: Any = None) -> None:
        """The import system asks this first. It finds nothing, and only takes notes."""
        self.modules.add(name)
        folders = [at for at in path or sys.path if not f"{at}{os.sep}".startswith(self.well_known)]
        found = [self.search(folder, {name.rpartition(".")[2]}) for folder in folders]
        # Bytecode is matched to its source by size and whole seconds, so it can hide a quick edit.
        sys.dont_write_bytecode = any(found) or bool(sys.flags.dont_write_bytecode)

    def _examined(self, path: Any, dir_fd: int | None) -> None:
        if isinstance(path, int) and lesson_gets_metadata():
            path = self._path_of(path)
        if isinstance(path, str) and path in self.above_packages and ignores_the_file():
            return  # threadpoolctl resolves the path of every library that is loaded
        name = self._outside(path, dir_fd)
        if name is None or name.startswith(self.well_known):
            self.read(name)
        elif not ignores_the_file() or self._is_link(name):
            self.read(name)
            if lesson_gets_metadata():
                self.installed.add(name)

    def _is_link(self, name: str) -> bool:
        with self.quietly(), suppress(OSError, ValueError):
            return Path(name).is_symlink()
        return False

    def _opening(self, *arguments: Any, dir_fd: int | None = None, **options: Any) -> None:
        self.busy.dir_fd = dir_fd  # the audit event of `os.open` leaves it out

    def _opened(self, path: Any, mode: str | None, flags: int) -> None:
        if isinstance(path, str) and path.endswith(".pyc"):
            if not path.startswith(self.well_known):  # those are traced from their modules
                with suppress(ValueError):
                    path = importlib.util.source_from_cache(path)
                self.read(path)
            return
        writes = flags & (os.O_WRONLY | os.O_RDWR)
        name = self._outside(path, None if mode else getattr(self.busy, "dir_fd", None))
        if name is None:
            is_system = _SYSTEM.match(str(path)) and not getattr(self.busy, "now", False)
            if is_system and not writes and not called_by_library():
                self.untraceable = f"it reads {path}"
            return
        replaces = flags & os.O_TRUNC or (flags & os.O_APPEND and flags & os.O_WRONLY)
        if not writes or not replaces or flags & os.O_EXCL:
            self.read(name)
        if self.files.get(name) == fingerprints.PIPE:
            self.untraceable = f"{name} is a pipe"
        if writes:
            self.read(Path(name).parent)
            self._note_change(name, self.appended if flags & os.O_APPEND else self.written)

    def _listed(self, path: Any, *, with_metadata: bool = False) -> None:
        name = self._outside(self._path_of(path) if isinstance(path, int) else path or ".")
        if name is None or name.startswith(STANDARD + _PACKAGES):
            return
        caller = inspect.currentframe().f_back.f_back  # type: ignore[union-attr]
        if "importlib" not in caller.f_code.co_filename:  # type: ignore[union-attr]
            self.read(name)
            with self.quietly():
                if name not in self.listings and not self._is_new(name):
                    self.listings[name] = fingerprints.listing_state(name)
                if with_metadata and lesson_gets_metadata():
                    self.installed.update(str(Path(name, n)) for n in fingerprints.entries(name))

    def _changed(self, paths: list[tuple[int, int | None, bool]], *arguments: Any) -> None:
        for position, folder, depends_on_it in paths:
            if name := self._outside(arguments[position], folder and arguments[folder]):
                self.read(name if depends_on_it else None)
                self._note_change(name, self.written)

    def _note_change(self, name: str, changed: set[str]) -> None:
        if belongs_to_a_library(name, self.library_folders, self.lesson_folder):
            self.files.pop(name, None)  # the library makes it if it is missing
            return
        if name not in self.written and name not in self.appended:
            with self.quietly(), suppress(OSError):
                self.before[name] = fingerprints.file_state(name)
                path = Path(name)
                if path.is_file() and path.stat().st_size <= self.room:
                    self.room -= path.stat().st_size
                    self.originals[name] = base64.b64encode(path.read_bytes()).decode()
        changed.add(name)

    def _making_folder(self, path: Any, mode: int, dir_fd: int) -> None:
        if name := self._outside(path, dir_fd):
            self.read(name)  # a second `mkdir` would fail
            # Libraries make sure of their folders at every start, which changes nothing.
            if self._is_new(name):
                self._note_change(name, self.written)

    def _is_new(self, name: str) -> bool:
        return self.files.get(name) == "FileNotFoundError"

    def _connected(self, database: Any) -> None:
        name = os.fsdecode(database)
        if name.startswith("file:"):
            self.untraceable = "it opens a database by URI"
        for suffix in ("", "-wal", "-journal") if name else ():
            self.read(name + suffix)

    def _compiled(self, source: Any, filename: Any) -> None:
        is_named = isinstance(source, bytes) and isinstance(filename, str)
        if is_named and (filename.startswith(_CELL_FILES) or filename in self.files):
            self.sources.append(source.decode(errors="replace"))

    def _launched(self, program: Any, words: Any, *arguments: Any) -> None:
        if not is_hardware_query(program, words):
            self.untraceable = "it starts a process"

    def _forked(self, *arguments: Any) -> None:
        if not getattr(self.busy, "now", False):
            self.untraceable = "it starts a process"

    def _linked(self, library: Any) -> None:
        # threadpoolctl opens the libraries that are loaded already, to count their threads.
        is_ours = getattr(self.busy, "now", False)
        if library and not is_ours and "threadpoolctl" not in calling_file():
            self.untraceable = f"{library} is compiled, and may read files unseen"

    def _networked(self, *arguments: Any) -> None:
        if not is_socket_pair():
            self.untraceable = "it uses the network"

    def _install(self) -> None:
        handlers: dict[str, Callable[..., None]] = {
            "open": self._opened,
            "os.listdir": self._listed,
            "os.scandir": functools.partial(self._listed, with_metadata=True),
            "compile": self._compiled,
            "os.mkdir": self._making_folder,
            "sqlite3.connect": self._connected,
            "ctypes.dlopen": self._linked,
            "subprocess.Popen": self._launched,
            **{event: functools.partial(self._changed, at) for event, at in CHANGES.items()},
            **{f"socket.{event}": self._networked for event in NETWORK},
            **{f"os.{event}": self._forked for event in _PROCESSES},
            "os.posix_spawn": self._launched,
        }

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers:
                handlers[event](*arguments)

        sys.addaudithook(audit)
        sys.meta_path.insert(0, self)
        listen_before(os, "open", self._opening)
        listen_for_file_checks(self._examined)
        listen_for_variables(lambda name: self.variables.add(name))
