"""Lay a shown output's tokens against the observed ones, letting `...` stand for any stretch."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from lessoncheck.rules.outputs.allowances import Allowances
from lessoncheck.rules.outputs.tokens import Token
from lessoncheck.text.closeness import Closeness, begins, closeness, is_residual

# Past this many trials of a token, the closest place found so far is reported. Only the search for
# the place of a piece that is already known to differ is cut short.
_MOST_TRIALS = 200_000
# Each piece that differs costs a search of the whole output, and the first has settled the verdict.
_MOST_STALE_PIECES = 20


class Difference(NamedTuple):
    kind: Literal["drift", "different", "shape", "added"]
    shown: Token | None  # None where that side has ended
    observed: Token | None


class Alignment(NamedTuple):
    differences: list[Difference]  # nothing is aligned after one of shape
    certain: bool = True  # no piece fits equally well in two places

    @property
    def same_shape(self) -> bool:
        return not self.differences or self.differences[-1].kind != "shape"


class _Piece(NamedTuple):
    before: Token | None  # the gaps around it
    tokens: list[Token]
    after: Token | None


def one_to_one(shown: Sequence[Token], observed: Sequence[Token], allowed: Allowances) -> Alignment:
    """Align with every `...` taken literally."""
    differences = list(_differences(shown, observed, 0, allowed))
    if len(observed) > len(shown) and Alignment(differences).same_shape:
        differences.append(_out_of_step(shown, len(shown), observed, len(shown)))
    return Alignment(differences)


def with_gaps(shown: Sequence[Token], observed: Sequence[Token], allowed: Allowances) -> Alignment:
    pieces = _pieces(shown, printed={token.text for token in observed if token.is_cut})
    if len(pieces) == 1:
        return one_to_one(shown, observed, allowed)
    # Dots in the middle of several rows are a table's hidden columns, and cannot hide a row.
    columns = [
        gap
        for left, gap, right in zip(shown, shown[1:], shown[2:], strict=False)
        if gap.kind == "gap" and not gap.depth and left.row == right.row
    ]
    within_row = set(columns) if len({gap.row for gap in columns}) > 1 else set()
    differences: list[Difference] = []
    certain, position, stale = True, 0, 0
    for piece in pieces:
        if not piece.tokens:
            continue
        starts = _starts(piece, observed, position, piece.before in within_row)
        start, found, unique = _best_place(piece.tokens, observed, starts, allowed)
        if start is None:
            blamed = observed[min(position, len(observed) - 1)] if observed else None
            found = found or [Difference("shape", piece.tokens[0], blamed)]
            return Alignment(differences + found)
        differences += found
        certain &= unique
        stale += any(difference.kind != "drift" for difference in found)
        if stale > _MOST_STALE_PIECES:
            return Alignment(differences, certain=False)
        position = start + len(piece.tokens)
    return Alignment(differences, certain)


def _pieces(shown: Sequence[Token], printed: set[str]) -> list[_Piece]:
    """The stretches between gaps. The dots of "Training..." are no gap if the code prints them."""
    pieces: list[_Piece] = []
    tokens: list[Token] = []
    before = None
    for token in shown:
        if token.kind == "word" and token.text.startswith("...") and token.text not in printed:
            pieces.append(_Piece(before, tokens, token))
            tokens, before = [], token
        if not token.is_gap:
            tokens.append(token)
        if token.is_gap or (token.text.endswith("...") and token.text not in printed):
            pieces.append(_Piece(before, tokens, token))
            tokens, before = [], token
    return [*pieces, _Piece(before, tokens, None)]


def _starts(piece: _Piece, observed: Sequence[Token], position: int, in_row: bool) -> Iterator[int]:
    """Where a piece could begin. Next to a gap of whole rows it must meet the edge of a row."""

    def at_edge(index: int, gap: Token | None) -> bool:
        if gap is None or gap.kind != "rows" or gap.depth or index in (0, len(observed)):
            return True
        return observed[index - 1].row != observed[index].row

    last = len(observed) - len(piece.tokens)
    first = position if piece.after else max(position, last)
    for start in range(first, (last if piece.before else min(0, last)) + 1):
        if in_row and observed[start].row != observed[position - 1].row:
            return
        if at_edge(start, piece.before) and at_edge(start + len(piece.tokens), piece.after):
            yield start


def _best_place(
    tokens: Sequence[Token], observed: Sequence[Token], starts: Iterable[int], allowed: Allowances
) -> tuple[int | None, list[Difference], bool]:
    """The first place that fits, or else the closest; with its differences, and if it is unique."""
    tried: list[int] = []
    for start in starts:
        if next(_differences(tokens, observed, start, allowed), None) is None:
            return start, [], True
        tried.append(start)
    most = _MOST_TRIALS // len(tokens)
    trials = {at: list(_differences(tokens, observed, at, allowed)) for at in tried[: most + 1]}
    costs = {
        at: sum(2 - (d.kind == "drift") for d in found)
        for at, found in trials.items()
        if found[-1].kind != "shape"
    }
    if not costs:
        begun = [found for found in trials.values() if found[-1].shown != tokens[0]]
        longest = max(begun, key=lambda found: (found[-1].shown or tokens[-1]).start, default=[])
        return None, longest, False
    least = min(costs.values())
    best, *rivals = (at for at in costs if costs[at] == least)
    return best, trials[best], len(tried) <= most and not rivals


def _differences(
    shown: Sequence[Token], observed: Sequence[Token], start: int, allowed: Allowances
) -> Iterator[Difference]:
    for index, token in enumerate(shown):
        at = start + index
        other = observed[at] if at < len(observed) else None
        kind = _relation(token, other, allowed) if other else "shape"
        if other and index and not allowed.any_line_breaks:
            # In a bare grid of numbers, only the line breaks say which row a value is in.
            in_grid = token.kind == shown[index - 1].kind == "number" and not token.depth
            if in_grid and _starts_row(shown, index) != _starts_row(observed, at):
                kind = "shape"
        if kind == "shape":
            yield _out_of_step(shown, index, observed, at)
            return
        if kind != "same":
            yield Difference(kind, token, other)


def _relation(token: Token, other: Token, allowed: Allowances) -> Closeness | Literal["shape"]:
    if token.text == other.text:
        return "same"
    if token.kind == other.kind == "number" and not other.is_cut:
        if token.is_cut:
            return "same" if begins(token.text, other.text) else "different"
        found = closeness(token.text, other.text, any_rounding=allowed.any_rounding)
        may_be_zero = found == "different" and not allowed.small_results
        below = allowed.residuals_below
        is_zero = may_be_zero and is_residual(token.text, below) and is_residual(other.text, below)
        return "drift" if is_zero else found
    fits = token.is_cut and re.fullmatch(re.escape(token.text).replace(r"\.\.\.", ".*"), other.text)
    return "same" if fits else "shape"


def _starts_row(tokens: Sequence[Token], index: int) -> bool:
    return index == len(tokens) or tokens[index - 1].row != tokens[index].row


def _out_of_step(
    shown: Sequence[Token], index: int, observed: Sequence[Token], at: int
) -> Difference:
    """The pair of tokens to quote. If one side's row ended early, that row is the one to differ."""
    if index and _starts_row(shown, index) != _starts_row(observed, at):
        ended = index == len(shown) or at == len(observed)
        if ended or not shown[index].depth:
            return Difference("shape", shown[index - 1], observed[at - 1])
    return Difference(
        "shape",
        shown[index] if index < len(shown) else None,
        observed[at] if at < len(observed) else None,
    )
