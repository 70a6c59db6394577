"""Findings on code and outputs, judged from runs that are written out here."""

from dataclasses import replace
from pathlib import Path

import pytest

from lessoncheck.model.finding import NewOutput, Replacement
from lessoncheck.model.lesson import Code, Emission, Lesson, Output, Place
from lessoncheck.model.rule import Case
from lessoncheck.model.run import CellRun, Draw, Failure, Run
from lessoncheck.model.settings import Settings
from lessoncheck.rules.apply import apply_rules

FIGURE = Emission("display", "<Figure size 640x480 with 1 Axes>", {"image/png": "AAAA"})
TRACEBACK = 'Traceback (most recent call last):\n  File "<stdin>", line 7, in <module>\n    f(1)\n'
IPYTHON_TRACEBACK = "-" * 75 + "\nValueError   Traceback (most recent call last)\n---> 1 f(1)\n\n"


def run_findings(lesson, run):
    findings = apply_rules(Case(lesson, run, Settings()))
    return [finding for finding in findings if finding.kind in ("file", "code", "output")]


def printed(text, **more):
    return CellRun((Emission("stdout", text + "\n"),), **more)


def drew(line):
    return (Draw(Place(None, line), Place(None, line)),)


def raised(name, message, line):
    error = Emission("error", f"{name}: {message}")
    return CellRun((error,), Failure(name, message, Place(None, line)))


def frame(text, cell):
    html = (
        f'<style>td {{top: 1px}}</style><table class="dataframe"><tr><td>{cell}</td></tr></table>'
    )
    return Emission("result", text, {"text/html": html})


def judged(*cells, again=None, stopped=None, **marks):
    """Cells are `(code, shown, run)`. The nth starts at line 10n, and its output at 10n + 5."""
    blocks, runs, repeats = [], {}, {}
    for number, (code, shown, run) in enumerate(cells, 1):
        index = len(blocks)
        blocks.append(Code(text=code, line=10 * number, **(marks if number == 1 else {})))
        if isinstance(shown, tuple):
            text = "\n".join(part.text.removesuffix("\n") for part in shown)
            blocks.append(Output(text=text, line=10 * number + 5, code=index, stored=shown))
        elif shown is not None:
            blocks.append(Output(text=shown, line=10 * number + 5, code=index))
        if run is not None:
            runs[index], repeats[index] = run, (again or {}).get(number, run)
    run = Run(runs, stopped=stopped, repeats=() if again is None else (Run(repeats),))
    return run_findings(Lesson(Path("lesson.md"), "markdown", tuple(blocks)), run)


def brief(findings):
    return [(f.line, f.kind, f.verdict) for f in findings if f.verdict != "unchecked"]


def test_code_that_merely_ran_does_not_hold():
    (finding,) = judged(("print(1)", None, printed("1")))
    assert (finding.kind, finding.verdict) == ("code", "unchecked")


def test_a_skipped_cell_and_its_output_give_the_reason():
    findings = judged(("f()", "3", None), skip="marked notest")
    assert [(f.kind, f.verdict) for f in findings] == [
        ("code", "unchecked"),
        ("output", "unchecked"),
    ]
    assert all("marked notest" in finding.message for finding in findings)


def test_an_ignored_output_is_not_compared():
    (finding,) = judged(("f()", "3", printed("4")), ignore_output="marked random")
    assert finding.verdict == "unchecked"


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        ("%load_ext watermark\n%watermark -u -d", "unchecked"),
        ("import sys  # for the record\n\nprint(sys.version)", "unchecked"),
        ("%watermark -d\nprint(score)", "wrong"),
        ("import this", "wrong"),
        ("np.empty((2, 3))  # whatever the memory held", "unchecked"),
        ("a = np.empty(3)\nprint(a)", "unchecked"),
        ("a = np.empty(3)\na.fill(1)\nprint(a)", "wrong"),
        ("np.empty(3).tolist().count(None)", "wrong"),
        ("print(os.listdir('data'))", "unchecked"),
        ("%cd ../data", "unchecked"),
        ("%whos", "unchecked"),
        ("!cd data && python train.py", "wrong"),
    ],
)
def test_a_cell_that_only_describes_the_machine_may_differ(code, verdict):
    (finding,) = judged((code, "Updated 2020", printed("Last updated 2024")))
    assert finding.verdict == verdict


