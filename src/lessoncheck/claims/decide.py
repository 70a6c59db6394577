"""Call a claim's function, and turn whatever happens into evidence."""

import traceback
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from lessoncheck.claims.blame import crashed, refutes
from lessoncheck.claims.comparing import combine, current_seed, expect, unchecked
from lessoncheck.claims.declare import Claim, Foil
from lessoncheck.claims.stated import Stated, Written, as_values
from lessoncheck.model.evidence import Evidence
from lessoncheck.model.lesson import Code


class Namespace:
    """The lesson's variables and functions, as attributes."""

    def __init__(self, names: Mapping[str, Any]) -> None:
        vars(self).update(names)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"the lesson has not defined {name!r} at this point")


def decide(
    claim: Claim,
    values: Mapping[str, Written],
    *,
    seed: int = 0,
    cells: Sequence[Code] = (),
    namespace: Mapping[str, Any] | None = None,
    foil: Foil | None = None,
    lenient: bool = False,
) -> Evidence:
    if claim.takes("cells") and not cells:
        return unchecked("This is about the lesson's own code, and the text was not given.")
    if claim.takes("lesson") and namespace is None:
        return unchecked("This needs the lesson's variables, and the lesson was not run.")
    fixtures: dict[str, Callable[[], Any]] = {
        "lesson": lambda: Namespace(namespace or {}),
        "cells": lambda: tuple(cells),
        "rng": lambda: _generator(seed, claim.id),
        "seed": lambda: seed,
    }
    arguments = {name: make() for name, make in fixtures.items() if claim.takes(name)}
    arguments |= {**values, **(foil or {})}
    for locator in claim.locators:
        for hole in locator.holes:
            printed = locator.cell is not None
            value = arguments[hole]  # a foil may give numbers as they are
            written = list(map(str, value)) if isinstance(value, list | tuple) else str(value)
            arguments[hole] = Stated(hole, written, None, printed, locator.spans_lines, lenient)

    def explained(failure: str) -> str:
        last = (told for hole in claim.holes for told in arguments[hole].differences[-1:])
        return "; ".join([failure, *last])

    token = current_seed.set(seed)
    try:
        return _as_evidence(claim.function(**arguments), explained)
    except AssertionError as failure:
        if not refutes(failure):
            return crashed(f"Claim {claim.id}", failure)
        failed = traceback.extract_tb(failure.__traceback__)[-1].line
        observed = str(failure) or explained(f"failed: {failed}")
        return Evidence("wrong", observed, snippet=getattr(failure, "snippet", None))
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # sys.exit() and pytest.fail() too
        return crashed(f"Claim {claim.id}", error)
    finally:
        current_seed.reset(token)


def decide_with_foils(claim: Claim, values: Mapping[str, Written], **given: Any) -> Evidence:
    """As `decide`, but a claim that passes must also show that it could have failed."""
    evidence = decide(claim, values, **given)
    if evidence.verdict in ("holds", "conditional"):
        if unused := [hole for hole in claim.holes if not claim.uses_of(hole)]:
            why = f"It never looks at the hole {unused[0]}; compare it, or write ... in its place."
            return Evidence("error", method=why)
        for foil in claim.foils:
            if (foiled := decide(claim, values, foil=foil, **given)).verdict == "error":
                return replace(foiled, method=f"Under its foil: {foiled.method}")
            if not flips(evidence, foiled):
                why = f"It does not reject its foil for {', '.join(foil)}, so it proves nothing."
                return Evidence("error", method=why)
    simulated = claim.takes("rng") or claim.takes("seed")  # another seed gives other digits
    return replace(evidence, corrections=()) if simulated else evidence


def flips(own: Evidence, foiled: Evidence) -> bool:
    """A foil must make a true statement wrong. For a wrong statement, the foil is its repair."""
    if own.verdict == "wrong":
        return foiled.verdict in ("holds", "conditional")
    return foiled.verdict == "wrong"


def _generator(seed: int, claim_id: str) -> Any:
    import numpy as np

    # Its own stream, so that a verdict does not depend on which claims ran before it.
    return np.random.default_rng([abs(seed), zlib.crc32(claim_id.encode())])


def _as_evidence(result: Any, explained: Callable[[str], str]) -> Evidence:
    if isinstance(result, bool) or hasattr(result, "dtype"):
        return expect(result, "True" if all(as_values(result)) else explained("False"))
    if isinstance(result, Generator):
        result = _yielded_and_returned(result)
    if isinstance(result, Iterable) and not isinstance(result, str):
        return combine(_as_evidence(piece, explained) for piece in result)
    return result if isinstance(result, Evidence) else combine([result])


def _yielded_and_returned(pieces: Generator[Any, None, Any]) -> Iterator[Any]:
    """A loop alone would lose the last piece of a function that yields and then returns."""
    last = yield from pieces
    if last is not None:
        yield last
