import pytest

from lessoncheck.rules.numbers.number_findings import prose_findings
from lessoncheck.run.stored import stored_run
from prose.harness import alarms, cell, check, execute, printing, said, write

ACCURACY = printing("accuracy: 0.834")
TWO_MODELS = printing("tree accuracy: 0.791", "forest accuracy: 0.834")
TWO_BY_TWO = printing("tree   train 0.998  test 0.791", "forest train 0.962  test 0.834")

SENTENCES = [
    "The accuracy is {}.",
    "The model reaches an accuracy of **{}** on the test set.",
    "That gives us `{}` accuracy, which is not bad.",
    "Our classifier scores an accuracy of ${}$,\nwhich will do.",
]


@pytest.mark.parametrize("sentence", SENTENCES)
@pytest.mark.parametrize("text_first", [False, True])
@pytest.mark.parametrize(
    ("number", "verdict"),
    [
        *((right, "holds") for right in ("0.834", "0.83", "83.4%", "83%")),
        *(
            (wrong, "suspect")
            for wrong in ("0.84", "38.4%", "0.75", "0.843", "0.835", "90%", "0.9")
        ),
    ],
)
def test_a_sentence_beside_its_cell(tmp_path, sentence, text_first, number, verdict):
    parts = [ACCURACY, sentence.format(number)]
    [finding] = check(tmp_path, *(parts[::-1] if text_first else parts))
    assert (finding.stated, finding.verdict, finding.observed) == (number, verdict, "0.834")
    assert (finding.basis, finding.edits) == ("nearby", ())


def test_a_finding_points_at_the_number_and_its_code(tmp_path):
    [finding] = check(tmp_path, "# Title", ACCURACY, "> On new data\n> the accuracy is 0.84.")
    assert (finding.line, finding.column, finding.origin.line) == (10, 18, 4)
    assert finding.suggestion == "Write 0.83."


@pytest.mark.parametrize(
    ("output", "sentence", "right", "wrong"),
    [
        ("0.8342105263", "We get {} of the flowers right.", "83.4%", "85.4%"),
        ("Accuracy: 83.4%", "As a fraction, the accuracy is {}.", "0.834", "0.864"),
        ("Test RMSE: $28,413", "The test RMSE is ${}.", "28,413", "28,431"),
        ("Test RMSE: $28,413", "A typical house is off by about ${}k.", "28", None),
        ("mean price 1234567.8", "The mean price is {} million.", "1.23", "1.32"),
        ("slope: -2.314", "The slope is {}.", "−2.31", "2.31"),
        ("loss 1.234e-05", "The loss ends at ${} \\times 10^{{-5}}$.", "1.2", "1.5"),
        ("60 training examples, 20 test examples", "We keep {} training examples.", "60", "70"),
        ("support vectors: 37", "The model has {} support vectors.", "37", "42"),
        ("percent correct: 83", "We get {} right.", "83%", None),
        ("R^2: 0.4526", "The line has $R^2 = {}$.", "0.45", "0.54"),
        ("MSE: 2900.19", "The mean squared error is {}.", "2900", "3100"),
        ("k=1 acc=0.912\nk=3 acc=0.947\nk=5 acc=0.965", "With k = 3 we get {}.", "0.947", "0.965"),
        ("accuracy: 0.834", "Die Genauigkeit beträgt {}.", "0,83", "0,75"),
        ("Genauigkeit: 0.834", "Wir erreichen eine Genauigkeit von {}.", "83,4 %", "38,4 %"),
        ("score : 0.834", "Le modèle obtient un score de {} sur les données.", "0,834", "0,843"),
        ("0.834 +/- 0.021", "Cross-validation gives 0.834 ± {}.", "0.021", "0.025"),
    ],
)
def test_ways_of_restating(tmp_path, output, sentence, right, wrong):
    findings = check(tmp_path, printing(output), sentence.format(right))
    assert any(stated.startswith(right) for stated in said(findings, "holds"))
    assert not alarms(findings)
    if wrong:
        [alarm] = alarms(check(tmp_path, printing(output), sentence.format(wrong)))
        assert alarm.startswith(wrong)


