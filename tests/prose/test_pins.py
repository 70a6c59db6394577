import pytest

from lessoncheck.edit import edited
from lessoncheck.rules.numbers.number_findings import prose_findings
from lessoncheck.run.stored import stored_run
from prose.harness import cell, check, execute, said, table, write

CODE = cell("tree, line, share, count = 2.6267, 1.0007, 0.834, 1234567")


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("It is {}<!-- = tree / line --> times worse.", "2.6", "2.7"),
        ("It is **{}**<!-- = tree -->.", "2.63", "2.62"),
        ("It is ${}$ <!--=tree-->.", "2.63", "3.00"),
        ("It is `{}`<!-- = tree -->.", "2.63", "3.00"),
        ("It is {} m²<!-- = tree -->.", "2.6", "9.9"),
        ("It is {} $m^2$<!-- = tree -->.", "2.6", "9.9"),
        ("It is {} million VND/month<!-- = tree -->.", "2.6", "9.9"),
        ("It is {} million<!-- = count -->.", "1.2", "1.3"),
        ("It is {}<!-- = count -->.", "1,234,567", "1,234,568"),
        ("It is about {}<!-- = count -->.", "1 200 000", "1 300 000"),
        ("It is {}<!-- = share -->.", "83.4%", "38.4%"),
        ("It is {}<!-- = 100 * share -->.", "83.4%", "38.4%"),
        ("It is {}<!-- = round(share * 5.2, 2) -->.", "434%", "400%"),
        ("It is {}<!-- = round(100 * (share - 0.8), 1) -->.", "3.4%", "4.4%"),
        ("It is {}<!-- = 83.4 -->.", "83.4%", "80.0%"),
        ("It is {} litres per 10 km<!-- = tree -->.", "2.6", "9.9"),
        ("It has F1 {}<!-- = 1.0 -->.", "100%", "120%"),
        (table("a | b (%)", "x | {}<!-- = share -->"), "83.4", "80.0"),
        ("Es ist {}<!-- = -tree -->.", "−2,63", "−2,36"),
        ("There are {}<!-- = len('abc') --> of them.", "three", "four"),
        ("It is {}<!-- = (tree\n  / line) -->.", "2.6", "2.7"),
        ("It is {}<!-- = max(x for x in (tree, line) if x > 1) -->.", "2.6", "2.7"),
        (table("a | b", "x | {}<!-- = tree -->"), "2.63", "2.36"),
    ],
)
def test_a_pin_confirms_or_corrects(tmp_path, text, right, wrong):
    [finding] = check(tmp_path, CODE, text.format(right))
    assert (finding.verdict, finding.basis, finding.stated) == ("holds", "pin", right)
    expected = (tmp_path / "lesson.md").read_bytes()
    lesson = write(tmp_path, CODE, text.format(wrong))
    [finding] = prose_findings(lesson, execute(lesson), None)
    assert (finding.verdict, finding.stated) == ("wrong", wrong)
    assert edited(lesson, finding.edits) == expected


def test_a_pin_sees_the_namespace_at_its_place(tmp_path):
    parts = [cell("x = 1.5"), "1.5<!-- = x -->", cell("x = 2.5"), "2.5<!-- = x -->"]
    assert said(check(tmp_path, *parts), "holds") == ["1.5", "2.5"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Nothing here<!-- = tree -->.", "binds no number"),
        ("It was 2. Then it grew<!-- = tree -->.", "binds no number"),
        ("2<!-- = missing -->", "NameError"),
        ("2<!-- = 1 + -->", "SyntaxError"),
        ("2<!-- = '2' -->", "not one number"),
        ("2<!-- = [2] -->", "not one number"),
        ("1<!-- = tree > 0 -->", "not one number"),
        ("2<!-- = float('nan') -->", "not a finite number"),
    ],
)
def test_a_broken_pin_is_an_error(tmp_path, text, cause):
    [finding] = check(tmp_path, CODE, text)
    assert finding.verdict == "error"
    assert cause in finding.message


@pytest.mark.parametrize(
    ("text", "verdict", "fixes"),
    [
        ("The count is 1,234<!-- = 3 -->.", "wrong", ["3"]),
        ("The mean is 1,234<!-- = 1.234 -->.", "suspect", []),
        ("Die Anzahl ist 1.234<!-- = 1234 -->.", "holds", []),
        ("Der Wert ist 1,234<!-- = 1.25 -->.", "wrong", ["1,250"]),
        ("Der Wert ist 1,234<!-- = 40.0 -->.", "wrong", []),
        ("That is 3/4<!-- = 0.75 -->.", "holds", []),
        ("That is 3/4<!-- = 0.8 -->.", "wrong", []),
    ],
)
def test_a_number_with_two_readings(tmp_path, text, verdict, fixes):
    [finding] = check(tmp_path, text)
    assert (finding.verdict, [edit.new for edit in finding.edits]) == (verdict, fixes)


