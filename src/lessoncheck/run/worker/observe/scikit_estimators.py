"""What scikit-learn's estimators and metrics are, as far as a lesson's method depends on it."""

import copy
import importlib
import inspect
import re
from typing import Any

from lessoncheck.run.worker.observe.scikit_tables import Fit, Lines, Table

# These take nothing from the rows but their width or the names of their categories.
_LEARNS_NOTHING = re.compile(
    r"(OneHot|Ordinal|Label)Encoder|\w*Binarizer|Normalizer|PolynomialFeatures|FunctionTransformer"
    r"|(Hashing|Dict)Vectorizer|FeatureHasher|\w+RandomProjection|\w+Chi2Sampler|MissingIndicator"
)
_SYMMETRIC = re.compile(
    r"accuracy_score|cohen_kappa_score|matthews_corrcoef|\w+_(absolute|squared|log)_error"
)
_MEMBERS = ("steps", "transformers", "transformer_list", "estimators")
_SCALERS = {
    "scale": "StandardScaler",
    "minmax_scale": "MinMaxScaler",
    "maxabs_scale": "MaxAbsScaler",
    "robust_scale": "RobustScaler",
}


def _members(estimator: Any) -> list[Any]:
    lists = (vars(estimator).get(it) for it in _MEMBERS)
    members = [member[1] for it in lists if isinstance(it, list | tuple) for member in it]
    if members and "remainder" in vars(estimator):
        members.append(estimator.remainder)
    return [it for it in members if hasattr(it, "fit")]


def _name(estimator: Any) -> str:
    return type(estimator).__name__


def _learns(estimator: Any) -> bool:
    if not type(estimator).__module__.startswith("sklearn."):
        return False  # it may, but nothing says so
    if _name(estimator) in ("Pipeline", "ColumnTransformer", "FeatureUnion"):
        return any(map(_learns, _members(estimator)))
    is_constant = vars(estimator).get("strategy") == "constant"
    return not (is_constant or _LEARNS_NOTHING.fullmatch(_name(estimator)))


def fit_of(estimator: Any, lines: Lines, table: Table, target: Any) -> Fit:
    """In its settings a member is named, and that one's own are listed as `member__name`."""
    plain = (int, float, str, tuple, list, dict, type(None))
    settings = {"class": _name(estimator)}
    for key, it in estimator.get_params().items():
        is_shown = (isinstance(it, plain) and key not in _MEMBERS) or hasattr(it, "item")
        settings[key] = str(it) if is_shown else _name(it)
    return Fit(_name(estimator), lines, table, target, settings, _learns(estimator))


def outline(model: Any) -> Any:
    """A copy without what it has learned, so that a loop's models do not pile up in memory."""
    model = copy.copy(vars(model).get("best_estimator_", model))
    for name in list(vars(model)):
        if name.endswith("_") or name in ("_fit_X", "_tree", "_predictors"):
            del vars(model)[name]
    if _name(model) == "Pipeline":
        model.steps = [(key, outline(it) if hasattr(it, "fit") else it) for key, it in model.steps]
    return model


def is_chosen(fit: Fit, search: Fit, model: Any) -> bool:
    """Whether the model was built from what the search chose, and not merely from the defaults."""
    best = search.best or {}
    is_alike = fit.settings["class"] == search.settings["class"]
    if fit.best or not (is_alike and best.items() <= fit.settings.items()):
        return False  # a search of its own, or another model
    defaults = inspect.signature(type(model)).parameters
    return any(key not in defaults or str(defaults[key].default) != best[key] for key in best)


def equivalent_of(function: str, values: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """The transformer that does what a function such as `scale` does."""
    scaler = getattr(importlib.import_module("sklearn.preprocessing"), _SCALERS[function])
    return scaler(*values, **{key: it for key, it in options.items() if key != "axis"})


def is_asymmetric(metric: str, options: dict[str, Any], shape: tuple[int, ...]) -> bool:
    """Whether the order of the truth and the predictions can matter, whatever their values."""
    average = options.get("average")
    is_f1 = metric == "f1_score" or (metric, options.get("beta")) == ("fbeta_score", 1)
    if is_f1 or metric == "jaccard_score":
        return average == "weighted"
    if average == "micro" or (metric, average) == ("recall_score", "weighted"):
        # These equal accuracy, so long as each row has one label and every label counts.
        return options.get("labels") is not None or shape[1:] not in ((), (1,))
    return not _SYMMETRIC.fullmatch(metric)
