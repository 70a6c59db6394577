"""A linear SVM on scikit-learn's small images of digits, upright and tilted."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from sklearn.datasets import load_digits
from sklearn.svm import SVC

from lessoncheck_reference import Dataset, Floats

TILT = 30  # degrees
_SIDE = 8
_TRAINING_IMAGES = 800


@cache
def digits() -> tuple[Dataset, Dataset]:
    """The training images and the others, each as a row of pixels."""
    X, y = load_digits(return_X_y=True)
    cut = _TRAINING_IMAGES
    return Dataset(X[:cut], y[:cut]), Dataset(X[cut:], y[cut:])


@cache
def reader(*tilts: float) -> Any:
    """A model that has seen each training image at each of these tilts."""
    X, y = digits()[0]
    images = np.vstack([_tilted(X, degrees) for degrees in tilts])
    return SVC(kernel="linear").fit(images, np.tile(y, len(tilts)))


def reads(model: Any, images: Dataset, tilt: float) -> NDArray[np.bool_]:
    """For each image, whether the model gets it right at this tilt."""
    right: NDArray[np.bool_] = model.predict(_tilted(images.X, tilt)) == images.y
    return right


def _tilted(X: Floats, degrees: float) -> Floats:
    # Rotation is linear, so turning one image of each pixel gives the matrix that turns them all.
    pixels = np.eye(_SIDE**2).reshape(-1, _SIDE, _SIDE)
    turned = ndimage.rotate(pixels, degrees, axes=(1, 2), reshape=False, order=1)
    images: Floats = X @ turned.reshape(_SIDE**2, -1)
    return images