def test_a_pin_in_a_code_span_is_an_example(tmp_path):
    assert check(tmp_path, CODE, "Write `2.6<!-- = nothing -->` to pin. <!-- ===== -->") == []


def test_without_a_run_a_pin_is_unchecked(tmp_path):
    lesson = write(tmp_path, CODE, "It is 9.9<!-- = tree -->.")
    assert said(prose_findings(lesson, stored_run(lesson), None), "unchecked") == ["9.9"]


def test_rest_pins_name_their_numbers(tmp_path):
    def lesson(ratio):
        text = f"The tree has 2.63 and is {ratio} times worse."
        pins = f".. = {ratio}: tree / line\n.. = 2.63: tree"
        return write(tmp_path, ">>> tree, line = 2.6267, 1.0007", text, pins, name="lesson.rst")

    lesson("2.6")
    expected = (tmp_path / "lesson.rst").read_bytes()
    stale = lesson("3.1")
    holds, wrong = prose_findings(stale, execute(stale), None)
    assert (holds.verdict, wrong.verdict) == ("holds", "wrong")
    assert edited(stale, wrong.edits) == expected


@pytest.mark.parametrize("text", ["It is 3.", "It is 2 or 2."])
def test_a_rest_pin_must_single_out_its_number(tmp_path, text):
    [finding] = check(tmp_path, ">>> x = 2", text, ".. = 2: x", name="lesson.rst")
    assert finding.verdict == "error"


@pytest.mark.parametrize(("number", "words"), [("2.6", "times worse"), ("16.6%", "are missed")])
def test_a_suggested_pin_holds(tmp_path, number, words):
    [finding] = check(tmp_path, cell("tree, line, share = 5.2, 1.97, 0.834"), f"{number} {words}.")
    pinned = check(
        tmp_path, cell("tree, line, share = 5.2, 1.97, 0.834"), finding.suggestion.split("`")[1]
    )
    assert (finding.verdict, said(pinned, "holds")) == ("unchecked", [number])


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("150%<!-- = ratio -->", "holds"),
        ("1.5%<!-- = ratio -->", "suspect"),
        ("1.5%<!-- = rate -->", "holds"),
        ("150%<!-- = rate -->", "wrong"),
        ("1.5%<!-- = ratio_pct -->", "holds"),
        ("1.5%<!-- = scaled -->", "holds"),
        ("25%<!-- = 100 / 400 -->", "holds"),
        ("0.25%<!-- = 100 / 400 -->", "wrong"),
        ("8340%<!-- = 83.4 -->", "suspect"),
        ("0.83%<!-- = 0.834 -->", "wrong"),
        ("0.83%<!-- = 0.834 * 100 / 100 -->", "wrong"),
        ("83.4<!-- = 0.834 -->", "wrong"),
        ("1.2 billion<!-- = 1_200_000 -->", "wrong"),
        ("less than 0.01<!-- = 0.0012 -->", "wrong"),
    ],
)
def test_a_unit_is_never_guessed_nor_a_bound_rewritten(tmp_path, text, verdict):
    code = cell("ratio = ratio_pct = 3 / 2\nrate = 100 * 3 / 200\nscaled = 0.015\nscaled *= 100")
    [finding] = check(tmp_path, code, f"It is {text}.")
    assert (finding.verdict, finding.edits) == (verdict, ())


@pytest.mark.parametrize(
    ("written", "value", "fixed"),
    [("0", 0.3, "0.3"), ("zero", 0.3, "0.3"), ("0", 0.6, "0.6"), ("1", -0.04, "-0.04")],
)
def test_a_bare_zero_means_none(tmp_path, written, value, fixed):
    [finding] = check(tmp_path, CODE, f"It is {written}<!-- = {value} -->.")
    assert (finding.verdict, finding.suggestion) == ("wrong", f"Write {fixed}.")
    assert said(check(tmp_path, CODE, f"It is {fixed}<!-- = {value} -->."), "holds") == [fixed]


@pytest.mark.parametrize(("written", "value"), [("0", 3e-12), ("about 0", 0.3), ("0.0", 0.03)])
def test_zeros_that_hold(tmp_path, written, value):
    assert said(check(tmp_path, CODE, f"It is {written}<!-- = {value} -->."), "holds")
