"""What each lesson would do at its first use of a library, done once before they fork.

Nothing here may compute, since a fork loses the threads of a pool, nor leave a trace in what a
lesson shows.
"""

from collections.abc import Container

from lessoncheck.run.worker.observe import scikit_hooks


def warm_up(just_loaded: Container[str]) -> None:
    if "sklearn" in just_loaded:
        from sklearn.utils import check_array

        check_array([[0]])  # the first call searches every installed package for plug-ins
        scikit_hooks.attach()
