"""Decide which lessons to check, and how, from the command line and `[tool.lessoncheck]`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lessoncheck.model.errors import UsageError
from lessoncheck.model.finding import Finding, Review
from lessoncheck.model.settings import Settings
from lessoncheck.options import FILE, OPTIONS, Options, spelled
from lessoncheck.read.discover import find_lessons, including_pages
from lessoncheck.read.formats import FORMATS
from lessoncheck.read.records import look_afresh, root_for
from lessoncheck.rules.project import dead_glob

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


@dataclass(frozen=True)
class Plan:
    lessons: Mapping[Path, Settings]
    jobs: int | None = None
    json: Path | None = None
    html: Path | None = None
    faults: tuple[Finding, ...] = ()  # of the configuration

    @property
    def strictness(self) -> list[bool]:
        return [settings.strict for settings in self.lessons.values()]

    @property
    def has_claims(self) -> bool:
        return any(settings.claims for settings in self.lessons.values())

    def by_root(self, reviews: Sequence[Review]) -> dict[Path, list[Review]]:
        """The reviews of these lessons, by the folder that holds their lock and known faults."""
        groups: dict[Path, list[Review]] = {}
        for settings, review in zip(self.lessons.values(), reviews, strict=True):
            groups.setdefault(settings.root, []).append(review)
        return groups


@dataclass(frozen=True)
class _Config:
    root: Path
    file: Path | None = None
    options: Options = field(default_factory=dict)
    by_glob: Mapping[str, Options] = field(default_factory=dict)

    def matches(self, globs: Sequence[str], path: Path) -> bool:
        if not globs:
            return False
        file, spec = path.parent.resolve() / path.name, _spec(tuple(globs), self.file)
        return file.is_relative_to(self.root) and spec.match_file(file.relative_to(self.root))

    @cached_property
    def dead_globs(self) -> dict[str, bool]:
        """Those that match no file, not even a hidden one, and whether each forbids running."""
        globs = [*self.by_glob, *self.options.get("exclude", ())]
        dead = {glob: _spec((glob.removeprefix("!"),), self.file) for glob in globs}
        folders = [self.root]
        for folder in folders:  # breadth first, so that an environment is seldom walked
            if not dead:
                break
            _, inner, files = next(os.walk(folder), ("", [], []))
            above = folder.relative_to(self.root)
            names = [f"{above / name}{'/' * (name in inner)}" for name in (*inner, *files)]
            # A table's settings are lost as well if only data is left where its lessons were.
            pages = [it for it in names if it[-1] != "/" and _may_be_a_lesson(Path(it))]
            dead = {
                glob: it
                for glob, it in dead.items()
                if not any(it.match_files(pages if glob in self.by_glob else names))
            }
            folders += [folder / name for name in inner if not (folder / name).is_symlink()]
        is_heeded = "dead-glob" not in self.options.get("ignore", ())
        return {it: is_heeded and self.by_glob.get(it, {}).get("no_run", False) for it in dead}


def _may_be_a_lesson(path: Path) -> bool:
    return path.suffix.lower() in (*FORMATS, ".txt", "")


def plan_check(paths: Sequence[Path], given: Options, *, recording: bool = False) -> Plan:
    """The lessons at `paths` with their settings. What is `given` beats any configuration.

    `recording` is for a command that may write a new lock or known file.
    """
    given = validated_given(given)
    _require_all(paths)
    look_afresh()
    named = set(paths)
    lessons, configs = {}, {}
    for path, config in _configured_lessons(paths, given.get("exclude", ())).items():
        usual = config.root
        if recording and not config.file and not path.parent.resolve().is_relative_to(usual):
            # Here they would be found from no other working directory.
            usual = next((it for it in path.parents if it in named), path.parent).resolve()
        root = root_for(path, config.root, usual, configured=bool(config.file))
        lessons[path], configs[config.file] = _settings(path, config, given, root), config
    if not lessons:
        raise UsageError(
            f"No lesson was found in {', '.join(map(str, paths))}. Hidden, ignored and excluded "
            "files are left out of a folder; a file that you name is always read."
        )
    if "claims" in given:
        _require_claims(lessons, given["claims"])
    first = next(iter(configs.values()))
    return Plan(
        lessons,
        jobs=given.get("jobs", first.options.get("jobs")),
        json=_destination("json", first, given),
        html=_destination("html", first, given),
        faults=tuple(
            dead_glob(file, glob, forbids_running=forbids)
            for file in filter(None, configs)
            for glob, forbids in configs[file].dead_globs.items()
        ),
    )


def changed_lessons(files: Sequence[Path]) -> list[Path]:
    """Those lessons of the working folder that are among these files, or include one of them."""
    _require_all(files)
    changed = {os.path.realpath(it) for it in find_lessons(files)}
    lessons = _configured_lessons([Path()])
    including = {page.path for page in including_pages(lessons) if page.includes & changed}
    return [it for it in lessons if it in including or os.path.realpath(it) in changed]


def _require_all(paths: Sequence[Path]) -> None:
    for path in paths:
        if not os.path.lexists(path):
            raise UsageError(f"{path} does not exist. Name a lesson, or a folder of lessons.")


def _configured_lessons(paths: Sequence[Path], exclude: Sequence[str] = ()) -> dict[Path, _Config]:
    here, named, found = _Config(Path.cwd()), set(paths), {}

    @cache
    def nearest(folder: Path) -> _Config | None:
        return _load(folder) or (nearest(folder.parent) if folder.parent != folder else None)

    for path in find_lessons(paths):
        config = nearest(path.parent.resolve()) or nearest(here.root) or here
        excluding = (config, config.options.get("exclude", ())), (here, exclude)
        if path in named or not any(it.matches(globs, path) for it, globs in excluding):
            found[path] = config
    return found


def validated_given(given: Options) -> Options:
    """The options that were really given."""
    given = {key: value for key, value in given.items() if value is not None and value is not False}
    return _validated(given, "the command line", Path())


def _require_claims(lessons: Mapping[Path, Settings], folder: Path) -> None:
    """A misspelt file name would otherwise pass, with no claim checked."""
    from lessoncheck.claims.ownership import serves_a_lesson

    if not serves_a_lesson(folder, lessons):
        raise UsageError(
            f"{folder} has no claims for these lessons. Name each file after its lesson, such as "
            f"{next(iter(lessons)).stem}.py."
        )


def _load(folder: Path) -> _Config | None:
    file = folder / "pyproject.toml"
    if not file.is_file():
        return None
    import tomllib

    try:
        tools = tomllib.loads(file.read_text(encoding="utf-8-sig")).get("tool")
    except (OSError, ValueError) as error:
        raise UsageError(f"{file} cannot be read: {error}") from error
    if not isinstance(tools, dict) or "lessoncheck" not in tools:
        return None
    if not isinstance(tools["lessoncheck"], dict):
        raise UsageError(f"In {file}, tool.lessoncheck must be a table: [tool.lessoncheck]")
    options = _validated(tools["lessoncheck"], f"[tool.lessoncheck] of {file}", folder)
    by_glob = {
        glob: _validated(it, f'[tool.lessoncheck.lessons."{glob}"] of {file}', folder, by_glob=True)
        for glob, it in options.get("lessons", {}).items()
    }
    if negated := next((glob for glob in by_glob if glob.startswith("!")), None):
        raise UsageError(
            f'In {file}, the glob "{negated}" can match no lesson: "!" only takes back an earlier '
            "glob of a list. Set the option for all lessons, and undo it in a later table."
        )
    return _Config(folder, file, options, by_glob)


def _validated(table: Options, where: str, root: Path, *, by_glob: bool = False) -> Options:
    """The options under their names, with each path taken from `root`."""
    allowed = {name: it.value for name, it in OPTIONS.items() if it.by_glob or not by_glob}
    options = {}
    for key, value in table.items():
        name = key.replace("-", "_")
        if name not in allowed:
            keys = spelled(", ".join(sorted(allowed)))
            raise UsageError(f"Unknown key '{key}' in {where}. The keys are: {keys}.")
        if not allowed[name].accepts(value):
            raise UsageError(f"'{key}' in {where} must be {allowed[name].wanted}, not {value!r}.")
        options[name] = root / value if allowed[name].parse is Path else value
    for rule in options.get("ignore", ()):
        from lessoncheck.rules.registry import RULES, no_such_rule

        if rule not in RULES:
            raise UsageError(f"'ignore' in {where}: {no_such_rule(rule)}")
    return options


@cache
def _spec(globs: tuple[str, ...], file: Path | None) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(glob[1:] if glob[:2] == "./" else glob for glob in globs)
    except ValueError as error:
        raise UsageError(f"A glob in {file or 'exclude'} is invalid: {error}") from error


def _settings(path: Path, config: _Config, given: Options, root: Path) -> Settings:
    own = [table for glob, table in config.by_glob.items() if config.matches([glob], path)]
    tables = [config.options, *own, given]
    options: dict[str, Any] = {key: value for table in tables for key, value in table.items()}
    options |= {
        "root": root,
        "ignore": frozenset(rule for table in tables for rule in table.get("ignore", ())),
        "cache": not options.get("no_cache"),
        "run": not (options.get("no_run") or any(config.dead_globs.values())),
    }
    for key in [key for key in OPTIONS if OPTIONS[key].names_code and key in options]:
        named = options.pop(key)
        if key in given or options["run"]:
            found = options[key] = named.resolve()
            kind = "file" if OPTIONS[key].value is FILE else "folder"
            if not (found.is_file() if kind == "file" else found.is_dir()):
                raise UsageError(f"'{key}' must name a {kind}, and there is none at {found}.")
    return Settings(**{it.name: options[it.name] for it in fields(Settings) if it.name in options})


def _destination(key: str, config: _Config, given: Options) -> Path | None:
    """Where a report goes. A project that is not trusted to run has no say in that."""
    if key in given or key not in config.options or given.get("no_run"):
        return given.get(key)
    path: Path = config.options[key].resolve()
    if not path.is_relative_to(config.root) or (key == "json" and path.suffix != ".json"):
        wanted = "a .json file" if key == "json" else "a folder"
        raise UsageError(
            f"'{key}' in {config.file} must name {wanted} inside that project. "
            f"Use --{key} to write elsewhere."
        )
    return path
