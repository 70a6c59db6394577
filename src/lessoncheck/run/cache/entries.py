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
from dataclasses import dataclass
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

_LAYOUT = 2
# Python and compiled libraries read these without going through `os.environ`.
_READ_UNSEEN = re.compile(
    r"PYTHON|TZ$|LANG|LC_|LD_|DYLD_|G?OMP_|KMP_|MKL_|OPENBLAS_|BLIS_|VECLIB_|NPY_|NUMEXPR_"
)


@dataclass(frozen=True)
class Entry:
    recording: Recording
    repeat: Recording | None
    agreed: bool  # until then it only waits for a second run to compare with


class Cache:
    """It looks at each file once, so make a new one after a lesson has written any."""

    def __init__(self) -> None:
        self.file_state = functools.cache(fingerprints.file_state)
        self.stamp = functools.cache(fingerprints.stamp)
        self.listing_state = functools.cache(fingerprints.listing_state)
        self.modules_in = functools.cache(fingerprints.modules_in)

    def load(self, request: Request, job: Job) -> Entry | None:
        if not request.settings.cache:
            return None
        path = _path(request)
        try:
            kept = json.loads(gzip.decompress(path.read_bytes()))
            recordings = [Recording(**fields) for fields in kept["recordings"]]
            if kept["key"] != _key(job) or not self._is_current(recordings[0], kept["seal"], job):
                return None
            if not all(_answers_all(recording, job) for recording in recordings):
                return None
            entry = Entry(recordings[0], recordings[1] if recordings[1:] else None, kept["agreed"])
        except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError, AttributeError):
            return None
        with suppress(OSError):
            path.touch()
        return entry

    def store(self, request: Request, job: Job, entry: Entry) -> None:
        if not request.settings.cache:
            return
        path = _path(request)
        with suppress(OSError):  # a read-only project is merely slower
            if not entry.recording.cacheable:
                path.unlink(missing_ok=True)
                return
            recordings = [vars(entry.recording)]
            if entry.repeat:
                recordings.append({"events": entry.repeat.events, "plain": entry.repeat.plain})
            kept = {
                "key": _key(job),
                "seal": self._seal(entry.recording, job),
                "agreed": entry.agreed,
                "recordings": recordings,
            }
            path.parent.mkdir(exist_ok=True)
            if not (ignore := path.with_name(".gitignore")).exists():
                ignore.write_text("*\n")
            replace_file(path, gzip.compress(json.dumps(kept).encode(), compresslevel=1))

    def _is_current(self, recording: Recording, seal: str, job: Job) -> bool:
        return (
            all(self.file_state(path) == state for path, state in recording.states("files"))
            and all(self.listing_state(at) == state for at, state in recording.states("listings"))
            and all(
                fingerprints.importable(self.modules_in(folder), modules) == found
                for folder, (modules, found) in recording.states("searches")
            )
            and self._seal(recording, job) == seal
        )

    def _seal(self, recording: Recording, job: Job) -> str:
        """The state of what the lesson's process only named: packages and variables."""
        stamped = recording.names("installed")
        variables = sorted(recording.names("variables"))
        return digest(
            [*map(self.stamp, sorted(stamped)), *map(fingerprints.variable_state, variables)]
        )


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


def _path(request: Request) -> Path:
    name = digest([str(request.lesson.path.resolve()), sys.executable])[:32]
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
    # Probes change nothing, so a run serves any request whose probes it has answered.
    return digest([_LAYOUT, {**job, "calls": None}, sys.version, cores(), unseen, search_path])


def _answers_all(recording: Recording, job: Job) -> bool:
    answered = {event["id"] for event in recording.events if event["event"] == "answer"}
    return all(call["id"] in answered or call["optional"] for call in job["calls"])
