"""Guess from its code how long a cell takes. Unlike a timing, it is the same in each check."""

import re

_SECONDS = {  # for each mention
    re.compile(r"Animation\("): 5.0,  # every frame is drawn
    re.compile(r"SearchCV\(|(?:learning|validation)_curve\(|%timeit"): 1.0,
    re.compile(r"^[ \t].*(?:cross_val\w+|\.fit)\(", re.MULTILINE): 1.0,  # probably in a loop
    re.compile(r"cross_val\w+\(|\.fit\w*\("): 0.1,
    re.compile(r"plt\.|\.plot"): 0.01,
}


def rough_seconds(source: str) -> float:
    return sum(seconds * len(pattern.findall(source)) for pattern, seconds in _SECONDS.items())
