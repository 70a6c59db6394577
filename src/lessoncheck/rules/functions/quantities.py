"""What a function's name says that it computes. The properties package knows the rest."""

import re
from functools import cache

from lessoncheck.text.metric_names import METRICS, Spellings

_FILLER = re.compile(
    r"my|our|own|the|get|calc|calculate|compute|find|custom|manual|simple|naive|stable|numpy|np|py"
    r"|fn|func|function|score|metric|loss|cost|value|activation|from|scratch|by|hand|of|v?\d"
    r"|vectori[sz]ed|vec|loop|binary|classification|data|dataset|features?|[xy]"
)
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_SLOPE = r"(?:d|2?deriv(?:ative)?|prime|grad(?:ient)?|backward)"
_SCORES = ("MSE", "RMSE", "MAE", "R²", "accuracy", "precision", "recall", "F1")
_ACTIVATIONS = {"sigmoid": "sigmoid|logistic", "tanh": "tanh", "ReLU": "relu"}
_NAMES = {
    **{it: METRICS[it] for it in _SCORES},
    **_ACTIVATIONS,
    **{
        f"{quantity} derivative": f"{_SLOPE}(?:{names})|(?:{names})(?:output)?(?:to)?{_SLOPE}"
        for quantity, names in _ACTIVATIONS.items()
    },
    "softmax": "softmax",
    "entropy": r"(?:shannon|information)?(?:entropy|ent)",
    "Gini impurity": r"gini(?:impurity|index)?",
    "distance": r"dist(?:ances?)?",
    "Euclidean distance": r"(?:eucl?(?:id(?:[ei]an)?)?|l2(?=dist))(?:dist(?:ances?)?)?",
    "squared Euclidean distance": r"sq(?:uared)?(?:euclid[ei]an)?dist(?:ances?)?",
    "Manhattan distance": r"(?:manhattan|l1(?=dist))(?:dist(?:ances?)?)?",
    "cosine similarity": r"cos(?:ine)?sim(?:ilarity)?",
    "cosine distance": r"cos(?:ine)?dist(?:ance)?",
    "standard scaler": r"standardi[sz](?:e|er|ation)|standard(?:units|scal(?:e|er|ing))"
    r"|z(?:score)?(?:normali[sz](?:e|ation))|zscores?",
    "min-max scaler": r"minmax(?:scal(?:e|er|ing)|norm(?:ali[sz](?:e|er|ation))?)",
    "scaler": r"normali[sz](?:e|er|ation)|(?:re)?scal(?:e|er|ing)",
    "split": r"(?:split)?train(?:ing)?(?:test|val(?:id|idation)?){1,2}(?:split)?"
    r"|(?:random|shuffle)?split",
}
_QUANTITIES = Spellings(_NAMES)
# Losses and searches that are named after something else, and what may be the F statistic.
_ANOTHER_MEANING = re.compile(
    r"(?:sigmoid|logistic|softmax|split).*(?:loss|cost|score)|findsplit|fscore"
)
_OBJECTIVE = re.compile(
    r"(?i)\w*(?:loss|cost|objective|mse)\w*|[fjl]|func(?:tion)?|forward|__call__"
)


@cache
def quantity_named(name: str) -> str | None:
    words = re.findall(r"[a-z]+\d*|\d+", _HUMP.sub("_", name).lower())
    if _ANOTHER_MEANING.search("".join(words)):
        return None
    meant = "".join(word for word in words if not _FILLER.fullmatch(word))
    texts = "".join(words), meant, meant.rstrip("0123456789")
    return next(filter(None, map(_QUANTITIES.of, texts)), None)


def is_slope_of(name: str, other: str) -> bool:
    """Whether the names are such as `df` and `f`, or `gradient` and `loss`."""
    ours, theirs = (it.lower().replace("_", "") for it in (name, other))
    before, stem, after = ours.rpartition(theirs) if theirs else ("", "", "")
    if stem and re.fullmatch(f"{_SLOPE}(?:of)?/(?:d[a-z])?|/{_SLOPE}", f"{before}/{after}"):
        return after != "d"
    is_bare = re.fullmatch(rf"(?:get|calc|calculate|compute)?(?:loss|cost)?{_SLOPE}s?", ours)
    return len(ours) > 2 and bool(is_bare and _OBJECTIVE.fullmatch(other))
