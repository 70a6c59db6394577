"""The numbers that a cell put out, each with the words printed beside and above it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from lessoncheck.model.lesson import Emission
from lessoncheck.text.noise import NOISE, Pattern, as_displayed, without_noise
from lessoncheck.text.sentences import gaps_around
from lessoncheck.text.words import Words, stems, words_of

_NUMBER = re.compile(
    r"(?<![\w.])(?:(?<![-+)\]])[-−])?"
    r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3}){1,6}(?![0-9]|,[0-9])|[0-9]{1,30}|(?=\.[0-9]))"
    r"(?:\.(?P<fraction>[0-9]{1,40})|(?P<dot>\.)(?=[\s,\]]))?(?:[eE](?P<power>[-+]?[0-9]{1,2}))?"
    r"(?![0-9]|\.[0-9]|[:-][0-9]{2}\b|x[0-9a-f]{4}|-[A-Za-z])(?P<percent> ?%)?"
)
_DTYPE = re.compile(r"dtype[=:] ?\w+")
_SPREAD = re.compile(r"±|\+/?-")
_EPOCH = re.compile(r"\b(?:epoch|iter(?:ation)?|step|round)\W{0,3}([0-9]+)\b", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(
    r"(?<=[ =])(-?0(?=,[0-9]+(?![,.0-9]))|-?[0-9]+(?=,[0-9]{1,2}(?![,.0-9]))),"
)
_HEADER_CELL = re.compile(r"\S+(?: \S+)*")
_HTML_ROW = re.compile(r"<tr\b", re.IGNORECASE)
_HTML_CELL = re.compile(r"<t[dh]\b[^<>]*>", re.IGNORECASE)
_HTML_UNSEEN = re.compile(r"<(style|script)\b.*?(?:</\1>|\Z)", re.IGNORECASE | re.DOTALL)

_LONGEST = 50_000  # characters: no sentence restates one number out of more than this
_QUOTED = 70  # characters of an output line that a message shows
_STUB = 6  # numbers that the name of a row may hold, as a timestamp does
_LABEL = 80  # characters: the end of a longer stretch of text is what names a number


class Printer(NamedTuple):
    """The code that printed a line."""

    expressions: Sequence[str] = ()
    comment: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Result:
    code: int  # index of the code block in `Lesson.blocks`
    text: str
    value: float  # as printed, so 83.4 for "83.4%"
    step: float  # the size of its last digit
    whole: bool = False
    percent: bool = False
    row: int  # which line of the cell's output
    column: int  # which number of that line
    slot: int  # its place in a table; bars part the fields, so "Rocky 2" shifts none
    title: str = ""  # the heading of its column, in a printed table
    label: str  # the words printed with it
    keys: Words = frozenset()  # the numbers that say which case it is: the 5 of "k=5: 0.83"
    source: str = ""  # the line of code that printed it
    implied: Words = frozenset()  # what that code gives, and does not spell out
    epoch: str = ""  # the step of a training log that it belongs to
    superseded: bool = False  # a later step of that log has the same result
    words: Words  # all of the above that can describe it
    line: str = ""  # the line as printed

    @property
    def quoted(self) -> str:
        """The result as a message names it."""
        line = " ".join(self.line[: 4 * _QUOTED].split())
        if not line:
            return f"{self.text} ({self.label}) in the code" if self.label else self.text
        if len(line) <= _QUOTED and line != self.text:
            return f"{self.text} in `{line}`" if self.column else f"`{line}`"
        name = (self.label or self.source)[:_QUOTED]
        return f"{self.text} (`{name}`)" if name else self.text


def printed_lines(
    emissions: Iterable[Emission], timings: Collection[Pattern]
) -> Iterator[tuple[str, str]]:
    """Each line that the reader sees, with the kind of its emission, or "drawn" in a figure."""
    for emission in emissions:
        if emission.kind in ("stderr", "error"):
            continue
        text, html = emission.text, emission.rich.get("text/html", "")
        if text.startswith("<") or not text:
            text = _from_html(html) or emission.rich.get("text/markdown", text)
        elif ("..." in text or "\\\n" in text) and "<table" in html:  # cut short, or wrapped
            text = _from_html(html)
        if len(text) <= _LONGEST:
            text = without_noise(as_displayed(text), timings).replace(NOISE, " ")
            yield from ((emission.kind, line) for line in _DTYPE.sub("", text).splitlines())
        yield from (("drawn", line) for drawn in emission.drawn for line in drawn.splitlines())


def _from_html(html: str) -> str:
    rows = _HTML_ROW.split(_HTML_UNSEEN.sub("", html))[1:] if len(html) < 10 * _LONGEST else []
    return "\n".join(
        " | ".join(
            " ".join(re.sub(r"<[^<>]*>|&\w+;", " ", cell).split())
            for cell in _HTML_CELL.split(row.partition("</tr>")[0])[1:]
        )
        for row in rows
    )


def has_results(line: str) -> bool:
    return bool(_NUMBER.search(line))


def results_in(code: int, lines: Iterable[tuple[str, Printer]], model: str) -> list[Result]:
    """The results in lines of output, each line given with the code that printed it."""
    results: list[Result] = []
    header = epoch = ""
    for row, (line, printer) in enumerate(lines):
        bracketed = "[" in line or "(" in line
        found = list(_NUMBER.finditer(line if bracketed else _DECIMAL_COMMA.sub(r"\1.", line)))
        if not found:
            # A data frame names its index on a line of its own, under the column titles.
            index_name = line.endswith("  ") and len(line) == len(header)
            header = line if re.search(r"[^\W\d]", line) and not index_name else header
            continue
        if step := _EPOCH.search(line):
            epoch = str(int(step[1][:9]))
        elif header.lstrip().lower().startswith("epoch"):
            epoch = found[0][0]
        sources, about = printer.expressions, f"{model} {printer.comment}"
        in_line = _in_line(code, row, line, found, header[: 10 * _LABEL], sources, about)
        results += (replace(it, epoch=epoch) if epoch else it for it in in_line)
    return _told_apart(results)


def _told_apart(results: list[Result]) -> list[Result]:
    """Keep the words of each row to that row, and mark the steps of a log before its last."""
    labels: dict[str, set[str]] = defaultdict(set)
    for result in results:
        labels[result.source] |= words_of(result.label)
    last_epochs = {result.label: result.epoch for result in results}
    told = []
    for result in results:
        # One expression that prints a whole table may spell out the name of every row.
        others = result.words & labels[result.source] - words_of(result.label) - result.keys
        if others or result.epoch:
            split = "" if result.words & {"valid", "test"} else "training"
            words = result.words - others | words_of(result.epoch and f"{result.epoch} {split}")
            superseded = bool(result.epoch) and result.epoch != last_epochs[result.label]
            result = replace(result, words=words, superseded=superseded)
        told.append(result)
    return told


def _in_line(
    code: int,
    row: int,
    line: str,
    found: list[re.Match[str]],
    header: str,
    sources: Sequence[str],
    about: str,
) -> Iterator[Result]:
    gaps = gaps_around(line, (match.span() for match in found), 0, len(line))
    titles = _titles(header, line, found)
    # "60 train, 20 test" puts its labels after the numbers; "train 60, test 20" before them.
    trailing = not stems(gaps[0]) and bool(stems(gaps[-1])) and not titles
    head, beside = _head(gaps[0][-_LABEL:], gaps[1] if len(found) > 1 else "")
    keys: Words = frozenset()
    slot, piped = 0, " | " in line
    for column, match in enumerate(found):
        slot += gaps[column].count("|") if piped else 1
        if trailing:
            beside = gaps[column + 1][:_LABEL]
        elif column and stems(gaps[column]):
            beside = gaps[column][-_LABEL:]
        tail = gaps[-1][:_LABEL] if column == len(found) - 1 and not trailing else ""
        above = titles[column] if titles else header[:_LABEL]
        label = " ".join(re.findall(r"[^\W_]+", f"{above} {head} {beside} {tail}"))
        source = sources[column] if len(sources) == len(found) else " ".join(sources)
        implied = words_of(
            "std" if _SPREAD.search(gaps[column]) else _implied(source, column, len(found))
        )
        fraction, power = match["fraction"] or "", int(match["power"] or 0)
        whole = not (fraction or match["dot"] or match["power"] or match["percent"])
        yield Result(
            code=code,
            text=match[0],
            value=float(match[0].rstrip(" %").replace(",", "").replace("−", "-")),
            step=10.0 ** (power - len(fraction)),
            whole=whole,
            percent=bool(match["percent"]),
            row=row,
            column=column,
            slot=slot,
            title=titles[column] if titles else "",
            label=label,
            keys=keys,
            source=source,
            implied=implied,
            words=words_of(label) | keys | implied | words_of(f"{source} {about}"),
            line=line,
        )
        if not column and (whole or gaps[0].endswith("=")) and "[" not in gaps[0]:
            keys = frozenset([match[0]])


def _implied(source: str, column: int, columns: int) -> str:
    """Words for what two common expressions give, which the code itself does not spell out."""
    if ".score(" in source:
        return "accuracy r2 score"
    if not source.endswith(".shape") or columns > 2:
        return ""
    if not column:
        return "rows samples observations examples"
    return "columns features variables dimensions" if source[0] in "Xx" else "columns variables"


def _head(first: str, second: str) -> tuple[str, str]:
    """Part the text before a line's first number into the line's label and that number's own."""
    beside = re.search(r"(?<![^\s,(:{])\S+[\s:='\"(\[$]*\Z", first)
    if not beside or not stems(second) or re.match(r"\s*[:,]?\s*\Z", second) or second[0] == ":":
        return first, ""
    return first[: beside.start()], beside[0]


def _titles(header: str, line: str, found: list[re.Match[str]]) -> list[str]:
    """The title over each number, if the line is a row of a table under `header`."""
    if "|" in header and line.count("|") == header.count("|"):
        titles = header.split("|")
        return [titles[line.count("|", 0, match.start())] for match in found]
    for cells in (list(_HEADER_CELL.finditer(header)), list(re.finditer(r"\S+", header))):
        if len(found) > len(cells) + _STUB:
            continue
        over = [
            [cell[0] for cell in cells if cell.start() < match.end() and match.start() < cell.end()]
            for match in found
        ]
        names = [name for names in over for name in names]
        # Numbers to the left of every title, as in "2011-09-05", belong to the row's name.
        stub = max(1, sum(match.end() <= cells[0].start() for match in found)) if cells else 1
        aligned = all(over[stub:]) and ("  " in header or len(cells) > 1) and "  " in line
        if names and aligned and len(set(names)) == len(names):
            return [" ".join(names) for names in over]
    return []
