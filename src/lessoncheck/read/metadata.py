"""What a lesson says about itself as a whole, in front matter or in a notebook's metadata."""

import re
from typing import Any

from lessoncheck.read.draft import Draft
from lessoncheck.read.lines import Lines, joined
from lessoncheck.read.listings import language_of
from lessoncheck.read.markers import Marks, option_marks

_MAX_YAML = 100_000  # characters; the parser is slow, and front matter is a few lines


def load_yaml(text: str) -> dict[str, Any]:
    """The mapping in a header. One that is not valid YAML sets no options."""
    import yaml

    try:
        # Aliases are not followed: options never need them, and they can expand without end.
        plain = len(text) < _MAX_YAML and not any(
            isinstance(event, yaml.AliasEvent) for event in yaml.parse(text, yaml.BaseLoader)
        )
        data = yaml.load(text, yaml.BaseLoader) if plain else None
    except (yaml.YAMLError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}


def after_front_matter(lines: Lines, draft: Draft) -> Lines:
    if not lines or (rule := lines[0].text.rstrip()) not in ("---", "+++"):
        return lines
    ends = (at for at in range(1, len(lines)) if lines[at].text.rstrip() in (rule, "..."))
    end = next(ends, None)
    if end is None or not re.match(r"[\w-]+ ?[:=]|#|---", lines[1].text):
        return lines
    header = joined(lines[1:end])
    if re.search("execut|language|nbreg", header):  # most headers are not worth loading YAML for
        metadata = load_yaml(header)
        apply_metadata(draft, metadata | section(metadata, "jupyter"))
    return lines[end + 1 :]


def section(data: object, key: str) -> dict[str, Any]:
    value = data.get(key) if isinstance(data, dict) else None
    return value if isinstance(value, dict) else {}


def apply_metadata(draft: Draft, metadata: dict[str, Any]) -> None:
    language = section(metadata, "kernelspec").get("language")
    language = language or section(metadata, "language_info").get("name")
    if isinstance(language, str):
        draft.language = language_of(language)
    execution = section(metadata, "execution") | {
        key.removeprefix("execution_"): value for key, value in section(metadata, "mystnb").items()
    }
    if re.fullmatch(r"[1-9]\d{0,8}(?:\.\d+)?", timeout := str(execution.get("timeout"))):
        draft.timeout = float(timeout)
    if str(execution.get("allow_errors")).lower() == "true":
        draft.everywhere["may_raise"] = True
    draft.everywhere |= option_marks(section(metadata, "execute")) | nbreg_marks(metadata)


def nbreg_marks(metadata: dict[str, Any]) -> Marks:
    nbreg = section(metadata, "nbreg")
    if str(nbreg.get("skip")).lower() != "true":
        return Marks()
    reason = nbreg.get("skip_reason")
    return Marks(skip=f"marked nbreg skip: {reason}" if reason else "marked nbreg skip")
