"""Emails as bags of words, and the SVM that the last exercise fits to them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from hypothesis import strategies as st
from sklearn.svm import SVC

from lessoncheck import (
    Evidence,
    Stated,
    claim,
    conditional,
    equals,
    expect,
    obeys,
    output,
)
from lessoncheck_properties import bag_of_words_marks_presence, law, scikit
from lessoncheck_properties.assertions import assert_equal
from lessoncheck_reference import EMAILS, VOCABULARY, bag_of_words, emails, fit_svm

from . import cells

Encode = Callable[[str, Sequence[str]], Any]

_WORDS_OF_ENGLISH = 1_000_000  # a generous count


def _by_substring(text: str, vocabulary: Sequence[str]) -> list[int]:
    """A broken encoder, which finds "now" in "known"."""
    return [int(word in text) for word in vocabulary]


def _marks_unknown_words(text: str, vocabulary: Sequence[str]) -> list[int]:
    """A broken encoder, which files every unknown word under the first."""
    known = (word if word in vocabulary else vocabulary[0] for word in text.split())
    return bag_of_words(" ".join(known), vocabulary)


def _label_of(text: str) -> int:
    assert text in EMAILS, f'"{text}" is none of the lesson\'s emails'
    return int(emails().y[list(EMAILS).index(text)])


@claim(
    "spam-svm.bag-of-words-definition",
    "An email's vector has an entry for each dictionary word, which says whether it occurs.",
    at=[
        "of {words} English ... {entries}-dimensional ... is {present} ... else {absent}",
        "({dimensions} dimensions here",
        "# {again}-word idea",
        "Now every email",
    ],
    cells=cells.WORDS,
    foil={"encode": _by_substring},
    why="The code only splits at spaces, so a capital letter or an exclamation mark hides a word.",
    correction="Make the demo's function lower the case and strip punctuation, or say that it "
    "expects text that has been cleaned in this way.",
)
def bag_of_words_definition(
    words: Stated,
    entries: Stated,
    present: Stated,
    absent: Stated,
    dimensions: Stated,
    again: Stated,
    encode: Encode = bag_of_words,
) -> Evidence:
    assert 2 <= int(words) <= _WORDS_OF_ENGLISH, f"no English dictionary has {words} words"
    vector = encode("word0", [f"word{position}" for position in range(int(words))])
    sizes = [
        equals(size, len(vector), what="the length of the vector")
        for size in (entries, dimensions, again)
    ]
    marks = [
        equals(present, vector[0], what="the entry for a word that occurs"),
        equals(absent, vector[1], what="the entry for one that does not"),
    ]
    typed, cleaned = encode("Free money!", VOCABULARY), encode("free money", VOCABULARY)
    return conditional(
        "the text is in lower case and has no punctuation",
        inside=[
            *sizes,
            *marks,
            obeys(
                bag_of_words_marks_presence, encode, what="each entry says whether its word occurs"
            ),
        ],
        outside=expect(typed == cleaned, f'"Free money!" becomes {typed}'),
    )


@claim(
    "spam-svm.vocabulary-sorted",
    "The demo's dictionary has {size} words, in alphabetical order.",
    at=["tiny vocabulary of {size} words", "of {again} words (alphabetically"],
    cells=cells.WORDS,
    foil={"vocabulary": VOCABULARY[::-1]},
)
def vocabulary_sorted(
    size: Stated, again: Stated, vocabulary: Sequence[str] = VOCABULARY
) -> Iterator[Evidence]:
    yield equals(size, len(vocabulary), what="the number of words in the dictionary")
    yield equals(again, len(vocabulary), what="the number of words in the dictionary")
    yield expect(list(vocabulary) == sorted(vocabulary), ", ".join(vocabulary))


@claim(
    "spam-svm.bag-of-words-output",
    "The output gives each email's vector and numeric label.",
    at=output(cells.WORDS),
)
def bag_of_words_output(shown: Stated) -> Evidence:
    X, y = emails()
    second_opinion = [scikit.bag_of_words(text, VOCABULARY) for text in EMAILS]
    return equals(
        shown,
        np.column_stack([X, y]),
        np.column_stack([second_opinion, y]),
        what="each email's six entries, then its label",
    )


@law(
    known=st.lists(st.sampled_from(VOCABULARY), max_size=4),
    unknown=st.text("abemnow", min_size=1, max_size=7).filter(lambda it: it not in VOCABULARY),
    examples=[{"known": ["team"], "unknown": "meeting"}, {"known": [], "unknown": "known"}],
)
def _ignores_unknown_words(encode: Encode, known: list[str], unknown: str) -> None:
    with_it, without = " ".join([unknown, *known]), " ".join(known)
    assert_equal("vector", encode(with_it, VOCABULARY), encode(without, VOCABULARY))


def _is_dropped(word: Stated, texts: Sequence[str], encode: Encode) -> Evidence:
    having = [text for text in texts if str(word) in text.split()]
    assert having, f'no email has the word "{word}"'
    without = " ".join(other for other in having[0].split() if other != str(word))
    before, after = encode(having[0], VOCABULARY), encode(without, VOCABULARY)
    return expect(before == after, f'"{having[0]}" is {before}, and without "{word}" {after}')


@claim(
    "spam-svm.unknown-words-ignored",
    "A word that the dictionary lacks has no effect on the vector.",
    at=["Notice: '{word:word}'", "treats unknown words"],
    cells=cells.WORDS,
    foil=[{"encode": _marks_unknown_words}, {"encode": _by_substring}],
)
def unknown_words_ignored(word: Stated, encode: Encode = bag_of_words) -> Iterator[Evidence]:
    yield _is_dropped(word, list(EMAILS), encode)
    yield obeys(_ignores_unknown_words, encode, what="an unknown word leaves the vector as it was")


@claim(
    "spam-svm.exercise-4-vector",
    "The hint for encoding one spam email agrees with the demo.",
    at=[
        '{size}-word ... vector of "{email:text}"',
        "Hint: position j ... {present} if ... spam = {label}",
    ],
    cells=cells.WORDS,
)
def exercise_4_vector(
    size: Stated, email: Stated, present: Stated, label: Stated
) -> Iterator[Evidence]:
    vector = np.array(bag_of_words(str(email), VOCABULARY))
    yield equals(size, len(vector), what="the length of the vector")
    yield equals(label, _label_of(str(email)), what="the email's label")
    occurs = np.isin(VOCABULARY, str(email).split())
    yield expect(vector[occurs] == float(present), f"the vector is {vector.tolist()}")


@claim(
    "spam-svm.exercise-9-vectors",
    "Encoding the two new emails shows that the unknown word is dropped.",
    at=[
        "{size}-word ... implement bag_of_words",
        'Confirm "{word:word}"',
        "Hint: set(text.split())",
    ],
    cells=cells.WORDS,
    foil={"encode": _marks_unknown_words},
)
def exercise_9_vectors(
    size: Stated, word: Stated, encode: Encode = bag_of_words
) -> Iterator[Evidence]:
    texts = "free prize now", "hello team meeting"
    vectors = [encode(text, VOCABULARY) for text in texts]
    yield expect([size == len(it) for it in vectors], f"the vectors are {vectors[0]}, {vectors[1]}")
    yield _is_dropped(word, texts, encode)


@claim(
    "spam-svm.exercise-13-hint-labels",
    "The labels in the hint are those of the four emails.",
    at="use labels [{labels:numbers}]",
    cells=cells.WORDS,
    foil={"labels": ["-1", "1", "-1", "1"]},
    why="The hint's labels are not those of the four emails, so a learner who copies them trains "
    "on wrong answers.",
    correction="Use the labels [-1, 1, -1, 1]. The hint swaps the first two, so the SVM learns "
    "that the email in question is not spam.",
    known=True,
)
def exercise_13_hint_labels(labels: Stated) -> Evidence:
    return equals(labels, emails().y, what="the labels of the four emails, in order")


@claim(
    "spam-svm.exercise-13-new-email",
    "The email that the exercise classifies is one that the model has not seen.",
    at=["a new email", 'Combine ... label of "{email:text}"'],
    cells=cells.EXERCISE_13,
    foil={"email": "free prize"},
    why="The email that the exercise calls new is, word for word, one of the training emails.",
    correction='Ask about an email that is not in the training set, such as "free prize".',
    known=True,
)
def exercise_13_new_email(email: Stated) -> Evidence:
    seen = list(EMAILS).count(str(email))
    return expect(seen == 0, f'"{email}" is {"one" if seen else "none"} of the training emails')


@claim(
    "spam-svm.exercise-13-expected",
    "A linear SVM that is fitted to the four emails labels the query {expected}.",
    at=[
        "expected: {expected} ({meaning:word})",
        "output {asked} (spam)",
        'Combine ... label of "{email:text}"',
    ],
    cells=cells.EXERCISE_13,
    foil={"email": "hello team"},
)
def exercise_13_expected(
    expected: Stated, meaning: Stated, asked: Stated, email: Stated
) -> Iterator[Evidence]:
    query = [bag_of_words(str(email), VOCABULARY)]
    # The exercise leaves C open.
    models = [
        model
        for C in (0.1, 1, 1000)
        for model in (fit_svm(*emails(), C=C), SVC(kernel="linear", C=C).fit(*emails()))
    ]
    answers = [model.predict(query)[0] for model in models]
    yield equals(expected, *answers, what="the SVM's label for the query")
    yield equals(asked, *answers, what="the SVM's label for the query")
    yield equals(
        meaning, "spam" if answers[0] == 1 else "not_spam", what="what that label stands for"
    )
