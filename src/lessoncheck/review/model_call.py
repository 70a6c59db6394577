"""Ask a model through the `llm` library, which holds the keys. Nothing else here sends anything."""

import queue
import re
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from lessoncheck.model.errors import UsageError

if TYPE_CHECKING:
    import llm

MOST_CHARACTERS = 500_000  # ten times a thorough reply; a model that gets here is looping
# No tokenizer packs prose and code this tightly, so a lower count means that text was dropped.
_MOST_CHARACTERS_A_TOKEN = 12


class NoReplyError(Exception):
    """The message names the cause."""

    def __init__(self, cause: str, *, is_the_servers: bool = False) -> None:
        super().__init__(cause)
        self.is_the_servers = is_the_servers  # so the next lesson would probably fare no better


@dataclass(frozen=True)
class Answer:
    text: str
    tokens_in: int | None
    tokens_out: int | None

    def missed_some_of(self, prompt: str) -> bool:
        """Local servers cut a prompt to fit their context, and say nothing."""
        return 0 < (self.tokens_in or 0) < len(prompt) / _MOST_CHARACTERS_A_TOKEN


def find_model(name: str) -> "llm.Model":
    try:
        import llm
    except ImportError as error:
        raise UsageError(
            "--model needs the llm library: pip install llm. "
            "--prompts and --replies work without it."
        ) from error
    try:
        model = llm.get_model(name)
        model.get_key()  # so that a missing one is said before any lesson runs
    except llm.UnknownModelError as error:
        raise UsageError(
            f"llm knows no model named '{name}'. `llm models` lists them, and "
            "`llm install` adds providers."
        ) from error
    except Exception as error:
        raise UsageError(f"llm cannot use the model '{name}': {error}") from error
    return model


def ask(
    model: "llm.Model",
    prompt: str,
    schema: dict[str, Any] | None,
    *,
    seconds: float,
    progress: Callable[[int], None],
) -> Answer:
    """`seconds` is the longest silence. `progress` hears how many characters have come."""
    chunks, size = [], 0
    schema = schema if model.supports_schema else None
    try:
        response = model.prompt(prompt, schema=schema, stream=model.can_stream)
        for chunk in _within(seconds, iter(response)):
            chunks.append(chunk)
            progress(size := size + len(chunk))
            if size > MOST_CHARACTERS:
                raise NoReplyError(f"the reply is too large: over {MOST_CHARACTERS:,} characters")
    except NoReplyError:
        raise
    except Exception as error:  # each provider's plugin has exceptions of its own
        is_refused = getattr(error, "status_code", None) in (400, 413, 422)
        if is_refused and schema:  # providers accept different subsets of JSON Schema
            return ask(model, prompt, None, seconds=seconds, progress=progress)
        raise NoReplyError(_cause(error), is_the_servers=not is_refused) from error
    return Answer("".join(chunks), response.input_tokens, response.output_tokens)


def _within(seconds: float, chunks: Iterator[str]) -> Iterator[str]:
    """`llm` has no time limit that every provider obeys, so a thread does the waiting."""
    arrived: queue.SimpleQueue[str | Exception | None] = queue.SimpleQueue()
    abandoned = threading.Event()

    def receive() -> None:
        try:
            for chunk in chunks:
                if abandoned.is_set():
                    break
                arrived.put(chunk)
            arrived.put(None)
        except Exception as error:
            arrived.put(error)

    threading.Thread(target=receive, daemon=True).start()
    try:
        while (item := arrived.get(timeout=seconds)) is not None:
            if isinstance(item, Exception):
                raise item
            yield item
    except queue.Empty:
        raise NoReplyError(
            f"the model sent nothing for {seconds:g} s; --timeout allows longer",
            is_the_servers=True,
        ) from None
    finally:
        abandoned.set()


def _cause(error: Exception) -> str:
    said = " ".join(str(error).split()).removesuffix(".")
    if getattr(error, "status_code", None) == 429 or "RateLimit" in type(error).__name__:
        return f"the provider's rate limit was reached, so try again later ({said})"
    if "Connect" in type(error).__name__:
        return f"the model's server cannot be reached ({said})"
    if re.search(r"context|too (long|large)", said, re.IGNORECASE):
        return f"the prompt is too long for this model, so lower --part-size ({said})"
    return f"the model's server failed ({type(error).__name__}: {said})"
