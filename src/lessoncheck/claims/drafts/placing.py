"""Place a drafted check: the passage that it quotes, and the cell after which it is tested."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from lessoncheck.claims.cells import cells_with
from lessoncheck.claims.drafts.evaluating import GIVEN
from lessoncheck.claims.drafts.quotes import Text, filled, holes_by_position
from lessoncheck.claims.drafts.vetting import Form
from lessoncheck.claims.passages import Passage, passages_in
from lessoncheck.claims.pattern import Found
from lessoncheck.claims.stated import Written
from lessoncheck.model.check import Check
from lessoncheck.model.finding import Reads
from lessoncheck.model.lesson import Block, Code, Lesson, Output, Place, Prose
from lessoncheck.source.names import names_in, parse_cell
from lessoncheck.text.phrases import spoken

_CONTEXT = 30  # characters around a passage, for a hedge or the word "percent"
_LOOKS_AHEAD = re.compile(
    r"\b(?:below|following|next|let['’]?s|let us|we(?: now| will|['’]ll)|now we)\b(?! *\W?\d)"
    r"|:\W*$",
    re.IGNORECASE,
)
_LOOKS_BACK = re.compile(r"\b(?:was|were|got|gave|had|previous|earlier|so far)\b", re.IGNORECASE)
_ROUNDING = re.compile(
    r"\b(?:round|truncat|floor|(?:decimal|significant) (?:place|digit|figure))", re.I
)
_DRAWS = re.compile(r"plo?t|sns\.|\bax|\bfig|hist|scatter")
_BOUND_BEFORE = re.compile(
    r"(?:\b(?:than|above|below|over|under|least|most|within|up to|exceed\w*|between|beyond|past"
    r"|from|to|and|top)|[<>≤≥–-]|\\[lg]eq?)\W*$",
    re.IGNORECASE,
)
_BOUND_AFTER = re.compile(r"\+|[^.,;]{0,20}\b(?:or \w+|at (?:least|most|best|worst))\b|\s*[<>≤≥]")


class UnplacedError(Exception):
    """The message says why, as a sentence."""


@dataclass(frozen=True)
class Placed:
    check: Check
    lesson: Lesson
    text: Text
    found: Found
    values: Mapping[str, Written]
    corrected: bool = False  # the lesson reads as the check's correction does

    @property
    def index(self) -> int:
        return self.text.block_at(self.found.start)[0]

    @property
    def offset(self) -> int:
        """Of the passage, within that block."""
        return self.text.block_at(self.found.start)[1]

    @property
    def block(self) -> Block:
        return self.lesson.blocks[self.index]

    @property
    def passage(self) -> str:
        return self.text.whole[self.found.start : self.found.end]

    @cached_property
    def sentences(self) -> Passage:
        """The whole sentences, or lines, that the passage touches in its first block."""
        start, passages = self.offset, passages_in(self.index, self.block)
        touched = [it for it in passages if it.end > start and it.start < start + len(self.passage)]
        span = (touched[0].start, touched[-1].end) if touched else (start, len(self.block.text))
        return Passage(self.index, self.block, *span)

    def place(self, offset: int) -> Place:
        index, within = self.text.block_at(offset)
        return self.lesson.blocks[index].place(within)

    @cached_property
    def form(self) -> Form:
        """Raises SyntaxError."""
        return Form.of(self.check.test or "None", self.check.setup, self.values)

    @cached_property
    def written(self) -> dict[str, str]:
        """What stands in each hole."""
        return {it.name: self.text.whole[slice(*it.extent)] for it in self.found.readings}

    @property
    def correction(self) -> str | None:
        if self.corrected or self.check.correction is None:
            return None
        return filled(self.check.correction.strip(), self.written)

    @property
    def bounds(self) -> list[str]:
        """The holes that the text gives as a limit, and not as the value."""
        whole = self.text.whole
        spans = {it.name: it.spans[0] for it in self.found.readings}
        return [
            name
            for name in self.values
            if name not in spans
            or _BOUND_BEFORE.search(whole[max(spans[name][0] - _CONTEXT, 0) : spans[name][0]])
            or _BOUND_AFTER.match(whole, spans[name][1])
        ]

    @property
    def is_about_rounding(self) -> bool:
        return bool(_ROUNDING.search(self.sentences.flat))

    @property
    def corrected_values(self) -> Mapping[str, Written] | None:
        """What the holes read once the correction is made."""
        if self.correction is None or not self.values:
            return None
        values = _reread(self.check.quote, self.text, self.found, self.correction)
        return values if self.values.keys() <= values.keys() else None

    @property
    def corrected_cell(self) -> str | None:
        """The cell with the correction made, if that changes what it does."""
        code, start = self.block, self.offset
        end = start + len(self.passage)
        if not isinstance(code, Code) or self.correction is None or end > len(code.text):
            return None
        if code.skip or code.stands_for or not (original := parse_cell(code.text)):
            return None
        indent = code.text[:start].rpartition("\n")[2]
        indented = self.correction.replace("\n", "\n" + indent * indent.isspace())
        for correction in (self.correction, indented):
            cell = code.text[:start] + correction + code.text[end:]
            if tree := parse_cell(cell):
                return None if ast.dump(tree) == ast.dump(original) else cell
        return None

    @cached_property
    def after(self) -> int:
        """How many code blocks run before the test."""
        codes = self.lesson.codes
        last = self.text.block_at(self.found.end - 1)[0]
        above = sum(at <= last for at in codes)
        if (named := _named_block(self.check, self.lesson)) is not None:
            after = max(named, above) if isinstance(self.block, Code) else named
        else:
            after = above + self._introduces_a_cell(last)
        running = [(count, it) for count, it in enumerate(codes.values(), 1) if not it.skip]
        for name in self.form.reads - GIVEN - names_in(self.check.setup).bound:
            defining = (count for count, it in running if name in names_in(it.source).bound)
            after = max(after, next(defining, 0))
        return after

    @property
    def reads(self) -> Reads:
        """Through `plots`, a test reads all that the last cell to draw has touched."""
        names = self.form.reads
        cells = list(self.lesson.codes.values())[: self.after] if "plots" in names else []
        for cell in [it for it in cells if _DRAWS.search(it.source)][-1:]:
            touched = names_in(cell.source)
            names |= touched.read | touched.bound | touched.changed
        return Reads(self.after, names)

    def _introduces_a_cell(self, last: int) -> bool:
        blocks = self.lesson.blocks
        following = next((at for at in self.lesson.codes if at > last), None)
        if following is None or not isinstance(self.block, Prose):
            return False
        previous = max((at for at in self.lesson.codes if at < last), default=-1)
        headings = [
            at for at in range(previous + 1, following) if getattr(blocks[at], "heading", 0)
        ]
        if _LOOKS_BACK.search(self.sentences.flat) or any(at > last for at in headings):
            return False
        return bool(headings or _LOOKS_AHEAD.search(self.sentences.flat))


def place(check: Check, lesson: Lesson, text: Text, *, saved: bool = False) -> Placed:
    """A saved check may find that its correction has been made."""
    for loose in (False, True):
        quoted = text.find(check.quote, loose=loose)
        mended = text.find(check.correction, loose=loose) if saved and check.correction else []
        mended = [it for it in mended if not it.readings]
        candidates = []
        for it in quoted:
            is_mended = any(fix.start <= it.start and it.end <= fix.end for fix in mended)
            candidates.append(Placed(check, lesson, text, it, it.values, is_mended))
        for it in () if quoted else mended:
            values = _reread(check.quote, text, it, text.whole[it.start : it.end])
            candidates.append(Placed(check, lesson, text, it, values, corrected=True))
        if candidates:
            return _meant(candidates)
    raise UnplacedError("The lesson does not have the quoted words.")


def _reread(quote: str, text: Text, at: Found, correction: str) -> Mapping[str, Written]:
    """What the quote's holes read if `correction` stands there."""
    before = text.whole[max(at.start - _CONTEXT, 0) : at.start]
    copy = before + correction + text.whole[at.end : at.end + _CONTEXT]
    span = len(before), len(before) + len(correction)
    found = (it for loose in (False, True) for it in Text(copy).find(quote, loose=loose))
    inside = (it.values for it in found if it.start < span[1] and it.end > span[0])
    return next(inside, None) or holes_by_position(quote, copy, span)


