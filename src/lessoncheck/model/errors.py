"""The errors that end a command with a message, and no traceback."""

from pathlib import Path

import lessoncheck

# Frames from here are left out of the tracebacks that an author sees.
ENGINE_FOLDER = str(Path(lessoncheck.__file__).parent)


class UsageError(Exception):
    """The command line or a project file is at fault. The message names the next step."""


class UnreadableLessonError(Exception):
    """A file cannot be read as a lesson. The message names the cause."""
