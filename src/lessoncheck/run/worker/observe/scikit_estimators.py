"""What scikit-learn's estimators and metrics are, as far as a lesson's method depends on it."""

import copy
import importlib
import inspect
import re
from typing import Any

from lessoncheck.run.worker.observe.scikit_tables import Fit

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


def name_of(estimator: Any) -> str:
    return type(estimator).__name__


def learns(estimator: Any) -> bool:
    if not type(estimator).__module__.startswith("sklearn."):
        return False  # it may, but nothing says so
    if name_of(estimator) in ("Pipeline", "ColumnTransformer", "FeatureUnion"):
        return any(map(learns, _members(estimator)))
    is_constant = vars(estimator).get("strategy") == "constant"
    return not (is_constant or _LEARNS_NOTHING.fullmatch(name_of(estimator)))


def settings_of(estimator: Any) -> dict[str, str]:
    """Its class and parameters. A member is named, and its own are listed as `member__name`."""
    plain = (int, float, str, tuple, list, dict, type(None))
    given = estimator.get_params().items()
    shown = {
        key: str(it)
        if (isinstance(it, plain) and key not in _MEMBERS) or hasattr(it, "item")
        else name_of(it)
        for key, it in given
    }
    return {"class": name_of(estimator), **shown}


def outline(model: Any) -> Any:
    """A copy without what it has learned, so that a loop's models do not pile up in memory."""
    model = copy.copy(vars(model).get("best_estimator_", model))
    for name in list(vars(model)):
        if name.endswith("_") or name in ("_fit_X", "_tree", "_predictors"):
            del vars(model)[name]
    if name_of(model) == "Pipeline":
        model.steps = [(key, outline(it) if hasattr(it, "fit") else it) for key, it in model.steps]
    return model


def is_chosen(fit: Fit, search: Fit, model: Any) -> bool:
    """Whether the model was built from what the search chose, and not merely from the defaults."""
    if fit.best:  # a search of its own
        return False
    best = search.best or {}
    if (
        fit.settings["class"] != search.settings["class"]
        or not best.items() <= fit.settings.items()
    ):
        return False
    defaults = inspect.signature(type(model)).parameters
    return any(key not in defaults or str(defaults[key].default) != best[key] for key in best)


def equivalent_of(function: str, options: dict[str, Any]) -> Any:
    """The transformer that does what a function such as `scale` does."""
    scaler = getattr(importlib.import_module("sklearn.preprocessing"), _SCALERS[function])
    return scaler(**{key: it for key, it in options.items() if key != "axis"})


def is_asymmetric(metric: str, options: dict[str, Any], shape: tuple[int, ...]) -> bool:
    """Whether the order of the truth and the predictions can matter, whatever their values."""
    average = options.get("average")
    if metric in ("f1_score", "jaccard_score") or (metric, options.get("beta")) == (
        "fbeta_score",
        1,
    ):
        return average == "weighted"
    if average == "micro" or (metric, average) == ("recall_score", "weighted"):
        # These equal accuracy, so long as each row has one label and every label counts.
        return options.get("labels") is not None or shape[1:] not in ((), (1,))
    return not _SYMMETRIC.fullmatch(metric)
