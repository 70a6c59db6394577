"""Listings that were never meant to run, as opposed to code with a mistake in it."""

import ast
import re
import warnings

from lessoncheck.read.pasted.code_in_text import scan, without_strings
from lessoncheck.source.installs import is_install, opens_with_install
from lessoncheck.source.names import names_in, parse_cell

INSTALL_REASON = "installs packages"

_COMMAND = re.compile(
    r"\$ ++[\w.~/]|(?:PS )?[A-Z]:\\[^>]*+>"
    r"|(?:python[\d.]*|pip3?|uv|conda|jupyter|git|cd|ls|mkdir|curl|wget|pytest|docker|quarto"
    r"|source|export|sudo|streamlit|cat|make|lessoncheck) ++(?![=:(]|[-+*/%]=?\s|\d)[-\w.~/\"'$]"
    r"|[a-z][\w-]++(?: \w[\w./-]*+)*+ --[a-z]|\(Pdb\) |ipdb> "
)
_BLANK = re.compile(r"(?<![\w)])<[^\W\d][\w -]*+>|\b_{3,}\b|\?\?+|= \?|…|\.\.\.")
_TEMPLATE = re.compile(r"^[ \t]*+(?:--8<--|\{[%!*{])", re.MULTILINE)
_SIGNATURE = re.compile(
    r"(?:class |def )?[\w.]++\((?:.*(?:\[,|(?<=[(, ])[*/] ?[,)]|\w: \w).*\)|.*\) ?->[^\n]*)",
    re.DOTALL,
)
_CONTINUATION = re.compile(r"\s*(?:(?:elif|else|except|finally)\b|\.[^\W\d])")
_USES_ELLIPSIS = re.compile(r"\b(?:overload|Field|Query)\b")


def is_command(text: str) -> bool:
    """Whether a listing opens with a shell command."""
    lines = (line.strip() for line in text.split("\n"))
    first = next((line for line in lines if line and not line.startswith("#")), "")
    return bool(_COMMAND.match(first)) or opens_with_install(first)


def fragment_reason(source: str) -> str | None:
    """Why a listing cannot be expected to run. None for a typo, which must be reported."""
    syntax = without_strings(source).strip("\n")
    tree = parse_cell(source)
    if tree is not None and not source.startswith("--8<--"):
        if _has_placeholder(tree, syntax):
            return "a fragment: it has a placeholder to fill in"
        return "a fragment: part of a function or loop" if _needs_a_home(tree, source) else None
    if any(map(is_install, source.split("\n"))):
        return None  # only that line is left out
    if is_command(source):
        return "a shell command"
    if _TEMPLATE.search(source):
        return "a fragment: the site fills it in when it is built"
    if _BLANK.search(re.sub(r"\[[^][]*+\]", "", syntax)) or "..." in syntax.split():
        return "a fragment: it has a placeholder to fill in"
    if _is_signature(syntax.strip()):
        return "a fragment: a signature"
    if _CONTINUATION.match(syntax) or _lacks_only_a_body(source) or _is_bracket_content(source):
        return "a fragment: part of a longer statement"
    if not re.search(r"[^\W\d]|=", syntax):
        return "a fragment: values, with no statement"
    return None


def _has_placeholder(tree: ast.Module, syntax: str) -> bool:
    if re.search(r"\b_{3,}\b", syntax):
        return True
    if "..." not in syntax or _USES_ELLIPSIS.search(syntax):
        return False
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Constant) and node.value is Ellipsis:
            return True
        if isinstance(node, ast.Subscript):
            pending.append(node.value)  # `x[..., 0]` and `tuple[int, ...]` are real
        elif isinstance(node, ast.ClassDef | ast.ExceptHandler):
            pending += [member for member in node.body if not _is_stub(member)]
        elif not isinstance(node, ast.Compare):
            pending += ast.iter_child_nodes(node)
    return False


def _is_stub(node: ast.stmt) -> bool:
    """`...` in place of `pass`, as in a method that subclasses supply."""
    match node:
        case ast.Expr(value=ast.Constant()):
            return True
        case ast.FunctionDef(body=body) | ast.AsyncFunctionDef(body=body):
            return all(map(_is_stub, body))
    return False


def _needs_a_home(tree: ast.Module, source: str) -> bool:
    """`return`, `break` or `self` with nothing around it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
            code = compile(tree, "<lesson>", "exec", flags, dont_inherit=True)
    except SyntaxError as error:
        home = ast.For | ast.While if "loop" in error.msg else ast.FunctionDef
        # Beside its function or loop, it has only lost its indentation.
        slipped = any(isinstance(node, home) for node in tree.body)
        return not slipped and bool(re.search(r"outside |properly in loop|nonlocal", error.msg))
    except (RecursionError, ValueError):
        return False
    return "self" in code.co_names and "self" not in names_in(source).bound


def _is_signature(syntax: str) -> bool:
    if syntax.startswith("def ") and parse_cell(f"{syntax}: pass"):
        return True
    one_call = len(syntax) < 2000 and not re.search(r"\n[^\s)]|:\s*\n", syntax)
    return (
        one_call
        and scan(syntax.replace("\n", " "), "")[0] == 0
        and bool(_SIGNATURE.fullmatch(syntax))
    )


def _lacks_only_a_body(source: str) -> bool:
    """A header or decorator at the end, or a body that is only a comment: `# your code here`."""
    filled = re.sub(r"(?m)^([ \t]++)#.*$", r"\1pass", source)
    if all(line.rstrip().endswith(":") for line in source.split("\n")):
        return all(parse_cell(f"{line.strip()} pass") for line in source.split("\n"))
    last = filled.rpartition("\n")[2]
    indent = last[: len(last) - len(last.lstrip())]
    endings = ("", f"\n{indent} pass", f"\n{indent}def f(): pass", "\nfinally: pass")
    return any(parse_cell(filled + ending) for ending in endings)


def _is_bracket_content(source: str) -> bool:
    """`"depth": 3,` or `depth=3, seed=0,` out of the dictionary or call around them."""
    listed = without_strings(source).rstrip().endswith(",") or source.startswith(("'", '"'))
    return listed and any(parse_cell(form % source) for form in ("f(%s\n)", "{%s\n}"))
