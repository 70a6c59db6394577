"""What in a lesson's code can differ between runs, although the runner hears no draw."""

import ast
import re
from collections.abc import Iterable

from lessoncheck.source.clock import READS_CLOCK
from lessoncheck.source.flow import Statement

_SYSTEM = r"urandom|uuid[14]|secrets\.\w+|token_(?:bytes|hex|urlsafe)|SystemRandom|getpid"
# Generators in compiled libraries: the call that seeds one, and the calls that draw on it.
_LIBRARIES = {
    "manual_seed": r"torch\.(?:rand\w*|normal|bernoulli|multinomial)"
    r"|nn\.(?:Linear|Conv\w+|Embedding|LSTM|GRU|RNN|Dropout\w*|init\.\w+)|random_split",
    "set_(?:random_)?seed": r"tf\.random\.\w+|Dense|Conv[123]D",
}
# The order of a set follows the hash seed, and the draws of joblib's workers go unheard.
_MAY_VARY = re.compile(
    r"(?<![\w.])(?:(?:frozen)?set|hash)\(|(?:cross_val\w+|_curve|Parallel)\([^#]*\bn_jobs\b"
)


def unheard_draws(sources: Iterable[str]) -> re.Pattern[str]:
    """The pattern for a call that is random in this lesson. Its group is the call's name."""
    whole = "\n".join(sources)
    calls = [calls for seeding, calls in _LIBRARIES.items() if not re.search(seeding, whole)]
    return re.compile(rf"^[^#\n]*?\b({'|'.join([_SYSTEM, *calls])})\(", re.MULTILINE)


def may_vary(statement: Statement) -> bool:
    """Whether only a repeat can show that the statement gives the same result every time."""
    source, node = statement.source, statement.node
    if _MAY_VARY.search(source) or READS_CLOCK.search(source):
        return True
    nodes = ast.walk(node) if node and "{" in source else ()
    return any(isinstance(part, ast.Set | ast.SetComp) for part in nodes)
