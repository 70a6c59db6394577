"""What the first cell predicts for two new apartments."""

from collections.abc import Iterator

import numpy as np
from sklearn.neighbors import NearestNeighbors

from lessoncheck import Evidence, Stated, claim, equals
from lessoncheck_reference import nearest

from ..facts.rents import AREAS, CLASSES, LIBRARIES, PREDICTION_CELL, QUERIES, TABLE, VOTERS

NEW = np.array(QUERIES, dtype=float)[:, None]


@claim(
    "apartments.regression-predictions",
    "The line prices {small} m² at {low} million, and {large} m² at {high} million.",
    at="{low} million ... {small} m² ... {high} million ... {large} m²",
    cells=PREDICTION_CELL,
)
def regression_predictions(
    low: Stated, small: Stated, high: Stated, large: Stated
) -> Iterator[Evidence]:
    predicted = np.array([it.fit_least_squares(*TABLE).predict(NEW) for it in LIBRARIES])
    for area, rent, query, rents in zip(
        (small, large), (low, high), QUERIES, predicted.T, strict=True
    ):
        yield equals(area, query, what="the area asked about")
        yield equals(rent, *rents, what="the rent that the line predicts")


@claim(
    "apartments.classification-predictions",
    "The vote of the neighbours calls {small} m² {first}, and {large} m² {second}.",
    at="{small} m² ... as {first:word} ... {large} m² ... as {second:word}",
    cells=PREDICTION_CELL,
)
def classification_predictions(
    small: Stated, first: Stated, large: Stated, second: Stated
) -> Iterator[Evidence]:
    models = [it.fit_knn_classifier(TABLE.X, CLASSES, k=VOTERS) for it in LIBRARIES]
    predicted = np.array([model.predict(NEW) for model in models])
    for area, label, query, labels in zip(
        (small, large), (first, second), QUERIES, predicted.T, strict=True
    ):
        yield equals(area, query, what="the area asked about")
        yield equals(label, *labels, what="the class that the neighbours vote for")


@claim(
    "apartments.neighbours-of-40",
    "The {count} apartments that vote on {area} m² have {areas} m², and each is {label}.",
    at=[
        "For {area} m², the {count} nearest ... {areas:numbers} m²",
        "belonging to the {label:word} class",
        "the {queried} nearest apartments",
        "the {commented} closest apartments",
    ],
    cells=PREDICTION_CELL,
)
def neighbours_of_the_query(
    area: Stated, count: Stated, areas: Stated, label: Stated, queried: Stated, commented: Stated
) -> Iterator[Evidence]:
    ours = nearest(TABLE.X, NEW[:1], VOTERS).indices[0]
    theirs = NearestNeighbors(n_neighbors=VOTERS).fit(TABLE.X).kneighbors(NEW[:1])[1][0]
    yield equals(area, QUERIES[0], what="the area asked about")
    yield equals(areas, AREAS[ours], AREAS[theirs], what="the areas of the nearest apartments")
    for voters in (count, queried, commented):
        yield equals(voters, VOTERS, what="the number of voters")
    # The lesson says that its two names for the lower class mean the same.
    names = set(CLASSES[ours].tolist())
    yield equals(
        label,
        [n.replace("cheap", "affordable") if label != n else n for n in names],
        what="their class",
    )
