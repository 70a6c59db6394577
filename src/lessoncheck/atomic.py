"""Write a file so that a reader, or a crash, finds either the old content or the new."""

import os
from pathlib import Path


def replace_file(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("xb") as file:
            file.write(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
