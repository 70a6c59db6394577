"""The probe: judge one function in the lesson's process, and let it do nothing but compute."""

import os
import pkgutil
import re
import signal
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

_judge = pkgutil.resolve_name("lessoncheck_properties.handwritten.verdicts:judge")
_SECONDS = 3  # of processor time, so that a busy machine changes no verdict
_EFFECTS = re.compile(
    r"(?:socket|subprocess|shutil|sqlite3|urllib|webbrowser)\."
    r"|os\.(?:ch|exec|fork|kill|link|mkdir|posix_spawn|remove|rename|rmdir|spawn|sy|truncate|utime)"
)
_refusals: list[list[str]] = []  # one list while a function is being judged


class _RefusedError(BaseException):
    """Passes through the function's own `except Exception`."""


def judge(namespace: Mapping[str, Any], asked: Mapping[str, Any]) -> Any:
    with _guarded() as refused:
        outcome = _judge(namespace, asked)
    return {"verdict": "unchecked", "clause": refused[0]} if refused else outcome


@contextmanager
def _guarded() -> Iterator[list[str]]:
    _listen()
    refused: list[str] = []
    _refusals.append(refused)
    sys.dont_write_bytecode, before = True, sys.dont_write_bytecode
    if has_timer := hasattr(signal, "SIGPROF"):  # elsewhere, the probe's own time limit serves
        handler = signal.signal(signal.SIGPROF, lambda *_: _refuse("it takes too long"))
        signal.setitimer(signal.ITIMER_PROF, _SECONDS, 0.01)
    try:
        yield refused
    except _RefusedError:
        pass
    finally:
        _refusals.clear()
        sys.dont_write_bytecode = before
        if has_timer:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.signal(signal.SIGPROF, handler)


def _refuse(reason: str) -> None:
    if _refusals:
        _refusals[0].append(reason)
        raise _RefusedError


@cache
def _listen() -> None:
    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if _refusals and (
            _EFFECTS.match(event)
            or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR | os.O_CREAT))
        ):
            _refuse("it writes files, starts programs or uses the network")

    sys.addaudithook(audit)
