"""What is found out about one function."""

import re
from typing import NamedTuple

from .containers import IMPORTS
from .subject import Subject


class Outcome(NamedTuple):
    verdict: str
    clause: str  # continues a sentence that starts with the function's name
    observed: str | None = None
    required: str | None = None
    call: str | None = None
    snippet: str | None = None


def snippet(subject: Subject, lines: list[str]) -> str:
    """The function with all that it needs, and the lines that show its fault."""
    body = "\n".join([subject.source, "", *lines])
    imports = [
        f"import {module} as {alias}".removesuffix(f" as {module}")
        for alias, module in IMPORTS.items()
        if re.search(rf"\b{alias}\.", body)
    ]
    return "\n".join([*(line for line in imports if line not in body.splitlines()), body])


def first_line(error: BaseException) -> str:
    message = re.sub(r" at 0x\w+", "", str(error)).strip().partition("\n")[0]
    return f"{type(error).__name__}: {message}".rstrip(": .")
