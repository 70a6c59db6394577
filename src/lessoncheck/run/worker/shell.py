"""An IPython shell that behaves as a Jupyter kernel does, and reports to the journal."""

import ast
import base64
import builtins
import getpass
import importlib
import inspect
import json
import os
import sys
import traceback
from collections.abc import Callable
from typing import Any, NoReturn

from IPython.core.autocall import ExitAutocall
from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import StdinNotImplementedError
from IPython.core.formatters import DisplayFormatter
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.process import system
from traitlets.config import Config

from lessoncheck.run.worker.children import listen_for_exits
from lessoncheck.run.worker.figures import drawn_in
from lessoncheck.run.worker.tracebacks import Sources, describe
from lessoncheck.run.worker.widgets import capturing, serve_widgets
from lessoncheck.source.installs import by_bare_names

_DRAWN = "application/vnd.lessoncheck.drawn+json"
# A kernel has loaded these, so a lesson can get by with importing just their packages.
_LOADED_IN_A_KERNEL = ("concurrent.futures", "html.entities", "importlib.metadata")


def _ignore(*args: Any, **kwargs: Any) -> None:
    pass


def _no_input(*args: Any, **kwargs: Any) -> NoReturn:
    raise StdinNotImplementedError(
        "the lesson asks for input(), and nobody is there to type. "
        "Assign the value in the code, or mark the cell as skipped."
    )


def _with_bare_installers(lines: list[str]) -> list[str]:
    """A `%%bash` cell reaches the shell on its input, where `installers.py` cannot see it."""
    is_script = lines and lines[0].startswith(("%%bash", "%%sh", "%%script"))
    return list(map(by_bare_names, lines)) if is_script else lines


def _as_text(value: Any) -> str:
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value if isinstance(value, str) else json.dumps(value, default=str, skipkeys=True)


class _Exit(ExitAutocall):
    def __call__(self, status: object = None, *, keep_kernel: bool = False) -> NoReturn:
        raise SystemExit(status)


class _Formatter(DisplayFormatter):
    def format(self, obj: Any, *args: Any, **kwargs: Any) -> Any:
        data, metadata = super().format(obj, *args, **kwargs)
        if data and (drawn := drawn_in(obj)):
            data[_DRAWN] = drawn
        return data, metadata


class _ResultHook(DisplayHook):
    write_output_prompt = _ignore

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        self.shell.show("result", format_dict)


class _Publisher(DisplayPublisher):
    def publish(
        self, data: Any, *args: Any, transient: Any = None, update: bool = False, **kwargs: Any
    ) -> None:
        display_id = (transient or {}).get("display_id")
        self.shell.show("display", data, display=display_id and str(display_id), update=update)

    def clear_output(self, wait: bool = False) -> None:
        if not capturing:
            self.shell.report("clear", wait=bool(wait))


class _Compiler(CachingCompiler):
    sources = Sources()

    def cache(self, transformed_code: str, *args: Any, **kwargs: Any) -> str:
        filename: str = super().cache(transformed_code, *args, **kwargs)
        self.sources.add(filename, transformed_code)
        return filename


