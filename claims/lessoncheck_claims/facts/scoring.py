"""How a classifier does on a dataset."""

import numpy as np
from numpy.typing import NDArray

from lessoncheck_reference import Dataset, Model, accuracy


def hits(model: Model, data: Dataset) -> NDArray[np.bool_]:
    """For each row, whether the model gets it right."""
    right: NDArray[np.bool_] = model.predict(data.X) == data.y
    return right


def score(model: Model, data: Dataset) -> float:
    return accuracy(model.predict(data.X), data.y)
