"""A repeat does the work of joblib's workers itself."""

THREADS = """import numpy, sklearn.utils
from joblib import Parallel, delayed
from threadpoolctl import threadpool_info
def threads():
    numpy.ones((2, 2)) @ numpy.ones((2, 2))
    return max((pool["num_threads"] for pool in threadpool_info()), default=1)
print(Parallel(n_jobs=-1)(delayed(threads)() for _ in range(2)))"""


def test_it_has_as_few_threads_as_they_had(project):
    project.page((THREADS, "[1, 1]"), ("import random\nprint(random.random())", "0.5"))
    _, findings = project.check("lesson.md")
    assert next(it["verdict"] for it in findings if it["kind"] == "output") == "holds"