def test_an_address_from_id_does_not_make_a_lesson_irreproducible():
    assert brief(judged(("id(x)", "3588944", printed("1401")), again={1: printed("1402")})) == []


def test_a_stale_number_is_located_and_replaced_in_the_authors_digits():
    shown = "fold 1\n...\nmean 0.839, spread 0.0123"
    (finding,) = judged(("f()", shown, printed("fold 1\nfold 2\nmean 0.83412, spread 0.012345")))
    assert (finding.line, finding.column) == (17, 5)
    assert (finding.stated, finding.observed) == ("0.839", "0.83412")
    assert finding.edits == (Replacement(Place(None, 17, 5), "0.839", "0.834"),)
    assert "-mean 0.839" in finding.detail


@pytest.mark.parametrize(
    ("shown", "observed", "line", "stated", "quoted"),
    [
        ("a 1\nb 2\nc 3", "a 1\nx 2\nc 3", 16, "b 2", "x 2"),
        ("a 1\nc 3", "a 1\nb 2\nc 3", 16, "c 3", "b 2"),
        ("a 1\nb 2", "a 1 more\nb 2", 15, "a 1", "a 1 more"),
        ("a 1 more\nb 2", "a 1\nb 2", 15, "a 1 more", "a 1"),
        ("a 1\nb 2", "a 1\nb 2\nc 3", 16, "", "c 3"),
        ("a 1\nb 2", "a 1", 16, "b 2", ""),
        ("a 1\nb 2\nc 3", "a 7\nb 2\nx 3", 15, "1", "7"),
    ],
)
def test_the_first_line_that_differs_is_named(shown, observed, line, stated, quoted):
    (finding,) = judged(("f()", shown, printed(observed)))
    assert (finding.line, finding.stated, finding.observed) == (line, stated, quoted)


def test_a_changed_layout_is_rewritten_without_the_figure():
    cell = CellRun((Emission("stdout", "a 1\nb 2\n"), FIGURE))
    (finding,) = judged(("f()", "a 1", cell))
    assert finding.edits == (NewOutput(1, "a 1\nb 2", cell.emissions),)


@pytest.mark.parametrize(
    ("shown", "observed", "verdict"),
    [
        ("0.83451234", "0.83451299", "suspect"),
        ("...\nloss 0.7\n...", "start\nloss 0.5\nloss 0.4\nend", "wrong"),
        ("first\n...\nlast", "first\nsecond\nfinal", "wrong"),
        ("3", "", "wrong"),
    ],
)
def test_no_edit_without_one_certain_value(shown, observed, verdict):
    (finding,) = judged(("f()", shown, printed(observed)))
    assert (finding.verdict, finding.edits) == (verdict, ())


def test_a_page_may_leave_out_the_echo_of_the_last_value():
    cell = CellRun((Emission("stdout", "3\n"), Emission("result", "Ridge()")))
    assert brief(judged(("f()", "3", cell))) == [(15, "output", "holds")]
    assert judged(("f()", "4", cell))[0].edits == (Replacement(Place(None, 15, 0), "4", "3"),)


@pytest.mark.parametrize(("number", "verdict"), [("0.91", "holds"), ("0.93", "wrong")])
def test_a_warning_on_a_page_hides_nothing_after_it(number, verdict):
    shown = (
        "C:\\env\\solver.py:458: ConvergenceWarning: gave up after 100 steps\nScale the data.\n"
        f"  steps = solve(\nscore {number}"
    )
    assert judged(("f()", shown, printed("score 0.91")))[0].verdict == verdict


def test_a_warning_without_its_source_line_hides_no_output():
    shown = "fit.py:3: UserWarning: slow\n  mean = 0.93"
    assert judged(("f()", shown, printed("  mean = 0.91")))[0].verdict == "wrong"