@pytest.mark.parametrize(
    ("code", "text"),
    [
        (TWO_MODELS, "The tree reaches {}. The forest reaches {}."),
        (TWO_MODELS, "The decision tree scores {}, while the random forest scores {}."),
        (TWO_MODELS, "We get {} with the tree and {} with the forest."),
        (TWO_MODELS, "The tree and the forest score {} and {}, respectively."),
        (TWO_MODELS, "- Tree: {}\n- Forest: {}"),
        (TWO_BY_TWO, "On the test set the tree gets {}. On the test set the forest gets {}."),
        (TWO_BY_TWO, "The tree has 0.998 in training and {} on test data. The forest tests at {}."),
        (printing("precision: 0.791", "recall: 0.834"), "Precision is {} and recall is {}."),
        (printing("train: 0.791", "test: 0.834"), "It goes from {} in training to {} in testing."),
        (
            cell("tree, forest = 791 / 1000, 834 / 1000\nprint(tree)\nprint(forest)"),
            "The tree reaches {}. The forest reaches {}.",
        ),
    ],
)
def test_swapped_scores(tmp_path, code, text):
    true = check(tmp_path, code, text.format("0.791", "0.834"))
    assert {finding.verdict for finding in true} == {"holds"}
    assert alarms(check(tmp_path, code, text.format("0.834", "0.791"))) == ["0.834", "0.791"]


def test_scores_swapped_between_sections(tmp_path):
    def lesson(first, second):
        return check(
            tmp_path,
            *("## Tree", printing("accuracy: 0.791"), f"The accuracy is {first}."),
            *("## Forest", printing("accuracy: 0.834"), f"The accuracy is {second}."),
        )

    assert said(lesson("0.791", "0.834"), "holds") == ["0.791", "0.834"]
    assert alarms(lesson("0.834", "0.791")) == ["0.834", "0.791"]


def test_a_printed_table_is_read_by_row_and_column(tmp_path):
    report = printing(
        "              precision    recall  f1-score   support",
        "",
        "         ham       0.97      0.99      0.98       965",
        "        spam       0.93      0.81      0.87       150",
    )
    sentence = "For spam the precision is 0.93 and the recall is {}."
    assert said(check(tmp_path, report, sentence.format("0.81")), "holds") == ["0.93", "0.81"]
    for wrong in ("0.85", "0.87"):
        assert alarms(check(tmp_path, report, sentence.format(wrong))) == [wrong]


@pytest.mark.parametrize(
    "sentence",
    [
        "If the accuracy were 0.75, we would worry.",
        "Can you reach an accuracy of 0.9?",
        "The accuracy is above 80%.",
        "The original paper reports an accuracy of 0.91.",
        "A majority baseline has an accuracy of 0.65.",
        "The recall is 0.79.",
        "The error rate is 16.6%.",
        "The accuracy is about 85%.",
        "We report a 95% confidence interval for the accuracy.",
        "We used 80% of the data for training.",
        "With a learning rate of 0.83 nothing converges.",
        "Training takes 0.83 seconds.",
        "The accuracy is 0.8341.",
        "The accuracy is 0.834. Our target was an accuracy of 0.95.",
        "We want an accuracy of 0.95.",
        "An accuracy of 1.0 means that every prediction is right.",
        "Accuracy ranges from 0.0 to 1.0.",
        "Predicting the commonest class gives 0.63 accuracy.",
    ],
)
def test_numbers_that_do_not_claim_to_be_the_result(tmp_path, sentence):
    findings = check(tmp_path, ACCURACY, sentence)
    assert not alarms(findings)
    assert set(said(findings, "holds")) <= {"0.834"}


