"""Lessons of one course that meet in a file, because one of them writes it."""

from collections import Counter
from collections.abc import Callable, Mapping
from os.path import realpath
from pathlib import Path
from typing import TypeVar

from lessoncheck.run.recording import Recording

Who = TypeVar("Who")
FileState = Callable[[str], str]


def entangled(recordings: Mapping[Who, Recording]) -> list[Who]:
    """Those that share a file which one of them writes, and so may have disturbed each other."""
    changed = set().union(*(recording.changed for recording in recordings.values()))
    touched = {who: (it.read | it.changed) & changed for who, it in recordings.items()}
    users = Counter(path for paths in touched.values() for path in paths)
    return [who for who, paths in touched.items() if any(users[path] > 1 for path in paths)]


def overtaken(
    recordings: Mapping[Who, Recording], file_state: FileState, listing_state: FileState
) -> list[Who]:
    """Those that looked before an earlier lesson had written: a course is taken in order."""
    found = []
    rewritten: set[str] = set()  # files, and the folders that hold them
    for who, recording in recordings.items():
        if rewritten and any(
            state(path) != was and realpath(path) in rewritten
            for kind, state in (("files", file_state), ("listings", listing_state))
            for path, was in recording.states(kind)
        ):
            found.append(who)
        rewritten |= _with_folders(recording.changed)
    return found


def missed(
    cached: Mapping[Who, Recording], everyone: list[Recording], file_state: FileState
) -> list[Who]:
    """Those of `cached` whose files are no longer as they left them, and may be needed."""
    lost = {
        who: paths
        for who, it in cached.items()
        if (paths := {realpath(p) for p, was in it.states("written") if file_state(p) != was})
    }
    if not lost or not all(recording.is_transparent for recording in everyone):
        return list(lost)
    sought = set().union(*(recording.read for recording in everyone))
    listed = set().union(*(recording.listed for recording in everyone))
    return [who for who, paths in lost.items() if paths & sought or _with_folders(paths) & listed]


def _with_folders(paths: set[str]) -> set[str]:
    return paths | {str(Path(path).parent) for path in paths}
