"""The process that runs one lesson."""

import importlib
import json
import os
import sys
import traceback
from pathlib import Path

os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from lessoncheck.run import journal

folder = Path(sys.argv[1])
files = {}


def emit(event, **fields):
    sys.stdout.flush()
    sys.stderr.flush()
    journal.record_streams(folder)
    journal.record(folder, event, **fields)


def show(kind, data):
    rich = {k: v for k, v in data.items() if k != "text/plain" and isinstance(v, str)}
    emit("emission", kind=kind, text=data.get("text/plain", ""), rich=rich)


def describe(error):
    frames = [
        {"cell": files[f.filename], "line": f.lineno, "function": f.name}
        for f in traceback.extract_tb(error.__traceback__)
        if f.filename in files
    ]
    return {"name": type(error).__name__, "message": str(error), "frames": frames}


class Hook(DisplayHook):
    def write_output_prompt(self):
        pass

    def write_format_data(self, format_dict, md_dict=None):
        show("result", format_dict)


class Publisher(DisplayPublisher):
    def publish(self, data, *args, **kwargs):
        show("display", data)


class Shell(InteractiveShell):
    kernel = None
    cell = 0

    def enable_gui(self, gui=None):
        pass

    async def run_code(self, code, *args, **kwargs):
        files[code.co_filename] = self.cell
        return await super().run_code(code, *args, **kwargs)

    def showtraceback(self, *args, **kwargs):
        emit("failure", **describe(sys.exception()))

    showsyntaxerror = showindentationerror = showtraceback


job = json.loads((folder / journal.JOB).read_text())
os.chdir(job["cwd"])
sys.path.append("")
config = Config({"HistoryManager": {"enabled": False}})
shell = Shell.instance(config=config, displayhook_class=Hook, display_pub_class=Publisher)
if job["prelude"]:
    exec(Path(job["prelude"]).read_text(), shell.user_ns)
for number in range(len(job["cells"]) + 1):
    for call in job["calls"]:
        if call["after"] == number:
            module, name = call["function"].split(":")
            try:
                function = getattr(importlib.import_module(module), name)
                emit("answer", id=call["id"], value=function(shell.user_ns, call["argument"]))
            except Exception as error:
                emit("answer", id=call["id"], failure=describe(error))
    if number < len(job["cells"]):
        shell.cell = number
        emit("cell")
        shell.run_cell(job["cells"][number]["source"], store_history=True)
emit("done")
os._exit(0)
