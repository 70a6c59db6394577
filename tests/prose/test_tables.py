from itertools import combinations

import pytest

from prose.harness import alarms, cell, check, printing, said, table

SCORES = [["0.998", "0.791"], ["0.962", "0.834"], ["0.871", "0.856"]]
OUTPUTS = {
    "a line a model": [
        printing(
            "tree: train 0.9981 test 0.7912",
            "forest: train 0.9620 test 0.8338",
            "svc: train 0.8709 test 0.8561",
        )
    ],
    "a line a value": [
        printing(
            *("tree train: 0.998", "tree test: 0.791", "forest train: 0.962"),
            *("forest test: 0.834", "svc train: 0.871", "svc test: 0.856"),
        )
    ],
    "a data frame": [
        printing(
            "        train   test",
            "svc     0.871  0.856",
            "forest  0.962  0.834",
            "tree    0.998  0.791",
        )
    ],
    "transposed": [
        printing(
            "        tree  forest    svc",
            "train  0.998   0.962  0.871",
            "test   0.791   0.834  0.856",
        )
    ],
    "headings": [
        printing(
            *("Tree", "  train: 0.998", "  test: 0.791", "Forest", "  train: 0.962"),
            *("  test: 0.834", "SVC", "  train: 0.871", "  test: 0.856"),
        )
    ],
    "a cell a model": [
        printing("tree train 0.998 test 0.791"),
        printing("forest train 0.962 test 0.834"),
        printing("svc train 0.871 test 0.856"),
    ],
}
PLACES = [(row, column) for row in range(3) for column in range(2)]


def results(scores):
    names = ["Decision tree", "Random forest", "SVM"]
    rows = (" | ".join([name, *row]) for name, row in zip(names, scores, strict=True))
    return table("Model | Train accuracy | Test accuracy", *rows)


def changed(changes):
    return [[changes.get((r, c), SCORES[r][c]) for c in range(2)] for r in range(3)]


@pytest.fixture(params=OUTPUTS)
def judged(request, tmp_path):
    return lambda scores: check(tmp_path, *OUTPUTS[request.param], results(scores))


def test_a_true_table_is_confirmed(judged):
    assert [(f.kind, f.verdict) for f in judged(SCORES)] == [("table", "holds")] * 6


def test_each_altered_entry_is_found(judged):
    for place in PLACES:
        findings = judged(changed({place: "0.555"}))
        assert (alarms(findings), len(said(findings, "holds"))) == (["0.555"], 5)


def test_each_swap_is_found(judged):
    for (r, c), (y, x) in combinations(PLACES, 2):
        findings = judged(changed({(r, c): SCORES[y][x], (y, x): SCORES[r][c]}))
        assert alarms(findings) == [SCORES[y][x], SCORES[r][c]]


def test_swapped_rows_are_found(judged):
    assert alarms(judged([SCORES[1], SCORES[0], SCORES[2]])) == SCORES[1] + SCORES[0]


def test_swapped_columns_are_found(judged):
    assert len(alarms(judged([row[::-1] for row in SCORES]))) == 6


@pytest.mark.parametrize(
    "code",
    [
        "area = [25, 30, 36, 42]\nrent = [6.7, 6.5, 8.8, 9.4]",
        "flats = [(25, 6.7), (30, 6.5), (36, 8.8), (42, 9.4)]",
        "flats = dict({'area': [25, 30, 36, 42], 'rent': [6.7, 6.5, 8.8, 9.4]})",
        "X = [[25], [30], [36], [42]]\ny = [6.7, 6.5, 8.8, 9.4]",
    ],
)
def test_a_table_of_data_is_compared_with_the_code(tmp_path, code):
    def judged(*rows):
        return check(tmp_path, table("Area | Rent", *rows), cell(code))

    assert len(said(judged("25 | 6.7", "30 | 6.5", "36 | 8.8", "42 | 9.4"), "holds")) == 8
    assert alarms(judged("25 | 6.7", "30 | 6.6", "36 | 8.8", "42 | 9.4")) == ["6.6"]
    assert alarms(judged("25 | 6.7", "31 | 6.5", "36 | 8.8", "42 | 9.4")) == ["31"]
    assert alarms(judged("25 | 6.7", "30 | 8.8", "36 | 6.5", "42 | 9.4")) == ["8.8", "6.5"]


def test_rows_may_be_sorted_left_out_or_added(tmp_path):
    rows = ["SVM | 85.6% | 14.4%", "People | 97.0% | 3.0%", "Tree | 79.1% | 20.9%"]
    findings = check(tmp_path, *OUTPUTS["a line a model"], table("Model | Test | Error", *rows))
    assert (said(findings, "holds"), alarms(findings)) == (["85.6%", "79.1%"], [])


