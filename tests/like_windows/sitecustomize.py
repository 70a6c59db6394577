"""With this folder on PYTHONPATH, every Python on Linux lacks what it would lack on Windows."""

import _socket
import errno
import fcntl
import os
import signal

del os.fork, os.register_at_fork, _socket.socketpair
del signal.SIGALRM, signal.SIGPROF, signal.setitimer
_dup2 = os.dup2


def symlink(*arguments, **options):
    raise OSError(errno.EINVAL, "A required privilege is not held by the client")


def dup2(source, target, inheritable=True):
    """A child that inherits the descriptor writes at its position, not at the file's end."""
    fcntl.fcntl(source, fcntl.F_SETFL, fcntl.fcntl(source, fcntl.F_GETFL) & ~os.O_APPEND)
    return _dup2(source, target, inheritable)


os.symlink, os.dup2 = symlink, dup2
