"""Write the reports that were asked for."""

from collections.abc import Sequence
from pathlib import Path

from lessoncheck.model.errors import UsageError
from lessoncheck.model.finding import Review
from lessoncheck.report.json import OPENING, as_json
from lessoncheck.stores.atomic import replace_file


def write_reports(reviews: Sequence[Review], *, json: Path | None, html: Path | None) -> None:
    if json:
        write_own(json, as_json(reviews), opening=OPENING, option="--json")
    if html:
        from lessoncheck.report.html.pages import write_report

        write_report(reviews, html)


def write_own(path: Path, text: str, *, opening: str, option: str) -> None:
    """Write a report whole or not at all, over nothing but a file that opens as such reports do."""
    content, expected = text.encode(errors="backslashreplace"), b"".join(opening.encode().split())
    try:
        if path.is_file():
            with path.open("rb") as file:
                start = b"".join(file.read(4096).split())
            if start and not start.startswith(expected):
                raise UsageError(f"{path} is not a report. Give {option} a file of its own.")
        elif path.exists():  # a device or a pipe, such as /dev/stdout
            path.write_bytes(content)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, content)
    except OSError as error:
        raise UsageError(f"{path} cannot be written: {error.strerror}.") from error
