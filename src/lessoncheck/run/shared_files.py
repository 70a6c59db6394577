"""Lessons of one course that meet in a file, because one of them writes it."""

import re
from collections import defaultdict
from collections.abc import Container, Mapping
from os.path import realpath
from pathlib import Path

from lessoncheck.run.cache.entries import Cache
from lessoncheck.run.cache.fingerprints import ABSENT, entries
from lessoncheck.run.job import Job, digest
from lessoncheck.run.recording import Recording
from lessoncheck.source.flow import FILE_NAME, WRITES_A_FILE

_NAMED = re.compile(r"\s*(\w+) *= *(?:\w*Path\()?" + FILE_NAME.pattern + r"\)?\s*(?:#.*)?")
_MAKES_A_FOLDER = re.compile(r"\b(?:mkdir|makedirs)\(")


def ready(jobs: Mapping[Path, Job]) -> list[Path]:
    """Those that can run side by side now: as far as the code shows, no earlier one meets them."""
    found, read, written = [], set[str](), set[str]()
    for path, job in jobs.items():
        reads, writes = _files_named(job)
        if reads.isdisjoint(written) and writes.isdisjoint(read):
            found.append(path)
        read |= reads
        written |= writes
    return found


def _files_named(job: Job) -> tuple[set[str], set[str]]:
    reads: set[str] = set()
    writes: set[str] = set()
    variables: dict[str, str] = {}
    for line in (line for cell in job["cells"] for line in cell["source"].split("\n")):
        if named := _NAMED.fullmatch(line):
            variables[named[1]] = named[2]
        elif line.startswith(("%%writefile ", "%%file ")):
            writes.add(line.split()[-1])
        else:
            names = FILE_NAME.findall(line)
            names += (variables[word] for word in re.findall(r"\w+", line) if word in variables)
            (writes if names and WRITES_A_FILE.search(line) else reads).update(names)
            reads.update(f"{it}.py" for it in re.findall(r"^(?:from|import) (\w+)", line))
    folder = Path(job["cwd"])
    return {realpath(folder / it) for it in reads}, {realpath(folder / it) for it in writes}


def overtaken(
    recordings: Mapping[Path, Recording], ran: Container[Path], cache: Cache
) -> list[Path]:
    """Those that looked before an earlier lesson had written: a course is taken in order."""
    writes = {path: with_folders(it.changed) for path, it in recordings.items() if path in ran}
    last_writer = {file: path for path, files in writes.items() for file in files}
    found = []
    final: set[str] = set()  # files and folders that are as the lessons so far have left them
    for path, recording in recordings.items():
        if final and cache.stale_inputs(recording) & final:
            found.append(path)
        final.update(file for file in writes.get(path, ()) if last_writer[file] == path)
    return found


def seen_too_early(recordings: Mapping[Path, Recording]) -> dict[Path, dict[str, str]]:
    """Those that saw what a later lesson wrote, with the state that each such file should have."""
    before, after = defaultdict(list), defaultdict(list)  # for each file, in the lessons' order
    for recording in recordings.values():
        left = recording.real_states("written")
        for file, state in recording.real_states("before").items():
            before[file].append(state)
            after[file].append(left.get(file))
    # A file began in the state that no lesson left it in.
    due = {
        file: next((s for s in was if s not in after[file]), was[0]) for file, was in before.items()
    }
    # To see a file as it began is to see no lesson's work, unless one restores it.
    untouched = {file: state for file, state in due.items() if state not in after[file]}
    found = {}
    for path, recording in recordings.items():
        if not due:
            break
        seen = recording.real_states("files")
        early = {
            file: due[file]
            for file in seen.keys() & due.keys()
            if seen[file] not in (due[file], untouched.get(file), "growing")
        }
        for folder, listing in recording.real_states("listings").items():
            names = {name: str(Path(folder, name)) for name in entries(folder)}
            unborn = {name: file for name, file in names.items() if due.get(file) == ABSENT}
            if listing != digest([name for name in names if name not in unborn]):
                early |= dict.fromkeys(unborn.values(), ABSENT)
        # One that it changed itself counts only if a later lesson changed it too.
        own = recording.real_states("before")
        if early := {file: it for file, it in early.items() if len(after[file]) > (file in own)}:
            found[path] = early
        left = recording.real_states("written")
        for file in recording.real_states("before").keys() & due.keys():
            after[file].pop(0)
            if after[file] and file in left:
                due[file] = left[file]
            else:  # no later lesson changes it, or what this one appended is not known
                del due[file]
    return found


def without_own_folders(files: set[str], job: Job) -> list[str]:
    """A lesson that makes its folders loses nothing if another has made them first."""
    makes_folders = any(_MAKES_A_FOLDER.search(cell["source"]) for cell in job["cells"])
    return sorted(it for it in files if not (makes_folders and Path(it).is_dir()))


def missed(
    kept: Mapping[Path, Recording], everyone: Mapping[Path, Recording | Job], cache: Cache
) -> set[Path]:
    """Those of `kept` whose files are no longer as they left them, and may be needed."""
    lost = {
        who: paths
        for who, it in kept.items()
        if (paths := {realpath(p) for p, was in it.states("written") if cache.file_state(p) != was})
    }
    read, listed = set[str](), set[str]()
    for other in everyone.values() if lost else ():
        if not isinstance(other, Recording):
            read |= _files_named(other)[0]
        elif other.is_transparent:
            read |= other.read
            listed |= other.listed
        else:
            return set(lost)
    return {who for who, paths in lost.items() if paths & read or with_folders(paths) & listed}


def with_folders(paths: set[str]) -> set[str]:
    return paths | {str(Path(path).parent) for path in paths}
