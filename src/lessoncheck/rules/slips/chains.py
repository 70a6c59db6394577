"""Chains of equations and inequalities that are false on their face."""

import re
from collections.abc import Iterator

from lessoncheck.model.lesson import Lesson, Prose
from lessoncheck.rules.numbers.arithmetic import equations_in, is_asserted, values_of
from lessoncheck.rules.numbers.roles import REACH
from lessoncheck.rules.slips.slip import Slip
from lessoncheck.text.markup import code_spans, is_text, visible

_MATHS = re.compile(
    r"(?<![\\$])(\$\$?)(?![\s$](?<!\$\$.))([^$]++)\1(?!\d)|\\\((.{1,500}?)\\\)", re.S
)
_RELATION = re.compile(r"(<=?|>=?|[=≤≥]|\\(?:[lg]eq?|[lg]t)(?![a-z]))")
_LAYOUT = re.compile(r"\\(?:begin|end)\{(?:align|equation|eqnarray|split)\w*\*?\}|[&~$]|\\q?quad")
_BRACED = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})++"
_OVER_ITSELF = re.compile(rf"\s*\\[dt]?frac\{{({_BRACED})\}}\{{\1\}}\s*(?==\s*+\\[dt]?frac)")
_SUPPOSED = re.compile(r"(?i)\b(?:false|if|whether|contradict\w+|impossible|absurd)\b|\?")
# A variable spares the parser its work. Percents and grouped digits can be read in two ways.
_NOT_PLAIN = re.compile(r"(?<![\\A-Za-z])[A-Za-z]|%|\d,|\d \d")
_SLACK = 1e-9  # of floating-point arithmetic


def check_chains(lesson: Lesson) -> Iterator[Slip]:
    for block in lesson.blocks:
        is_formula = isinstance(block, Prose) and block.role == "formula"
        if not is_text(block) or not (is_formula or re.search(r"\$|\\\(|[<>] ?\d", block.text)):
            continue
        text = visible(block.text)
        spans = (
            [(0, len(text))]
            if is_formula
            else [it.span(it.lastindex or 0) for it in _MATHS.finditer(text)]
        )
        # In code, a single comparison is a question whose answer may be False.
        spans += [
            (a, b)
            for a, b in code_spans(text)
            if re.fullmatch(r"(?:\d+ ?[<>] ?){2,}\d+", text[a:b])
        ]
        for start, end in spans:
            formula = _LAYOUT.sub(lambda it: " " * len(it[0]), text[start:end])
            for offset, stated, message in _false_links(formula):
                at = start + offset
                around = text[max(0, at - REACH) : at + len(stated) + REACH]
                if is_asserted(around) and not _SUPPOSED.search(around):
                    yield Slip("chain", block.place(at), stated.partition("\n")[0], message)


def _false_links(formula: str) -> Iterator[tuple[int, str, str]]:
    if (ratio := _OVER_ITSELF.match(formula)) and re.search("[A-Za-z]", ratio[1]):
        message = "This fraction has the same above and below, so it is 1."
        yield formula.index("\\"), ratio[0].strip(), message
    parts = _RELATION.split(formula)
    members = [it.strip().removesuffix("\\\\").strip().rstrip(".,") for it in parts[::2]]
    values = [None if _NOT_PLAIN.search(it) else values_of(it) for it in members]
    offset = 0
    for at, relation in enumerate(parts[1::2]):
        left, right = values[at : at + 2]
        link = f"{members[at]} {relation} {members[at + 1]}"
        if left and right and _is_false(left, relation, right) and not any(equations_in(link)):
            sides = " and ".join(f"{sum(it) / 2:.6g}" for it in (left, right))
            message = f"`{' '.join(link.split())}` is false: its sides are {sides}."
            yield offset + parts[2 * at].index(members[at]), members[at], message
            return
        offset += len(parts[2 * at]) + len(relation)


def _is_false(left: tuple[float, float], relation: str, right: tuple[float, float]) -> bool:
    slack = _SLACK * max(map(abs, (*left, *right)))
    is_above, is_below = left[0] > right[1] + slack, left[1] < right[0] - slack
    if relation == "=":
        return is_above or is_below
    return is_above if relation[0] in "<≤" or relation.startswith(r"\l") else is_below
