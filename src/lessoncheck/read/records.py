"""Find a lesson's lock and known faults, from any folder and under any new name."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, cast

from lessoncheck.model.errors import UnreadableLessonError
from lessoncheck.read import read_lesson
from lessoncheck.read.decoding import decode, read_bytes
from lessoncheck.read.discover import find_lessons, including_pages
from lessoncheck.read.sites import folders_above
from lessoncheck.stores.known import KNOWN_NAME, Known, load_known
from lessoncheck.stores.ledger import Ledger
from lessoncheck.stores.lock import LOCK_NAME, Lock, load_lock

# What an entry quotes: words that one block of its lesson has all of, and words it has most of.
Trace = tuple[str, str]
_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")
_MOST_WORDS = 0.75  # leaves room for a light edit, and for the markup that an entry leaves out
_SAMPLE = 5  # traces that show a file to be the same lesson, so that it need not be parsed
_TRIES = 200  # places in the raw file, for each of those


def current_lock(root: Path) -> Lock:
    """The lock in `root`, with each lesson under its present name."""
    return cast(Lock, _followed(load_lock, root, _stamp(root / LOCK_NAME)))


def current_known(root: Path) -> Known:
    return cast(Known, _followed(load_known, root, _stamp(root / KNOWN_NAME)))


def look_afresh() -> None:
    """Call as a command starts: within one, what was found of the project's files is kept."""
    for remembered in (_followed, _keepers, lessons_in, includers_in):
        remembered.cache_clear()


def root_for(lesson: Path, here: Path, default: Path, *, configured: bool) -> Path:
    """The folder, `here` or above the lesson, whose files list it; else where they would."""
    above = _keepers(lesson.parent.resolve())
    for current in (current_lock, current_known) if above != (here,) else ():
        for folder in (here, *above):
            ledger = current(folder)
            if ledger.lessons and ledger.name_of(lesson) in ledger.lessons:
                return folder
    return above[0] if above and not configured else default


@cache
def lessons_in(root: Path) -> list[Path]:
    return find_lessons([root])


@cache
def includers_in(root: Path) -> dict[str, Path]:
    """For each file that a page includes among other code, that page."""
    return {
        part: page.path
        for page in including_pages(lessons_in(root))
        if len(page.includes) > 1
        or any(not (it.skip or it.stands_for) for it in page.codes.values())
        for part in page.includes
    }


def _renames(root: Path, traces: Mapping[str, Sequence[Trace]]) -> dict[str, str]:
    """Where the lessons now are that have left their recorded paths. All paths are from `root`.

    A lesson is the one, of those without entries of their own, that has half its traces or more.
    """
    doubtful = [name for name in traces if not _has_stayed(root / name, traces[name])]
    moved = {name for name in doubtful if not _matches(root, {name: traces[name]}, [name])}
    names = (path.relative_to(root).as_posix() for path in lessons_in(root)) if moved else ()
    free = [name for name in names if name in moved or name not in traces]
    pairs: dict[str, str] = {}
    taken = set()
    for *_, old, new in _matches(root, {name: traces[name] for name in moved}, free):
        if old not in pairs and new not in taken:
            pairs[old] = new
            taken.add(new)
    return pairs


def _has_stayed(path: Path, traces: Sequence[Trace]) -> bool:
    """A quick look at the raw file. Where it fails, reading may yet show the same lesson."""
    try:
        text = decode(read_bytes(path))
    except UnreadableLessonError:
        return os.path.lexists(path)

    def is_there(trace: Trace) -> bool:
        must, may = map(_words, trace)
        longest, reach = max(sorted(must | may), key=len, default=""), 2 * len("".join(trace))
        starts = (it.start() for it in islice(re.finditer(re.escape(longest), text), _TRIES))
        around = (text[max(0, at - reach) : at + reach].replace("\\n", " ") for at in starts)
        return any(_fits(must, may, _words(it)) for it in around)

    return 2 * sum(map(is_there, traces[:_SAMPLE])) >= len(traces[:_SAMPLE])


def _matches(
    root: Path, traces: Mapping[str, Sequence[Trace]], names: Sequence[str]
) -> list[tuple[float, bool, str, str]]:
    """Each recorded name with each of `names` that may be its lesson, the likeliest first."""
    blocks = defaultdict(list)
    for name in names:
        with suppress(UnreadableLessonError):
            for words in (_words(block.text) for block in read_lesson(root / name).blocks):
                for word in words:
                    blocks[word].append((name, words))

    def holders(trace: Trace) -> set[str]:
        must, may = map(_words, trace)
        # Starting from the rarest word keeps a course that was renamed whole from being quadratic.
        rarest = min((blocks[word] for word in must or may if word in blocks), key=len, default=[])
        return {name for name, words in rarest if _fits(must, may, words)}

    return sorted(
        (-hits / len(own), Path(new).stem != Path(old).stem, old, new)
        for old, own in traces.items()
        for new, hits in Counter(name for trace in own for name in holders(trace)).items()
        if 2 * hits >= len(own)
    )


def _fits(must: set[str], may: set[str], words: set[str]) -> bool:
    return must <= words and len(may & words) >= _MOST_WORDS * len(may)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text))


@cache
def _followed(load: Callable[[Path], Ledger[Any]], root: Path, _stamp: object) -> Ledger[Any]:
    ledger = load(root)
    old = ledger.lessons
    traces = {name: [it.trace for it in old[name] if any(it.trace)] for name in old}
    new_names = _renames(root, traces)
    # A file that is still there keeps its entries as well: the other may be only a copy of it.
    left = new_names.keys() & ledger.gone()
    kept = {name: entries for name, entries in old.items() if name not in left}
    return replace(ledger, lessons=kept | {new: old[name] for name, new in new_names.items()})


def _stamp(path: Path) -> object:
    with suppress(OSError):
        status = path.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size
    return None


@cache
def _keepers(folder: Path) -> tuple[Path, ...]:
    """This folder and those above it in its repository that hold such files, nearest first."""
    names = LOCK_NAME, KNOWN_NAME
    above = folders_above(folder / LOCK_NAME)
    return tuple(it for it in above if any(os.path.lexists(it / name) for name in names))