def test_chunks_and_stderr_in_a_notebook_change_nothing():
    stored = (Emission("stdout", "0.8"), Emission("stderr", "old\n"), Emission("stdout", "34\n"))
    cell = CellRun((Emission("stderr", "new warning\n"), Emission("stdout", "0.834\n")))
    assert brief(judged(("f()", stored, cell))) == [(15, "output", "holds")]


def test_a_notebooks_line_counts_its_stderr_too():
    stored = (Emission("stderr", "one\ntwo\n"), Emission("stdout", "n 1\nn 1\n"))
    assert brief(judged(("f()", stored, printed("n 1\nn 2")))) == [(18, "output", "wrong")]


@pytest.mark.parametrize(
    ("stored", "verdict"),
    [
        (frame("0  1.5", "1.5"), "holds"),
        (Emission("result", "0  1.5"), "holds"),
        (frame("0  1.6", "1.5"), "wrong"),
        (frame("0  1.5", "1.6"), "wrong"),
    ],
)
def test_a_frame_is_compared_as_text_and_as_html(stored, verdict):
    assert judged(("df", (stored,), CellRun((frame("0  1.5", "1.5"),))))[0].verdict == verdict


@pytest.mark.parametrize(("number", "verdict"), [("0.91", "holds"), ("0.93", "wrong")])
def test_displayed_markdown_is_compared(number, verdict):
    def markdown(text):
        return (
            Emission("display", "<IPython.core.display.Markdown object>", {"text/markdown": text}),
        )

    cell = CellRun(markdown("**0.91**"))
    assert judged(("f()", markdown(f"**{number}**"), cell))[0].verdict == verdict


def test_a_figure_alone_is_unchecked():
    assert judged(("plot()", (FIGURE,), CellRun((FIGURE,))))[0].verdict == "unchecked"


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (TRACEBACK + "ValueError: needs 2 rows", (15, "output", "holds")),
        (TRACEBACK + "builtins.ValueError: needs ...", (15, "output", "holds")),
        (IPYTHON_TRACEBACK + "ValueError: needs 2 rows", (15, "output", "holds")),
        ((Emission("error", "ValueError: needs 2 rows"),), (15, "output", "holds")),
        (TRACEBACK + "ValueError: needs 3 rows", (18, "output", "wrong")),
        (TRACEBACK + "KeyError: 'rows'", (10, "code", "error")),
        ("2", (10, "code", "error")),
    ],
)  # fmt: skip
def test_a_shown_traceback_is_an_output_like_any_other(shown, expected):
    assert brief(judged(("f(1)", shown, raised("ValueError", "needs 2 rows", 10)))) == [expected]


def test_a_shown_traceback_that_no_longer_happens_is_wrong():
    findings = judged(("f(1)", TRACEBACK + "ValueError: needs 2 rows", printed("1")))
    assert brief(findings) == [(15, "output", "wrong")]


def test_doctest_flags_are_honoured():
    cell = ("f(1)", TRACEBACK + "ValueError: old words", raised("ValueError", "new", 10))
    assert judged(cell, options=frozenset({"IGNORE_EXCEPTION_DETAIL"}))[0].verdict == "holds"
    rounded = ("f()", "0.67", printed("0.6666"))
    assert judged(rounded, options=frozenset({"NUMBER"}))[0].verdict == "holds"


def test_a_cell_that_may_raise_does_not_fail():
    assert brief(judged(("1/0", None, raised("ZeroDivisionError", "", 10)), may_raise=True)) == []


