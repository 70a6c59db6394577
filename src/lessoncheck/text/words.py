"""The words by which a sentence and an output line name the same thing."""

import re
from functools import lru_cache

Words = frozenset[str]

_WORD = re.compile(
    r"(?:[RFLrfl][12]|[A-Z]{2,}s?)(?![a-z0-9])|[^\W\d_][^\W\dA-Z_]*|[0-9]+(?:\.[0-9]+)?"
)
_PHRASES = {
    "rmse": r"root[ _]mean[ _-]squared?[ _]error",
    "mse": r"mean[ _-]squared?[ _]error",
    "mae": r"mean[ _]absolute[ _]error",
    "r2": r"\br(?:²|\^\{?2|[ _-]?squared?)|coefficient of determination",
    "std": r"standard[ _]deviation",
    "auc": r"area under",
    "knn": r"\bk[ _-]?(?:nn\b|(?:nearest)?[ _-]?neighbou?rs?)",
    "svm": r"support[ _]vector[ _](?:machine|classifier)",
    "logistic": r"\blog[ _]?reg\b",
    "cv": r"cross[ _-]?val[a-z]*",
    "test": r"\bunseen|\bheld[ -]out",
    "letter": r"(?<=\w[ _])(?-i:A)\b|(?<=model[ _])a\b",  # not the article
    "fitted": r"\btrained\b|\b(?:we|to|you)\strain\b|\bafter\straining\b|\btraining\s(?=the\b|a\b)",
    "guessing": r"\brandom\s(?:classifier|model|prediction)",
    "misses": r"\berror\srate|\bmisclassif\w+",
    "pvalue": r"\bp\$?[ _-]?val(?:ue)?",
}
_PHRASE = re.compile("|".join(f"(?P<{k}>{v})" for k, v in _PHRASES.items()), re.IGNORECASE)
_SPELLINGS = {
    "acc": "accuracy", "avg": "mean", "average": "mean", "coef": "coefficient",
    "corr": "correlation", "corrcoef": "correlation", "dt": "tree", "err": "error",
    "lin": "line", "linear": "line", "max": "maximum", "min": "minimum", "prec": "precision",
    "prob": "probability", "proba": "probability", "rf": "forest", "sd": "std", "svc": "svm",
    "val": "validation", "var": "variance", "pred": "predict", "percentage": "percent",
    "pct": "percent", "correct": "right", "correctly": "right",
}  # fmt: skip
_FILLER = frozenset(
    re.split(
        " ",
        "a an the of on in at to for from by with and or but as is are was were be been it its "
        "this that these those we you our your i has have had do does not so than then there "
        "which can will about only all per if print np pd plt float int array dtype name round "
        "format str f x y df self data set value values model result results number use using "
        "der die das und ist le la les et est de des du el",
    )
)
NEGATION = re.compile(
    r"\b(?:not|never|no|none|neither|nor|cannot|hardly|rarely|seldom|fails? to|\w+n't)\b", re.I
)
_STEM = 5  # letters: enough to part "precision" from "predict", few enough to join "memorize(s)"


@lru_cache(maxsize=65536)
def _stem(word: str) -> str:
    word = word.casefold()
    if word in _FILLER:
        return ""
    if word[0].isdigit():
        return word
    word = _SPELLINGS.get(word) or _SPELLINGS.get(word.removesuffix("s"), word)
    return re.sub(r"(?<=....)(?:ing|ed)$|(?<=..[^s])s$", "", word)[:_STEM]


def stems(text: str) -> list[str]:
    """The telling words of prose, code or output, in order and in one spelling."""
    text = _PHRASE.sub(lambda phrase: f" {phrase.lastgroup} ", text)
    return [stem for stem in map(_stem, _WORD.findall(text)) if stem]


@lru_cache(maxsize=8192)
def words_of(text: str) -> Words:
    return frozenset(stems(text))


_SPLITS = words_of("train test validation")
MEASURES = words_of(
    "accuracy precision recall f1 auc mse rmse mae r2 loss sensitivity specificity "
    "correlation pvalue slope intercept misses"
)
COMPARISONS = words_of("ratio times factor gap difference diff change improvement gain drop")
# These report a result, and do not say which.
REPORTING = words_of(
    "classifier network fitted get got give reach achieve obtain score see show come overall new "
    "here now"
)
STATISTICS = words_of("mean median std variance minimum maximum")
_RIGHT_OR_WRONG = words_of("accuracy error")
_MODELS = words_of("tree forest svm knn logistic ridge lasso")


def clash(said: Words, printed: Words) -> bool:
    """Whether the two name different things of one kind, such as recall and precision."""
    return any(
        said & kind and printed & kind and not said & printed & kind
        for kind in (_SPLITS, MEASURES, STATISTICS, _MODELS, _RIGHT_OR_WRONG)
    )


def negates(said: str, printed: str) -> bool:
    """Whether only one of them denies a word of both, as "did not survive" does "survived"."""
    return bool((_denied(said) ^ _denied(printed)) & words_of(said) & words_of(printed))


def _denied(text: str) -> Words:
    rests = NEGATION.split(text.replace("_", " ").replace("’", "'"))[1:]
    return frozenset(stem for rest in rests for stem in stems(rest)[:1])