def _named_block(check: Check, lesson: Lesson) -> int | None:
    if isinstance(check.after, str):
        cells = cells_with(lesson, check.after)
        if not cells:
            raise UnplacedError(f'The lesson has no cell with "{check.after}".')
        return list(lesson.codes).index(cells[0]) + 1
    return check.after if check.after in range(len(lesson.codes) + 1) else None


def _meant(candidates: list[Placed]) -> Placed:
    """Of the places that a quote fits, the one that its check is about."""
    check, lesson = candidates[0].check, candidates[0].lesson
    named = _named_block(check, lesson)

    def distance(it: Placed) -> tuple[int, int, int]:
        # "x^{n}" fits "x^{2}" too, which is not meant if the test has no use for n.
        idle = len(it.values.keys() - set(re.findall(r"\w+", f"{check.setup} {check.test}")))
        above = sum(at <= it.index for at in lesson.codes)
        gap = 0 if named is None else 2 * abs(above - named) - (above < named)
        # Words that are code as well as prose or output are mended in the code.
        is_code = parse_cell(it.passage) is not None and bool(re.search(r"[=(\[]", it.passage))
        kinds = (Code, Prose, Output) if is_code else (Prose, Output, Code)
        rank = next((n for n, kind in enumerate(kinds) if isinstance(it.block, kind)), 0)
        return idle, gap, rank

    nearest = min(map(distance, candidates))
    first, *others = (it for it in candidates if distance(it) == nearest)
    if check.test and any(it.values != first.values for it in others):
        where = ", ".join(spoken(it.place(it.found.start)) for it in (first, *others[:4]))
        raise UnplacedError(f"The quote fits at {where}; it needs more words to pick one.")
    return first
