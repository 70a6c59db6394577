"""What must not leave this machine: its secrets and its paths."""

import base64
import html
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

from lessoncheck.model.lesson import Lesson, Prose

_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSW|PASS\b|_PWD|CRED|AUTH(?!OR)|COOKIE|DSN", re.I)
_LOOKS_SECRET = re.compile(r"(?=.*[0-9])(?=.*[A-Za-z])[\w+=-]{20,}|\w+://\S*@\S+")
_URL_PASSWORD = re.compile(r"://[^\s/:@]*:([^\s/@]+)@")
# The keys of well-known services, which a lesson may have loaded from a file.
_SERVICE_KEY = r"\b(?:sk-|hf_|gh[pousr]_|github_pat_|xox[abp]-|AKIA|AIza)(?=[\w-]*\d)[\w-]{16,}"
_LABELLED = re.compile(
    r"""
    (?P<label>
        (?:passw(?:or)?d|passphrase) ['"]?\ ?[:=]\ *['"]?
      | (?: (?:token|secret|(?:api|access)[ _-]?key) ['"]?\ ?[:=]\ *['"]? | bearer\ )
        # These also label words and numbers, so the value must be long and mix letters and digits.
        (?=[\w./+-]{8}) (?=\d*[a-z]) (?=[\w./+-]{0,40}\d) )
    (?P<value> [^\s'",<]+ )
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A store that gives the lesson a secret which nothing else could tell from a plain word.
READS_A_SECRET = re.compile(
    r"\b(?:get_password|get_credential|get_secret\w*|userdata\.get|netrc)\(|\.secrets\["
    r"|(?i:(?:token|secrets?|credentials?|password|api.?keys?)\.(?:txt|json|ya?ml|toml|ini)\b)"
)
_LOADS_SETTINGS = re.compile(r"dotenv|decouple|BaseSettings|\.env\b")
_SETTINGS_FILE = re.compile(r"""['" ]([\w./-]{0,200}\.env[\w.]*)""")
_DEFINITION = re.compile(r"""^ *(?:export )?(\w+) *= *(['"]?)(.*?)\2(?: +#.*)? *$""", re.MULTILINE)
_HOMES = r"/home|/Users|[A-Za-z]:\\+Users"
_SETTING = re.compile(r".{0,3}|[0-9.]{1,5}|true|false|none", re.I)  # such as MAX_TOKENS=1000
_TELLING = 8  # characters from either end of a secret that give too much of it away


def masker(lesson: Lesson) -> Callable[[str], str]:
    """A function that writes `<secret>` and `<path>` over them. A text that it changes has some.

    A variable that the lesson names counts as a secret; a path that its code spells out is public,
    and so is a labelled value that its code or prose does.
    """
    code = "\n".join(block.source for block in lesson.codes.values())
    written = "\n".join([code, *(it.text for it in lesson.blocks if isinstance(it, Prose))])
    variables = [*os.environ.items(), *_loaded_variables(code, lesson.cwd or lesson.path.parent)]
    secrets = sorted(set(_secret_patterns(code, variables)), key=len, reverse=True)
    secret = re.compile("|".join([*secrets, _SERVICE_KEY]))
    here = [lesson.path.absolute().parent, Path.cwd(), Path.home()]
    with suppress(OSError):  # no temporary folder may be writable
        here.append(Path(tempfile.gettempdir()))
    folders = {
        re.escape(form).replace(r"\\", r"\\+")  # a repr doubles each backslash
        for folder in (*map(str, here), sys.prefix, sys.base_prefix)
        for form in (folder, os.path.realpath(folder))
        if Path(form).name
    }
    starts = "|".join([*sorted(folders, key=len, reverse=True), _HOMES])
    path = re.compile(rf"""(?<![\w.<-])(?:{starts})(?![\w-])[^\s'"<>:,)\]]*""")

    def hidden(found: re.Match[str]) -> str:
        is_public = found["value"] in written or _SETTING.fullmatch(found["value"])
        return found[0] if is_public else f"{found['label']}<secret>"

    def mask(text: str) -> str:
        text = path.sub(lambda found: found[0] if found[0] in code else "<path>", text)
        return _LABELLED.sub(hidden, secret.sub("<secret>", text))

    return mask


def _loaded_variables(code: str, folder: Path) -> Iterator[tuple[str, str]]:
    """Those of the `.env` files that the code may load, which are sought in the parents too."""
    names = {".env", *_SETTINGS_FILE.findall(code)} if _LOADS_SETTINGS.search(code) else ()
    for file in (it / name for name in names for it in (folder, *folder.absolute().parents)):
        with suppress(OSError):
            text = file.read_text("utf-8-sig", errors="replace") if file.is_file() else ""
            yield from ((name, value) for name, _, value in _DEFINITION.findall(text))


@lru_cache(maxsize=1)  # each stale output of a lesson asks again
def _quoted_words(code: str) -> frozenset[str]:
    return frozenset(re.findall(r"""(?:['"]|\$\{?|%env )(\w+)""", code))


def _secret_patterns(code: str, variables: Iterable[tuple[str, str]]) -> Iterator[str]:
    quoted = _quoted_words(code)
    for name, value in variables:
        is_secret = bool(_SECRET_NAME.search(name) or _LOOKS_SECRET.fullmatch(value))
        if _SETTING.fullmatch(value) or not (is_secret or name in quoted):
            continue
        for text in (value, *_URL_PASSWORD.findall(value)):
            escaped = html.escape(text), quote(os.fsencode(text), safe=""), repr(text)[1:-1]
            yield from map(re.escape, (text, *escaped))
            if is_secret and len(text) >= _TELLING:
                yield from map(re.escape, _encodings(os.fsencode(text)))
        if is_secret and len(value) >= 2 * _TELLING and not re.search(r"[/\\]", value[:_TELLING]):
            yield rf"{re.escape(value[:_TELLING])}[\w-]*|{re.escape(value[-_TELLING:])}\b"


def _encodings(secret: bytes) -> Iterator[str]:
    """Base64 takes three bytes at a time, so what precedes a secret gives it one of three forms."""
    yield secret.hex()
    for tail in (secret, secret[1:], secret[2:]):
        yield base64.b64encode(tail[: len(tail) // 3 * 3]).decode()