class ZMQInteractiveShell(InteractiveShell):
    """Libraries and lessons recognise a kernel by this class name, and by its `kernel`."""

    kernel = None
    sources = _Compiler.sources
    report: Callable[..., None] = _ignore
    end_statement: Callable[[], None] = _ignore

    enable_gui = set_next_input = init_virtualenv = _ignore

    def init_display_formatter(self) -> None:
        self.display_formatter = _Formatter(parent=self)
        self.configurables.append(self.display_formatter)

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        return super().enable_matplotlib("inline")  # there is no screen for any other backend

    def _format_exception_for_storage(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        return {}  # for the history, which is off; IPython would look at every module's file

    def system(self, cmd: str) -> None:
        if cmd.rstrip().endswith("&"):
            raise OSError("Background processes not supported.")  # a kernel's words
        command = self.var_expand(cmd, depth=1)
        self.user_ns["_exit_code"] = status = system(command)
        if status:
            self.fail_command(command, status)

    def fail_command(self, command: Any, status: int) -> None:
        """It is a fault only if the lesson shows another outcome, so the cell goes on."""
        words = " ".join(map(str, command)) if isinstance(command, list | tuple) else command
        message = f"`{words}` exited with status {status}"
        stack = traceback.walk_stack(inspect.currentframe())
        places = (self.sources.locate_frame(frame) for frame, _ in stack)
        if place := next(
            filter(None, places), self.sources.cells and (len(self.sources.cells) - 1, 1)
        ):
            frames = [{"cell": place[0], "line": place[1], "function": "<module>"}]
            self.report("command_failed", name="CommandError", message=message, frames=frames)

    def show(self, kind: str, data: dict[str, Any], **fields: Any) -> None:
        if capturing and not fields.get("update"):
            return
        rich = {mime: _as_text(value) for mime, value in data.items() if mime != _DRAWN}
        text = rich.pop("text/plain", "")
        self.report(
            "emission", kind=kind, text=text, rich=rich, drawn=data.get(_DRAWN, []), **fields
        )

    def fail(self, error: BaseException | None) -> None:
        if error is not None:
            sys.last_type, sys.last_value = type(error), error
            sys.last_traceback = error.__traceback__
            self.report("failure", **describe(error, self.sources, in_cell=True))

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        self.fail(exc_tuple[1] if exc_tuple else sys.exception())

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.fail(sys.exception())

    showindentationerror = showsyntaxerror

    async def run_code(self, *args: Any, **kwargs: Any) -> Any:
        raised = await super().run_code(*args, **kwargs)
        self.end_statement()
        return raised

    async def run_as_cell(self, source: str) -> None:
        """Run a cell. It suspends only if the cell awaits."""
        code, problem = self.transformed(source)
        result = await self.run_cell_async(
            source, store_history=True, transformed_cell=code, preprocessing_exc_tuple=problem
        )
        self.events.trigger("post_execute")
        self.events.trigger("post_run_cell", result)

    def awaits(self, source: str) -> bool:
        if "await" not in source and "async" not in source:
            return False
        code, problem = self.transformed(source)
        return bool(
            self.should_run_async(source, transformed_cell=code, preprocessing_exc_tuple=problem)
        )

    def transformed(self, source: str) -> tuple[str, Any]:
        try:
            return self.transform_cell(source), None
        except Exception:
            return source, sys.exc_info()

    def run_at_prompt(self, source: str) -> None:
        """Run a statement as `>>>` does: every expression statement echoes its plain repr."""
        outer, sys.displayhook = sys.displayhook, self.echo
        try:
            code = self.transform_cell(source)
            filename = self.compile.cache(code, len(self.sources.cells), raw_code=source)
            for statement in self.compile.ast_parse(code, filename).body:
                exec(self.compile(ast.Interactive([statement]), filename, "single"), self.user_ns)
                self.end_statement()
        except BaseException as error:
            self.fail(error)
        finally:
            sys.displayhook = outer

    def echo(self, value: object) -> None:
        if value is not None:
            self.show("result", {"text/plain": repr(value)})
            vars(builtins)["_"] = value
            if self.user_ns.get("_") is self.user_ns_hidden.get("_"):  # not the lesson's own `_`
                self.user_ns["_"] = self.user_ns_hidden["_"] = value


def start_shell() -> ZMQInteractiveShell:
    """Call it before any library is imported: pandas and Matplotlib look for a kernel once."""
    os.environ.update(
        MPLBACKEND="module://matplotlib_inline.backend_inline", PAGER="cat", GIT_PAGER="cat"
    )
    for name in ("COLUMNS", "LINES"):  # results must not depend on the caller's terminal
        os.environ.pop(name, None)
    config = Config({"HistoryManager": {"enabled": False}, "IPKernelApp": {"parent_appname": ""}})
    shell: ZMQInteractiveShell = ZMQInteractiveShell.instance(
        config=config,
        displayhook_class=_ResultHook,
        display_pub_class=_Publisher,
        compiler_class=_Compiler,
        exiter=_Exit(),
    )
    shell.builtin_trap.__enter__()  # `get_ipython` and `display`, outside cells too
    shell.user_ns_hidden["_"] = shell.user_ns.get("_")
    shell.set_hook("show_in_pager", _ignore, 99)  # Jupyter shows help beside the notebook
    for magic in ("autosave", "clear", "less", "more", "man"):
        shell.register_magic_function(_ignore, magic_name=magic)
    shell.magics_manager.register_lazy("store", "IPython.extensions.storemagic")
    shell.input_transformers_cleanup.append(_with_bare_installers)
    serve_widgets()
    listen_for_exits(shell.fail_command)
    builtins.input = getpass.getpass = _no_input
    for module in _LOADED_IN_A_KERNEL:
        importlib.import_module(module)
    return shell
