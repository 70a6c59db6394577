"""Imports go one way: between the four packages, and between the layers of the engine."""

import ast
import sys
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent
OURS = {"lessoncheck", "lessoncheck_claims", "lessoncheck_properties", "lessoncheck_reference"}


def imported_by(folder):
    files = (CHECKOUT / folder).rglob("*.py")
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    return {name.partition(".")[0] for name in names} - sys.stdlib_module_names


def test_the_reference_needs_only_numpy_and_scipy():
    assert imported_by("reference") - {"lessoncheck_reference"} == {"numpy", "scipy"}


@pytest.mark.parametrize(
    ("folder", "allowed"),
    [("src", {"lessoncheck"}), ("properties", {"lessoncheck_properties", "lessoncheck_reference"})],
)
def test_no_package_imports_one_above_it(folder, allowed):
    assert imported_by(folder) & OURS <= allowed


ENGINE = CHECKOUT / "src" / "lessoncheck"
# Low to high. A part imports only itself and the parts in the rows above it here.
LAYERS = (
    ("options", "model"),
    ("text",),
    ("source", "stores"),
    ("read",),
    ("run", "edit"),
    ("claims",),
    ("rules",),
    ("config", "explain"),
    ("pipeline",),
    ("report",),
    ("fixing", "review"),
    ("course",),
    ("audit",),
    ("history", "pytest_lessons"),
    ("cli", "pytest_plugin"),
    ("__main__",),
)
RANKS = {part: rank for rank, parts in enumerate(LAYERS) for part in parts}
# These only hand out the public names, wherever those live.
ENTRY_POINTS = {"lessoncheck", "lessoncheck.report.html"}


def module_name(file):
    parts = file.relative_to(ENGINE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


@pytest.fixture(scope="module")
def engine_imports():
    """For each module of the engine, those that it imports, inside functions too."""
    files = {module_name(file): file for file in ENGINE.rglob("*.py")}
    graph = {}
    for module, file in files.items():
        names = set()
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{module} has a relative import"
                for inner in (f"{node.module}.{alias.name}" for alias in node.names):
                    names.add(inner if inner in files else node.module)
        graph[module] = names & files.keys() - ENTRY_POINTS
    return graph


def part_of(module):
    return module.split(".")[1]


def test_no_part_of_the_engine_imports_one_above_it(engine_imports):
    upward = [
        f"{module} imports {imported}"
        for module in engine_imports.keys() - ENTRY_POINTS
        for imported in engine_imports[module]
        if part_of(imported) != part_of(module)
        and RANKS[part_of(imported)] >= RANKS[part_of(module)]
    ]
    assert sorted(upward) == []


def test_the_engine_has_no_import_cycle(engine_imports):
    assert len(list(TopologicalSorter(engine_imports).static_order())) == len(engine_imports)


def test_running_knows_no_finding(engine_imports):
    about_findings = {"lessoncheck.model.finding", "lessoncheck.model.rule"}
    knowing = [module for module, imported in engine_imports.items() if imported & about_findings]
    assert knowing
    assert [module for module in knowing if module.startswith("lessoncheck.run")] == []


def test_only_the_audit_knows_the_bundled_claims():
    files = [file for file in ENGINE.rglob("*.py") if b'"lessoncheck_claims"' in file.read_bytes()]
    assert {file.relative_to(ENGINE).parts[0] for file in files} == {"audit"}


def test_no_two_modules_share_a_name():
    names = Counter(file.name for file in ENGINE.rglob("[!_]*.py"))
    assert [name for name, count in names.items() if count > 1] == []