def test_the_first_exception_is_named_and_its_effects_are_not():
    findings = judged(
        ("rows = [1]\ndef show(): print(table)", None, CellRun()),
        ("size = 2\ntable = load()\nrows.append(2)", None, raised("OSError", "gone", 21)),
        ("top = table[0]", None, raised("NameError", "name 'table' is not defined", 30)),
        ("print(top)", "1", raised("NameError", "name 'top' is not defined", 40)),
        ("show()", None, raised("NameError", "name 'table' is not defined", 11)),
        ("print(len(rows))", "2", printed("1")),
        ("print(size)", "3", printed("2")),
        ("size / 0\nprint(table)", None, raised("ZeroDivisionError", "division by zero", 80)),
        ("table = [5]\nprint(table)", "[6]", printed("[5]")),
    )
    assert brief(findings) == [
        (21, "code", "error"),
        (75, "output", "wrong"),
        (80, "code", "error"),
        (95, "output", "wrong"),
    ]
    assert [f.line for f in findings if "knock-on effect of line 21" in f.message] == [
        30,
        40,
        50,
        65,
    ]


def test_one_missing_name_is_one_error_and_another_is_another():
    findings = judged(
        ("plot(1)", None, raised("NameError", "name 'plot' is not defined", 10)),
        ("plot(2)", None, raised("NameError", "name 'plot' is not defined", 20)),
        ("draw(3)", None, raised("NameError", "name 'draw' is not defined", 30)),
    )
    assert brief(findings) == [(10, "code", "error"), (30, "code", "error")]


def test_a_file_that_a_failed_cell_would_have_written_is_a_knock_on():
    findings = judged(
        ("fit()\nsave('model.bin')", None, raised("ValueError", "no", 10)),
        ("open('model.bin')", None, raised("FileNotFoundError", "model.bin", 20)),
    )
    assert brief(findings) == [(10, "code", "error")]


def test_a_name_from_a_skipped_cell_is_not_the_lessons_fault():
    later = ("print(data)", None, raised("NameError", "name 'data' is not defined", 20))
    findings = judged(("data = download()", None, None), later, skip="marked skip")
    assert brief(findings) == []
    assert "line 10" in findings[1].message


def test_a_run_that_stopped_is_one_error():
    findings = judged(
        ("print(1)", "1", printed("1")),
        ("spin()", "1\n2", printed("1")),
        ("print(3)", "3", None),
        stopped=Failure("Timeout", "it ran for 2 s", Place(None, 20)),
    )
    assert brief(findings) == [(15, "output", "holds"), (20, "code", "error")]


def test_chance_is_one_suspect_and_hides_no_certain_error():
    findings = judged(
        ("svm.fit(X, y)", None, CellRun()),
        ("n = 3\ntrain, test = split(X)", None, CellRun(draws=drew(21))),
        ("print(svm.score(test))", "0.91", printed("0.95")),
        ("print(train.mean())", "4.2", printed("4.4")),
        ("print(tree.score(test))", "0.91", printed("0.97")),
        ("print(len(test))", "31", printed("30")),
        ("print(n / 2)", "1.6", printed("1.5")),
        again={3: printed("0.93"), 4: printed("4.3"), 5: printed("0.95")},
    )
    assert brief(findings) == [
        (21, "code", "suspect"),
        (65, "output", "wrong"),
        (75, "output", "wrong"),
    ]


def test_an_unseeded_call_is_guessed_when_the_runner_saw_none():
    findings = judged(
        ("import os\nkey = os.urandom(2)", None, CellRun()),
        ("print(key[0])", "1", printed("2")),
        again={2: printed("3")},
    )
    assert brief(findings) == [(11, "code", "suspect")]


def test_an_unused_seed_is_no_excuse():
    cell = ("print(svm.fit(X, y).score(X, y))", "0.91", printed("0.95", draws=drew(10)))
    assert brief(judged(cell, again={})) == [(15, "output", "wrong")]


@pytest.mark.parametrize(
    "code",
    [
        'print(f"fall {fall} s, fit {time.time() - start:.2f} s")',
        'spent = round(time.time() - start, 2)\nprint("fall", fall, "s, fit", spent, "s")',
        'print("fall %.2f s, fit %.2f s" % (fall, time.time() - start))',
        'print("fall {} s, fit {:.2f} s".format(fall, time.time() - start))',
    ],
)
@pytest.mark.parametrize(("fall", "verdict"), [("2.02", "holds"), ("2.47", "wrong")])
def test_the_code_tells_a_timing_from_a_result_in_seconds(code, fall, verdict):
    cell = (
        f"start = time.time()\n{code}",
        f"fall {fall} s, fit 0.31 s",
        printed("fall 2.02 s, fit 0.75 s"),
    )
    assert judged(cell)[0].verdict == verdict


