"""Which shell commands a repeat can run, or leave out, without changing anything."""

import re

from lessoncheck.source.installs import is_install

# None has an option that writes a file or runs another program.
_SHOWS = re.compile(
    r"(?:cat|cut|df|du|echo|exit|free|grep|head|ls|nproc|pwd|tail|true|uname|wc|which)(?: |$)"
    r"|\S+ --version$|pip3? (?:freeze|list|show)\b"
)
_FETCHES = re.compile(r"(?:curl|wget|git clone|unzip|gunzip|tar -?\w*x\w*|mkdir) ")
_HIDES_MORE = re.compile(r"[>`]|[$<]\(")


def only_shows(command: str) -> bool:
    if is_install(command):  # which does nothing here
        return True
    return not _HIDES_MORE.search(command) and all(map(_SHOWS.match, _parts(command)))


def only_fetches(command: str) -> bool:
    return all(map(_FETCHES.match, _parts(command)))


def _parts(command: str) -> list[str]:
    return [part.strip() for part in re.split(r"[|;&\n]+", command.strip())]
