"""What the installed libraries offer, read from their files. Nothing is imported.

Patterns stand in for a parser, which would take longer than a whole check. They err towards
finding a name, so one that they miss is absent.
"""

import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

DISTRIBUTIONS = {
    "sklearn": "scikit-learn",
    "numpy": "numpy",
    "pandas": "pandas",
    "scipy": "scipy",
    "matplotlib": "matplotlib",
}
_WORD = re.compile(r"\w+")
_IMPORT = re.compile(r"\n *(?:from ([\w.]+) +)?import +(\([^)]*|.*)")
_DEFINED = re.compile(r"\n {0,8}(?:def |class |(?=[\w, ]+[:=]))(\w+(?:, \w+)*)")
_LISTED = re.compile(r"\n__all__\b[^=\n]*= *[\[(]([^\])]*)")
_MADE_ON_IMPORT = re.compile(r"globals\(\)(?:\.update|\[\w+\] =)|\bexec\(")


class Installed(NamedTuple):
    folder: Path  # that holds the package
    release: str  # such as "scikit-learn 1.6.1"


@cache
def installed(package: str) -> Installed | None:
    """A folder of that name beside a lesson has no record of its installation, so never counts."""
    name = DISTRIBUTIONS[package]
    for folder in map(Path, sys.path):
        for record in folder.glob(f"{name.replace('-', '_')}-*.dist-info"):
            if (folder / package).is_dir():
                return Installed(folder, f"{name} {record.stem.partition('-')[2]}")
    return None


@cache
def submodules(module: str) -> frozenset[str]:
    path = _path(module)
    files = path.iterdir() if path and path.is_dir() else ()
    return frozenset(file.name.partition(".")[0] for file in files)


@cache
def names_of_module(module: str) -> frozenset[str] | None:
    """None if they cannot all be known, as for compiled code."""
    text = _text(module)
    if not text or _MADE_ON_IMPORT.search(text):
        return None
    names = {*submodules(module)}
    names.update(_WORD.findall(" ".join(_DEFINED.findall(text) + _LISTED.findall(text))))
    for origin, imported in _imports(module):
        found = names_of_module(origin) if imported == ["*"] else imported
        if found is None:
            return None
        names.update(found)
    return frozenset(names)


def public_names(module: str) -> list[str]:
    """Those that are sure enough to suggest."""
    listed = _WORD.findall(" ".join(_LISTED.findall(_text(module))))
    return sorted(it for it in listed or names_of_module(module) or () if not it.startswith("_"))


@cache
def parameters(path: str, hops: int = 4) -> frozenset[str] | None:
    """Those of a function or class. None if it takes any keyword, or is not found."""
    module, _, name = path.rpartition(".")
    text = _text(module)
    if body := re.search(rf"\nclass {name}\b.*+((?:\n(?!class |def ).*+)*+)", text):
        signatures = re.findall(r"\n    def __init__\((.*?)\)(?::| ->)", body[1], re.DOTALL)
    else:
        signatures = re.findall(rf"\ndef {name}\((.*?)\)(?::| ->)", text, re.DOTALL)
    if signatures:
        joined = re.sub("#.*", "", "\n,".join(signatures))
        return None if "**" in joined else frozenset(re.findall(r"(?:^|,)\s*(\w+)", joined))
    for origin, imported in _imports(module) if hops and not body else ():
        if name in imported and origin:
            return parameters(f"{origin}.{name}", hops - 1)
    return None


def _imports(module: str) -> Iterator[tuple[str, list[str]]]:
    """Each import of a module: from where, and the words that follow."""
    package = module.split(".")[: None if submodules(module) else -1]
    for origin, imported in _IMPORT.findall(_text(module)):
        if dots := len(origin) - len(origin.lstrip(".")):
            origin = ".".join([*package[: len(package) + 1 - dots], origin[dots:]]).rstrip(".")
        if origin != module:
            yield origin, ["*"] if imported.startswith("*") else _WORD.findall(imported)


def _path(module: str) -> Path | None:
    parts = module.split(".")
    library = installed(parts[0]) if parts[0] in DISTRIBUTIONS else None
    return library.folder.joinpath(*parts) if library else None


@cache
def _text(module: str) -> str:
    """A module's source without its docstrings. Only its stub lists what NumPy compiles."""
    if path := _path(module):
        stem = path / "__init__" if path.is_dir() else path
        for suffix in (".pyi", ".py") if module.startswith("numpy") else (".py", ".pyi"):
            if (file := stem.with_suffix(suffix)).is_file():
                return "\n" + "".join(file.read_text("utf-8", "replace").split('"""')[::2])
    return ""
