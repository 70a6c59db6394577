"""What counts as private to this machine, and what does not."""

import sys
from pathlib import Path

import pytest

from lessoncheck.model.lesson import Code, Lesson
from lessoncheck.text.secrets import masker

CODE = 'os.environ["COURSE_USER"]\nopen("/home/student/rows.csv")'


@pytest.fixture
def mask(monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "tulip<7>-and-a-long-tail")
    monkeypatch.setenv("DATABASE", "postgres://ann:swordfish@db/rows")
    monkeypatch.setenv("COURSE_USER", "ann-42")
    monkeypatch.setenv("TOKENIZERS_PARALLELISM", "false")
    monkeypatch.setenv("MAX_TOKENS", "1000")
    monkeypatch.setenv("COLOUR", "green")
    return masker(Lesson(Path("a.md"), "markdown", (Code(text=CODE, line=1),)))


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("key: tulip<7>-and-a-long-tail.", "key: <secret>."),
        ("<b>tulip&lt;7&gt;-and-a-long-tail</b>", "<b><secret></b>"),
        ("starts with tulip<7>-a...", "starts with <secret>..."),
        ("password swordfish", "password <secret>"),
        ("hello ann-42", "hello <secret>"),
        ("sk-" + "a1" * 12, "<secret>"),
        ("Password: swordtail", "Password: <secret>"),
        ("{'access_token': 'ab.12-cd34', 'n': 3}", "{'access_token': '<secret>', 'n': 3}"),
        ("API key = 9f8e7d6c5b", "API key = <secret>"),
        ("Authorization: Bearer e30.x7Yq-Lm", "Authorization: Bearer <secret>"),
        (f"{sys.prefix}/lib/fit.py:3: UserWarning", "<path>:3: UserWarning"),
        (f"PosixPath('{Path.cwd()}')", "PosixPath('<path>')"),
        ("'C:\\\\Users\\\\ann\\\\x.csv'", "'<path>'"),
    ],
)
def test_what_is_private_is_masked(mask, text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "false green 1000",
        "/home/student/rows.csv",
        "https://example.org/home/a",
        "sk-learn",
        "token: tokenization, pad_token='<extra_id_0>', last token: 12345678",
        "loss per token: 2.3456e-05, time per token: 12.345ms",
        "valid password: True",
        "password: COURSE_USER",
    ],
)
def test_what_is_public_stays(mask, text):
    assert mask(text) == text


def test_masking_needs_no_temporary_folder(monkeypatch):
    def none_is_writable():
        raise FileNotFoundError

    monkeypatch.setattr("tempfile.gettempdir", none_is_writable)
    assert masker(Lesson(Path("a.md"), "markdown", ()))(str(Path.cwd())) == "<path>"
