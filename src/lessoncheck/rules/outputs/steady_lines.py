"""In an output that depends on chance, tell the lines that do not."""

import ast
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence

from lessoncheck.source.flow import Statement

# A line that labels several values, as "rows: 150, mean: 3.4" does, counts as several.
_NEXT_LINE = re.compile(r"(?<=\n)|(?:(?<=[0-9%] )|(?<=[0-9%][,;] ))(?=[A-Za-z][\w ]{0,40}[:=])")
_NUMBER = re.compile(r"[0-9]+(\.[0-9]*(?:e[-+]?[0-9]+)?)?|\b(True|False)\b")
_LAYOUT = re.compile(r"[-\s\[\](),]+|\barray\b")
_RUN_OF_VALUES = re.compile(r"(.)\1+")

IsSteady = Callable[[str], bool]


def steady_in(observed: str, others: Iterable[str]) -> IsSteady:
    """A line is steady if no line of its form varies: rows of random bits often agree by luck."""
    lines, varying = _lines(observed), set()
    for other in map(_lines, others):
        if len(other) == len(lines):
            varying |= {_form(a) for a, b in zip(lines, other, strict=True) if a != b}
        else:
            varying |= set(map(_form, set(lines) - set(other)))
    return lambda line: _form(line) not in varying


def printed_by(steady: Iterable[Statement], reached: Iterable[Statement]) -> IsSteady:
    """Without a repeat, a line is steady if it opens with a label that only `steady` prints."""
    labels, rivals = _labels(steady), _labels(reached)
    return lambda line: line.startswith(labels) and not line.startswith(rivals)


def with_chance_as_shown(shown: str, observed: str, is_steady: IsSteady) -> str:
    """What was put out, with the lesson's own lines in place of those that vary."""
    stated, printed = _lines(shown), _lines(observed)
    if len(stated) == len(printed):
        return "".join(b if is_steady(b) else a for a, b in zip(stated, printed, strict=True))[:-1]
    head = _labelled_run(printed, is_steady)
    tail = _labelled_run(printed[head:][::-1], is_steady)
    middle = stated[head : max(head, len(stated) - tail)]
    return "".join([*printed[:head], *middle, *printed[len(printed) - tail :]])[:-1]


def with_lines_reprinted(shown: str, observed: str, is_steady: IsSteady) -> str:
    """The shown text, with each steady line that was put out in place of the one of its form."""
    printed: dict[str, deque[str]] = defaultdict(deque)
    for line in filter(is_steady, _lines(observed)):
        printed[_wording(line)].append(line)
    lines = ((printed[_wording(it)] or deque([it])).popleft() for it in _lines(shown))
    return "".join(lines)[:-1]


def _wording(line: str) -> str:
    return _LAYOUT.sub("", _NUMBER.sub("", line))


def _lines(text: str) -> list[str]:
    return _NEXT_LINE.split(text + "\n")[:-1]


def _labelled_run(lines: Sequence[str], is_steady: IsSteady) -> int:
    """Where lines cannot be paired by position, a row of bare numbers may have been wrapped."""
    ends = (n for n, line in enumerate(lines) if not (is_steady(line) and line[:1].isalpha()))
    return next(ends, len(lines))


def _form(line: str) -> str:
    masked = _NUMBER.sub(lambda number: "%" if number[1] else "#", line)
    return _RUN_OF_VALUES.sub(r"\1", _LAYOUT.sub("", masked))


def _labels(statements: Iterable[Statement]) -> tuple[str, ...]:
    nodes = (node for it in statements if it.node for node in ast.walk(it.node))
    texts = (it.value for it in nodes if isinstance(it, ast.Constant) and isinstance(it.value, str))
    labels = (re.split(r"[{%\n]", text.lstrip("\n"))[0].rstrip() for text in texts)
    return tuple(label for label in labels if any(map(str.isalpha, label)))
