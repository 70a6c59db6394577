"""Why what a cell gave may not be what a reader gets, or may be nobody else's business."""

import ast
import getpass
import platform
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from lessoncheck.model.finding import Finding, NewOutput
from lessoncheck.model.lesson import Code, Place
from lessoncheck.model.run import CellRun
from lessoncheck.rules.diagnosis import Diagnosis
from lessoncheck.rules.outputs.compare_cell import text_of
from lessoncheck.run.stored import stored_run
from lessoncheck.source.flow import Spread, Statement, spread_of, stands_at
from lessoncheck.source.names import called_name, calls_in
from lessoncheck.text.phrases import spoken

_SHELL_CALLS = ("system", "getoutput", "getstatusoutput")
_REDIRECTED = re.compile(r"(?:>|-[oO]) *([\w./-]+)")
_SEVERAL_COMMANDS = re.compile(r"[|;`]|[$<]\(|\\n|\.sh\b")
_SCRIPT = re.compile(r"\s*%%(?:bash|sh|script|system|sx|!)[^\n]*(?P<body>.*)", re.DOTALL)
_ESCAPE = re.compile(
    r"^(?P<start>[ \t]*(?:[\w, ]+= *)??)(?:!(?!=)|%sx |%system )(?P<command>.*)", re.MULTILINE
)
_ASKS_WHO = re.compile(
    r"\b(?:getenv|getuser|getlogin|gethostname|getfqdn|node|uname|getcwd|cwd|home|expanduser"
    r"|resolve|absolute|abspath|realpath|dotenv_values)\(|\benviron\b(?!\[[^\]]*\] *=)"
    r"|\b(?:whoami|hostname)\b|\$\{?[A-Z]{2}|%env \w+$"
)
_LISTS_FILES = re.compile(r"\b(?:[ir]?glob|listdir|scandir|iterdir|walk)\(")
_FROM_OUTSIDE = re.compile(
    r"Exception|Import|NotFound|OS|IO|URL|HTTP|Connection|Permission|Timeout"
)
_COMPLAINT = re.compile(
    r"""
    \w*(?:Error|Exception)\b | \b(?:ERROR|CRITICAL|Errno|Traceback)\b
    | ^\W*(?i:error|usage|fatal)['"]?:
    | (?i:\b(?:no\ (?:such|module)|not\ (?:found|installed|available|exist)|unavailable|denied
      |fail(?:ed|ure)|unable|cannot|can't|could\ ?n[o']t|timed\ out|skipping|falling\ back)\b)
    """,
    re.VERBOSE | re.MULTILINE,
)
_VALUE = re.compile(r"(?<![\w.])[0-9][0-9.]*|\[\]|\{\}|\bNone\b|Empty DataFrame")
_MOCK = re.compile(r"<\w*Mock\b")
_NUMBER = re.compile(r"-?\b[0-9]{1,7}(?:\.[0-9]*)?(?:e[-+]?[0-9]+)?(?!\w)")