@pytest.mark.parametrize(
    ("code", "sentence"),
    [
        (printing("year 2020"), "An article of 2021 says so."),
        (cell("print(X.shape)", "(43233, 65)"), "That leaves 43,000 samples."),
        (printing("accuracy: 0.834"), "About 76% of the donors did not return."),
        (printing("intercept: 4.21"), "The true intercept is 4.0."),
    ],
)
def test_near_misses_that_are_not_errors(tmp_path, code, sentence):
    lesson = write(tmp_path, code, sentence)
    run = stored_run(lesson) if "output" in code else execute(lesson)
    assert not alarms(prose_findings(lesson, run, None))


def test_a_far_number_needs_a_word_in_common_to_be_doubted(tmp_path):
    findings = check(tmp_path, printing("1.169"), "## By hand", "The third comes to 1.21.")
    assert said(findings, "unchecked") == ["1.21"]


def test_a_result_cut_short_is_neither_confirmed_nor_accused(tmp_path):
    [finding] = check(tmp_path, printing("accuracy: 0.778"), "The accuracy is 77%.")
    assert finding.verdict == "unchecked"
    assert "cut short" in finding.message


def test_names_are_not_reported(tmp_path):
    text = (
        "## 2.1 Results\n\n1. In 2019, Python 3.11 and scikit-learn 1.8.0 ran 1-NN in 2D.\n"
        "2. See Section 3.4, [this](https://example.org/0.834) and `f(0.834)`. <!-- 0.834 -->"
    )
    assert check(tmp_path, printing("3.11 2019 3.4 2.1 0.834"), text) == []


def test_one_of_many_values_is_not_confirmed_by_chance(tmp_path):
    many = printing(" ".join(f"{n / 100:.2f}" for n in range(60, 99)))
    assert said(check(tmp_path, many, "We reach 0.83."), "unchecked") == ["0.83"]


def test_a_setting_is_not_confirmed_by_an_equal_result(tmp_path):
    code = cell("test_size = 0.25\nprint('error rate', 1 / 4)")
    assert not said(check(tmp_path, code, "We hold out 25% of the rows."), "holds")


def test_a_ratio_is_not_confirmed_by_an_equal_result(tmp_path):
    findings = check(tmp_path, printing("test MSE 2.6267"), "Its MSE is 2.6 times higher.")
    assert said(findings, "unchecked") == ["2.6"]


def test_a_failed_cell_proves_nothing(tmp_path):
    broken = cell("print('accuracy:', 834 / 1000)\n1 / 0")
    findings = check(tmp_path, printing("accuracy: 0.8"), broken, "The accuracy is 0.834, or 0.79.")
    assert said(findings, "unchecked") == ["0.834", "0.79"]


def test_a_variable_that_is_not_printed_is_suggested(tmp_path):
    code = cell("train_acc = 951 / 1000\nprint('accuracy:', 834 / 1000)")
    [finding] = check(tmp_path, code, "The training accuracy is 0.951.")
    assert (finding.verdict, finding.suggestion) == (
        "unchecked",
        "Pin it: `0.951<!-- = train_acc -->`",
    )


@pytest.mark.parametrize(
    ("output", "sentence", "verdict"),
    [
        ("rows: 1234", "There are 1,234 rows.", "holds"),
        ("mean: 1.234", "The mean is 1,234.", "unchecked"),
        ("Mittelwert: 1.234", "Der Mittelwert ist 1,234.", "holds"),
        ("Zeilen: 1234", "Die Tabelle hat 1.234 Zeilen.", "unchecked"),
        ("Zeilen: 1234", "Die Tabelle hat 1.234 Zeilen. Der Rest ist 0,5.", "holds"),
    ],
)
def test_a_separator_is_read_as_the_lesson_writes(tmp_path, output, sentence, verdict):
    assert check(tmp_path, printing(output), sentence)[0].verdict == verdict


