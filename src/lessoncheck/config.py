"""Decide which lessons to check, and how, from the command line and `[tool.lessoncheck]`."""

import math
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from lessoncheck.model.errors import UsageError
from lessoncheck.model.finding import Review
from lessoncheck.model.settings import Settings
from lessoncheck.read.discover import find_lessons

Options = Mapping[str, Any]  # by the option's name, with underscores; None means "not given"


@dataclass(frozen=True)
class Plan:
    lessons: Mapping[Path, Settings]
    jobs: int | None = None
    json: Path | None = None
    html: Path | None = None

    @property
    def strictness(self) -> list[bool]:
        return [settings.strict for settings in self.lessons.values()]

    def by_root(self, reviews: Sequence[Review]) -> dict[Path, list[Review]]:
        """The reviews of these lessons, by the folder that holds their lock and known faults."""
        groups: dict[Path, list[Review]] = {}
        for settings, review in zip(self.lessons.values(), reviews, strict=True):
            groups.setdefault(settings.root, []).append(review)
        return groups


@dataclass(frozen=True)
class _Config:
    root: Path
    options: Options = field(default_factory=dict)
    by_glob: Mapping[str, Options] = field(default_factory=dict)


_Type = tuple[str, Callable[[Any], bool]]
_PATH: _Type = ("a path in quotes", lambda v: type(v) is str and v != "" and "\0" not in v)
_FLAG: _Type = ("true or false", lambda v: type(v) is bool)
_COUNT: _Type = ("a whole number above 0", lambda v: type(v) is int and v > 0)
_FOR_ONE_LESSON: dict[str, _Type] = {
    "prelude": _PATH,
    "claims": _PATH,
    "cwd": _PATH,
    "no_run": _FLAG,
    "no_cache": _FLAG,
    "strict": _FLAG,
    "timeout": ("seconds above 0", lambda v: type(v) in (int, float) and 0 < v < math.inf),
    "memory": _COUNT,
    "seed": ("a whole number, 0 or more", lambda v: type(v) is int and v >= 0),
}
_FOR_ALL_LESSONS: dict[str, _Type] = {
    **_FOR_ONE_LESSON,
    "jobs": _COUNT,
    "json": _PATH,
    "html": _PATH,
    "exclude": ("a list of globs", lambda v: type(v) is list and all(type(g) is str for g in v)),
    "lessons": (
        'tables named by a glob, such as [tool.lessoncheck.lessons."docs/*.md"]',
        lambda v: type(v) is dict and all(type(table) is dict for table in v.values()),
    ),
}
# What these name is run, or run in, so a lesson that is not run ignores them.
_TRUSTED_PATHS = {"prelude": "file", "claims": "folder", "cwd": "folder"}


def plan_check(paths: Sequence[Path], given: Options) -> Plan:
    """The lessons at `paths` with their settings. What is `given` beats any configuration."""
    given = {key: value for key, value in given.items() if value is not None and value is not False}
    _validated(
        {key: str(value) if isinstance(value, Path) else value for key, value in given.items()},
        _FOR_ALL_LESSONS,
        "the command line",
    )
    for path in paths:
        if not path.exists() and not path.is_symlink():
            raise UsageError(f"{path} does not exist. Name a lesson, or a folder of lessons.")

    @cache
    def nearest(folder: Path) -> _Config | None:
        return _load(folder) or (nearest(folder.parent) if folder.parent != folder else None)

    def config_of(path: Path) -> _Config:
        return nearest(path.parent.resolve()) or nearest(Path.cwd()) or _Config(Path.cwd())

    named = set(paths)
    lessons = {}
    for path in find_lessons(list(paths)):
        config = config_of(path)
        if path in named or not _matches(config.options.get("exclude", ()), path, config):
            lessons[path] = _settings(path, config, given)
    if not lessons:
        raise UsageError(
            f"No lesson was found in {', '.join(map(str, paths))}. Hidden, ignored and excluded "
            "files are left out of a folder; a file that you name is always read."
        )
    if "claims" in given:
        _require_claims(lessons, given["claims"])
    config = config_of(next(iter(lessons)))
    return Plan(
        lessons,
        jobs=given.get("jobs", config.options.get("jobs")),
        json=_destination("json", config, given),
        html=_destination("html", config, given),
    )


