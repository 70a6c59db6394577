"""Write a file so that a reader, or a crash, finds either the old content or the new."""

import json
import os
import stat
from contextlib import suppress
from pathlib import Path


def replace_file(path: Path, content: bytes) -> None:
    """A link is written through, and an existing file keeps its permissions and its owner."""
    path = Path(os.path.realpath(path))
    # Not by process id: in a container, a run that was killed had the same one.
    draft = path.with_name(f".{path.name[:50]}.{os.urandom(4).hex()}")
    try:
        with draft.open("xb") as file:
            with suppress(FileNotFoundError):  # set first, so that private text is never exposed
                old = path.stat()
                if hasattr(os, "chown"):
                    with suppress(PermissionError):
                        os.chown(draft, old.st_uid, old.st_gid)
                draft.chmod(stat.S_IMODE(old.st_mode))
            file.write(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def replace_json(path: Path, data: object) -> None:
    """One field a line, so that it reads well in a diff."""
    text = json.dumps(data, indent=2, ensure_ascii=False)
    # A lone surrogate comes out as its JSON escape.
    replace_file(path, f"{text}\n".encode(errors="backslashreplace"))
