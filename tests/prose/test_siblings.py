"""Among rows, epochs and elements, a number holds only against the one that its words choose."""

import pytest

from prose.harness import alarms, cell, check, printing, said
from prose.test_history import locked

LOG = [f"Epoch {n}/3 - loss: {loss}" for n, loss in enumerate((0.814, 0.352, 0.467), 1)]
SWEEP = ["k=1: accuracy=0.871", "k=3: accuracy=0.936", "k=5: accuracy=0.908"]
RATIOS = ["variance ratio: [0.613 0.274 0.082]"]
DECKS = ["deck", "1    0.581", "2    0.437", "3    0.196"]


@pytest.mark.parametrize(
    ("output", "sentence", "right", "other"),
    [
        (LOG, "After the first epoch the loss is {}.", "0.814", "0.467"),
        (LOG, "After two epochs the loss is {}.", "0.352", "0.467"),
        (LOG, "The initial loss is {}.", "0.814", "0.467"),
        (LOG, "The best loss is {}.", "0.352", "0.467"),
        (LOG, "The last epoch has a loss of {}.", "0.467", "0.352"),
        (SWEEP, "With three neighbours the accuracy is {}.", "0.936", "0.908"),
        (SWEEP, "The highest accuracy is {}.", "0.936", "0.908"),
        (SWEEP, "The worst accuracy is {}.", "0.871", "0.908"),
        (RATIOS, "The second component explains {}.", "27.4%", "61.3%"),
        (RATIOS, "PC1 explains {}.", "61.3%", "27.4%"),
        (DECKS, "On the third deck, {} survived.", "19.6%", "58.1%"),
        (["train: 0.958", "test: 0.864"], "The accuracy is {}.", "0.864", "0.958"),
        (["min: 0.217 max: 0.864"], "The largest is {}.", "0.864", "0.217"),
        (["interval: (0.716, 0.853)"], "The lower bound is {}.", "0.716", "0.853"),
        (["scores: [0.81 0.93 0.868]", "mean: 0.869"], "The mean score is {}.", "0.869", "0.868"),
        (["accuracy: 0.871 (+/- 0.034)"], "The mean accuracy is {}.", "0.871", "0.034"),
        (["accuracy: 0.871 (+/- 0.034)"], "The standard deviation is {}.", "0.034", "0.871"),
    ],
)
def test_the_words_choose_a_sibling(tmp_path, output, sentence, right, other):
    assert right in said(check(tmp_path, printing(*output), sentence.format(right)), "holds")
    assert other not in said(check(tmp_path, printing(*output), sentence.format(other)), "holds")


@pytest.mark.parametrize(
    ("output", "sentence"),
    [
        (["female 0.681", "male 0.214"], "Only 68.1% of men passed."),
        (["before tuning: 0.681", "after tuning: 0.914"], "With tuning it is 0.681."),
        (["before tuning: 0.681", "after tuning: 0.914"], "Tuning lifts it from 0.914 to 0.681."),
        (["k=1 f1=0.681", "k=3 f1=0.914"], "The F1 is 0.681."),
        (["test accuracy: 0.681"], "The test error is 0.681."),
        (["precision: 0.681", "recall: 0.914"], "The model finds 68.1% of the positives."),
        (["survived: 0.681"], "So 68.1% did not survive."),
        (["not_converged: 0.681"], "So 68.1% converged."),
        (["tree: 0.681", "forest: 0.914"], "The forest (0.681) beats the tree (0.914)."),
    ],
)
def test_words_that_choose_none_confirm_none(tmp_path, output, sentence):
    assert not said(check(tmp_path, printing(*output), sentence), "holds")


@pytest.mark.parametrize(
    ("output", "sentence", "flagged"),
    [
        (LOG, "After the first epoch the loss is 0.467.", ["0.467"]),
        (SWEEP, "The highest accuracy is 0.908.", ["0.908"]),
        (RATIOS, "The second component explains 61.3%.", ["61.3%"]),
        (DECKS, "On the third deck, 58.1% survived.", ["58.1%"]),
        (["A: (67.08, 74.92)", "B: (72.16, 87.84)"], "The upper bound online is 74.92.", []),
    ],
)
def test_another_sibling_than_the_chosen_one_is_suspect(tmp_path, output, sentence, flagged):
    assert list(said(check(tmp_path, printing(*output), sentence), "suspect")) == flagged


def test_elements_listed_in_their_order_hold(tmp_path):
    findings = check(tmp_path, printing(*RATIOS), "The shares are 0.613, 0.274 and 0.082.")
    assert len(said(findings, "holds")) == 3


def test_an_unchosen_sibling_is_followed_but_not_confirmed_by_the_lock(tmp_path):
    parts = cell("print('female', a)\nprint('male', 214 / 1000)"), "Of the women, 68.1% passed."
    lock = locked(tmp_path, *parts, a=0.681)
    assert said(check(tmp_path, *parts, lock=lock, a=0.681), "unchecked") == ["68.1%"]
    assert said(check(tmp_path, *parts, lock=lock, a=0.533), "wrong") == ["68.1%"]


@pytest.mark.parametrize(
    "sentence", ["AlexNet has an accuracy of 0.61.", "The contest's winner has 97.5% accuracy."]
)
def test_no_value_is_suggested_for_what_may_be_another_model(tmp_path, sentence):
    [finding] = check(tmp_path, printing("accuracy: 0.834"), sentence)
    assert "Write" not in (finding.suggestion or "")


@pytest.mark.parametrize(
    "sentence",
    [
        "A random classifier has an accuracy of 0.5.",
        "Human accuracy is 0.97.",
        "Exercise: reach 90% accuracy.",
    ],
)
def test_a_yardstick_is_not_the_result(tmp_path, sentence):
    assert not alarms(check(tmp_path, printing("accuracy: 0.834"), sentence))


def test_a_comment_tells_two_prints_apart(tmp_path):
    code = cell("print(681 / 1000)  # by weight\nprint(914 / 1000)  # by colour")
    assert said(check(tmp_path, code, "Sorting by colour gives 0.914."), "holds")
    assert not said(check(tmp_path, code, "Sorting by colour gives 0.681."), "holds")


@pytest.mark.parametrize(
    ("output", "sentence"),
    [
        ("did not survive: 0.681", "So 68.1% didn't survive."),
        ("survived: 0.681", "So 68.1% survived with no injury."),
    ],
)
def test_a_negation_that_leaves_the_result_alone_holds(tmp_path, output, sentence):
    assert said(check(tmp_path, printing(output), sentence), "holds") == ["68.1%"]


def test_the_complement_of_a_result_is_no_alarm(tmp_path):
    assert not alarms(check(tmp_path, printing("survived: 0.681"), "So 31.9% did not survive."))
