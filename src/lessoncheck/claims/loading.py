"""Find and load an author's file of claims."""

import ast
import hashlib
import sys
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from lessoncheck.claims.declare import Claim, claims_in
from lessoncheck.model.settings import Settings

_MUST_BE_USED = ("equals", "expect", "obeys", "on_average", "conditional", "untestable")


def claims_file(lesson: Path, settings: Settings) -> Path | None:
    """`DIR/NAME.py`, where an underscore may stand for a hyphen, as in any module's name."""

    def plain(path: Path) -> str:
        return path.stem.casefold().replace("-", "_")

    paths = sorted(settings.claims.glob("*.py")) if settings.claims else []
    fitting = [p for p in paths if plain(p) == plain(lesson) and not p.samefile(lesson)]
    return min(fitting, key=lambda path: path.stem != lesson.stem, default=None)


def digest_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@lru_cache(maxsize=256)
def load_claims(path: Path, digest: str) -> tuple[Claim, ...]:
    tree = ast.parse(path.read_bytes(), path)
    _refuse_lost_checks(tree)
    module = ModuleType(f"_lessoncheck_claims_{digest[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    # Last on the path: the file may import its neighbours, and none may hide a library.
    sys.path.append(str(path.parent))
    try:
        exec(compile(tree, path, "exec"), vars(module))
    finally:
        sys.path.remove(str(path.parent))
    return claims_in(module)


def _refuse_lost_checks(tree: ast.Module) -> None:
    """These slips would drop a check without a word, and leave the rest looking sound."""
    for node in ast.walk(tree):
        match node:
            case ast.Expr(
                value=ast.Call(
                    func=ast.Name(id=call) | ast.Attribute(ast.Name(id="lessoncheck"), attr=call)
                )
            ) if call in _MUST_BE_USED:
                raise ValueError(
                    f"line {node.lineno} drops the result of {call}(); yield or keep it"
                )
            case ast.Expr(value=ast.Compare()):
                raise ValueError(f"line {node.lineno} drops a comparison; yield or assert it")
    names = [it.name for it in tree.body if isinstance(it, ast.FunctionDef) and it.decorator_list]
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"two claims are called {name}, so one hides the other; rename it")
