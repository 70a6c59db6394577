"""Readings of a lesson's distances and scalers."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from lessoncheck_reference.arrays import Floats
from lessoncheck_reference.distances import cosine_similarity, euclidean, manhattan
from lessoncheck_reference.scaling import min_max, standardise, unit_length

from .subject import Form, Subject, Trial

_STATISTICS: dict[str, Any] = {
    r"(\w+_)?(means?|mu|avg)": np.mean,
    r"(\w+_)?(stds?|sd|sigma|stdev)": np.std,
    r"\w*min(?!max)\w*": np.min,
    r"(?!min)\w*max\w*": np.max,
}


def distance_forms(subject: Subject) -> Iterator[Form]:
    names, length = subject.required[:2], subject.named(r"length|n|dims?|size")
    # A bare "distance" may be between anything, so it must look like one of those known here.
    sure = {
        "distance": subject.mentions(r"sqrt|\*\* \d|norm\(")
        and not (subject.mentions(r"sin\(|log|(?<!\(1) / ") or subject.has_constants()),
        "cosine similarity": subject.mentions("/|norm|sqrt"),  # else it expects unit vectors
    }.get(subject.quantity, True)

    def answers(a: Floats, b: Floats) -> dict[str, float]:
        every = {
            "Euclidean distance": euclidean(a, b),
            "squared Euclidean distance": euclidean(a, b) ** 2,
            "Manhattan distance": manhattan(a, b),
        }
        if subject.quantity.startswith("cosine"):
            alike = cosine_similarity(a, b)
            return {"": 1 - alike if "distance" in subject.quantity else alike}
        if subject.quantity != "distance":
            return {"": every[subject.quantity]}
        if subject.mentions(r"sqrt|0\.5"):
            return {"Euclidean": every["Euclidean distance"]}
        return {name.removesuffix(" distance"): it for name, it in every.items()}

    def points(table: Floats, size: int | None = None, labelled: bool = False) -> Trial:
        a, b = table.T[:2] if size is None else table[0].reshape(2, 3)[:, :size]
        arguments = dict(zip(names, (a, b), strict=True)) | ({length: len(a)} if length else {})
        return arguments, answers(a[:-1], b[:-1]) if labelled else answers(a, b)

    def rows(table: Floats, first: Any, second: Any) -> Trial:
        a, b = table[first, :3], table[second, 3:]
        each = [answers(u, v) for u in np.atleast_2d(a) for v in np.atleast_2d(b)]
        right = {name: np.array([it[name] for it in each]) for name in each[0]}
        if a.ndim == b.ndim:
            right |= {f"{name} row by row".strip(): it[:: len(a) + 1] for name, it in right.items()}
            turned = {name: it.reshape(len(a), -1).T for name, it in right.items()}
            right |= {f"{name} transposed".strip(): it for name, it in turned.items()}
        return dict(zip(names, (a, b), strict=True)), right

    def coordinates(table: Floats) -> Trial:
        x1, x2, y1, y2 = sorted(subject.required)
        a, b = table[0, :2], table[0, 2:4]
        return {x1: a[0], y1: a[1], x2: b[0], y2: b[1]}, answers(a, b)

    if "".join(sorted(name[0] for name in subject.required)) == "xxyy":
        yield Form(coordinates, sure=sure)
    elif len(names) == 2:
        yield Form(points, sure=sure, any_shape=True)
        for size in (2, 3):
            if subject.mentions(rf"\[{size - 1}\]|\w, \w+\)? = "):
                yield Form(partial(points, size=size), f"in {size} dimensions", r"\[1\]", sure)
        if subject.named(r"(?:row|instance)\w*"):
            yield Form(partial(points, labelled=True), "without each row's last value", sure=False)
        for first, second in ((0, np.s_[:]), (np.s_[:], 0), (np.s_[:], np.s_[:])):
            yield Form(partial(rows, first=first, second=second), "for many rows", "axis", sure)


def scaler_forms(subject: Subject) -> Iterator[Form]:
    name, new = subject.required[0], subject.named(r"new_rows|(?i:x_?)(test|val\w*)")
    # "Normalise" and "scale" mean many things, so the source must say which was meant.
    spread, ends = (
        subject.mentions(r"(?:mean|sum)\(", "std|var|sqrt"),
        subject.mentions(r"min\(", r"max\("),
    )
    sure = subject.quantity != "scaler" or spread or ends or subject.mentions(r"\.norm\(")
    sure &= not subject.has_constants()

    def answers(X: Floats, like: Floats) -> dict[str, Floats]:
        z = {
            "as z-scores": standardise(X, like=like),
            "as z-scores, dividing the variance by n − 1": standardise(X, like=like, ddof=1),
        }
        unit = min_max(X, like=like)
        ranged = {"from 0 to 1": unit, "from −1 to 1": 2 * unit - 1}
        if subject.quantity == "min-max scaler":
            return ranged
        others = {
            "as (x − mean) / range": (X - like.mean(axis=0)) / np.ptp(like, axis=0),
            "to unit length": unit_length(X.T).T,
            "to a sum of 1": X / like.sum(axis=0),
            "over the largest value": X / like.max(axis=0),
            "only centred": X - like.mean(axis=0),
            "over the standard deviation": X / like.std(axis=0),
        }
        if subject.quantity == "standard scaler" or (
            spread and not ends and subject.mentions("mean")
        ):
            return z | (ranged if ends and not spread else {})
        if ends and not subject.mentions("mean"):
            return ranged
        return z | ranged | others

    def trial(table: Floats, flat: bool) -> Trial:
        # Positive, as counts and pixels are, and with no row or column that is always constant.
        like = (table[:, :3] + np.array([5, 10, 20]))[:, : 1 if flat else 3]
        X = like + table[:, 3 : 3 + like.shape[1]] if new else like
        right = answers(X, like)
        if not flat:
            ways = {
                "after a column of ones": {
                    how: np.c_[np.ones(len(X)), it] for how, it in right.items()
                },
                "but for the first column": {
                    how: np.c_[X[:, 0], it[:, 1:]]
                    for how, it in right.items()
                    if subject.mentions(r"1:\]|range\(1,")
                },
                "over the whole table": answers(X.reshape(-1, 1), like.reshape(-1, 1)),
                "along each row": {how: it.T for how, it in answers(X.T, like.T).items()},
            }
            right |= {f"{how}, {way}": it for way in ways for how, it in ways[way].items()}
        arguments = {name: like, new: X} if new else {name: X}
        for pattern, statistic in _STATISTICS.items():
            if (given := subject.named(pattern)) and given in subject.required:
                arguments[given] = statistic(like, axis=0)
        return {key: it.ravel() if flat else it for key, it in arguments.items()}, right

    yield Form(partial(trial, flat=False), sure=sure)
    if not subject.mentions("axis"):
        yield Form(partial(trial, flat=True), hint=r"\A(?!(?s:.*)(?:shape|\[:))", sure=sure)
