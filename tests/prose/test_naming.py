"""A number is judged against the result that its sentence names, and corrected only then."""

import pytest

from prose.harness import alarms, cell, check, printing, said, table

LOG = printing(*(f"Epoch {n}/3 - accuracy: {a}" for n, a in enumerate((0.712, 0.803, 0.931), 1)))


def test_a_number_does_not_hold_against_another_row(tmp_path):
    code = cell(
        "import pandas as pd\n"
        "print(pd.DataFrame({'arm': ['Placebo', 'Drug'], 'cured': [3 / 8, 7 / 10]}))"
    )
    assert alarms(check(tmp_path, code, "Only 37.5% of the drug arm were cured.")) == ["37.5%"]
    assert said(check(tmp_path, code, "Only 37.5% of the placebo arm were cured."), "holds")


def test_a_number_does_not_hold_against_a_row_because_its_own_is_taken(tmp_path):
    code = printing("tree accuracy: 0.791", "forest accuracy: 0.834")
    findings = check(tmp_path, code, "The tree gets 0.791. The forest gets 0.791.")
    assert [finding.verdict for finding in findings] == ["holds", "suspect"]


@pytest.mark.parametrize(
    ("sentence", "verdict"),
    [
        ("In the end the training accuracy is 0.803.", "suspect"),
        ("In the end the training accuracy is 0.931.", "holds"),
        ("After epoch 2 the accuracy is 0.803.", "holds"),
        ("The first epoch has an accuracy of 0.712.", "holds"),
    ],
)
def test_a_training_log_speaks_for_its_last_epoch(tmp_path, sentence, verdict):
    assert [finding.verdict for finding in check(tmp_path, LOG, sentence)] == [verdict]


@pytest.mark.parametrize(
    ("output", "sentence", "flagged"),
    [
        ("accuracy: 0.958", "The accuracy is just over 90%.", ["90%"]),
        ("accuracy: 0.884", "The accuracy is just over 90%.", ["90%"]),
        ("accuracy: 0.912", "The accuracy is just over 90%.", []),
        ("test rows: 45", "The number of test rows is 60.", ["60"]),
        ("RMSE: 52.31", "The RMSE is 1.75.", ["1.75"]),
        ("Bagging: 12 draws per tree", "With only 6 draws per tree it is noisy.", ["6"]),
    ],
)
def test_a_number_far_from_the_result_that_it_names(tmp_path, output, sentence, flagged):
    assert alarms(check(tmp_path, printing(output), sentence)) == flagged


def test_above_may_point_up_the_page(tmp_path):
    findings = check(tmp_path, printing("[-1.7312]"), printing("cat"), "The score above (-1.731).")
    assert said(findings, "holds") == ["-1.731"]


def test_a_table_whose_every_row_differs(tmp_path):
    code = printing("North : 15.20%", "South : 84.80%")
    shares = table("Region | Part", "North | 3.10%", "South | 96.90%")
    assert alarms(check(tmp_path, code, shares)) == ["3.10%", "96.90%"]


def test_a_truth_table_is_not_tied_to_the_coordinates_of_a_plot(tmp_path):
    code = cell("plot([0, 0], [0, 0.5])\nplot([-3, 0], [0.5, 0.5])")
    truth = table("a | b | out", "0 | 0 | 0", "0 | 1 | 1", "1 | 0 | 1", "1 | 1 | 0")
    assert not said(check(tmp_path, code, truth, plot=lambda *_: None), "holds", "suspect")


def test_a_column_is_not_compared_with_the_index(tmp_path):
    frame = printing(
        "   u  v  uv  out",
        "0 -1 -1   1    1",
        "1 -1  1  -1    0",
        "2  1 -1  -1    0",
        "3  1  1   1    1",
    )
    rows = "1 | 1 | 1 | 0", "-1 | 1 | -1 | 1", "1 | -1 | -1 | 1", "-1 | -1 | 1 | 0"
    truth = table("u | v | uv | out", *rows)
    flagged = [f.observed for f in check(tmp_path, truth, frame) if f.verdict == "suspect"]
    assert flagged == ["1", "0", "0", "1"]


def test_a_table_of_settings_alone(tmp_path):
    assert not alarms(check(tmp_path, table("Model | Time", "Tree | 3.5 s")))


