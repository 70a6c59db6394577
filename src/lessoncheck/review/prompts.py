"""What a model is told. The words are in `templates/`; this file sets out the lesson."""

import platform
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from itertools import pairwise

from jinja2 import Environment, PackageLoader

from lessoncheck.model.finding import Finding, Review
from lessoncheck.model.lesson import Block, Code, Emission, Lesson, Output, Prose
from lessoncheck.model.run import CellRun, Run
from lessoncheck.review.variables import variables_after
from lessoncheck.run.job import digest
from lessoncheck.text.escapes import without_escapes
from lessoncheck.text.secrets import masker

OPENING = "<!-- lessoncheck review prompt -->"
# Training logs run to megabytes. What prose quotes is at the start or the end.
_OUTPUT_END = 1_200  # characters
_EMBEDDED = re.compile(r"(?<=;base64,)[\w+/=]{200,}")
_IMPORT = re.compile(r"^\s*(?:from|import) +(\w+)", re.MULTILINE)
_TEMPLATES = Environment(
    loader=PackageLoader("lessoncheck.review"), trim_blocks=True, keep_trailing_newline=True
)
Brief = Callable[[str], str]  # makes what a run put out fit to send


@dataclass(frozen=True)
class Prompt:
    text: str
    # The same while the instructions and the lesson's own text are, though a timing may differ.
    key: str


def parts_of(review: Review, size: int) -> list[str]:
    """The lesson as a model sees it, in parts of at most `size` characters."""
    if review.lesson is None or review.run is None:
        return []
    mask = masker(review.lesson)

    def brief(text: str) -> str:
        text = mask(without_escapes(text))  # first, or a cut could leave half a secret
        if (excess := len(text) - 2 * _OUTPUT_END) <= 0:
            return text
        return f"{text[:_OUTPUT_END]}[... {excess} characters left out ...]{text[-_OUTPUT_END:]}"

    return _packed(map(mask, _sections(review.lesson, review.run, review.findings, brief)), size)


def prompts_for(review: Review, size: int) -> list[Prompt]:
    lesson, run, parts = review.lesson, review.run, parts_of(review, size)
    if lesson is None or run is None:
        return []
    mask, template = masker(lesson), _TEMPLATES.get_template("review.md")
    titles = [part.partition("\n")[0] for part in parts]
    wording = digest([titles, [block.text for block in lesson.blocks]])
    prompts = []
    for number, (earlier, part) in enumerate(pairwise(["", *parts]), 1):
        setting = {"ran": run.executed, "part": number, "parts": len(parts)}
        text = template.render(
            setting,
            name=mask(lesson.path.name),
            versions=_versions(lesson) if run.executed else "",
            stopped=mask(run.stopped.message) if run.stopped else "",
            earlier=earlier[-size // 8 :],
            lesson=part,
            mark=digest(part)[:8],  # which the lesson cannot contain, so it cannot end its own text
        )
        prompts.append(Prompt(text, digest([template.render(setting), wording])))
    return prompts


def repair_prompt(prompt: Prompt, faults: str) -> Prompt:
    text = _TEMPLATES.get_template("repair.md").render(prompt=prompt.text, faults=faults)
    return Prompt(text, digest([prompt.key, "repair"]))


def _packed(sections: Iterable[str], size: int) -> list[str]:
    parts: list[list[str]] = []
    room = 0
    for section in sections:
        # A block larger than a part breaks at its lines, and such a line anywhere.
        for piece in re.findall(rf"(?s).{{1,{size}}}\Z|.{{0,{size - 1}}}\n|.{{{size}}}", section):
            if len(piece) > room:
                parts.append([])
                room = size
            parts[-1].append(piece)
            room -= len(piece)
    return ["".join(part) for part in parts]


def _sections(lesson: Lesson, run: Run, findings: Sequence[Finding], brief: Brief) -> Iterator[str]:
    """Each block under a line that gives its place, then what is known about it."""
    reported: dict[tuple[int | None, bool, int | None], list[Finding]] = {}
    for finding in findings:
        if finding.is_problem and not finding.drafted:
            place = finding.cell, finding.in_notebook_output, finding.line
            reported.setdefault(place, []).append(finding)
    known: dict[str, str] = {}
    numbers = {index: number for number, index in enumerate(lesson.codes, 1)}
    for index, block in enumerate(lesson.blocks):
        if isinstance(block, Output) and not (block.text or block.stored):
            continue
        rows = [f"@@ {_title(block, numbers.get(index))}", _text(block, run, brief)]
        if isinstance(block, Code) and run.executed and block.skip is None:
            rows += _results(run.cells.get(index), brief)
            news = [it for it in variables_after(run, index).items() if known.get(it[0]) != it[1]]
            known.update(news)
            if news:
                rows.append("@@ variables: " + "; ".join(f"{name}: {it}" for name, it in news))
        in_output = block.cell is not None and isinstance(block, Output)
        rows += [
            f"@@ already reported, line {line}: {brief(it.message)}"
            for line in range(block.line, block.last_line + 1)
            for it in reported.pop((block.cell, in_output, line), ())
        ]
        yield "\n".join(filter(None, rows)) + "\n\n"


def _title(block: Block, number: int | None) -> str:
    place = f"cell {block.cell}" if block.cell else f"line {block.line}"
    if isinstance(block, Code):
        remarks = [
            block.language != "python" and block.language,
            block.skip and f"not run: {block.skip}",
            block.hidden and "hidden from readers",
            block.may_raise and "meant to raise",
        ]
        return ", ".join([f"code {number}", place, *(remark for remark in remarks if remark)])
    if isinstance(block, Prose):
        return f"{'heading' if block.heading else 'text'}, {place}"
    return f"{'output as published' if isinstance(block, Output) else 'table'}, {place}"


def _text(block: Block, run: Run, brief: Brief) -> str:
    if not isinstance(block, Output):
        text = _EMBEDDED.sub("[image data left out]", block.text)
        included = isinstance(block, Code) and block.stands_for
        return f"{text}\n@@ which runs\n{included}" if included else text
    fresh = run.cells.get(block.code) if run.executed else None
    shown = _output(block.stored) if block.stored else block.text
    is_same = fresh and shown.strip() == _output(fresh.emissions).strip()
    return "(the same)" if is_same else brief(shown)


def _results(cell: CellRun | None, brief: Brief) -> Iterator[str]:
    if cell is None:
        yield "@@ the run did not reach this code"
        return
    if output := _output([it for it in cell.emissions if it.kind != "error"]):
        yield f"@@ fresh output\n{brief(output)}"
    if cell.failure:
        yield f"@@ FAILED with {cell.failure.name}: {brief(cell.failure.message)}"
    for draw in cell.draws:
        yield f"@@ UNSEEDED: {draw.name or 'a call'} at line {draw.call.line} differs on every run"


def _output(emissions: Sequence[Emission]) -> str:
    texts = (
        f"{it.text.rstrip()} with the labels {list(it.drawn)}" if it.drawn else it.text.rstrip()
        for it in emissions
    )
    return "\n".join(texts)


def _versions(lesson: Lesson) -> str:
    modules = {name for code in lesson.codes.values() for name in _IMPORT.findall(code.source)}
    names = {name for module in modules | {"numpy"} for name in _distributions().get(module, ())}
    libraries = (f"{name} {metadata.version(name)}" for name in sorted(names))
    return ", ".join([f"Python {platform.python_version()}", *libraries])


_distributions = cache(metadata.packages_distributions)
