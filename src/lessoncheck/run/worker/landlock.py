"""Have the Linux kernel confine this process, so that compiled code is held as Python is."""

import ctypes
import os
import struct
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_CREATE, _ADD_RULE, _RESTRICT = 444, 445, 446  # the same on every architecture
_NO_NEW_PRIVILEGES = 38
_WRITE_FILE, _READ_FILE, _READ_FOLDER = 1 << 1, 1 << 2, 1 << 3
_FILE_RIGHTS = {1: 13, 2: 14, 3: 15, 4: 15}  # how many each version knows; later ones have 16
_TCP = _SIGNALS_AND_SOCKETS = 0b11


def restrict(readable: Iterable[Path]) -> None:
    """Forbid all but reading these: writes, programs, TCP and signals, as far as the kernel can."""
    if sys.platform != "linux":
        return
    libc = ctypes.CDLL(None)
    if (version := libc.syscall(_CREATE, None, 0, 1)) < 1:
        return
    handled = struct.pack(
        "QQQ",
        (1 << _FILE_RIGHTS.get(version, 16)) - 1,
        _TCP * (version >= 4),
        _SIGNALS_AND_SOCKETS * (version >= 6),
    )
    rules = libc.syscall(_CREATE, handled, ctypes.c_size_t(len(handled)), 0)
    rights = {Path.cwd(): _READ_FOLDER}  # an import looks there
    rights |= {path: _READ_FILE | _READ_FOLDER * path.is_dir() for path in readable}
    for path, allowed in {**rights, Path(os.devnull): _READ_FILE | _WRITE_FILE}.items():
        with suppress(OSError):
            descriptor = os.open(path, os.O_PATH)
            libc.syscall(_ADD_RULE, rules, 1, struct.pack("=Qi", allowed, descriptor), 0)
            os.close(descriptor)
    libc.prctl(_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    if libc.syscall(_RESTRICT, rules, 0):
        raise OSError("the kernel refused to confine it")
    os.close(rules)