def test_no_value_is_suggested_from_nearness_alone(tmp_path):
    [finding] = check(tmp_path, printing("0.834"), "We get 0.812.")
    assert (finding.verdict, finding.suggestion) == ("suspect", None)


@pytest.mark.parametrize(
    ("label", "old", "new", "sentence", "fixes"),
    [
        ("test rows", "100", "125", "Multiply by 100 for a percentage.", []),
        ("test rows", "100", "125", "There are 100 test rows.", ["125"]),
        ("features kept", "784", "512", "An image has 784 pixels.", []),
        ("accuracy", "0.861", "0.903", "We get 0.861.", []),
        ("accuracy", "0.861", "0.903", "In the previous lesson the accuracy was 0.861.", []),
        ("ridge", "0.861", "0.903", "Ridge wins, with 0.861 against 0.850.", ["0.903"]),
        ("loss", "1.25", "0.0004", "The loss is 1.25.", ["0.0004"]),
    ],
)
def test_a_stale_number_is_corrected_only_where_named(tmp_path, label, old, new, sentence, fixes):
    findings = check(tmp_path, cell(f"print('{label}:', x)", f"{label}: {old}"), sentence, x=new)
    assert [edit.new for finding in findings for edit in finding.edits] == fixes


def test_a_floating_point_residual_is_not_wrong(tmp_path):
    code = cell("print('residual:', x)", "residual: 1.11e-16")
    assert not alarms(check(tmp_path, code, "The residual is 1.11e-16.", x=4.44e-16))
    assert not said(check(tmp_path, "It is 1.11e-16<!-- = x -->.", x=4.44e-16), "wrong")


@pytest.mark.parametrize(
    "text",
    [
        "In binary, 11 + 1 = 100.",
        "With XOR:\n\n- 1 ^ 1 = 0",
        "Modulo 12, we have 9 + 5 = 2.",
        "A common mistake is to write 1 + 2 * 3 = 9.",
        "Some say 1 + 2 * 3 = 9. That is wrong.",
        "In Python, 0.1 + 0.2 = 0.30000000000000004.",
        "The mean is 0.5 * 0.75 + 0.5 * 1.00 =0. 875",
    ],
)
def test_arithmetic_that_is_not_wrong(tmp_path, text):
    assert not alarms(check(tmp_path, text))


def test_a_binary_classifier_uses_ordinary_arithmetic(tmp_path):
    assert alarms(check(tmp_path, "The binary classifier gets 3 + 4 = 8 wrong.")) == ["8"]


def test_a_printed_result_points_at_the_operands(tmp_path):
    [finding] = check(tmp_path, printing("macro f1: 0.715"), "macro f1: (0.6 + 1) / 2 = 0.715")
    assert (finding.verdict, finding.suggestion) == ("wrong", None)
    assert "operands" in finding.message


def test_a_result_belongs_to_the_model_that_its_cell_makes(tmp_path):
    models = {"DecisionTreeClassifier": 791, "RandomForestClassifier": 834}
    cells = [cell(f"{name}()\nprint('accuracy:', {n} / 1000)") for name, n in models.items()]

    def judged(number):
        sentence = f"The tree has an accuracy of {number}."
        [finding] = check(tmp_path, *cells, sentence, **dict.fromkeys(models, object))
        return finding.verdict

    assert (judged("0.791"), judged("0.834")) == ("holds", "suspect")


def test_a_measure_means_the_cell_beside_it(tmp_path):
    cells = printing("accuracy: 0.791"), printing("accuracy: 0.834")
    [finding] = check(tmp_path, *cells, "The accuracy is 0.412.")
    assert (finding.verdict, finding.observed) == ("suspect", "0.834")


def test_a_measure_does_not_mean_a_cell_of_the_next_section(tmp_path):
    assert not alarms(check(tmp_path, "The accuracy is 0.412.", "## Next", printing("acc: 0.834")))


@pytest.mark.parametrize(
    "sentence", ["On the test set, the accuracy is 0.834.", "The test accuracy drops to 0.834."]
)
def test_the_words_before_a_comma_or_a_to_belong_to_the_number(tmp_path, sentence):
    assert not said(
        check(tmp_path, printing("train accuracy: 0.834"), sentence), "holds", "suspect"
    )
