"""Imports go one way, which keeps the reference an independent witness."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("package", "barred"),
    [
        ("lessoncheck_reference", {"sklearn", "pandas", "lessoncheck", "lessoncheck_properties"}),
        ("lessoncheck_properties", {"sklearn", "lessoncheck"}),
    ],
)
def test_what_a_package_leaves_unloaded(package, barred):
    code = f"import sys, {package}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not barred & set(loaded)
