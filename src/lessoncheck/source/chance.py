"""What in a lesson's code can differ between runs, although the runner hears no draw."""

import ast
import re
from collections.abc import Iterable, Mapping

from lessoncheck.model.lesson import Code
from lessoncheck.model.run import Draw
from lessoncheck.source.clock import READS_CLOCK, clock_calls
from lessoncheck.source.flow import DRAWS, Statement, place_in, statements
from lessoncheck.source.names import called_name, calls_in, names_of

_SYSTEM = r"urandom|uuid[14]|secrets\.\w+|token_(?:bytes|hex|urlsafe)|SystemRandom|getpid"
# Generators in compiled libraries: the call that seeds one, and the calls that draw on it.
_LIBRARIES = {
    "manual_seed": r"torch\.(?:rand\w*|normal|bernoulli|multinomial)"
    r"|nn\.(?:Linear|Conv\w+|Embedding|LSTM|GRU|RNN|Dropout\w*|init\.\w+)|random_split",
    "set_(?:random_)?seed": r"tf\.random\.\w+|Dense|Conv[123]D",
}
_MAY_VARY = re.compile(r"(?<![\w.])(?:(?:frozen)?set|hash)\(")  # they follow the hash seed
_SETS_GLOBAL_SEED = ("seed", "manual_seed", "set_seed", "set_random_seed")
_MAKES_GENERATOR = ("default_rng", "RandomState", "Random", "SeedSequence", "PRNGKey")
_SEEDS = re.compile(r"(?i:seed)|random_state|default_rng|Random|PRNGKey")
_USES_GLOBAL_SEED = re.compile(
    rf"{DRAWS.pattern}|{'|'.join(_LIBRARIES.values())}|RandomForest|KMeans|MLP|shuffle ?= ?True"
    r"|\b(?:train_test_split|sample|shuffle|choices?|rand\w*|uniform|rvs|make_\w+)\("
)


def unheard_draws(sources: Iterable[str]) -> re.Pattern[str]:
    """The pattern for a call that is random in this lesson. Its group is the call's name."""
    whole = "\n".join(sources)
    calls = [calls for seeding, calls in _LIBRARIES.items() if not re.search(seeding, whole)]
    return re.compile(rf"^[^#\n]*?\b({'|'.join([_SYSTEM, *calls])})\(", re.MULTILINE)


def varying_seeds(codes: Mapping[int, Code]) -> dict[tuple[int, range], Draw]:
    """The statements, by cell and lines, that take a seed from the clock or draw under one.

    Such a generator looks seeded to the runner, and two runs within a second even agree.
    """
    whole = "\n".join(code.source for code in codes.values())
    varies = re.compile(rf"{clock_calls(whole).pattern}|\b(?:{_SYSTEM})\(")
    if not (_SEEDS.search(whole) and varies.search(whole)):
        return {}
    varying: set[str] = set()

    def is_varying(node: ast.AST) -> bool:
        return bool(names_of(node).read & varying or varies.search(ast.unparse(node)))

    found: dict[tuple[int, range], Draw] = {}
    global_seed, seeded = None, ""
    for index, code in codes.items():
        for lines, source, node in statements(code):
            if global_seed and _USES_GLOBAL_SEED.search(source) and "random_state" not in source:
                found[index, lines] = global_seed
            for call in calls_in(node) if node else ():
                name, place = called_name(call), place_in(code, call.lineno)
                seeds = [it.value for it in call.keywords if it.arg in ("random_state", "seed")]
                seeds += call.args if name in (*_SETS_GLOBAL_SEED, *_MAKES_GENERATOR) else []
                draw = Draw(place, place, name) if any(map(is_varying, seeds)) else None
                found |= {(index, lines): draw} if draw else {}
                # `random` and NumPy are seeded apart, so a fixed seed ends only its own kind.
                if name in _SETS_GLOBAL_SEED and draw:
                    global_seed, seeded = draw, ast.unparse(call.func)
                elif global_seed and ast.unparse(call.func) == seeded:
                    global_seed = None
            if isinstance(node, ast.Assign):
                bound = names_of(node).bound
                varying = varying | bound if is_varying(node.value) else varying - bound
    return found


def may_vary(statement: Statement) -> bool:
    """Whether only a repeat can show that the statement gives the same result every time."""
    source, node = statement.source, statement.node
    if _MAY_VARY.search(source) or READS_CLOCK.search(source):
        return True
    nodes = ast.walk(node) if node and "{" in source else ()
    return any(isinstance(part, ast.Set | ast.SetComp) for part in nodes)
