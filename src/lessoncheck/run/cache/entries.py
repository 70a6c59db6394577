"""Keep each lesson's last run, and give it back while nothing that it depended on has changed.

An entry is gzipped JSON: reading one executes nothing, and the checksum exposes any damage.
"""

import functools
import gzip
import json
import os
import re
import sys
import time
import zlib
from contextlib import suppress
from pathlib import Path

from lessoncheck.model.run import Request
from lessoncheck.run.cache import fingerprints
from lessoncheck.run.cache.fingerprints import CACHE_FOLDER
from lessoncheck.run.job import Job, digest
from lessoncheck.run.limits import MIB
from lessoncheck.run.processes import cores
from lessoncheck.run.recording import Recording
from lessoncheck.stores.atomic import replace_file

MOST_BYTES = 512 * MIB
MOST_DAYS = 30  # since an entry was last used

_LAYOUT = 6
# Python and compiled libraries read these without going through `os.environ`.
_READ_UNSEEN = re.compile(
    r"PYTHON|TZ$|LANG|LC_|LD_|DYLD_|G?OMP_|KMP_|MKL_|OPENBLAS_|BLIS_|VECLIB_|NPY_|NUMEXPR_"
)


class Cache:
    def __init__(self) -> None:
        self.last_seconds: dict[Path, float] = {}  # by lesson, also if its entry is out of date
        self.leftovers: dict[Path, list[str]] = {}  # by lesson: inputs that its last run changed
        self.forget_files()

    def forget_files(self) -> None:
        """It looks at each file once, so call this after a lesson has written any."""
        self.file_state = functools.cache(fingerprints.file_state)
        self.bundle_state = functools.cache(fingerprints.bundle_state)
        self.listing_state = functools.cache(fingerprints.listing_state)
        self.modules_in = functools.cache(fingerprints.modules_in)

    def load(self, request: Request, job: Job) -> Recording | None:
        if not request.settings.cache:
            return None
        path = entry_path(request)
        try:
            kept = json.loads(gzip.decompress(path.read_bytes()))
            recording = Recording(**kept["recording"])
            self.last_seconds[request.lesson.path] = recording.seconds
            self.leftovers[request.lesson.path] = [
                file for file, left in recording.rewritten.items() if self.file_state(file) == left
            ]
            if kept["key"] != _key(job) or not recording.answers(job):
                return None
            if not self._is_current(recording, kept["seal"]):
                return None
        except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError, AttributeError):
            return None
        with suppress(OSError):
            path.touch()
        return recording

    def store(self, request: Request, job: Job, recording: Recording) -> None:
        if not request.settings.cache:
            return
        path = entry_path(request)
        with suppress(OSError):  # a read-only project is merely slower
            if not recording.cacheable:
                path.unlink(missing_ok=True)
                return
            kept = {
                "key": _key(job),
                "seal": self._seal(recording),
                "recording": vars(recording) | {"originals": {}},
            }
            path.parent.mkdir(exist_ok=True)
            if not (ignore := path.with_name(".gitignore")).exists():
                ignore.write_text("*\n")
            replace_file(path, gzip.compress(json.dumps(kept).encode(), compresslevel=1))

    def stale_inputs(self, recording: Recording) -> set[str]:
        """The files and folders that are no longer as the run first found them."""
        return {
            os.path.realpath(path)
            for kind, state in (("files", self.file_state), ("listings", self.listing_state))
            for path, was in recording.states(kind)
            if state(path) != was
        }

    def _is_current(self, recording: Recording, seal: str) -> bool:
        return (
            not self.stale_inputs(recording)
            and all(
                fingerprints.importable(self.modules_in(folder), modules) == found
                for folder, (modules, found) in recording.states("searches")
            )
            and self._seal(recording) == seal
        )

    def _seal(self, recording: Recording) -> str:
        """The state of what the lesson's process only named: packages and variables."""
        bundles = map(self.bundle_state, sorted(recording.names("installed")))
        variables = map(fingerprints.variable_state, sorted(recording.names("variables")))
        return digest([*bundles, *variables])


def prune(root: Path) -> None:
    """Drop what has long been unused, then the least recently used of what does not fit."""
    with suppress(OSError):
        files = [
            path
            for path in (root / CACHE_FOLDER).iterdir()
            if re.match(r"\.?[0-9a-f]{32}", path.name)
        ]
        room = MOST_BYTES
        for status, path in sorted(((p.stat(), p) for p in files), key=lambda f: -f[0].st_mtime):
            room -= status.st_size
            if room < 0 or time.time() - status.st_mtime > MOST_DAYS * 24 * 3600:
                path.unlink()


def entry_path(request: Request) -> Path:
    name = digest([str(request.lesson.path.resolve()), sys.prefix, sys.version])[:32]
    return request.settings.root / CACHE_FOLDER / f"{name}.gz"


def _key(job: Job) -> str:
    unseen = {name: value for name, value in os.environ.items() if _READ_UNSEEN.match(name)}
    search_path = [
        (
            str(Path(at).absolute()),
            [name for name in fingerprints.entries(at) if name.endswith("-info")],
        )
        for at in filter(None, unseen.get("PYTHONPATH", "").split(os.pathsep))
    ]  # with the name and version of each package that is installed there
    return digest([_LAYOUT, {**job, "calls": None}, sys.version, cores(), unseen, search_path])