def test_rows_keyed_by_a_setting(tmp_path):
    output = printing("k=1 accuracy=0.91", "k=3 accuracy=0.95", "k=5 accuracy=0.97")
    true = table("k | Accuracy (%)", "1 | 91", "3 | 95", "5 | 97")
    assert len(said(check(tmp_path, output, true), "holds")) == 6
    swapped = table("k | Accuracy (%)", "1 | 95", "3 | 91", "5 | 97")
    assert alarms(check(tmp_path, output, swapped)) == ["95", "91"]


def test_two_models_and_one_score(tmp_path):
    output = printing("tree 0.79", "forest 0.83")

    def judged(tree, forest):
        return check(
            tmp_path, output, table("Model | Score", f"Tree | {tree}", f"Forest | {forest}")
        )

    assert said(judged("0.79", "0.83"), "holds") == ["0.79", "0.83"]
    assert alarms(judged("0.83", "0.79")) == ["0.83", "0.79"]
    assert alarms(judged("0.79", "0.88")) == ["0.88"]


def test_a_mean_with_its_spread(tmp_path):
    output = printing("tree: 0.791 +/- 0.042", "forest: 0.834 +/- 0.021")
    rows = ["Tree | 0.791 ± 0.042", "Forest | 0.834 ± 0.031"]
    assert alarms(check(tmp_path, output, table("Model | Score", *rows))) == ["0.031"]


def test_a_confusion_matrix(tmp_path):
    output = printing("[[152  13]", " [ 27 108]]")

    def judged(upper, lower):
        rows = [f"Is ham | 152 | {upper}", f"Is spam | {lower} | 108"]
        return check(tmp_path, output, table("Truth | Called ham | Called spam", *rows))

    assert len(said(judged(13, 27), "holds")) == 4
    assert alarms(judged(27, 13)) == ["27", "13"]


def test_a_few_values_that_fit_a_large_output_accuse_nothing(tmp_path):
    frame = printing(
        *(f"{row} {row % 2} {row % 3} {row * 7 % 5} 1 0 {60 + row}" for row in range(9))
    )
    encoding = table("Sample | Red | Blue", "1 | 1 | 0", "2 | 0 | 1", "3 | 0 | 1", "4 | 1 | 0")
    assert check(tmp_path, frame, encoding) == []


def test_rows_may_be_numbered_from_one(tmp_path):
    series = printing("0    56", "1    31", "2    56", "3     8", "4    32")
    games = table("Game | Margin", "1 | 56", "2 | 31", "3 | 56", "4 | 8", "5 | 32")
    findings = check(tmp_path, series, games)
    assert (said(findings, "holds"), alarms(findings)) == (["56", "31", "56", "8", "32"], [])


def test_a_fraction_is_not_two_entries(tmp_path):
    shares = table("Face | Chance", *(f"{face} | 1/6" for face in range(1, 7)))
    assert not alarms(check(tmp_path, cell("faces = [1, 2, 3, 4, 5, 6]"), shares))


def test_a_table_about_something_else_is_left_alone(tmp_path):
    settings = table("Model | Depth | Share", "Tree | 3 | 0.75", "Forest | 12 | 0.25")
    findings = check(tmp_path, *OUTPUTS["a line a model"], settings)
    assert {finding.verdict for finding in findings} == {"unchecked"}


def test_two_records_to_a_row(tmp_path):
    output = printing("north 0.712", "south 0.584", "east 0.693", "west 0.547")
    rows = "north | 0.712 | east | 0.693", "south | 0.584 | west | 0.547"
    assert not alarms(check(tmp_path, output, table("Site | Share | Site | Share", *rows)))


def test_a_small_table_of_lone_digits(tmp_path):
    counts = table("Truth | Called ham | Called spam", "Is ham | 5 | 1", "Is spam | 2 | 7")
    assert len(said(check(tmp_path, printing("[[5 1]", " [2 7]]"), counts), "holds")) == 4


def test_a_number_in_a_name_does_not_shift_its_row(tmp_path):
    rows = "Rocky | 117.2 | 4.51", "Rocky 2 | 85.3 | 3.72", "Creed | 109.8 | 6.84"
    findings = check(tmp_path, printing(*rows), table("Film | Takings | Mark", *rows))
    assert [(f.verdict, f.basis) for f in findings] == [("holds", "table")] * 6


def test_a_header_that_is_a_printed_title_means_that_column(tmp_path):
    frame = printing(
        "   u  v  out  uv",
        "0 -1 -1    1   1",
        "1 -1  1    0  -1",
        "2  1 -1    0  -1",
        "3  1  1    1   1",
    )
    rows = "1 | 1 | 1 | 0", "-1 | 1 | -1 | 1", "1 | -1 | -1 | 1", "-1 | -1 | 1 | 0"
    assert alarms(check(tmp_path, table("u | v | uv | out", *rows), frame)) == ["0", "1", "1", "0"]
