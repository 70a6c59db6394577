"""Text as a vector."""

from collections.abc import Sequence


def bag_of_words(text: str, vocabulary: Sequence[str]) -> list[int]:
    """1 for each word of the vocabulary that the text contains, 0 for the others.

    Words are separated by white space alone, so case and punctuation matter.
    """
    if not isinstance(text, str):
        raise ValueError(f"text must be one string, not a {type(text).__name__}")
    if isinstance(vocabulary, str) or len(vocabulary) == 0:
        raise ValueError("the vocabulary is empty or a single string: give a list of words")
    present = frozenset(text.split())
    return [int(word in present) for word in vocabulary]
