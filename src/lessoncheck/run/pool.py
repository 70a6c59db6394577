"""Run lessons side by side, each in a process of its own."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lessoncheck.run import journal
from lessoncheck.run.job import job_for
from lessoncheck.run.records import Request, Run
from lessoncheck.run.transcript import run_from


def run_lessons(
    requests: Sequence[Request],
    *,
    jobs: int | None = None,
    plain: bool = False,
    progress: Callable[[str], None] | None = None,
) -> list[Run]:
    def run(request: Request) -> Run:
        job = job_for(request)
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / journal.JOB).write_text(json.dumps(job))
            with (folder / "stdout").open("ab") as out, (folder / "stderr").open("ab") as err:
                command = [sys.executable, "-P", "-m", "lessoncheck.run.worker", name]
                try:
                    subprocess.run(
                        command,
                        stdin=subprocess.DEVNULL,
                        stdout=out,
                        stderr=err,
                        timeout=job["timeout"],
                    )
                    journal.record(folder, "exit")
                except subprocess.TimeoutExpired:
                    journal.record(folder, "stopped", name="Timeout", message="ran out of time")
            events = journal.read_events(folder)
        if not any(event["event"] == "done" for event in events):
            events.append({"event": "stopped", "name": "Crash", "message": "the process ended"})
        if progress:
            progress(request.lesson.name)
        return run_from(request, events)

    with ThreadPoolExecutor(jobs or os.cpu_count()) as threads:
        return list(threads.map(run, requests))
