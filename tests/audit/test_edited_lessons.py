"""The bundled claims follow the five lessons through the edits that an author might make."""

import re
from dataclasses import replace

import pytest

from foils import altered
from lessoncheck.audit.bundle import lesson_names, load_bundle, read_named
from lessoncheck.audit.bundled_claims import prepare, with_findings
from lessoncheck.audit.seals import bind_sealed
from lessoncheck.claims.decide import decide
from lessoncheck.model.lesson import Prose

NAMES = lesson_names()


@pytest.fixture
def edited(five_lessons, tmp_path):
    def edited(name, edit):
        """The lesson's review and bindings, once `edit` has had its text."""
        text = (five_lessons / f"{name}.txt").read_text(encoding="utf-8")
        (tmp_path / f"{name}.txt").write_bytes(edit(text).encode())
        return prepare(load_bundle(name), tmp_path)

    return edited


def finding(review, bindings, claim_id):
    chosen = [binding for binding in bindings if binding.claim.id == claim_id]
    decided = {it.claim.id: decide(it.claim, it.values) for it in chosen if not it.problem}
    return with_findings(review, chosen, decided).findings[-1]


def swap(quote, new):
    def edit(text):
        lines = text.split("\n")
        _, line, start = quote.place
        old = lines[line - 1]
        lines[line - 1] = old[:start] + new + old[start + len(quote.text) :]
        return "\n".join(lines)

    return edit


@pytest.mark.parametrize("name", NAMES)
def test_a_changed_value_is_wrong_at_its_line(name, edited):
    """The last value of each claim, through the text. The foil tests try all the others."""
    outcomes = []
    for binding in edited(name, str)[1]:
        claim = binding.claim
        free = [key for key in binding.quotes if not any(key[0] in foil for foil in claim.foils)]
        if not free or claim.known or claim.takes("cells"):
            continue
        hole, position = free[-1]
        value, quote = binding.values[hole], binding.quotes[hole, position]
        new = altered(value if isinstance(value, str) else value[position]).lstrip("~")
        new = {"unfruit": "veg", "unveg": "fruit"}.get(new, new)  # an output's words are its labels
        result = finding(*edited(name, swap(quote, new)), claim.id)
        outcomes.append((claim.id, result.verdict, result.line - quote.place.line, result.known))
    assert outcomes
    assert [it for it in outcomes if it[1:] != ("wrong", 0, False)] == []


@pytest.mark.parametrize("name", NAMES)
def test_new_paragraphs_and_windows_line_ends_change_nothing(name, edited, five_lessons):
    blocks = read_named(five_lessons, name).blocks

    def edit(text):
        lines = text.split("\n")
        for block in blocks:
            if isinstance(block, Prose) and (block.line == 1 or not lines[block.line - 2].strip()):
                lines[block.line - 1] = "We add 12 words of our own.\n\n" + lines[block.line - 1]
        return "\ufeff" + "\n".join(lines).replace("\n", "\r\n")

    assert [it.claim.id for it in edited(name, edit)[1] if it.problem or it.edited] == []


@pytest.mark.parametrize("name", NAMES)
def test_no_break_spaces_change_nothing(name, edited):
    bindings = edited(name, lambda text: text.replace(" ", "\xa0"))[1]
    assert [it.claim.id for it in bindings if it.problem or it.edited] == []


@pytest.mark.parametrize("name", NAMES)
def test_a_negated_sentence_is_never_decided_as_before(name, five_lessons):
    bundle, lesson = load_bundle(name), read_named(five_lessons, name)
    before = bind_sealed(bundle.claims, lesson, bundle.seals)
    claimed = [
        it for it in before if it.claim.testable and isinstance(lesson.blocks[it.block], Prose)
    ]
    blocks = list(lesson.blocks)
    for at, sentence in {(it.block, it.statement.text) for it in claimed}:
        blocks[at] = replace(blocks[at], text=blocks[at].text.replace(sentence, f"Not {sentence}"))
    after = bind_sealed(bundle.claims, replace(lesson, blocks=tuple(blocks)), bundle.seals)
    assert claimed
    assert {it.claim.id for it in claimed} - {it.claim.id for it in after if it.problem} == set()


@pytest.mark.parametrize(
    ("name", "seed", "behind"),
    [
        ("apartments", r"(?<=0\.3, random_state=)4", "table-line-mse table-seed-4 ratio-2-6"),
        ("apartments", r"(?<=in \[)8", "table-seed-8 line-score-range"),
        ("produce", r"(?<=80, seed=)4", "stump-output new-data-output learned-rule-percentages"),
        ("houses", r"(?<=seed\()42", "size-range line-captures-market-rate"),
    ],
)
def test_a_changed_seed_makes_its_results_suspect(name, seed, behind, edited):
    review, bindings = edited(name, lambda text: re.sub(seed, "5", text, count=1))
    verdicts = {finding(review, bindings, f"{name}.{key}").verdict for key in behind.split()}
    assert verdicts == {"suspect"}


def test_a_changed_seed_leaves_the_results_of_other_cells_alone(edited):
    _, bindings = edited("spam-svm", lambda text: text.replace("state=7)\n", "state=8)\n", 1))
    assert {it.claim.id.removeprefix("spam-svm.") for it in bindings if it.problem} == {
        "clustering-returns-ids",
        "kmeans-finds-three",
        "exercise-12-kmeans",
    }


def test_an_unknown_label_in_an_output_is_wrong_at_its_line(edited):
    result = finding(
        *edited("produce", lambda text: text.replace("5] -> fruit", "5] -> nut")),
        "produce.tiny-dataset-output",
    )
    assert (result.verdict, result.line) == ("wrong", 23)


@pytest.mark.parametrize(
    ("order", "verdicts"),
    [((1, 0, 2), "holds holds holds holds"), ((0, 2), "holds error holds suspect")],
)
def test_each_row_of_the_seed_table_stands_alone(order, verdicts, edited):
    def edit(text):
        lines = text.split("\n")
        lines[243:246] = [lines[243 + at] for at in order]
        return "\n".join(lines)

    bound = edited("apartments", edit)
    claims = "table-seed-4", "table-seed-8", "table-seed-2", "split-cell-output"
    assert [finding(*bound, f"apartments.{key}").verdict for key in claims] == verdicts.split()


@pytest.mark.parametrize("labels", ["-1,1,-1,1", "−1, +1, −1, +1"])
def test_the_corrected_hint_of_exercise_13_holds(labels, edited):
    claim_id = "spam-svm.exercise-13-hint-labels"
    published = finding(*edited("spam-svm", str), claim_id)
    assert (published.verdict, published.known, published.line) == ("wrong", True, 275)
    corrected = edited("spam-svm", lambda text: text.replace(published.stated, labels))
    assert finding(*corrected, claim_id).verdict == "holds"
