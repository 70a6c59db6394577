"""Turn the events of a lesson's process into a run, located in the lesson as it stands now."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from lessoncheck.model.lesson import Code, Emission, Place
from lessoncheck.model.run import CellRun, Draw, Failure, Request, Run
from lessoncheck.run.job import calls_by_key, runnable
from lessoncheck.run.journal import STREAMS, Event

_LAST_WORDS = 2_000  # characters of standard error that may explain a crash


@dataclass
class _Draft:
    shown: list[Event] = field(default_factory=list)
    failure: Failure | None = None
    failed_command: Failure | None = None
    draws: list[Draw] = field(default_factory=list)
    clear_on_next: bool = False

    def show(self, event: Event) -> None:
        if self.clear_on_next:
            self.shown, self.clear_on_next = [], False
        self.shown.append(event)


def run_from(request: Request, events: list[Event]) -> Run:
    blocks = runnable(request.lesson)
    codes = [code for _, code in blocks]
    name = request.lesson.name
    drafts: list[_Draft] = []
    current = _Draft()
    displays: dict[str, Event] = {}
    answers: dict[str, Any] = {}
    root = ""  # of a repeat's stand-in files, which a path that it prints starts with
    stopped = exited = None
    drew: set[str] = set()  # probes
    prelude_drew: list[Draw] = []
    for event in events:
        match event["event"]:
            case "cell":
                drafts.append(current := _Draft(draws=prelude_drew[:1]))
            case "prelude":
                current = _Draft()  # what it prints belongs to no cell
            case "stand_in":
                root = event["root"]
            case "emission":
                event["text"] = event["text"].replace(root, "")
                if event.get("display"):
                    displays[event["display"]] = event
                if not event.get("update"):
                    current.show(event)
            case "clear" if event["wait"]:
                current.clear_on_next = True
            case "clear":
                current.shown = []
            case "failure":
                failure = _failure(event, codes, name)
                current.failure = current.failure or failure
                current.show({"kind": "error", "text": f"{failure.name}: {failure.message}"})
            case "command_failed":
                current.failed_command = current.failed_command or _failure(event, codes, name)
            case "exited" if current.failure:
                exited, current.failure = current.failure.place, None
                current.shown = [it for it in current.shown if it["kind"] != "error"]
            case "draw" if "call" in event:
                call, statement = (
                    _place(codes[n], line) for n, line in (event["call"], event["statement"])
                )
                current.draws.append(Draw(call, statement, event["name"]))
            case "draw" if "probe" in event:
                drew.add(event["probe"])
            case "draw" if codes and not (drafts and current is drafts[-1]):
                prelude_drew.append(
                    Draw(_place(codes[0], 1), None, "of the prelude, ahead of the code")
                )
            case "answer" if event["id"] in answers:
                pass  # the end of a fork that had already answered
            case "answer" if "failure" in event:
                answers[event["id"]] = _failure(event["failure"], codes, name)
            case "answer" | "watched":
                answers[event["id"]] = event["value"]
            case "stopped" if stopped is None:
                in_cell = drafts and current is drafts[-1]
                place = _place(codes[len(drafts) - 1], 1) if in_cell else None
                said = "".join(e["text"] for e in current.shown if e["kind"] == "stderr")
                stopped = Failure(event["name"], event["message"], place, said[-_LAST_WORDS:])
    calls = calls_by_key(request.lesson, request.probes)
    return Run(
        {
            index: CellRun(
                _emissions(draft.shown, displays),
                draft.failure,
                draft.failed_command,
                tuple(draft.draws),
            )
            for (index, _), draft in zip(blocks, drafts, strict=False)
        },
        answers={key: answers[call["id"]] for key, call in calls.items() if call["id"] in answers},
        stopped=stopped,
        exited=exited,
        elapsed=tuple(it["seconds"] for it in events if "seconds" in it)[1:],
        probes_drew_after=frozenset(
            it.after for it in request.probes if calls[it.key]["id"] in drew
        ),
    )


def _emissions(shown: list[Event], displays: dict[str, Event]) -> tuple[Emission, ...]:
    emissions = []
    for kind, events in groupby(shown, key=lambda event: event["kind"]):
        if kind in STREAMS:
            emissions.append(Emission(kind, "".join(event["text"] for event in events)))
            continue
        for event in events:
            latest = displays.get(event.get("display", ""), event)
            rich, drawn = latest.get("rich", {}), tuple(latest.get("drawn", ()))
            emissions.append(Emission(kind, latest["text"], rich, drawn))
    return tuple(emissions)


def _place(code: Code, line: int) -> Place:
    return Place(code.cell, min(code.line + max(line, 1) - 1, code.last_line))


def _failure(raised: Event, codes: list[Code], lesson: str) -> Failure:
    place = None
    lines = ["Traceback (most recent call last):"] if raised["frames"] else []
    for frame in raised["frames"]:
        if "cell" in frame:
            code = codes[frame["cell"]]
            place = _place(code, frame["line"])
            cell = "" if place.cell is None else f", cell {place.cell}"
            where = f'"{lesson}"{cell}, line {place.line}'
            source = "".join(code.source.split("\n")[frame["line"] - 1 : frame["line"]])
        else:
            where, source = f'"{frame["file"]}", line {frame["line"]}', frame["source"]
        lines += [f"  File {where}, in {frame['function']}", f"    {source.strip()}"]
    lines.append(f"{raised['name']}: {raised['message']}")
    return Failure(raised["name"], raised["message"], place, "\n".join(lines))
