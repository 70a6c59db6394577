import pytest

from lessoncheck.rules.numbers.number_findings import relock
from lessoncheck.stores.lock import load_lock, save_lock
from prose.harness import alarms, cell, check, execute, said, table, write

CODE = "print(f'accuracy: {acc:.3f}')"
SCORE = cell(CODE)
SENTENCE = "The accuracy of our model is 0.834."


def locked(folder, *parts, **names):
    lesson = write(folder, *parts)
    save_lock(relock(lesson, execute(lesson, **names), load_lock(folder)))
    return load_lock(folder)


@pytest.fixture
def lock(tmp_path):
    return locked(tmp_path, SCORE, SENTENCE, acc=0.834)


@pytest.mark.parametrize(
    ("stated", "verdict", "fixes"),
    [("0.834", "wrong", ["0.412"]), ("83.4%", "wrong", ["41.2%"]), ("0.83", "suspect", [])],
)
def test_a_number_is_followed_from_the_stored_output(tmp_path, stated, verdict, fixes):
    [finding] = check(tmp_path, cell(CODE, "accuracy: 0.834"), f"Accuracy: {stated}.", acc=0.412)
    assert (finding.verdict, finding.basis, finding.observed) == (verdict, "history", "0.412")
    assert [edit.new for edit in finding.edits] == fixes


def test_a_number_that_is_ahead_of_the_stored_output_holds(tmp_path):
    findings = check(tmp_path, cell(CODE, "accuracy: 0.834"), "We get 0.412.", acc=0.412)
    assert said(findings, "holds") == ["0.412"]


def test_a_tie_to_either_of_two_results_is_only_suspect(tmp_path):
    code = cell("print('a', a)\nprint('b', b)", "a 0.834\nb 0.834")
    [finding] = check(tmp_path, code, "We get 0.834.", a=0.5, b=0.6)
    assert (finding.verdict, finding.edits) == ("suspect", ())


def test_results_that_trade_places(tmp_path):
    code = cell("print('tree', a)\nprint('forest', b)", "tree 0.791\nforest 0.834")
    findings = check(tmp_path, code, "First we get 0.791. Then we get 0.834.", a=0.834, b=0.791)
    assert alarms(findings) == ["0.791", "0.834"]


def test_a_result_printed_too_coarsely_corrects_nothing(tmp_path, lock):
    [finding] = check(
        tmp_path, cell("print(f'accuracy: {acc:.1f}')"), SENTENCE, lock=lock, acc=0.52
    )
    assert (finding.verdict, finding.edits) == ("wrong", ())


@pytest.mark.parametrize(
    "parts",
    [
        [SCORE, SENTENCE],
        [SENTENCE, "## Later", "Some words.", SCORE],
        [SCORE, *[cell(f"print('other', {n}.5)") for n in range(5)], SENTENCE],
        [cell("print('accuracy: 0.111')"), SCORE, SENTENCE],
        [cell(f"extra = 1\nprint('rows', 150)\n{CODE}"), SENTENCE],
        [cell("print(f'test score = {acc:.3f}')"), SENTENCE],
        [cell("better = acc\nprint(f'accuracy: {better:.3f}')"), SENTENCE],
        [cell(f"extra = 1\n{CODE}"), *[cell(f"print({n}.5)") for n in range(5)], SENTENCE],
        [SCORE, "With 3 classes, our model has an accuracy of 0.834 in the end."],
    ],
)
def test_a_tie_survives_editing(tmp_path, lock, parts):
    [finding] = check(tmp_path, *parts, lock=lock, acc=0.412)
    assert (finding.verdict, [edit.new for edit in finding.edits]) == ("wrong", ["0.412"])
    assert said(check(tmp_path, *parts, lock=lock, acc=0.834), "holds") == ["0.834"]


def test_a_tie_does_not_pass_to_another_cell_when_its_own_is_deleted(tmp_path):
    other = cell("print(f'accuracy: {other:.3f}')")
    lock = locked(tmp_path, other, SCORE, SENTENCE, acc=0.834, other=0.5)
    assert not said(check(tmp_path, other, SENTENCE, lock=lock, other=0.5), "wrong", "holds")


