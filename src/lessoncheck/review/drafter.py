"""Get replies from a model: each paid for once, and repaired at most once."""

import json
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import click

from lessoncheck.model.check import Check
from lessoncheck.model.settings import Settings
from lessoncheck.report.console import one_line
from lessoncheck.report.terminal import count
from lessoncheck.review.model_call import NoReplyError, ask
from lessoncheck.review.prompts import Prompt, repair_prompt
from lessoncheck.review.reply import BadReplyError, Reply, parse_reply
from lessoncheck.run.cache.fingerprints import CACHE_FOLDER
from lessoncheck.run.job import digest
from lessoncheck.stores.atomic import replace_file

if TYPE_CHECKING:
    import llm

_TEXT, _NULLABLE = {"type": "string"}, {"type": ["string", "null"]}
_FIELDS = {"quote": _TEXT, "after": {"type": "integer"}, "statement": _TEXT} | dict.fromkeys(
    ("doubt", "correction", "setup", "test"), _NULLABLE
)
_CHECK = {"type": "object", "properties": _FIELDS, "required": list(_FIELDS)}
_SCHEMA = {
    "type": "object",
    "properties": {"checks": {"type": "array", "items": _CHECK}},
    "required": ["checks"],
}
_NOTHING = '{"checks": []}'
_MOST_FAILURES = 3  # in a row; a course would otherwise wait out a dead server for every lesson
_MOST_REPAIRS = 60


@dataclass
class Drafter:
    model: "llm.Model"
    seconds: float
    replies: dict[str, str] = field(default_factory=dict)  # by the prompt's key
    failures: list[str] = field(default_factory=list)  # since the last answer
    tokens: list[tuple[int | None, int | None]] = field(default_factory=list)  # of each answer

    def draft(self, prompt: Prompt, label: str, settings: Settings) -> Reply:
        """Raises `NoReplyError` or `BadReplyError`."""
        if kept := self._kept(prompt, settings):
            _tell(f"{label}: unchanged, so its kept reply is used")
            return parse_reply(kept)
        text = self._ask(prompt, label)
        try:
            reply = parse_reply(text)
        except BadReplyError as error:
            second = repair_prompt(prompt, f"The whole answer: {error}")
            reply = parse_reply(text := self._ask(second, f"{label}, again"))
            self._keep(second, _NOTHING, settings)  # that was its one repair
        self._keep(prompt, text, settings)
        return reply

    def repair(
        self, prompt: Prompt, faults: dict[Check, str], label: str, settings: Settings
    ) -> Reply:
        """Raises `NoReplyError` or `BadReplyError`."""
        listed = [
            {name: getattr(check, name) for name in _FIELDS} | {"fault": reason}
            for check, reason in list(faults.items())[:_MOST_REPAIRS]
        ]
        second = repair_prompt(prompt, "\n".join(map(json.dumps, listed)))
        if not (text := self._kept(second, settings)):
            text = self._ask(second, f"{label}, repairing {count(len(listed), 'check')}")
            try:
                parse_reply(text)
            except BadReplyError:
                self._keep(second, _NOTHING, settings)
                raise
            self._keep(second, text, settings)
        return parse_reply(text)

    def usage(self) -> str:
        sent, got = (sum(pair[side] or 0 for pair in self.tokens) for side in (0, 1))
        line = f"{self.model.model_id} gave {count(len(self.tokens), 'answer')}"
        if self.tokens and not (sent or got):
            return f"{line}, and reports no count of tokens."
        return f"{line}. Tokens used: {sent} in, {got} out."

    def _ask(self, prompt: Prompt, label: str) -> str:
        if len(self.failures) >= _MOST_FAILURES:
            raise NoReplyError(self.failures[-1])
        _tell(f"{label}: asking {self.model.model_id} ({len(prompt.text):,} characters)")
        try:
            answer = ask(self.model, prompt.text, _SCHEMA, seconds=self.seconds, progress=_received)
        except NoReplyError as error:
            self.failures += [str(error)] * error.is_the_servers
            raise
        finally:
            _received(0)
        self.failures.clear()
        self.tokens.append((answer.tokens_in, answer.tokens_out))
        if answer.missed_some_of(prompt.text):
            _tell(
                f"{label}: the model counted only {answer.tokens_in} tokens, so its server may "
                "have cut the prompt. Raise its context length, or lower --part-size."
            )
        return answer.text

    def _kept(self, prompt: Prompt, settings: Settings) -> str | None:
        if prompt.key not in self.replies and settings.cache:
            file = settings.root / CACHE_FOLDER / self._name(prompt)
            with suppress(OSError, ValueError, BadReplyError):  # a damaged one is asked for again
                parse_reply(text := file.read_text(encoding="utf-8"))
                self.replies[prompt.key] = text
                file.touch()
        return self.replies.get(prompt.key)

    def _keep(self, prompt: Prompt, text: str, settings: Settings) -> None:
        self.replies[prompt.key] = text
        if settings.cache:
            with suppress(OSError):  # a read-only project merely pays again
                (folder := settings.root / CACHE_FOLDER).mkdir(exist_ok=True)
                replace_file(folder / ".gitignore", b"*\n")
                replace_file(folder / self._name(prompt), text.encode(errors="backslashreplace"))

    def _name(self, prompt: Prompt) -> str:
        """Like a run's, so that it is pruned with those."""
        return f"{digest([self.model.model_id, prompt.key])[:32]}.reply"


def _tell(line: str) -> None:
    click.echo(one_line(line), err=True)


def _received(characters: int) -> None:
    if sys.stderr.isatty():
        shown = f"{characters:,} characters received" if characters else ""
        click.echo(f"\r{shown:<40}\r", err=True, nl=False)
