"""The numbers of a lesson's prose and tables, each with the words that describe it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from lessoncheck.model.lesson import Lesson, Prose, Table
from lessoncheck.rules.numbers.clauses import clause_around, shared_clauses, words_beside
from lessoncheck.rules.numbers.roles import REACH, Role, role_of
from lessoncheck.text.markup import code_spans, is_text, visible
from lessoncheck.text.numbers import Number, find_numbers
from lessoncheck.text.sentences import sentence_spans
from lessoncheck.text.words import Words, words_of

_SCALE = re.compile(r"\$?\s?(thousand|million|billion|Mio\b)|([kKM]|bn)\b")
_SCALES = {"t": 1e3, "k": 1e3, "m": 1e6, "b": 1e9}
_COMPARES = re.compile(
    r"[$*\s]*(?:times\b|-?fold|[x×]\s(?:as|the|more|less|worse|[a-z]+er)\b|percentage\spoint"
    r"|(?:higher|lower|more|less|better|worse)\sthan)"
)
_SCORING = re.compile(
    r"correct|right|wrong|explain|classif|predict|catch|find|detect|identif|time|miss|model|label"
)
_NOUN = re.compile(r"[$*`]*\s[^\W\d]+")
_FACTOR = re.compile(r"\b(?:factor|ratio|gap|difference)\sof\W*(?:\w+\W+)?\Z")
_ENGLISH = re.compile(r"\b(?:the|and|of|is|with|we|are|has)\b", re.IGNORECASE)
_CONTINENTAL = re.compile(
    r"\b(?:der|die|das|und|ist|wir|le|la|les|et|est|el|los|del|una?|il|het|een|que)\b",
    re.IGNORECASE,
)
_WIDEST_EXPONENT = 100  # beyond it, arithmetic on a number may overflow
_UNIT_LETTERS = 12  # an entry with more letters than a unit or a hedge has is text


@dataclass(frozen=True, eq=False, kw_only=True)
class Mention:
    block: int  # index in `Lesson.blocks`
    number: Number  # with offsets in the block's text
    other: Number | None = None  # the less likely reading of "1,234"
    is_ambiguous: bool = False  # the lesson does not show which of the two readings it uses
    role: Role = "result"
    scale: float = 1  # 1e6 for "1.2 million"
    sentence: str = ""
    sentence_start: int = 0
    clause: str = ""  # the part of the sentence that is about this number
    lead: str = ""  # the sentence up to the end of that part
    nearest_words: Words = frozenset()  # those of the clause, and back to the figure before it
    counts: Words = frozenset()  # what a whole number counts: the word straight after it
    beside: Words = frozenset()  # the telling words that touch it
    compares: bool = False  # "2.6 times", "4 points": it relates two results
    portion: bool = False  # "75% of firms", with no word of being right or wrong
    entry: tuple[int, int] | None = None  # row and column, in a table

    @property
    def lone_digit(self) -> bool:
        return not self.number.measured and self.number.digits < 2

    @cached_property
    def precision(self) -> int:
        """How many digits set it apart: 50% and 1000 are round figures, and have one."""
        if not self.number.value:
            return max(1, -self.number.last_place)
        if self.number.last_place < 0:
            return self.number.digits
        return len(self.number.value.normalize().as_tuple().digits)

    @cached_property
    def clause_words(self) -> Words:
        return words_of(self.clause) - {self.number.text}

    @cached_property
    def lead_words(self) -> Words:
        return words_of(self.lead) - {self.number.text}


def mentions_in(lesson: Lesson) -> list[Mention]:
    texts = {index: block for index, block in enumerate(lesson.blocks) if is_text(block)}
    mentions = [mention for index, block in texts.items() for mention in _in_block(index, block)]
    prose = "\n".join(block.text for block in texts.values() if isinstance(block, Prose))
    return _with_readings(mentions, prose)


@lru_cache(maxsize=1024)  # a lesson is judged again after each repeat
def _in_block(index: int, block: Prose | Table) -> tuple[Mention, ...]:
    return tuple(_in_table(index, block) if isinstance(block, Table) else _in_prose(index, block))


def scale_after(text: str, number: Number) -> float:
    word = _SCALE.match(text, number.end)
    return _SCALES[(word[1] or word[2])[0].lower()] if word else 1


def _written(raw: str, text: str) -> list[Number]:
    """The numbers of a block, without those in code spans that hold more than a number."""
    numbers = [n for n in find_numbers(text) if abs(n.value.adjusted()) < _WIDEST_EXPONENT]
    spans = code_spans(raw) if numbers else []
    starts = [start for start, _ in spans]

    def in_code(number: Number) -> bool:
        at = bisect_right(starts, number.start) - 1
        if at < 0 or number.start >= spans[at][1]:
            return False
        start, end = spans[at]
        bare = text[start:end].removeprefix("#!python").strip(" $~") == number.text
        return not bare and not raw.endswith((":math:`", "{math}`"), 0, start)

    return [number for number in numbers if not in_code(number)]


def _in_prose(index: int, block: Prose) -> Iterator[Mention]:
    text = visible(block.text)
    numbers = _written(block.text, text)
    starts = [number.start for number in numbers]
    for start, end in sentence_spans(text) if numbers else ():
        inside = numbers[bisect_right(starts, start - 1) : bisect_right(starts, end - 1)]
        roles = {n.start: role_of(n, text, (start, end), heading=block.heading) for n in inside}
        # A whole number or a setting is part of the description: "for k = 5 it is 0.83".
        figures = [n for n in inside if n.measured and roles[n.start] not in ("name", "setting")]
        clauses = shared_clauses(text, start, end, figures)
        previous = start  # the end of the last figure
        for number in inside:
            if roles[number.start] == "name":
                continue
            left, right = max(start, number.start - REACH), min(end, number.end + REACH)
            before, after = text[left : number.start], text[number.end : right]
            clause, listed = clauses.get(number.start) or (clause_around(before, after), False)
            since = "" if listed else text[max(left, previous) : number.start]
            previous = number.end if number.start in clauses else previous
            noun = None if number.measured else _NOUN.match(after)
            yield Mention(
                block=index,
                number=number,
                role=roles[number.start],
                scale=scale_after(text, number),
                sentence=text[left:right],
                sentence_start=left,
                clause=clause,
                lead=f"{before} {clause}",
                nearest_words=words_of(f"{since} {clause}"),
                counts=words_of(noun[0] if noun else ""),
                beside=words_beside(before, after),
                compares=bool(_COMPARES.match(after) or _FACTOR.search(before[-30:])),
                portion=number.percent
                and after.startswith(" of ")
                and not _SCORING.search(before + after),
            )


def _in_table(index: int, table: Table) -> Iterator[Mention]:
    header = table.rows[0] if table.rows else ()
    for r, row in enumerate(table.rows[1:], 1):
        for c, entry in enumerate(row):
            text = visible(entry.text)
            numbers = _written(entry.text, text)
            title = visible(header[c].text) if c < len(header) else ""
            label = f"{visible(row[0].text) if c else ''} | {title}"
            for number in numbers:
                role = role_of(number, text, (0, 0))
                if role == "name" or _is_part(number, text) or len(_letters(text)) > _UNIT_LETTERS:
                    continue
                yield Mention(
                    block=index,
                    number=_moved(number, entry.offset),
                    role=role,
                    scale=scale_after(text, number),
                    sentence=label,
                    sentence_start=entry.offset,
                    clause=label,
                    lead=label,
                    nearest_words=words_of(label),
                    beside=words_of(title),
                    entry=(r, c),
                )


def _is_part(number: Number, text: str) -> bool:
    """Whether a whole number is part of a fraction, or of a name such as "Fold 2"."""
    beside = text[max(0, number.start - 1) : number.start] + text[number.end : number.end + 1]
    named = text[:1].isalpha() and not number.hedged
    return ("/" in beside or named) and not number.measured


def _letters(text: str) -> str:
    return re.sub(r"\\[A-Za-z]+|[\W\d_]", "", text)


def _moved(number: Number, by: int) -> Number:
    other = number.continental and _moved(number.continental, by)
    return replace(number, start=number.start + by, end=number.end + by, continental=other)


def _with_readings(mentions: list[Mention], prose: str) -> list[Mention]:
    """Read "1,234" and "1.234" as the lesson's other numbers, or else its language, suggest."""
    if not any(mention.number.continental for mention in mentions):
        return mentions
    points = [
        style.point
        for mention in mentions
        if (style := mention.number.style) and style.decimals and not mention.number.continental
    ]
    dots, commas = points.count("."), len(points) - points.count(".")
    english = len(_ENGLISH.findall(prose)) >= len(_CONTINENTAL.findall(prose))

    def read(mention: Mention) -> Mention:
        number, other = mention.number, mention.number.continental
        if other is None:
            return mention
        if commas > dots:
            return replace(mention, number=other, other=number, is_ambiguous=True)
        if english or dots:
            return replace(mention, other=other if "," in number.text else None)
        decimal, whole = (number, other) if "." in number.text else (other, number)
        return replace(mention, number=decimal, other=whole, is_ambiguous=True)

    return list(map(read, mentions))