def test_locking_again_keeps_a_stale_number_wrong(tmp_path, lock):
    for broken in ([SCORE], [cell("1 / 0")], [SCORE]):
        lock = locked(tmp_path, *broken, SENTENCE, acc=0.412)
    assert said(check(tmp_path, SCORE, SENTENCE, lock=lock, acc=0.412), "wrong") == ["0.834"]


def test_the_first_lock_remembers_a_number_that_is_already_stale(tmp_path):
    lock = locked(tmp_path, cell(CODE, "accuracy: 0.834"), SENTENCE, acc=0.412)
    findings = check(tmp_path, cell(CODE, "accuracy: 0.412"), SENTENCE, lock=lock, acc=0.412)
    assert said(findings, "wrong") == ["0.834"]


def test_a_corrected_number_holds_again(tmp_path, lock):
    corrected = SENTENCE.replace("0.834", "0.412")
    assert said(check(tmp_path, SCORE, corrected, lock=lock, acc=0.412), "holds") == ["0.412"]


def test_a_number_may_be_rewritten_as_a_percent(tmp_path, lock):
    rewritten = SENTENCE.replace("0.834", "83.4%")
    assert said(check(tmp_path, SCORE, rewritten, lock=lock, acc=0.834), "holds") == ["83.4%"]


def test_a_mistyped_number_is_caught_and_not_blessed(tmp_path, lock):
    mistyped = SENTENCE.replace("0.834", "0.384")
    for ties in (lock, locked(tmp_path, SCORE, mistyped, acc=0.834)):
        [finding] = check(tmp_path, SCORE, mistyped, lock=ties, acc=0.834)
        assert (finding.verdict, finding.edits[0].new) == ("wrong", "0.834")


def test_sentences_that_read_alike_keep_their_own_ties(tmp_path):
    first = [cell("print('score', a)"), "It scores 0.791."]
    second = [cell("print('score', b)"), "It scores 0.834."]
    lock = locked(tmp_path, *first, *second, a=0.791, b=0.834)
    findings = check(tmp_path, *second, *first, lock=lock, a=0.555, b=0.834)
    assert [(f.stated, f.verdict) for f in findings] == [("0.834", "holds"), ("0.791", "wrong")]


def test_cells_that_read_alike_keep_their_own_ties(tmp_path):
    parts = [cell("acc = a"), SCORE, "First 0.791.", cell("acc = b"), SCORE, "Then 0.834."]
    lock = locked(tmp_path, *parts, a=0.791, b=0.834)
    findings = check(tmp_path, *parts, lock=lock, a=0.555, b=0.791)
    assert [(f.verdict, f.observed) for f in findings] == [("wrong", "0.555"), ("wrong", "0.791")]


def test_a_table_goes_stale_as_a_whole(tmp_path):
    code = cell("print('tree', a)\nprint('forest', b)")
    scores = table("Model | Score", "Tree | 0.791", "Forest | 0.834")
    lock = locked(tmp_path, code, scores, a=0.791, b=0.834)
    findings = check(tmp_path, code, scores, lock=lock, a=0.111, b=0.222)
    assert [(f.kind, f.edits[0].new) for f in findings] == [("table", "0.111"), ("table", "0.222")]


def test_a_sentence_that_is_gone_leaves_the_lock(tmp_path, lock):
    assert lock.lessons
    assert not locked(tmp_path, SCORE, "No numbers.", acc=0.834).lessons


def test_a_cited_figure_is_never_rewritten(tmp_path):
    code = cell("print('accuracy', 6 / 7)", "accuracy 0.7912")
    [finding] = check(tmp_path, code, "The paper reports an accuracy of 0.791.")
    assert (finding.verdict, finding.edits) == ("suspect", ())


def test_a_result_printed_twice_is_still_one_result(tmp_path):
    code = cell("print('a', x)\nprint('b', x)", "a 0.834\nb 0.834")
    assert said(check(tmp_path, code, "We get 0.834.", x=0.512), "wrong") == ["0.834"]


@pytest.mark.parametrize(("a", "b"), [(0.83, 0.51), (0.51, 0.83)])
def test_a_number_is_not_stale_while_one_of_its_two_results_stays(tmp_path, a, b):
    code = cell("print('x', a)\nprint('y', b)", "x 0.83\ny 0.83")
    assert not alarms(check(tmp_path, code, "We get 0.83.", a=a, b=b))
