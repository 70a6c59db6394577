"""Recognise a command that installs, updates or removes packages."""

import re
from collections.abc import Iterable

# These patterns are also given to `grep -E`, so they keep to the syntax that both know.
_VERBS = {
    r"pip[0-9.]*|pipx|pipenv|poetry|pdm|pixi|setup\.py": "install|uninstall|develop"
    "|add|remove|update|upgrade|sync|inject",
    "uv": "(pip +|tool +|python +)?(install|uninstall|add|remove|sync|upgrade)",
    "conda|mamba|micromamba": "(env +)?(install|uninstall|create|remove|update|upgrade)",
    "apt|apt-get|aptitude|apk|dnf|yum|zypper|snap|brew|choco|winget|npm|yarn|pnpm|gem|cargo": (
        "(re|un)?install|add|remove|purge|update|(dist-|full-)?upgrade|i|ci"
    ),
    "dpkg|rpm|pacman": "--install|-[iUS][vhyu]*",
}
_FOLDER = r"([^ ]*[/\\])?"
_VALUED = "-C|-n|-o|-p|-t|-u|--name|--prefix|--python|--proxy|--cache-dir|--timeout|--log|--retries"
_OPTIONS = f"( +(({_VALUED}) +[^ -][^ ]*|-[^ ]+))*"
_LAUNCHER = (
    rf"{_FOLDER}(sudo|env|time|yes *\||python[0-9.]*|py|[^ ]*sys\.executable[^ ]*"
    rf"|(uv|conda|poetry) +run)(\.exe)?{_OPTIONS}|[A-Za-z_]+=[^ ]*"
)
_INSTALLER = "|".join(rf"({name})(\.exe)?{_OPTIONS} +({verbs})" for name, verbs in _VERBS.items())

INSTALL = f"^ *(({_LAUNCHER}) +)*(-m)?{_FOLDER}({_INSTALLER})( |$)"
_NAMES = re.findall(r"(?<![^|])[a-z_-]+(?![^|])", "|".join(_VERBS))
PROGRAMS = ("sudo", "pip", "pip3", "python", "python3", *_NAMES)

_SEPARATOR = re.compile(r"&&|\|\||[;\n]")
_LONGEST_OPENING = 1000  # characters up to the verb; a line of data may be far longer


def opens_with_install(command: str) -> bool:
    return bool(re.match(INSTALL, command[:_LONGEST_OPENING]))


def is_install(command: str) -> bool:
    """Whether a line for the shell, or a `!` or `%` line, does nothing but install."""
    parts = [part.strip() for part in _SEPARATOR.split(command.lstrip(" \t!%"))]
    return any(parts) and all(map(opens_with_install, filter(None, parts)))


def is_install_call(arguments: Iterable[str]) -> bool:
    return opens_with_install(" ".join(word.replace(" ", "_") for word in arguments))


def by_bare_names(script: str) -> str:
    """The script with each `/usr/bin/apt install` as `apt install`, to be sought on the PATH."""
    folder = r"(^|[;&|(]|\b(?:then|do|else|sudo) )([ \t]*)[^\s;&|(]*/"
    return re.sub(rf"(?m){folder}(?=({_INSTALLER})(\s|$))", r"\1\2", script)
