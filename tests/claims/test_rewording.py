"""An author's claims are held to the sentences that they were written for, wherever those go."""

import pytest

CLAIMS = """\
from lessoncheck import claim, equals

@claim("score", "The score.", at="scores {score} on")
def score(score):
    return equals(score, 0.5)
"""
SENTENCE = "With 3 neighbours the model scores 50% on the test rows."


@pytest.fixture
def course(project):
    project.write("pyproject.toml", '[tool.lessoncheck]\nclaims = "claims"\n')
    project.write("claims/knn.py", CLAIMS)
    project.page(SENTENCE, name="lessons/knn.md")
    return project


def verdicts(project, *arguments):
    findings = project.check(*arguments)[1]
    return [it["verdict"] for it in findings if it["rule"] in ("claim", "orphan")]


@pytest.mark.parametrize("first", ["check", "lock"])
@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("test rows", "training rows", "suspect"),
        ("50%", "60%", "wrong"),
        ("3 neighbours", "5 neighbours", "holds"),
        ("the model", "the\n*Model*", "holds"),
        ("With", "A new sentence. With", "holds"),
    ],
)
def test_new_words_are_suspect_and_new_numbers_are_decided(course, first, old, new, verdict):
    course.run(first, ".")
    course.page(SENTENCE.replace(old, new), name="lessons/knn.md")
    assert verdicts(course) == verdicts(course) == [verdict]


def test_lock_accepts_new_wording_and_so_does_a_new_locator(course):
    course.check()
    course.page(SENTENCE.replace("test", "unseen"), name="lessons/knn.md")
    assert "Accepted as now worded: score" in course.run("lock", ".").output
    assert verdicts(course) == ["holds"]
    course.page(SENTENCE.replace("scores", "reaches"), name="lessons/knn.md")
    course.write("claims/knn.py", CLAIMS.replace("scores", "reaches"))
    assert verdicts(course) == ["holds"]


def test_a_new_claim_on_the_same_sentence_disturbs_no_other(course):
    course.check()
    more = '@claim("rows", "Rows.", at="the {kind:word} rows")\ndef rows(kind):\n'
    course.write("claims/knn.py", CLAIMS + more + '    return kind == "test"\n')
    assert verdicts(course) == ["holds", "holds"]


@pytest.mark.parametrize(
    ("sentence", "verdict"),
    [
        ("It is false that it scores 50% on these.", "suspect"),
        ("That it scores 50% on these is a myth.", "suspect"),
        ("It never scores 60% on these.", "suspect"),
        ("It isn’t true that it scores 50% on these.", "suspect"),
        ("It is not tuned, but scores 50% on these.", "holds"),
        ("It scores 50% on these, which are not false positives.", "holds"),
    ],
)
def test_a_denial_is_suspect_without_any_record(course, sentence, verdict):
    course.page(sentence, name="lessons/knn.md")
    assert verdicts(course) == verdicts(course) == [verdict]


def test_a_claim_that_quotes_the_denial_is_decided(course):
    course.page("It never scores 50% on these.", name="lessons/knn.md")
    course.write("claims/knn.py", CLAIMS.replace("scores", "never scores"))
    assert verdicts(course) == ["holds"]


def test_a_damaged_record_is_an_error_and_is_left_alone(course):
    course.write("claims/knn.seal.json", "<<<<<<<")
    assert sorted(verdicts(course)) == ["error", "holds"]
    assert course.read("claims/knn.seal.json") == "<<<<<<<"


def test_a_record_of_version_1_opens(course):
    record = (
        '{"version": 1, "lessons": {"../lessons/knn.md": {"score": {'
        '"at": "the words \\"scores {score} on\\"", "text": "It scores □ on paper."}}}}'
    )
    course.write("claims/knn.seal.json", record)
    assert verdicts(course) == ["suspect"]


def test_claims_follow_a_renamed_lesson_into_another_folder(course, monkeypatch):
    course.check()
    (course.folder / "lessons/knn.md").unlink()
    course.page(SENTENCE.replace("50", "60"), name="part/01-neighbours.md")
    monkeypatch.chdir("part")
    assert verdicts(course) == ["wrong"]
    course.page(SENTENCE.replace("test", "training"), name="part/01-neighbours.md")
    assert verdicts(course) == ["suspect"]


@pytest.mark.parametrize("recorded", [False, True])
def test_claims_without_a_lesson_are_an_error(course, recorded):
    if recorded:
        course.check()
    (course.folder / "lessons/knn.md").unlink()
    course.page("The tree scores 50% on a bad day.", name="lessons/tree.md")
    assert verdicts(course) == ["error"]
    assert course.check()[0] == 1


@pytest.mark.parametrize("options", [[], ["--claims", "claims"]])
def test_helpers_and_other_lessons_raise_no_alarm(course, options):
    course.page("Nothing here.", name="other/tree.md")
    course.write("claims/fits.py", "from lessoncheck import expect\n")
    course.write("claims/common.py", CLAIMS)
    course.write("claims/knn.py", "from common import score\n")
    assert verdicts(course, "other/tree.md", *options) == []
    assert verdicts(course, ".", *options) == ["holds"]
