"""Follow assignments through a lesson, to know which metric of which model a value is."""

import ast
import re
from collections.abc import Mapping
from typing import NamedTuple

from lessoncheck.source.names import called_name, last_name
from lessoncheck.text.metric_names import METRIC_NAMES

PREDICTION, PROBABILITY = "a prediction", "a probability"
SUM_OF_SQUARES = "a sum of squares"
TRUE_ROWS, TRUE_COLUMNS = "rows", "columns"  # where a confusion matrix has the true classes
PREDICTED = re.compile(r"pred|forecast|(?<![a-z])y_?hat", re.IGNORECASE)

_KEEPS = {"round", "mean", "abs", "float", "str", "format", "array", "DataFrame", "fit"}
# Classes of models, by what their `score` gives.
_MODELS = {
    "R²": r"[A-Z]\w*Regressor|(?:Linear|PLS|Isotonic)Regression|(?:Linear|Nu)?SVR"
    r"|Ridge|Lasso|ElasticNet",
    "accuracy": r"[A-Z]\w*(?:Classifier|NB|DiscriminantAnalysis)|LogisticRegression"
    r"|(?:Linear|Nu)?SVC|Perceptron",
    None: r"[A-Z]\w*Regression",
}
_DEEPEST = 30


class Meaning(NamedTuple):
    quantity: str | None = None  # None for a model itself
    model: str | None = None  # its class


def model_built(node: ast.expr) -> str | None:
    """The class of the model that an expression builds, alone or at the end of a pipeline."""
    name = called_name(node)
    match node:
        case ast.Call(func=ast.Attribute(value=inner, attr="fit")):
            return model_built(inner)
        case ast.Call(args=[*_, last]) if name == "make_pipeline":
            return model_built(last)
    return name if re.fullmatch("|".join(_MODELS.values()), name.removesuffix("CV")) else None


def meaning_of(node: ast.expr, known: Mapping[str, Meaning], depth: int = 0) -> Meaning:
    """`known` has the variables so far, and the lesson's own functions, which mean nothing."""

    def of(inner: ast.expr) -> Meaning:
        return meaning_of(inner, known, depth + 1)

    match node:
        case _ if depth > _DEEPEST:
            pass
        case ast.Name(id=name):
            return known.get(name, Meaning())
        case ast.UnaryOp(op=ast.USub(), operand=inner):
            return of(inner)
        case ast.BinOp(left=inner, op=ast.Pow(), right=ast.Constant(value=0.5)):
            return _root(of(inner))
        case (
            ast.BinOp(left=inner, op=ast.Mult(), right=ast.Constant(value=100))
            | ast.BinOp(left=ast.Constant(value=100), op=ast.Mult(), right=inner)
        ):
            return Meaning() if (found := of(inner)).quantity == PROBABILITY else found
        case ast.Attribute(value=inner, attr="T"):
            turned = {TRUE_ROWS: TRUE_COLUMNS, TRUE_COLUMNS: TRUE_ROWS}
            return Meaning(turned.get(of(inner).quantity or ""))
        case ast.Subscript(slice=ast.Constant(value=str(key))):
            return Meaning(_metric(key) if key.startswith(("test_", "train_")) else None)
        case ast.Subscript(value=inner) if (found := of(inner)).quantity == PROBABILITY:
            return found
        case ast.Call(func=ast.Name(id=name)) if name in known:
            pass
        case ast.Call(func=called, args=arguments):
            receiver = of(called.value) if isinstance(called, ast.Attribute) else Meaning()
            return _result(node, receiver, [of(it) for it in arguments[:2]])
    return Meaning()


def _result(call: ast.Call, receiver: Meaning, given: list[Meaning]) -> Meaning:
    name, first = called_name(call), given[0] if given else Meaning()
    options = {it.arg: getattr(it.value, "value", it.value) for it in call.keywords}
    if model := model_built(call):
        return Meaning(model=model)
    if name in _KEEPS:
        return receiver if any(receiver) or name == "fit" else first
    if name == "sqrt":
        return _root(first)
    if name in ("predict", "predict_proba"):
        return Meaning(PREDICTION if name == "predict" else PROBABILITY, receiver.model)
    if name == "score":
        return _default_score(receiver.model)
    if name == "cross_val_score":
        scoring = options.get("scoring")
        return (
            Meaning(_metric(str(scoring)), first.model) if scoring else _default_score(first.model)
        )
    if name == "confusion_matrix" and len(given) == 2:
        predicted = [
            it.quantity == PREDICTION or bool(PREDICTED.search(last_name(argument)))
            for it, argument in zip(given, call.args, strict=False)
        ]
        is_clear = predicted[0] != predicted[1]
        return Meaning((TRUE_ROWS if predicted[1] else TRUE_COLUMNS) if is_clear else None)
    match call.args:
        case [inner] if name.endswith("sum") and called_name(inner) == "square":
            return Meaning(SUM_OF_SQUARES)
    if name.endswith(("_score", "_error", "_loss")):
        found = Meaning(_metric(name), next((it.model for it in given if it.model), None))
        return _root(found) if "squared" in options and options["squared"] is not True else found
    return Meaning()


def _metric(name: str) -> str | None:
    """From a function's name, a `scoring` or a key of the results of `cross_validate`."""
    return METRIC_NAMES.of(re.sub(r"^(?:test_|train_)?(?:neg_)?|_score$", "", name))


def _root(meaning: Meaning) -> Meaning:
    return meaning._replace(quantity="RMSE") if meaning.quantity == "MSE" else Meaning()


def _default_score(model: str | None) -> Meaning:
    """None is known for a class such as `RidgeCV`, which may have a `scoring` of its own."""
    scores = (score for score, classes in _MODELS.items() if re.fullmatch(classes, model or ""))
    return Meaning(score, model) if (score := next(scores, None)) else Meaning()
