"""What a tilt does to a model that has seen only upright images."""

from collections.abc import Iterator

from lessoncheck import Evidence, Evidences, Stated, claim, equals, on_average

from ..facts.digits import TILT, digits, reader, reads


def _fails_when_tilted(tilt: float) -> Iterator[Evidence]:
    unseen = digits()[1]
    yield on_average(reads(reader(0), unseen, 0), "accuracy on new upright digits", above=0.8)
    yield on_average(reads(reader(0), unseen, tilt), f"tilted by {tilt}°", below=0.6)


@claim(
    "spam-svm.tilt-breaks-model",
    "A model that has seen only upright images does badly on tilted ones.",
    at=["only on a straight screen", "distort the input"],
    foil={"tilt": 0},
)
def tilt_breaks_model(tilt: float = TILT) -> Evidences:
    return _fails_when_tilted(tilt)


@claim(
    "spam-svm.training-on-tilts-helps",
    "The failure goes away if tilted images are among the training data.",
    at="to handle rotation",
    foil={"seen": (0,)},
)
def training_on_tilts_helps(seen: tuple[float, ...] = (0, TILT)) -> Evidence:
    right = reads(reader(*seen), digits()[1], TILT)
    return on_average(right, f"accuracy on new digits tilted by {TILT}°", above=0.75)


@claim(
    "spam-svm.exercise-1-shift",
    "A model can be flawless on its training data and still fail on altered inputs.",
    at=["scores {trained} on training", "Hint: think about"],
    foil={"tilt": 0},
)
def exercise_1_shift(trained: Stated, tilt: float = TILT) -> Iterator[Evidence]:
    yield equals(
        trained, reads(reader(0), digits()[0], 0).mean(), what="the accuracy on the training digits"
    )
    yield from _fails_when_tilted(tilt)
