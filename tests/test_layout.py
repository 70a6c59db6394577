"""Imports between the four packages go one way."""

import ast
import sys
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
