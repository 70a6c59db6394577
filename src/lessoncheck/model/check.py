"""One check that a language model drafted. All of it is untrusted text."""

import hashlib
from dataclasses import dataclass


@dataclass(frozen=True)
class Check:
    quote: str  # the lesson's own words or code, with holes
    statement: str = ""
    test: str | None = None  # an expression that is true if the lesson is right
    correction: str | None = None  # replaces the quoted passage
    doubt: str | None = None  # why the model thinks that the lesson is wrong
    setup: str = ""  # statements that run before the test
    # The code block after which the test is evaluated: its number from 1, or words of it.
    after: int | str | None = None
    # The test has been seen true of this passage or of its correction, so its failure is `wrong`.
    proven: bool = False
    fault: str | None = None  # why it is malformed, and can give no verdict

    @property
    def is_doubt(self) -> bool:
        return self.test is None or self.correction is not None or self.doubt is not None

    @property
    def id(self) -> str:
        identity = repr((self.quote, self.setup, self.test or self.statement)) + (self.fault or "")
        return f"drafted.{hashlib.sha256(identity.encode()).hexdigest()[:8]}"
