"""Tell an exception that refutes a statement from one that shows a fault in the claim."""

import re
import sysconfig
import traceback

from lessoncheck.claims.stated import Stated
from lessoncheck.model.errors import ENGINE_FOLDER
from lessoncheck.model.evidence import Evidence

_LESSON = "__main__"
_LIBRARIES = (sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"))
_MADE_TO_ASSERT = re.compile(r"^lessoncheck|testing|unittest|pytest")


def refutes(failure: AssertionError) -> bool:
    """Whether a check failed, and not the code that it called.

    A law takes any exception for a counterexample. It is one only where the lesson's own
    function raised it, and works on other inputs: otherwise the adapter is the likelier cause.
    """
    cause = failure.__cause__ if hasattr(failure, "example") else None
    frames = [frame for frame, _ in traceback.walk_tb((cause or failure).__traceback__)]
    modules = [frame.f_globals.get("__name__", "") for frame in frames]
    made_to_assert = bool(_MADE_TO_ASSERT.search(modules[-1]))
    if _LESSON in modules:
        return bool(cause) and not getattr(failure, "always_raises", False)
    if cause is None:
        return made_to_assert or not frames[-1].f_code.co_filename.startswith(_LIBRARIES)
    in_the_law = modules[-1] == modules[1]  # the first frame is that of the search
    return isinstance(cause, AssertionError) and (made_to_assert or in_the_law)


def crashed(what: str, error: BaseException) -> Evidence:
    if isinstance(error, AssertionError) and hasattr(error, "example"):
        what, error = (
            f"{what} could not try its law, since the code given to it",
            error.__cause__ or error,
        )
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame for frame in report.stack if not frame.filename.startswith((ENGINE_FOLDER, "<frozen"))
    ]
    method = f"{what} raised {type(error).__name__}: {error}"
    if isinstance(error, TypeError) and Stated.__name__ in str(error):
        method += ". Call float(), int() or str() on a stated value before computing with it."
    return Evidence("error", method=method, detail="".join(report.format()))
