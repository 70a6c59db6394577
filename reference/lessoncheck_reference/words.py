"""Text as vectors."""

from collections.abc import Sequence

import numpy as np

from .arrays import Indices


def bag_of_words(text: str, vocabulary: Sequence[str]) -> list[int]:
    """1 for each word of the vocabulary that the text contains, 0 for the others.

    Words are separated by white space alone, so case and punctuation matter.
    """
    vector: list[int] = bags_of_words([text], vocabulary)[0].tolist()
    return vector


def bags_of_words(texts: Sequence[str], vocabulary: Sequence[str]) -> Indices:
    """A row for each text. Each word is looked up once, however long the vocabulary is."""
    for name, strings in (("texts", texts), ("vocabulary", vocabulary)):
        if isinstance(strings, str) or not all(isinstance(each, str) for each in strings):
            raise ValueError(f"{name} must be a list of strings")
        if len(strings) == 0:
            raise ValueError(f"{name} is empty: give it at least one string")
    column = {word: j for j, word in enumerate(vocabulary)}
    if len(column) < len(vocabulary):
        raise ValueError("the vocabulary repeats a word: list each once")
    bags = np.zeros((len(texts), len(column)), np.intp)
    ones = [
        row_start + column[word]
        for row_start, text in zip(range(0, bags.size, len(column)), texts, strict=True)
        for word in text.split()
        if word in column
    ]
    bags.put(ones, 1)
    return bags
