"""Stop an install inside Python. Each Python that a lesson starts loads this as `sitecustomize`.

That may be any Python 3, so it imports nothing of lessoncheck.
"""

import importlib
import os
import re
import sys
from contextlib import suppress
from types import ModuleType, SimpleNamespace


def disarm_pip() -> None:
    """For `pip.main(["install", ...])`: pip loads the module of a command only to run it."""
    idle = SimpleNamespace(main=lambda arguments: 0)
    for verb in ("install", "uninstall"):
        module = ModuleType(f"pip._internal.commands.{verb}")
        setattr(module, f"{verb.title()}Command", lambda **options: idle)
        sys.modules[module.__name__] = module


if __name__ == "sitecustomize":
    words = getattr(sys, "orig_argv", ["python"])[1:]
    command = " ".join(["python", *(word.replace(" ", "_") for word in words)])
    if re.match(os.environ.get("LESSONCHECK_INSTALL", "$"), command):
        os._exit(0)
    disarm_pip()
    # Hand over to the environment's own module of this name, if it has one.
    sys.path[:] = [folder for folder in sys.path if folder != __file__.rpartition(os.sep)[0]]
    this = sys.modules.pop(__name__)
    with suppress(ModuleNotFoundError):
        importlib.import_module(__name__)
    sys.modules.setdefault(__name__, this)
