"""The names of metrics, however a label, a variable, a function or scikit-learn spells them."""

import re
from collections.abc import Mapping


class Spellings:
    """Patterns by what they name. A space in one stands for any short gap, or for none."""

    def __init__(self, patterns: Mapping[str, str]) -> None:
        self.names = list(patterns)
        self.pattern = "|".join(f"({it})" for it in patterns.values()).replace(" ", r"\W{0,2}")

    def within(self, text: str) -> list[str]:
        found = re.finditer(rf"(?i)\b(?:{self.pattern})\b", text.replace("_", " "))
        return [self.names[(it.lastindex or 0) - 1] for it in found]

    def of(self, name: str) -> str | None:
        found = re.fullmatch(self.pattern, name.replace("_", " "))
        return self.names[(found.lastindex or 0) - 1] if found else None


_MSE = r"mse|mean squared?(?: errors?)?"
METRICS = {
    "RMSE": rf"rmse|(?:root|rms|sqrt|square root of) (?:the )?(?:{_MSE})",
    "MSE": rf"(?:half )?(?:{_MSE})",
    "MAPE": r"mape|mean absolute percent\w*(?: error)?",
    "MAE": r"mae|mean abs(?:olute)? errors?",
    "R²": r"r (?:2|²|sq(?:uared?)?)|coef(?:ficient)? (?:of )?determination",
    "accuracy": r"acc(?:uracy)?",
    "F1": r"f (?:1|score|1? measure)",
    "precision": r"precision|ppv",
    "recall": r"recall|sensitivity|tpr",
    "AUC": r"(?:roc )?auc|roc|auroc",
    "log loss": r"log loss|cross entropy",
}
METRIC_NAMES = Spellings(METRICS)
