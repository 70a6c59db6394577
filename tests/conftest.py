import os
from pathlib import Path

import pytest

from projects import Project

CHECKOUT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def five_lessons():
    """The folder with the text of the five audited lessons, which is not part of the project."""
    folder = Path(os.environ.get("LESSONCHECK_LESSONS", CHECKOUT / "../shared/lessons")).resolve()
    if not folder.is_dir():
        pytest.skip(f"the lessons' text is not at {folder}; set LESSONCHECK_LESSONS")
    return folder


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    return Project(tmp_path)
