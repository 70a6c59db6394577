"""Keep a lesson's findings beside its cached run, so that no rule looks twice at the same case."""

import gzip
import hashlib
import json
import zlib
from contextlib import suppress
from dataclasses import is_dataclass, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from lessoncheck.model.finding import Finding, NewOutput, Reads, Replacement
from lessoncheck.model.lesson import Emission, Place
from lessoncheck.model.picture import Picture, Series
from lessoncheck.model.run import Request
from lessoncheck.read.records import current_lock
from lessoncheck.run.cache.entries import entry_path
from lessoncheck.run.cache.fingerprints import stamp
from lessoncheck.run.recording import Recording
from lessoncheck.stores.atomic import replace_file

# All that a kept file can make, so that reading one executes nothing.
_RECORDS = (Finding, Replacement, NewOutput, Reads, Place, Emission, Picture, Series)
_BY_NAME: dict[str, Any] = {record.__name__: record for record in _RECORDS}
_PACKAGES = ("lessoncheck", "lessoncheck_properties", "lessoncheck_reference")


def recalled(request: Request, recording: Recording) -> tuple[Finding, ...] | None:
    if _is_kept(request, recording):
        with suppress(OSError, EOFError, zlib.error, ValueError, LookupError, TypeError):
            key, _, kept = gzip.decompress(_path(request).read_bytes()).partition(b"\n")
            if key == _key(request, recording):
                return tuple(_revived(json.loads(kept)))
    return None


def remember(request: Request, recording: Recording, findings: tuple[Finding, ...]) -> None:
    if _is_kept(request, recording) and not any(it.transient for it in findings):
        with suppress(OSError, TypeError):
            content = _key(request, recording) + b"\n" + json.dumps(_plain(findings)).encode()
            replace_file(_path(request), gzip.compress(content, compresslevel=1))


def _is_kept(request: Request, recording: Recording) -> bool:
    """Claims are code, and what they read is not known here."""
    settings = request.settings
    return settings.cache and recording.cacheable and not (settings.claims or settings.checks)


def _path(request: Request) -> Path:
    return entry_path(request).with_suffix(".findings")


def _key(request: Request, recording: Recording) -> bytes:
    """All that a rule can see. Installed libraries are covered by the run's own entry."""
    lesson, settings = request.lesson, request.settings
    seen = (
        replace(lesson, blocks=()),
        # The order of a set changes from one process to the next.
        [
            sorted(it) if isinstance(it, frozenset) else it
            for block in lesson.blocks
            for it in vars(block).values()
        ],
        [probe.key for probe in request.probes],
        replace(settings, ignore=frozenset(), strict=False, reseed=0),
        sorted(settings.ignore),
        current_lock(settings.root).ties_of(lesson),
        recording.identity,
        [(seed, it["cells"], it["calls"]) for seed, it in sorted(recording.repeats.items())],
        _engine(),
    )
    return hashlib.sha256(ascii(seen).encode()).hexdigest().encode()


@cache
def _engine() -> str:
    specs = filter(None, map(find_spec, _PACKAGES))
    folders = [folder for spec in specs for folder in spec.submodule_search_locations or ()]
    files = sorted(str(file) for folder in folders for file in Path(folder).rglob("*.py"))
    return hashlib.sha256(" ".join(map(stamp, files)).encode()).hexdigest()


def _plain(value: Any) -> Any:
    if is_dataclass(value) or isinstance(value, Place):
        if (name := type(value).__name__) not in _BY_NAME:
            raise TypeError(f"a {name} cannot be kept")
        fields = value._asdict() if isinstance(value, Place) else vars(value)
        return {name: {field: _plain(it) for field, it in fields.items()}}
    if isinstance(value, frozenset | dict):
        return {"set": sorted(value)} if isinstance(value, frozenset) else {"dict": value}
    return list(map(_plain, value)) if isinstance(value, tuple) else value


def _revived(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_revived, value))
    if not isinstance(value, dict):
        return value
    ((kind, content),) = value.items()
    if kind in ("set", "dict"):
        return frozenset(content) if kind == "set" else content
    return _BY_NAME[kind](**{field: _revived(it) for field, it in dict(content).items()})
