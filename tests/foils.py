"""False variants of a claim, which show that its check can fail."""

from collections.abc import Iterator, Mapping

from lessoncheck.claims.declare import Claim, Foil
from lessoncheck.claims.stated import Stated, Written


def foils_of(claim: Claim, values: Mapping[str, Written]) -> Iterator[Foil]:
    """The claim's own foils, and then each value that they leave alone, altered in turn."""
    yield from claim.foils
    for hole, written in values.items():
        if any(hole in foil for foil in claim.foils):
            continue
        if isinstance(written, str):
            yield {hole: altered(written)}
        else:
            for at, item in enumerate(written):
                yield {hole: [*written[:at], altered(item), *written[at + 1 :]]}


def altered(written: str) -> str:
    """The nearest other value: one more in the last digit that counts, or another word."""
    number = Stated("", written).number
    if number is None:
        return f"un{written}"
    step = 10.0**number.last_place / (100 if number.percent else 1)
    return written.replace(number.text, number.rewrite(float(Stated("", written)) + step))
