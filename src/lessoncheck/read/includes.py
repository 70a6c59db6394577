"""Files that a lesson pulls in. They are read as if their text stood in its place.

In every tool a path starts from the page or the project, even inside an included file.
"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from lessoncheck.model.errors import UnreadableLessonError
from lessoncheck.read.decoding import MAX_TEXT_BYTES, decode, read_bytes
from lessoncheck.read.draft import Draft, Reader
from lessoncheck.read.lines import LINE_END, Line, Lines, position, split_lines
from lessoncheck.read.markers import Marks
from lessoncheck.read.sites import listed, project_of, section

SHORTCODE = r"""\{\{<\ *+include\ ++["']?(?P<file>[^"'>]+?)["']?\ *+>\}\}"""
SNIPPET = r"""-++8<-++(?:[ \t]++(?P<quote_>["'])(?P<snippet>.+)(?P=quote_))?\s*$"""
INCLUDE = re.compile(rf"[ \t]*+(?:{SHORTCODE}|{SNIPPET})")
_SECTION = re.compile(r"-8<-++[ \t]++\[ *+(start|end) *+: *+([\w-]++) *+\]")
_LEAST_COST = 5_000  # characters that an include counts for, so that empty ones end as well


class _NotIncludedError(Exception):
    """The file is not read, and the tool would go on without it. The message says why."""


@contextmanager
def borrowing(draft: Draft, place: Lines, *, hidden: bool) -> Iterator[None]:
    """What is read meanwhile comes from other files, and will be located at `place`."""
    blocks, markers = len(draft.blocks), len(draft.markers)
    try:
        yield
    except _NotIncludedError as error:
        draft.add_code(place, Marks(skip=str(error)), "text")
    else:
        borrowed = range(blocks, len(draft.blocks))
        draft.borrowed |= dict.fromkeys(borrowed, (position(place, draft.cell), hidden))
        del draft.markers[markers:]


def add_file(draft: Draft, line: Line, options: Mapping[str, object], read: Reader) -> None:
    """Sphinx's `include` directive, or the `load` of a MyST cell."""
    target = str(options.get("load", line.text)).strip()
    with borrowing(draft, [line], hidden="load" not in options):
        folder = _base(draft, target, "sphinx", "book", "myst")
        with _opened(draft, target, [folder], required="load" in options) as text:
            start, end = (_number(str(options.get(key))) for key in ("start-line", "end-line"))
            part = "\n".join(text[start:end])
            after, before = (str(options.get(key, "")) for key in ("start-after", "end-before"))
            if after not in part or before not in part:
                raise _NotIncludedError(f"includes a part of {target} that it does not have")
            part = part.partition(after)[2] if after else part
            read(split_lines(part.partition(before)[0] if before else part), draft)


def expanded(draft: Draft, lines: Lines) -> Lines:
    """With the files in place of Quarto's includes and MkDocs's snippets."""
    return split_lines("\n".join(_expand(draft, [line.text for line in lines])))


def _expand(draft: Draft, lines: Sequence[str]) -> Iterator[str]:
    in_list = False  # between two bare markers, each line names a snippet
    for line in lines:
        found, name = INCLUDE.match(line), line.strip()
        if found and found["file"]:
            folder = _base(draft, found["file"], "quarto")
            with _opened(draft, found["file"], [folder], required=draft.is_quarto) as text:
                yield from _expand(draft, text)
        elif found and not found["snippet"]:
            in_list = not in_list
        elif found or in_list:
            name, margin = found["snippet"] if found else name, line[: line.find(name)]
            yield from (margin + text for text in _snippet(draft, name))
        else:
            yield line


def _snippet(draft: Draft, written: str) -> Iterator[str]:
    if not written or written.startswith(";"):  # how one is turned off
        return
    if "://" in written:
        raise _NotIncludedError(f"includes {written}, which is not fetched")
    folders, required = [Path.cwd(), draft.path.parent], False
    if site := draft.sites.get("mkdocs"):
        extensions = site.options.get("markdown_extensions")
        entries = extensions if isinstance(extensions, list) else [extensions]
        options = next(filter(None, (section(it, "pymdownx.snippets") for it in entries)), {})
        names = listed(options, "base_path") or ["."]
        names = [re.sub(r"^\$config_dir", ".", it).replace("$docs_dir", "docs") for it in names]
        folders = [site.file.parent / name for name in names]
        required = str(options.get("check_paths")).lower() == "true"
    target, _, part = written.partition(":")
    with _opened(draft, target, folders, required=required) as text:
        if part[:1].isalpha():
            marks = [_SECTION.search(line) for line in text]
            edges = [at for at, mark in enumerate(marks) if mark and mark[2] == part]
            if not edges:
                raise _NotIncludedError(f"includes a section of {target} that it does not have")
            text = text[edges[0] : edges[1] if edges[1:] else None]
        elif part:  # lines count from 1, and from -1 at the end
            spans = [map(_number, span.partition(":")[::2]) for span in part.split(",")]
            text = [it for a, b in spans for it in text[a - 1 if a and a > 0 else a : b]]
        yield from _expand(draft, [line for line in text if not _SECTION.search(line)])


def _number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"-?[0-9]{1,9}", text.strip()) else None


def _base(draft: Draft, target: str, *tools: str) -> Path:
    if not target.startswith("/"):
        return draft.path.parent
    roots = (draft.sites[tool].file.parent for tool in tools if tool in draft.sites)
    return next(roots, None) or project_of(draft.path)


@contextmanager
def _opened(
    draft: Draft, target: str, folders: Sequence[Path], *, required: bool
) -> Iterator[list[str]]:
    """The lines of a file. If it is `required`, the tool builds no page without it."""
    names = (str(folder / target.lstrip("/")).replace("\0", "?") for folder in folders)
    paths = [Path(os.path.realpath(name)) for name in names]
    if not draft.trusted:
        paths = [path for path in paths if path.is_relative_to(project_of(draft.path))]
    if not paths:
        raise _NotIncludedError(f"includes {target}, which lies outside the project")
    path = next(filter(os.path.lexists, paths), paths[0])
    try:
        if path in draft.including:
            raise UnreadableLessonError("that file includes itself")
        text = decode(read_bytes(path))
    except UnreadableLessonError as error:
        cause = error if os.path.lexists(path) else "there is no such file"
        if required:
            raise UnreadableLessonError(f"it includes {target}, but {cause}") from error
        raise _NotIncludedError(f"includes {target}, but {cause}") from error
    draft.included_size += max(len(text), _LEAST_COST)
    if draft.included_size > MAX_TEXT_BYTES:
        raise UnreadableLessonError("it includes too much; split the lesson")
    draft.included.add(str(path))
    draft.including.append(path)
    try:
        with draft.nested():
            yield LINE_END.split(text.removesuffix("\n").removesuffix("\r"))
    finally:
        draft.including.pop()
