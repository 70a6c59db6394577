"""Names and parameters in prose that the installed library lacks."""

import ast
import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches

from lessoncheck.model.lesson import Lesson
from lessoncheck.rules.slips.slip import Cell, Slip
from lessoncheck.source import libraries
from lessoncheck.text.markup import code_spans, is_text, visible
from lessoncheck.text.sentences import sentence_spans

_ALIASES = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot"}
_PATH = re.compile(rf"(?<![\w./@-])({'|'.join([*libraries.DISTRIBUTIONS, *_ALIASES])})((?:\.\w+)+)")
_CALL = re.compile(r"(?<![\w.])([\w.]++)\(([^()]*=[^()]*)\)")
_KEYWORD = re.compile(r"(?:^|,)\s*(\w+) *=(?!=)")
_ALONE = re.compile(r"([A-Z][a-z]+[A-Z]\w+)(?:\(\))?|([a-z]+_\w+) *=[^=]+")
_PLAIN = ("sklearn.", "pandas.")  # the others add parameters with decorators
_NO_NAME = re.compile(
    r"org|com|net|io|py[cx]?|ipynb|html|md|rst|txt|pdf|png|csv|zip|_.*|.*_|[A-Z_\d]+|.*_[A-Z]{3,}.*|.|x+|foo|bar"
    r"|(?:some|my|your)_?\w+|(?:\w+_)?(?:func|function|method|module|name|attribute|something)"
)
_SAYS_SO = re.compile(
    r"(?i)deprecat|\b(?:removed|renamed|replaced|moved|no longer|formerly|previously|older|old"
    r"|legacy|obsolete|used to be|there is no|(?:not|\w+n't) (?:exist|have|work)|\w*error|tab|typo"
    r"|(?:earlier|previous|prior|future) (?:\w+ )?(?:version|release)s?|prior to)\b"
)

_Lack = tuple[int, str, str, str | None]  # the offset, the name, the message and the nearest name


def check_library_names(lesson: Lesson, cells: list[Cell]) -> Iterator[Slip]:
    imported = _imported(cells)
    in_code = set(re.findall(r"\w+", "\n".join(it.source for it in lesson.codes.values())))
    for block in lesson.blocks:
        if not is_text(block) or "`" not in block.text:
            continue
        text = visible(block.text) if re.search(r"<|\]\(|http", block.text) else block.text
        for start, end in code_spans(text):
            for offset, name, message, near in _lacks(text[start:end], imported, in_code):
                sentence = next((text[a:b] for a, b in sentence_spans(text) if b > start), "")
                if not _SAYS_SO.search(sentence):
                    advice = near and f"The nearest name is `{near}`."
                    yield Slip("library-name", block.place(start + offset), name, message, advice)


def _imported(cells: list[Cell]) -> dict[str, str]:
    """The dotted path of each name that the lesson imports."""
    paths: dict[str, str] = {}
    for node in (node for cell in cells for node in cell.nodes):
        if isinstance(node, ast.ImportFrom):
            paths |= {it.asname or it.name: f"{node.module}.{it.name}" for it in node.names}
        elif isinstance(node, ast.Import):
            paths |= {it.asname: it.name for it in node.names if it.asname}
    return paths


def _lacks(span: str, imported: dict[str, str], in_code: set[str]) -> Iterator[_Lack]:
    def full(path: str) -> str:
        first, dot, rest = path.partition(".")
        return imported.get(first, _ALIASES.get(first, first)) + dot + rest

    for path in _PATH.finditer(span):
        is_pattern = span.startswith(("*", "<", "[", "{", "?", "..."), path.end())
        if not is_pattern and (lack := _missing_part(full(path[0]))):
            yield path.start(), path[0], *lack
    for call in _CALL.finditer(span):
        function = full(call[1])
        taken = libraries.parameters(function) if function.startswith(_PLAIN) else None
        for keyword in _KEYWORD.finditer(call[2]):
            if taken and keyword[1] not in taken:
                message = f"`{call[1]}` has no parameter `{keyword[1]}` in {_release(function)}."
                offset = call.start(2) + keyword.start(1)
                yield offset, keyword[1], message, _near(keyword[1], taken)
    if (alone := _ALONE.fullmatch(span)) and (name := alone[1] or alone[2]) not in in_code:
        yield from _misspelt(name, imported, is_parameter=bool(alone[2]))


def _missing_part(path: str) -> tuple[str, str | None] | None:
    module, *parts = path.split(".")
    while parts and parts[0] in libraries.submodules(module):
        module += f".{parts.pop(0)}"
    names = libraries.names_of_module(module) if parts else None
    if not names or parts[0] in names or _NO_NAME.fullmatch(parts[0]):
        return None
    if parts[0].removesuffix("s") in names:  # an English plural
        return None
    package = module.partition(".")[0]
    others = sorted(it for it in libraries.submodules(package) if not it.startswith("_"))
    moved = parts[-1] if parts[0].islower() else parts[0]  # what a lost module held
    homes = (it for it in others if moved in libraries.public_names(f"{package}.{it}"))
    home = next(homes, None) if package == "sklearn" else None
    near = _near(parts[0], libraries.public_names(module))
    nearest = f"{package}.{home}.{moved}" if home else near and f"{module}.{near}"
    return f"`{module}` has no `{parts[0]}` in {_release(module)}.", nearest


def _misspelt(name: str, imported: dict[str, str], *, is_parameter: bool) -> Iterator[_Lack]:
    """A name without its owner counts only if it is a letter off one that the lesson imports."""
    paths = [it for it in imported.values() if it.startswith("sklearn.")]
    if is_parameter:
        real = {it for path in paths for it in libraries.parameters(path) or ()}
    else:
        real = {it for path in paths for it in libraries.public_names(path.rpartition(".")[0])}
    near = _near(name, real, cutoff=0.93)
    if near and near != name and name not in (f"{near}s", f"{near}_"):
        what = "has a parameter" if is_parameter else "is called"
        message = f"Nothing that the lesson imports from {_release('sklearn')} {what} `{name}`."
        yield 0, name, message, near


def _near(name: str, names: Collection[str], cutoff: float = 0.7) -> str | None:
    if name in names:
        return name
    by_spelling = {it.lower(): it for it in sorted(names)}
    found = get_close_matches(name.lower(), by_spelling, n=1, cutoff=cutoff)
    return by_spelling[found[0]] if found else None


def _release(path: str) -> str:
    library = libraries.installed(path.partition(".")[0])
    return library.release if library else ""