class RunDoubts:
    def __init__(self, diagnosis: Diagnosis) -> None:
        self.diagnosis = diagnosis
        self.shown = stored_run(diagnosis.lesson).cells
        codes, cells = diagnosis.lesson.codes, diagnosis.run.cells
        self.codes = {index: _as_python(code) for index, code in codes.items()}

        def failed(index: int, statement: Statement) -> bool:
            failure = cells[index].failed_command
            return failure is not None and stands_at(statement, codes[index], failure.place)

        def hides_status(index: int, statement: Statement) -> bool:
            return any(map(_hides_status, calls_in(statement.node) if statement.node else ()))

        def mocks(index: int, statement: Statement) -> bool:
            return codes[index].hidden and bool(re.search(r"\bpatch\b|Mock\(", statement.source))

        self.unsure = {
            "a command that failed": self._spread(failed),
            "a command that can fail unseen": self._spread(hides_status),
            "code that goes on after an exception": self._spread(lambda _, it: _catches(it)),
            "a mock": self._spread(mocks),
        }
        self.listing = self._spread(lambda _, it: bool(_LISTS_FILES.search(it.source)))
        self.personal = self._spread(lambda _, it: bool(_ASKS_WHO.search(it.source)))

    def _spread(self, is_cause: Callable[[int, Statement], bool]) -> Spread:
        codes = self.codes

        def place(index: int, statement: Statement) -> Place | None:
            if isinstance(statement.node, ast.Import | ast.ImportFrom):
                return None
            start = Place(codes[index].cell, statement.lines.start)
            return start if is_cause(index, statement) else None

        return spread_of(codes, self.diagnosis.run.cells, place)

    def about(self, finding: Finding) -> str | None:
        for cause, spread in self.unsure.items():
            if places := self.diagnosis.behind(finding, spread):
                return f"it depends on {cause}, at {spoken(places[0])}"
        index = self.diagnosis.origin_of(finding)
        if index is None or index not in self.shown:
            return None
        old, new = _all_text(self.shown[index]), _all_text(self.diagnosis.run.cells[index])
        if complaints := _gained(_COMPLAINT, old, new):
            return f'the code now says "{min(complaints)}", so it may have failed'
        if self.diagnosis.behind(finding, self.listing) and _empty_lines(new) > _empty_lines(old):
            return "a result is now zero or empty, so it may be the data that is missing"
        if not any(isinstance(edit, NewOutput) for edit in finding.edits):
            return None  # only numbers are written
        if _gained(_MOCK, old, new):
            return "the new output shows a mock"
        # No search finds a secret in every encoding, so it is enough that one may reach the text.
        places = self.diagnosis.behind(finding, self.personal)
        if places and _NUMBER.sub("0", old).split() != _NUMBER.sub("0", new).split():
            return f"it may show what {spoken(places[0])} reads of this machine or its user"
        if _gained(_own_names(), old + self.diagnosis.lesson.codes[index].source, new):
            return "the new output names this machine or its user"
        return None


def _as_python(code: Code) -> Code:
    """With each shell escape as the call that it stands for, on the same line."""

    def call(command: str) -> str:
        files = "".join(f", open({name!r}, 'w')" for name in _REDIRECTED.findall(command))
        return f"os.system({command.strip()!r}{files})"

    if script := _SCRIPT.match(code.source):
        return replace(code, stands_for=call(script["body"]))
    source = _ESCAPE.sub(lambda it: it["start"] + call(it["command"]), code.source)
    return replace(code, stands_for=source)


def _hides_status(call: ast.Call) -> bool:
    """A shell gives the status of its last command only, and `os.popen` gives none."""
    if not call.args or called_name(call) == "popen":
        return bool(call.args)
    command = ast.unparse(call.args[0])
    in_shell = called_name(call) in _SHELL_CALLS or any(it.arg == "shell" for it in call.keywords)
    if not (in_shell or re.match(r"\['(?:ba|z)?sh', ", command)):
        return False
    is_written_out = isinstance(call.args[0], ast.Constant | ast.JoinedStr | ast.List)
    return not is_written_out or bool(_SEVERAL_COMMANDS.search(command))


def _catches(statement: Statement) -> bool:
    """Whether it may put a message or a fallback in the place of what is missing."""
    nodes = ast.walk(statement.node) if statement.node else ()
    return any(_falls_back(it) or called_name(it) == "suppress" for it in nodes)


def _falls_back(node: ast.AST) -> bool:
    """A lesson that catches a `ZeroDivisionError` means to show it."""
    if not isinstance(node, ast.ExceptHandler) or isinstance(node.body[-1], ast.Raise):
        return False
    return node.type is None or bool(_FROM_OUTSIDE.search(ast.unparse(node.type)))


def _all_text(cell: CellRun) -> str:
    """Warnings are left out: they are neither compared nor stored."""
    parts = (it for it in cell.emissions if it.kind != "stderr" or "Warning" not in it.text)
    return text_of(parts, stderr=True)


def _empty_lines(text: str) -> int:
    """How many lines have values, and none but such as 0 and []."""
    lines = filter(None, map(_VALUE.findall, text.split("\n")))
    return sum(not re.search("[1-9]", "".join(values)) for values in lines)


def _gained(pattern: re.Pattern[str], old: str, new: str) -> set[str]:
    return set(pattern.findall(new)) - set(pattern.findall(old))


def _own_names() -> re.Pattern[str]:
    names = [platform.node().partition(".")[0] or "localhost"]
    with suppress(KeyError, OSError):  # a container's user may have no name
        names.append(getpass.getuser())
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b")