@pytest.mark.parametrize(("score", "expected"), [("0.91", []), ("0.93", [(15, "output", "wrong")])])
def test_a_bare_timing_is_found_by_running_twice(score, expected):
    cell = ("print(score, time.time() - start)", f"{score} 0.1234", printed("0.91 0.2345"))
    assert brief(judged(cell, again={1: printed("0.91 0.3456")})) == expected


def test_a_librarys_version_is_not_a_result():
    assert brief(judged(("print(np.__version__)", "1.19.2", printed("2.4.6")))) == []
    assert brief(judged(("print(host)", "10.0.0.1", printed("10.0.0.2")))) == [
        (15, "output", "wrong")
    ]


def test_stored_outputs_stay_unchecked():
    lesson = Lesson(
        Path("a.md"), "markdown", (Code(text="print(1)", line=1), Output(text="1", line=3, code=0))
    )
    run = Run({0: printed("1")})
    assert brief(run_findings(lesson, run)) == [(3, "output", "holds")]
    assert brief(run_findings(lesson, replace(run, executed=False))) == []


def test_a_timing_alone_does_not_hold_even_when_it_is_the_same():
    code = "start = time.time()\nprint(round(time.time() - start, 1))"
    assert brief(judged((code, "0.0", printed("0.0")), (code, "0.4", printed("0.0")))) == []


def test_a_name_that_held_a_reading_may_later_hold_data():
    code = 't = time.time()\nfor t in steps:\n    print("at", t, "s")'
    assert brief(judged((code, "at 2 s", printed("at 3 s")))) == [(15, "output", "wrong")]


def test_timing_an_unseeded_fit_does_not_excuse_its_score():
    code = 'start = time.time()\nprint(fit(), f"in {time.time() - start} s")'
    cell = (code, "0.91 in 0.1 s", printed("0.93 in 0.2 s", draws=drew(11)))
    assert brief(judged(cell, again={1: printed("0.95 in 0.3 s")})) == [(11, "code", "suspect")]


@pytest.mark.parametrize(("second", "verdict"), [("b 2", "holds"), ("b 3", "wrong")])
def test_an_output_shown_in_two_blocks_is_compared_block_by_block(second, verdict):
    shown = Output(text="a 1", line=3, code=0), Output(text=second, line=7, code=0)
    lesson = Lesson(Path("a.md"), "markdown", (Code(text="f()", line=1), *shown))
    findings = run_findings(lesson, Run({0: printed("a 1\nb 2")}))
    assert brief(findings) == [(3, "output", "holds"), (7, "output", verdict)]


def test_a_page_may_show_a_traceback_without_what_was_printed_first():
    failed = raised("ValueError", "no", 10)
    cell = replace(failed, emissions=(Emission("stdout", "1\n"), *failed.emissions))
    assert judged(("f()", TRACEBACK + "ValueError: no", cell))[0].verdict == "holds"
    assert judged(("f()", "2\n" + TRACEBACK + "ValueError: no", cell))[0].verdict == "wrong"


@pytest.mark.parametrize(("rows", "verdict"), [(150, "holds"), (151, "wrong")])
def test_a_logged_timestamp_is_noise_and_its_message_is_not(rows, verdict):
    cell = (
        "log(n)",
        f"2021-03-04 10:11:12,123 rows {rows}",
        printed("2026-05-06 07:08:09,001 rows 150"),
    )
    assert (
        judged(cell, again={1: printed("2026-05-06 07:08:11,517 rows 150")})[0].verdict == verdict
    )


@pytest.mark.parametrize("code", ["help(sum)", "!ls data", "np.empty(2)"])
def test_what_describes_the_authors_machine_may_differ(code):
    assert judged((code, "old", printed("new")))[0].verdict == "unchecked"
