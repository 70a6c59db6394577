"""Which of a lesson's imports can be done ahead of it without its being able to tell."""

import ast
import re
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeVar

from lessoncheck.source.names import parse_cell

_Key = TypeVar("_Key")

# Libraries that are safe to fork once imported, with the rough cost of the import.
_COSTS = {
    "numpy": 1000,  # cheap, but everything else needs it, so it goes first
    "sklearn": 100,
    "scipy": 10,
    "pandas": 25,
    "matplotlib": 20,
    "seaborn": 15,
    "statsmodels": 15,
}
# Importing these changes what came before: colour maps, warning filters, attributes of `np`.
_ONLY_WHEN_OPENING = ("seaborn", "statsmodels", "numpy.", "pandas.")
_IMPLIED = {"seaborn": ("pandas", "matplotlib", "matplotlib.pyplot"), "statsmodels": ("scipy",)}
# Often imported among those, and loading them changes nothing for what follows.
_WITHOUT_EFFECT = sys.stdlib_module_names | {"IPython", "joblib", "mpl_toolkits", "PIL", "tqdm"}
# After a bare `import urllib`, whether `urllib.request` works depends on what else is loaded.
_SHOW_SUBMODULES = frozenset(
    {"concurrent", "email", "html", "http", "importlib", "logging", "multiprocessing", "unittest"}
    | {"urllib", "xml", "ctypes", "sklearn", "scipy", "matplotlib", "statsmodels"}
)
_INSPECTS_MODULES = re.compile(
    r"\bmodules\b|\b(?:dir|vars|__import__)\(|\bsklearn import .*utils|threadpool"
)
_AFFECTS_IMPORTS = re.compile(
    r"environ|putenv|\bimport\b|\bsys\b(?!\.version)|chdir|setattr|\b(?:exec|open)\(|write"
    r"|(?:warnings|filter)\(.error"
    r"|(?<!\.)\b(?:random\.)?seed\("  # some imports draw from Python's own generator
    r"|^[ \t]*(?:!|%(?!matplotlib|time))",
    re.MULTILINE,
)


class Imports(NamedTuple):
    modules: frozenset[str]
    blind_to_modules: bool  # the lesson cannot tell whether more of scikit-learn is loaded


def preloadable(sources: list[str]) -> Imports:
    whole = "\n".join(sources)
    blind_to_modules = not _INSPECTS_MODULES.search(whole) and not any(map(_binds_package, sources))
    modules: set[str] = set()
    opening = True
    for text, statement in _statements(sources):
        if statement is None or (_AFFECTS_IMPORTS.search(text) and not _imported(statement)):
            break
        names = ["matplotlib.pyplot"] if text.startswith("%matplotlib") else _imported(statement)
        opening = opening and bool(names)
        packages = {name.partition(".")[0] for name in names}
        if not (opening or blind_to_modules) or packages - _COSTS.keys() - _WITHOUT_EFFECT:
            break  # an unknown module might do anything as it loads
        for name in names:
            if opening or not name.startswith(_ONLY_WHEN_OPENING):
                modules.update(_steps(name))
    return Imports(frozenset(modules), blind_to_modules)


def plans(imports: Mapping[_Key, Imports]) -> dict[_Key, frozenset[str]]:
    """What to load ahead of each lesson.

    scikit-learn loads any of its subpackages on first use, so the ones in demand are loaded once
    for all the lessons that use it.
    """
    demand = Counter(module for each in imports.values() for module in each.modules)
    shared = {m for m, count in demand.items() if count > 1 and re.fullmatch(r"sklearn\.\w+", m)}
    return {
        index: each.modules | shared
        if each.blind_to_modules and "sklearn" in each.modules
        else each.modules
        for index, each in imports.items()
    }


def branches(wanted: Mapping[int, frozenset[str]]) -> list[dict[int, frozenset[str]]]:
    """Group the lessons by the import whose sharing saves most. The rest stand alone."""
    groups = []
    rest = dict(wanted)
    while True:
        demand = Counter(module for modules in rest.values() for module in modules)
        savings = {module: (count - 1) * _cost(module) for module, count in sorted(demand.items())}
        best = max(savings, key=savings.__getitem__, default=None)
        if best is None or not savings[best]:
            break
        groups.append({index: rest.pop(index) for index in list(rest) if best in rest[index]})
    return sorted(groups + [{index: modules} for index, modules in rest.items()], key=min)


def _cost(module: str) -> int:
    package, dot, _ = module.partition(".")
    return min(_COSTS[package], 5) if dot else _COSTS[package]


def _statements(sources: list[str]) -> Iterable[tuple[str, ast.stmt | None]]:
    for source in sources:
        tree = parse_cell(source)
        if tree is None:
            yield source, None
            continue
        lines = source.split("\n")
        for statement in tree.body:
            is_docstring = isinstance(statement, ast.Expr) and isinstance(
                statement.value, ast.Constant
            )
            if not is_docstring:
                yield "\n".join(lines[statement.lineno - 1 : statement.end_lineno]), statement


def _imported(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Import(names=aliases):
            return [alias.name for alias in aliases]
        case ast.ImportFrom(module=str(module), names=aliases, level=0):
            # What comes straight from a package may be a module of it.
            members = [f"{module}.{alias.name}" for alias in aliases if alias.name != "*"]
            return [module] if "." in module else [module, *members]
    return []


def _steps(name: str) -> list[str]:
    parts = name.split(".")
    if parts[0] not in _COSTS or "experimental" in parts:
        return []
    prefixes = [".".join(parts[: count + 1]) for count in range(len(parts))]
    return ["numpy", *_IMPLIED.get(parts[0], ()), *prefixes]


def _binds_package(source: str) -> bool:
    """Whether it gets hold of a package whose attributes show which of its modules are loaded."""
    tree = parse_cell(source) if "import" in source else None
    for node in ast.walk(tree) if tree else ():
        for alias in node.names if isinstance(node, ast.Import) else ():
            bound = alias.name if alias.asname else alias.name.partition(".")[0]
            package = bound.partition(".")[0]
            known = package in _COSTS or package in sys.stdlib_module_names
            if bound in _SHOW_SUBMODULES or not known:
                return True
    return False
