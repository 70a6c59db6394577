"""Build small reviews, and read the pages made of them."""

import base64
import io
import json
from html.parser import HTMLParser
from pathlib import Path
from xml.etree.ElementTree import TreeBuilder

from PIL import Image

from lessoncheck.model.finding import Finding, Review
from lessoncheck.model.lesson import Lesson
from lessoncheck.report.html import write_report

VOID = {"meta", "link", "img", "br", "hr"}


def png(colour="red"):
    content = io.BytesIO()
    Image.new("RGB", (4, 3), colour).save(content, "PNG")
    return content.getvalue()


def encoded(content):
    return base64.b64encode(content).decode()


def finding(verdict="wrong", **fields):
    kind = fields.get("kind")
    return Finding(
        **{"in_output": kind == "output", "on_cell": kind in ("code", "output")}
        | {"claim": "a.claim" if kind == "claim" else None}
        | {"lesson": "x", "rule": "number", "kind": "number", "message": "m", "verdict": verdict}
        | fields
    )


def on(block, stated, verdict="wrong", *, last=False, **fields):
    """A finding on the first, or the last, place where a block has this text."""
    cell, line, column = block.place(
        block.text.rindex(stated) if last else block.text.index(stated)
    )
    place = {"cell": cell, "line": line, "column": column, "stated": stated}
    return finding(verdict, **place | fields)


def review(blocks, findings=(), *, format="markdown", path=Path("pears.md"), run=None):
    return Review(path.as_posix(), tuple(findings), Lesson(path, format, tuple(blocks)), run)


def lesson_page(folder, one_review):
    write_report([one_review], folder / "report")
    (page,) = (folder / "report/pages").iterdir()
    return page


def parsed(path):
    builder = TreeBuilder()

    class Parser(HTMLParser):
        def handle_starttag(self, tag, attributes):
            builder.start(tag, {name: value or "" for name, value in attributes})
            if tag in VOID:
                builder.end(tag)

        def handle_endtag(self, tag):
            builder.end(tag)

        def handle_data(self, data):
            builder.data(data)

    Parser().feed(path.read_text("utf-8"))
    return builder.close()


def with_class(root, name):
    return [element for element in root.iter() if name in element.get("class", "").split()]


def text_of(element):
    return " ".join("".join(element.itertext()).split())


def marked(root):
    """The text that is marked for each finding."""
    texts = {}
    for mark in with_class(root, "mark"):
        for name in mark.get("data-findings").split():
            texts[name] = texts.get(name, "") + "".join(mark.itertext())
    return texts


def record_history(folder, commits, *, machine="bench"):
    """Write asv's files. `commits` maps a hash to {benchmark: (parameters, values)}."""
    units = {"track_memory": "bytes", "track_loss": "loss"}
    benchmarks = {"version": 2}
    (folder / machine).mkdir(parents=True)
    (folder / machine / "machine.json").write_text(json.dumps({"machine": machine, "version": 1}))
    for day, (commit, measured) in enumerate(commits.items()):
        results = {}
        for name, (parameters, values) in measured.items():
            unit = units.get(name.rpartition(".")[2], "seconds")
            benchmarks[name] = {"param_names": list(parameters), "unit": unit, "version": "v"}
            results[name] = [values, [list(map(repr, each)) for each in parameters.values()], "v"]
        content = {
            "version": 2,
            "commit_hash": commit,
            "date": 1_700_000_000_000 + day * 86_400_000,
            "env_name": "py",
            "result_columns": ["result", "params", "version", "started_at", "duration"],
            "results": results,
        }
        (folder / machine / f"{commit[:8]}-py.json").write_text(json.dumps(content))
    (folder / "benchmarks.json").write_text(json.dumps(benchmarks))
    return folder