def _require_claims(lessons: Mapping[Path, Settings], folder: Path) -> None:
    """A misspelt file name would otherwise pass, with no claim checked."""
    from lessoncheck.claims.loading import claims_file

    if not any(claims_file(path, settings) for path, settings in lessons.items()):
        raise UsageError(
            f"{folder} has no claims for these lessons. Name each file after its lesson, such as "
            f"{next(iter(lessons)).stem}.py."
        )


def _load(folder: Path) -> _Config | None:
    file = folder / "pyproject.toml"
    if not file.is_file():
        return None
    try:
        tools = tomllib.loads(file.read_text(encoding="utf-8-sig")).get("tool")
    except (OSError, ValueError) as error:
        raise UsageError(f"{file} cannot be read: {error}") from error
    if not isinstance(tools, dict) or "lessoncheck" not in tools:
        return None
    if not isinstance(tools["lessoncheck"], dict):
        raise UsageError(f"In {file}, tool.lessoncheck must be a table: [tool.lessoncheck]")
    options = _validated(tools["lessoncheck"], _FOR_ALL_LESSONS, f"[tool.lessoncheck] of {file}")
    by_glob = {
        glob: _validated(table, _FOR_ONE_LESSON, f'[tool.lessoncheck.lessons."{glob}"] of {file}')
        for glob, table in options.get("lessons", {}).items()
    }
    return _Config(folder, options, by_glob)


def _validated(table: Options, types: Mapping[str, _Type], where: str) -> Options:
    options = {}
    for key, value in table.items():
        name = key.replace("-", "_")
        if name not in types:
            keys = ", ".join(sorted(types)).replace("_", "-")
            raise UsageError(f"Unknown key '{key}' in {where}. The keys are: {keys}.")
        wanted, accepts = types[name]
        if not accepts(value):
            raise UsageError(f"'{key}' in {where} must be {wanted}, not {value!r}.")
        options[name] = value
    return options


def _matches(globs: Sequence[str], path: Path, config: _Config) -> bool:
    if not globs:
        return False
    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines(
            glob.removeprefix(".") if glob.startswith("./") else glob for glob in globs
        )
    except ValueError as error:
        raise UsageError(
            f"A glob in {config.root / 'pyproject.toml'} is invalid: {error}"
        ) from error
    file = path.parent.resolve() / path.name
    return file.is_relative_to(config.root) and spec.match_file(file.relative_to(config.root))


def _settings(path: Path, config: _Config, given: Options) -> Settings:
    options = dict(config.options)
    for glob, overrides in config.by_glob.items():
        if _matches([glob], path, config):
            options.update(overrides)
    options.update(given)
    run = not options.get("no_run")
    trusted = {}
    for key, kind in _TRUSTED_PATHS.items():
        if key in given:
            trusted[key] = Path(given[key]).resolve()
        elif key in options and run:
            trusted[key] = (config.root / options[key]).resolve()
        else:
            continue
        if not (trusted[key].is_file() if kind == "file" else trusted[key].is_dir()):
            raise UsageError(f"'{key}' must name a {kind}, and there is none at {trusted[key]}.")
    return Settings(
        root=config.root,
        run=run,
        cache=not options.get("no_cache"),
        timeout=options.get("timeout"),
        memory=options.get("memory"),
        seed=options.get("seed", 0),
        strict=options.get("strict", False),
        **trusted,
    )


def _destination(key: str, config: _Config, given: Options) -> Path | None:
    """Where a report goes. A project that is not trusted to run has no say in that."""
    if key in given:
        return Path(given[key])
    if key not in config.options or given.get("no_run"):
        return None
    path: Path = (config.root / config.options[key]).resolve()
    if not path.is_relative_to(config.root) or (key == "json" and path.suffix != ".json"):
        wanted = "a .json file" if key == "json" else "a folder"
        raise UsageError(
            f"'{key}' in {config.root / 'pyproject.toml'} must name {wanted} inside that project. "
            f"Use --{key} to write elsewhere."
        )
    return path
