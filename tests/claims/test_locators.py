import pytest

from lessoncheck import claim, column, nth, output, row
from lessoncheck.claims.binding import bind
from lessoncheck.claims.declare import Claim
from lessoncheck.claims.locators import phrase
from lessoncheck.read import read_lesson
from lessoncheck.text.sentences import sentence_spans

PETS = """\
| Model | Train error | Test error | Folds |
|---|---|---|---|
| Ridge | 0.21 | **0.34** | 1, 4 |
| Ridge CV | 0.25 | 0.29 | 2, 3 |

```python
print("1-NN says cat", 0.5)
print("3-NN says dog", -2)
```

```output
1-NN says cat 0.5
3-NN says dog -2
```
"""


@pytest.fixture
def read(tmp_path):
    def read(text, locator):
        path = tmp_path / "pets.md"
        path.write_text(text, encoding="utf-8")
        locator = phrase(locator) if isinstance(locator, str) else locator
        return bind([Claim("pets.it", "It.", (locator,), print)], read_lesson(path))[0]

    return read


@pytest.mark.parametrize(
    ("text", "locator", "values"),
    [
        ("It scores 0.83 here.", "scores {x} here", {"x": "0.83"}),
        ("It **Scores**\n`0.83`<!-- = s --> here.", "scores {x} here", {"x": "0.83"}),
        ("It costs about $1,200 a year.", "costs about {x} a", {"x": "~1,200"}),
        ("We get $0.5$ again.", "get {x} again", {"x": "0.5"}),
        ("We get 12 percent.", "get {x} percent", {"x": "12%"}),
        ("We get 12% right.", "get {x}% right", {"x": "12%"}),
        ("We get a\xa0hundred right.", "get {x} right", {"x": "a hundred"}),
        (PETS, nth(row("Ridge...", x="Test"), 2, of=2), {"x": "0.29"}),
        ("It’s −4.5 now.", "it's {x} now", {"x": "−4.5"}),
        ("Twenty cats purr.", "{x} cats", {"x": "Twenty"}),
        ("A 16.45mm claw.", "{x}mm claw", {"x": "16.45"}),
        ("Ages 3, 7, and 12 count.", "ages {x:numbers} count", {"x": ["3", "7", "12"]}),
        ("Use [1,-1,1] for it.", "use [{x:numbers}]", {"x": ["1", "-1", "1"]}),
        ("It says well-fed now.", "says {x:word} now", {"x": "well-fed"}),
        ("It is a first-order rule.", "a {x:word}-order", {"x": "first"}),
        ("数据有150行。", "有 {x:text} 行", {"x": "150"}),
        ("Given in square feet.", "given in {x:text}.", {"x": "square feet"}),
        ("From 2 at dawn to 9.", "from {a} ... to {b}", {"a": "2", "b": "9"}),
        ("The set {x} has 4 items.", "set {{x}} has {n}", {"n": "4"}),
        (PETS, row("ridge", a="Train", b="Test error"), {"a": "0.21", "b": "0.34"}),
        ("Fold 1 wins. Fold 2 wins.", nth("fold {k}", 2, of=2), {"k": "2"}),
        (PETS, row("Ridge CV", folds="Folds"), {"folds": ["2", "3"]}),
        (PETS, column(x="Test"), {"x": ["0.34", "0.29"]}),
        (PETS, output("says cat", words=["cat", "dog"]), {"shown": ["cat", "0.5", "dog", "-2"]}),
    ],
)
def test_values_are_read_as_written(read, text, locator, values):
    assert read(text, locator).values == values


@pytest.mark.parametrize(
    ("text", "locator"),
    [
        ("It underscores 3 things.", "scores {x}"),
        ("It scores well. 3 cats agree.", "scores ... {x} cats"),
        ("It scores <!-- 3 --> well.", "scores {x}"),
        ("It keeps 1/3 of them.", "keeps {x}"),
        ("It has 3 catsuits.", "has {x} cats"),
        ("It has 3.5 legs.", "has 3"),
        ("It has 1.3 legs.", "3 legs"),
        ("Там 3 котлеты.", "там {x} кот"),
        ("Fold 2 wins.", nth("fold {k}", 1, of=2)),
        (PETS, row("Lasso", x="Test")),
        (PETS, row("Ridge", x="error")),
        (PETS, output("no such code")),
    ],
)
def test_a_locator_that_fits_nowhere_is_an_error(read, text, locator):
    problem = read(text, locator).problem
    assert problem.verdict == "error"
    assert "pets.it" in problem.why


def test_a_locator_that_fits_twice_names_both_places(read):
    problem = read("It scores 1 today.\n\nIt scores 2 today.", "scores {x}").problem
    assert problem.verdict == "error"
    assert "line 1, line 3" in problem.why


def test_a_printed_line_is_found_in_the_output_and_not_in_its_cell(read):
    assert read(PETS, "1-NN says {pet:word}").statement.place.line == 12


def test_a_value_is_placed_on_its_own_line(read):
    quote = read("# Pets\n\n> It scores\n> just 0.83.", "scores just {x}").quotes["x", None]
    assert (quote.place, quote.text) == ((None, 4, 7), "0.83")


def test_sentences_survive_wraps_decimals_and_abbreviations():
    text = "It is 0.5, e.g. Rex\nsays so. Really? Yes.\n- one\n2. two"
    assert [text[start:end] for start, end in sentence_spans(text)] == [
        "It is 0.5, e.g. Rex\nsays so.",
        "Really?",
        "Yes.",
        "- one",
        "2. two",
    ]


@pytest.mark.parametrize(
    ("options", "function", "cause"),
    [
        ({"at": "is {x}"}, lambda: True, "does not take the hole x"),
        ({"at": "is"}, lambda y: True, "argument y is neither"),
        ({"at": ["is {x}", "was {x}"]}, lambda x: True, "two holes"),
        ({"at": "is {rng}"}, lambda rng: True, "name of a fixture"),
        ({"at": "is {x:float}"}, lambda x: True, "bad hole"),
        ({"at": "{x}"}, lambda x: True, "at least one word"),
        ({"at": "is"}, lambda cells: True, "name them with cells="),
        ({"at": []}, lambda: True, "no place"),
        ({"at": "is", "foil": {"z": 1}}, lambda: True, "foil sets z"),
    ],
)
def test_a_bad_declaration_names_its_fault(options, function, cause):
    with pytest.raises(ValueError, match=cause):
        claim("pets.it", "It.", **options)(function)
