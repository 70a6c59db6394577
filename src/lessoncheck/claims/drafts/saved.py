"""A drafted check in a file of claims. Its test is text there, so it still runs in the sandbox."""

from dataclasses import dataclass, replace

from lessoncheck.claims.binding import Binding, Problem, Quote
from lessoncheck.claims.declare import Claim
from lessoncheck.claims.drafts.placing import Placed, UnplacedError, place
from lessoncheck.claims.drafts.quotes import Text
from lessoncheck.claims.locators import Locator, Sighting
from lessoncheck.model.check import Check
from lessoncheck.model.lesson import Lesson


@dataclass(frozen=True, kw_only=True)
class DraftedClaim(Claim):
    check: Check
    placed: Placed | None = None


def drafted(
    quote: str,
    *,
    statement: str = "",
    setup: str = "",
    test: str | None = None,
    correction: str | None = None,
    doubt: str | None = None,
    after: int | str | None = None,
    proven: bool = False,
) -> Claim:
    """A check as `lessoncheck review --save` writes it, with the fields of a reply.

    after: words of the cell after which the test is evaluated.
    proven: the test was true of this passage or of its correction, so a false one is `wrong`.
    """
    texts = quote, statement, setup, test or "", correction or "", doubt or ""
    if not all(isinstance(it, str) for it in texts):
        raise TypeError("the quote, test and other parts of a drafted check must be text")
    return as_claim(Check(quote, statement, test, correction, doubt, setup, after, proven))


def as_claim(check: Check) -> DraftedClaim:
    return DraftedClaim(check.id, check.statement, (), lambda: None, check=check)


def bind_drafted(claim: DraftedClaim, lesson: Lesson, text: Text) -> Binding:
    """With the sentences that it rests on, so that their wording is recorded as any claim's is."""
    try:
        placed = place(claim.check, lesson, text, saved=True)
    except UnplacedError as error:
        why = f"The statement was reworded or removed. {error} Update this check, or delete it."
        return Binding(claim, problem=Problem("suspect", why))
    passage, quote, block_start = placed.sentences, claim.check.quote, text.starts[placed.index]
    correction = claim.check.correction or ""
    # A correction that has other words makes a new statement, which is recorded afresh.
    same_words = Text(correction).find(quote, loose=True)
    if placed.corrected and [(it.start, it.end) for it in same_words] != [(0, len(correction))]:
        quote = correction
    readings = tuple(
        it._replace(spans=tuple((a - block_start, b - block_start) for a, b in it.spans))
        for it in placed.found.readings
    )
    start = placed.offset - passage.start
    located = start, start + len(placed.passage)
    sighting = Sighting(passage, ((passage.start, passage.end),), readings, located)
    locator = Locator(f'the words "{quote}"', (quote,), (), lambda _: iter([sighting]))
    return Binding(
        replace(claim, locators=(locator,), placed=placed),
        Quote(passage.place(), passage.text),
        block=placed.index,
        sightings=(sighting,),
    )
