"""The project files of Quarto, Jupyter Book, MyST, Sphinx and MkDocs. None of them is ever run."""

import ast
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lessoncheck.model.errors import UnreadableLessonError
from lessoncheck.read.decoding import decode, read_bytes

_TOOLS = {
    "_quarto.yml": "quarto",
    "_quarto.yaml": "quarto",
    "_config.yml": "book",
    "myst.yml": "myst",
    "conf.py": "sphinx",
    "mkdocs.yml": "mkdocs",
    "mkdocs.yaml": "mkdocs",
}
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_MAX_YAML = 100_000  # characters; the parser is slow, and options are a few lines
_MAX_ALIASES = 12  # each one can multiply the size of what it repeats


class Site(NamedTuple):
    file: Path
    options: dict[str, Any]


def sites_of(path: Path) -> dict[str, Site]:
    """By tool, the nearest project file above a path, within its repository."""
    sites = {}
    for folder in folders_above(path):
        for name, tool in _TOOLS.items():
            if tool not in sites and os.path.isfile(f"{folder}/{name}"):  # noqa: PTH113
                sites[tool] = Site(folder / name, options_in(folder / name))
    return sites


def folders_above(path: Path) -> Iterator[Path]:
    """From the one that holds a path up to its repository."""
    for folder in (path.parent.resolve() / path.name).parents:
        yield folder
        if os.path.lexists(f"{folder}/.git"):
            return


def project_of(path: Path) -> Path:
    """The nearest folder that shows itself to be a project, or else the file's own."""
    marks, home = (".git", "pyproject.toml", *_TOOLS), Path.home().resolve()
    folders = (it for it in folders_above(path) if not home.is_relative_to(it))
    marked = (it for it in folders if any(os.path.lexists(it / mark) for mark in marks))
    return next(marked, path.parent.resolve())


def is_left_out(path: Path) -> bool:
    """Whether the project says that this file or folder is none of its pages."""
    sites, real = sites_of(path), path.parent.resolve() / path.name
    if path.name.startswith("_") and ("quarto" in sites or path.suffix.lower() == ".qmd"):
        return True
    for file, options in sites.values():
        project = section(options, "project")
        globs = [*listed(options, "exclude_patterns"), *listed(project, "exclude")]
        globs += [glob[1:] for glob in listed(project, "render") if glob.startswith("!")]
        if any(_matches(glob, real.relative_to(file.parent).as_posix()) for glob in globs):
            return True
    return False


def _matches(glob: str, name: str) -> bool:
    parts = re.split(r"(\*\*/?|[*?])", re.sub(r"\*{3,}", "**", glob).removeprefix("./").strip("/"))
    return bool(re.fullmatch("".join(_WILDCARDS.get(it) or re.escape(it) for it in parts), name))


def section(data: object, key: str) -> dict[str, Any]:
    value = data.get(key) if isinstance(data, dict) else None
    return value if isinstance(value, dict) else {}


def listed(data: dict[str, Any], key: str) -> list[str]:
    """The strings under a key that holds one, or a list of them."""
    values = data.get(key) if isinstance(data.get(key), list | tuple) else [data.get(key)]
    return [value for value in values or () if isinstance(value, str)]


def options_in(file: Path) -> dict[str, Any]:
    try:
        text = decode(read_bytes(file))
    except UnreadableLessonError:
        return {}
    return _constants(text) if file.suffix == ".py" else load_yaml(text)


@cache
def _constants(source: str) -> dict[str, Any]:
    """The names that a module binds to literal values."""
    found = {}
    with suppress(SyntaxError, RecursionError, MemoryError):
        for statement in ast.parse(source).body:
            match statement:
                case ast.Assign([ast.Name(name)], it) | ast.AnnAssign(ast.Name(name), _, it) if it:
                    with suppress(ValueError, TypeError):
                        found[name] = ast.literal_eval(it)
    return found


@cache
def load_yaml(text: str) -> dict[str, Any]:
    """The mapping in a text, with every value as a string. Invalid YAML sets no options."""
    import yaml

    try:
        events = yaml.parse(text, yaml.BaseLoader) if "*" in text else ()
        fits = len(text) < _MAX_YAML and (
            sum(isinstance(event, yaml.AliasEvent) for event in events) <= _MAX_ALIASES
        )
        data = yaml.load(text, yaml.BaseLoader) if fits else None
    except (yaml.YAMLError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}
