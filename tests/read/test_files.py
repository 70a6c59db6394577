import hashlib
import os

import pytest

from lessoncheck.model.errors import UnreadableLessonError
from lessoncheck.read import read_lesson
from lessoncheck.read.decoding import MAX_TEXT_BYTES
from read.support import code_cell, notebook, read, running


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.md", "fine\ncafé".encode("cp1252"), "not UTF-8.*line 2"),
        ("a.md", "text".encode("utf-16"), "not UTF-8"),
        ("a.txt", b"PK\x03\x04\x00\x00", "binary"),
        ("a.ipynb", b"", "empty"),
        ("a.ipynb", b'{"cells": [', "not valid JSON.*line 1"),
        ("a.ipynb", b"[" * 100_000, "not valid JSON"),
        ("a.ipynb", b"{\n<<<<<<< HEAD\n", "merge conflict"),
        ("a.ipynb", b"[]", "no list of cells"),
        ("a.ipynb", b'{"worksheets": []}', "old format"),
        ("a.ipynb", b'{"cells": [3]}', "cell 1.*malformed"),
        ("a.ipynb", b'{"cells": [{"cell_type": "code"}]}', "no 'source'"),
        ("a.ipynb", b'{"cells": [{"cell_type": "cod", "source": ""}]}', "cell type"),
        ("a.ipynb", notebook(code_cell("x", {"output_type": "stream"})).encode(), "no 'text'"),
        ("a.md", b"> " * 500 + b"x", "nested"),
        ("a.md", b"- " * 500 + b"```python\n", "nested"),
        ("a.rst", b"".join(b" " * n + b".. note::\n\n" for n in range(500)), "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(UnreadableLessonError, match=cause):
        read_lesson(tmp_path / name)


def test_missing_and_oversized_files(tmp_path):
    path = tmp_path / "a.md"
    with pytest.raises(UnreadableLessonError, match="No such file"):
        read_lesson(path)
    path.touch()
    os.truncate(path, MAX_TEXT_BYTES + 1)
    with pytest.raises(UnreadableLessonError, match="limit is 10 MiB"):
        read_lesson(path)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused_without_waiting_for_it(tmp_path):
    os.mkfifo(tmp_path / "a.md")
    with pytest.raises(UnreadableLessonError, match="pipe"):
        read_lesson(tmp_path / "a.md")


def test_the_digest_is_of_the_bytes_and_old_line_endings_are_read(tmp_path):
    data = "Text 🎉\r\r```python\rx = 1\r```\r".encode()
    (tmp_path / "a.md").write_bytes(data)
    lesson = read_lesson(tmp_path / "a.md")
    assert lesson.digest == hashlib.sha256(data).hexdigest()
    assert running(lesson) == ["x = 1"]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.md", "", "markdown"),
        ("a.md", "Text.\n\n    import os\n", "markdown"),
        ("a.md", "Text.\n\nimport os\n", "plain"),
        ("lesson", "Text.\n\nimport os\n", "plain"),
        ("a.txt", "```python\nimport os\n```", "markdown"),
        ("a.rst.txt", ".. note:: Text.", "rest"),
    ],
)
def test_the_text_decides_where_the_suffix_does_not(name, text, expected):
    assert read(name, text).format == expected
