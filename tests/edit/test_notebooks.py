import json

import pytest

from lessoncheck.edit import edited
from lessoncheck.model.finding import NewOutput, Replacement
from lessoncheck.model.lesson import Emission, Place
from lessoncheck.read import read_lesson
from read.support import code_cell, stream, text_cell

LAYOUTS = {
    "jupyter": lambda value: json.dumps(value, indent=1, ensure_ascii=False) + "\n",
    "escaped": lambda value: json.dumps(value, indent=2).replace("<", "\\u003c"),
    "windows": lambda value: "\ufeff" + json.dumps(value, indent="\t").replace("\n", "\r\n"),
    "one line": json.dumps,
    "compact": lambda value: json.dumps(value, separators=(",", ":"), ensure_ascii=False),
}
RESULT = {
    "output_type": "execute_result",
    "execution_count": 4,
    "metadata": {"kept": True},
    "data": {"text/plain": "<2>"},
}


def course(score, *outputs, source=text_cell):
    text = source(f'# 🎉\n"é" <b>\\ 0.84 and {score}.')
    return {"metadata": {"cells": []}, "cells": [text, code_cell("x", *outputs, count=4)]}


@pytest.fixture(params=LAYOUTS)
def check(request, tmp_path):
    def check(before, edits, after):
        layout = LAYOUTS[request.param]
        (tmp_path / "a.ipynb").write_bytes(layout(before).encode())
        assert edited(read_lesson(tmp_path / "a.ipynb"), edits).decode() == layout(after)

    return check


@pytest.mark.parametrize(
    "source",
    [
        text_cell,
        lambda text: {"source": text, "cell_type": "markdown"},
    ],
)
def test_a_value_in_a_text_cell(check, source):
    edit = Replacement(Place(1, 2, 18), "0.84", "−0.9\\%")
    check(course("0.84", source=source), [edit], course("−0.9\\%", source=source))


def test_a_changed_output_keeps_its_keys_metadata_and_spelling(check):
    emissions = Emission("stdout", "<a>\né\nc\n"), Emission("result", "3")
    after = course(1, stream("<a>\né\nc\n"), RESULT | {"data": {"text/plain": "3"}})
    check(course(1, stream("<a>\nb\n"), RESULT), [NewOutput(3, "", emissions)], after)


def test_outputs_come_and_go(check):
    figure = Emission("display", "Figure", {"image/png": "AA==", "application/json": "[1]"})
    data = {"application/json": [1], "image/png": "AA==", "text/plain": ["Figure"]}
    drawn = {"data": data, "metadata": {}, "output_type": "display_data"}
    check(course(1), [NewOutput(3, "", (figure,))], course(1, drawn))
    check(course(1, drawn), [NewOutput(3, "", ())], course(1))
    only_result = NewOutput(3, "", (Emission("result", "<2>"),))
    check(course(1, stream("a\n"), RESULT), [only_result], course(1, RESULT))


def test_a_session_in_a_text_cell(check):
    before, after = ({"cells": [text_cell(f">>> 1 + 1\n{shown}\n")]} for shown in ("3", "2\n2"))
    check(before, [NewOutput(1, "2\n2", ())], after)
