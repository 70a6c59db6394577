"""A seed from the clock is no seed."""

import pytest

IMPORTS = "import os, random, time\nfrom datetime import date\nimport numpy as np"
DRAW = "print('mean', np.random.rand(10).mean())"


@pytest.mark.parametrize(
    ("seeding", "draw"),
    [
        ("pass", f"np.random.seed(int(time.time()))\n{DRAW}"),
        ("now = time.time()\nseed = int(now) % 1000\nnp.random.seed(seed)", DRAW),
        ("np.random.seed(date.today().year)\nrandom.seed(0)", DRAW),
        ("np.random.seed(os.getpid())", DRAW),
        ("rng = np.random.default_rng(time.time_ns())", "print('mean', rng.random())"),
    ],
)
def test_a_seed_from_the_clock_is_not_reproducible(project, seeding, draw):
    project.page((f"{IMPORTS}\n{seeding}",), (draw, "mean 7.33"))
    status, findings = project.check(".", "--strict")
    faults = [(it["rule"], it["verdict"]) for it in findings if it["verdict"] != "unchecked"]
    assert (status, faults) == (1, [("reproducibility", "suspect")])


@pytest.mark.parametrize(
    "seeding",
    [
        "np.random.seed(int(time.time()))\nnp.random.seed(0)",
        "seed = time.time()\nseed = 0\nnp.random.seed(seed)",
        "start = time.time()\nnp.random.seed(0)",
    ],
)
def test_a_fixed_seed_beside_the_clock_is_a_seed(project, seeding):
    project.page((f"{IMPORTS}\n{seeding}",), (DRAW, "mean 7.33"))
    assert [fault[1:] for fault in project.faults()] == [("output", "wrong")]
