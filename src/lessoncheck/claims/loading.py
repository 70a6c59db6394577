"""Load an author's file of claims, so that a fault in one claim leaves the others whole."""

import __future__

import ast
import hashlib
import sys
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from lessoncheck.claims.blame import crashed
from lessoncheck.claims.declare import Claim, broken_claim, claims_among, claims_in, keep_broken
from lessoncheck.source.names import names_in

_DECLARING = ("claim", "untestable")
_MUST_BE_USED = ("drafted", "equals", "expect", "obeys", "on_average", "conditional", *_DECLARING)


def digest_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@lru_cache(maxsize=256)
def load_claims(path: Path, digest: str) -> tuple[Claim, ...]:
    """A fault comes as a broken claim, which has no id if the fault lies outside every claim."""
    try:
        tree = ast.parse(path.read_bytes(), path)
    except (SyntaxError, ValueError) as error:
        fault = crashed(f"The claims file {path.name}", error)
        return (broken_claim("", fault.method, fault.detail),)
    module = ModuleType(f"_lessoncheck_claims_{digest[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    # Last on the path: the file may import its neighbours, and none may hide a library.
    sys.path.append(str(path.parent))
    token = keep_broken.set(True)
    try:
        broken = list(_run_each_statement(tree, module, path))
    finally:
        keep_broken.reset(token)
        sys.path.remove(str(path.parent))
    empty = f"The claims file {path.name} declares no claim."
    return claims_in(module, *broken) or (broken_claim("", empty),)


def _run_each_statement(tree: ast.Module, module: ModuleType, path: Path) -> Iterator[Claim]:
    names, flags = vars(module), 0
    for statement in tree.body:
        try:
            _refuse_lost_checks(statement, module)
            code = compile(ast.Module([statement], []), path, "exec", flags)
            flags |= code.co_flags & __future__.annotations.compiler_flag
            exec(code, names)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            # What was left half made must give an error to the claims that use it, not a verdict.
            touched = names_in(ast.unparse(statement))
            for name in touched.bound | touched.changed:
                if not claims_among(names.get(name)):
                    names.pop(name, None)
            fault = crashed(f"Line {statement.lineno} of {path.name}", error)
            yield from (
                broken_claim(it, fault.method, fault.detail) for it in _ids(statement) or [""]
            )


def _called(node: ast.AST) -> str | None:
    """The function that a node calls, as `name(...)` or `lessoncheck.name(...)`."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(ast.Name("lessoncheck"), attr=name)):
            return name
    return None


def _ids(statement: ast.stmt) -> list[str]:
    calls = (it for it in ast.walk(statement) if isinstance(it, ast.Call) and it.args)
    firsts = (call.args[0] for call in calls if _called(call) in _DECLARING)
    return [str(first.value) for first in firsts if isinstance(first, ast.Constant)]


def _refuse_lost_checks(statement: ast.stmt, module: ModuleType) -> None:
    """These slips would drop a check without a word, and leave the rest looking sound."""
    if isinstance(statement, ast.FunctionDef) and claims_among(vars(module).get(statement.name)):
        raise ValueError(f"two claims are called {statement.name}; rename one")
    for node in ast.walk(statement):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Compare):
            raise ValueError(f"line {node.lineno} drops a comparison; yield or assert it")
        if isinstance(node, ast.Expr) and (call := _called(node.value)) in _MUST_BE_USED:
            raise ValueError(f"line {node.lineno} drops the result of {call}(); yield or keep it")
