"""A scratch folder that looks as the lesson's did before its first run, and takes its writes.

It mirrors the paths of the whole file system. An entry is a link to the real one until something
is about to change it.
"""

import base64
import os
import shutil
from pathlib import Path

from lessoncheck.run.cache.fingerprints import entries
from lessoncheck.run.job import Repeat
from lessoncheck.run.limits import MIB

_MOST_BYTES, _MOST_FILES = 256 * MIB, 10_000  # of a folder that is copied whole


class StandIn:
    def __init__(self, root: Path, repeat: Repeat) -> None:
        self.root = root
        self.changed = {Path(name): was for name, was in repeat["changed"].items()}
        self.created = set(map(Path, repeat["created"]))

    def enter(self) -> None:
        """Move the process into the copy of its working folder."""
        if not (cwd := Path.cwd()).is_relative_to(self.root):
            if not self.root.exists():
                self.root.symlink_to(cwd.anchor)
                self._undo_first_run()
            os.chdir(self._reach(self._copy_of(cwd) / "entry").parent)

    def _undo_first_run(self) -> None:
        for path in sorted(self.created):
            if self.created.isdisjoint(path.parents):
                self._reach(self._copy_of(path)).unlink(missing_ok=True)
        for path, was in self.changed.items():
            copy = self._reach(self._copy_of(path))
            if was is not None:
                copy.unlink(missing_ok=True)
                copy.write_bytes(base64.b64decode(was))

    def take_over(self, name: str, *, content: bool) -> bool:
        """Make a change to this path land here, if it can. A removal needs no `content`."""
        if not Path(name).is_absolute():
            self.enter()
        path = Path(os.path.normpath(Path(name).absolute()))
        if not path.is_relative_to(self.root):
            return False
        if self._reach(path).is_symlink() and (content or path.is_dir()):
            self._own(path)
        # By way of a link, `..` can lead elsewhere than it seems to.
        return (Path(name) if content else Path(name).parent).resolve().is_relative_to(self.root)

    def take_over_all(self) -> bool:
        """Copy the working folder, for code whose writes cannot be heard. False if too large."""
        self.enter()
        paths, size = [Path.cwd()], 0
        for path in paths:
            size += path.stat().st_size if path.is_file() else 0
            if size > _MOST_BYTES or len(paths) > _MOST_FILES:
                return False
            if path.is_symlink():
                self._own(path)
            inside = (path / name for name in entries(str(path)) if not name.startswith("."))
            paths += (it for it in inside if not (it / "pyvenv.cfg").exists())
        return True

    def _copy_of(self, path: Path) -> Path:
        return self.root / path.relative_to(path.anchor)

    def _reach(self, path: Path) -> Path:
        """Make a real folder of each one that leads to it."""
        for folder in reversed(path.parents):
            if folder.is_relative_to(self.root) and folder.is_symlink():
                self._own(folder)
        return path

    def _own(self, link: Path) -> None:
        real = link.resolve()
        if real.is_relative_to(self.root):  # the lesson's own link
            return
        link.unlink()
        if real.is_dir():
            link.mkdir()
            for name in entries(str(real)):
                (link / name).symlink_to(real / name)
        elif real.is_file():
            shutil.copy2(real, link)
