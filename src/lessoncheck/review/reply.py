"""Read a model's reply as people paste it. Nothing in it is trusted."""

import json
import re
import textwrap
from dataclasses import replace
from itertools import islice
from typing import Any

from lessoncheck.model.check import Check
from lessoncheck.report.console import printable

MOST_BYTES = 1_000_000
_MOST_CHECKS = 500
_LONGEST_FIELD = 5_000  # characters
_MOST_TRIES = 100  # places where the JSON might start
_START = re.compile(r'\{\s*"|\[\s*\{')
_TEXTS = ("quote", "statement", "test", "correction", "doubt", "setup")

Reply = tuple[Check, ...]


class BadReplyError(ValueError):
    """Nothing in the reply can be used."""


def parse_reply(reply: str | bytes) -> Reply:
    if len(reply) > MOST_BYTES:
        raise BadReplyError(f"The reply is too large: the limit is {MOST_BYTES:,} bytes.")
    text = reply if isinstance(reply, str) else reply.decode(json.detect_encoding(reply), "replace")
    entries = _entries(text.strip().removeprefix("\ufeff"))
    if len(entries) > _MOST_CHECKS:
        raise BadReplyError(f"The reply has {len(entries):,} checks; the limit is {_MOST_CHECKS}.")
    return tuple(map(_check, entries))


def _entries(text: str) -> list[Any]:
    """The last list of checks, since the words before it may show the format or a first try."""
    if not text:
        raise BadReplyError("The reply is empty.")
    decoder = json.JSONDecoder(strict=False)  # models leave line breaks in strings
    lists, fault, done = [], None, 0
    for start in islice((it for it in _START.finditer(text) if it.start() >= done), _MOST_TRIES):
        try:
            value, done = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            if re.match(r'\{\s*"checks"', text[start.start() :]):
                fault, done = error, max(getattr(error, "pos", 0), start.end())
            continue
        if isinstance(value, dict) and isinstance(value.get("checks"), list):
            lists.append(value["checks"])
            fault = None
        elif isinstance(value, list) and not fault and "quote" in value[0]:
            lists.append(value)
    if fault and not any(lists):
        raise BadReplyError(f"The reply is not valid JSON, or was cut off: {fault}.")
    if not lists:
        begins = textwrap.shorten(printable(text[:500]), 120, placeholder=" ...")
        raise BadReplyError(f'The reply has no JSON with a list of "checks". It begins: {begins}')
    return next(filter(None, reversed(lists)), [])


def _check(entry: Any) -> Check:
    if not isinstance(entry, dict):
        return Check(ascii(entry)[:80], fault="The check is not a JSON object.")
    given = {name: entry.get(name) for name in _TEXTS}
    if isinstance(given["setup"], list) and all(isinstance(it, str) for it in given["setup"]):
        given["setup"] = "\n".join(given["setup"])
    if isinstance(given["doubt"], bool):
        given["doubt"] = "The model doubts this." * given["doubt"]
    texts = {
        name: it[:_LONGEST_FIELD].encode(errors="replace").decode()
        for name, it in given.items()
        if isinstance(it, str) and it.strip()
    }
    after = entry.get("after")
    check = Check(
        texts.get("quote", "").strip(),
        " ".join(texts.get("statement", "").split()),
        texts.get("test", "").strip() or None,
        texts.get("correction", "").strip() or None,
        " ".join(texts.get("doubt", "").split()) or None,
        textwrap.dedent(texts.get("setup", "")).strip(),
        after if type(after) is int else None,
    )
    for name, value in given.items():
        if not isinstance(value, str | None):
            return replace(check, fault=f"Its {name} is not text.")
        if value and len(value) > _LONGEST_FIELD:
            return replace(check, fault=f"Its {name} is longer than {_LONGEST_FIELD:,} characters.")
    return check if check.quote else replace(check, fault="It has no quote.")