@pytest.mark.parametrize(
    ("output", "sentence", "wrong"),
    [
        ("mean 5.5\nsd 2.5159", "The sd is {}.", "−2.53"),
        ("mean 5.5\nsd 2.5159", "The sd is {}.", "−2.52"),
        ("accuracy: 0.834", "The accuracy is {}.", "0.83%"),
    ],
)
def test_a_wrong_sign_or_unit(tmp_path, output, sentence, wrong):
    assert alarms(check(tmp_path, printing(output), sentence.format(wrong))) == [wrong]


def test_a_share_is_the_mean_of_its_column(tmp_path):
    summary = printing(
        "         age  passed",
        "count  200.0  200.00",
        "mean    31.2    0.37",
        "std      9.4    0.48",
        "min     18.0    0.00",
        "25%     24.0    0.00",
        "50%     30.0    0.00",
        "75%     37.0    1.00",
        "max     64.0    1.00",
    )
    assert said(check(tmp_path, summary, "Only 37% passed."), "holds") == ["37%"]
    assert not said(check(tmp_path, summary, "Only 47% passed."), "holds")


@pytest.mark.parametrize(
    "text",
    [
        "The error rate is 83.4%.",
        "Values between 0.7 and 0.8 are likely.",
        r"Take $\log(0.834)$, $\mathrm{Beta}(0.834)$ and $N(0, 0.834)$.",
        '<img src="a.png"\n  width=83.4%>',
        '<img\n\nwidth="83.4%">',
        '<video controls data-at="0.834">',
        "<style>\n.wide { opacity: 0.834 }\n</style>",
    ],
)
def test_equal_digits_that_restate_nothing(tmp_path, text):
    assert not said(check(tmp_path, ACCURACY, text), "holds", "suspect")


@pytest.mark.parametrize(
    ("code", "text"),
    [
        (cell("print(round(117 / 100, ndigits=2))"), "- item 2: 1.21"),
        (printing("class 2: 18.6"), "- item: -18.37 (group 2)"),
        (printing("sales 1731.51"), "These make up 17% of sales."),
    ],
)
def test_a_later_example_or_exercise_is_not_doubted(tmp_path, code, text):
    assert not alarms(check(tmp_path, code, "## Your turn", text))


@pytest.mark.parametrize(
    ("output", "sentence"),
    [
        ("p-value: 0.0183", "The study gives a p-value of 0.018."),
        ("sd: 4.512", "Drop the assumption that the sd is 4.5."),
        ("auc: 0.751", "Another cutoff would give an AUC of 0.75."),
        ("(0.9512, 1.73)", "We are 95% certain of it."),
        ("delay 19.7", "Some trains are almost 20 minutes late."),
        ("From: 74b2@example.org", "The sender is 74b2@example.org."),
    ],
)
def test_two_digits_that_claim_no_result_are_not_confirmed(tmp_path, output, sentence):
    assert not said(check(tmp_path, printing(output), sentence), "holds", "suspect")


def test_a_supposition_in_another_clause_does_not_hide_a_result(tmp_path):
    findings = check(tmp_path, ACCURACY, "Assuming equal costs, the accuracy is 83%.")
    assert said(findings, "holds") == ["83%"]


@pytest.mark.parametrize("span", ["80% and 85%", "`0.80` and `0.85`"])
def test_the_ends_of_a_range_are_not_the_result(tmp_path, span):
    assert not alarms(check(tmp_path, ACCURACY, f"The accuracy stays between {span}."))


def test_a_long_count_with_its_last_digit_miscopied(tmp_path):
    shapes = printing("48213 12054 7781 930")
    assert alarms(check(tmp_path, shapes, "## Sizes", "That leaves 48,216.")) == ["48,216"]


def test_a_range_that_misses_the_result_is_doubted(tmp_path):
    assert alarms(check(tmp_path, ACCURACY, "The accuracy stays between 86% and 88%."))
