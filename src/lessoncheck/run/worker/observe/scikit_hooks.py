"""Hear the lesson's own calls of scikit-learn, without changing what they do or say."""

import os
import sys
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial, wraps
from types import CodeType, FrameType, FunctionType
from typing import Any

from lessoncheck.run.journal import Event
from lessoncheck.run.worker.observe.listeners import listen_before, once_imported
from lessoncheck.run.worker.observe.untraceable import INSTALLED
from lessoncheck.run.worker.tracebacks import Sources

# What is watched, under the name of the `Ledger` method that hears of it.
_METHODS = {
    **dict.fromkeys(("fit", "fit_transform", "fit_predict", "partial_fit"), "fit"),
    **dict.fromkeys(("predict", "predict_proba", "decision_function", "score"), "predict"),
    "transform": "transform",
}
_FUNCTIONS = {
    ("model_selection", "split"): "train_test_split",
    ("model_selection", "cross_validate"): "cross_val_score cross_validate cross_val_predict",
    ("preprocessing", "scale"): "scale minmax_scale maxabs_scale robust_scale",
    ("metrics", "metric"): """accuracy_score average_precision_score balanced_accuracy_score
        classification_report cohen_kappa_score confusion_matrix explained_variance_score f1_score
        fbeta_score jaccard_score log_loss matthews_corrcoef mean_absolute_error
        mean_absolute_percentage_error mean_squared_error mean_squared_log_error
        median_absolute_error precision_recall_curve precision_recall_fscore_support
        precision_score r2_score recall_score roc_auc_score roc_curve root_mean_squared_error""",
}
_MOST_CALLS = 30  # from one line. The later rounds of a loop repeat the method of the first.


def watch(shell: Any, mentions: list[str]) -> Callable[[bool], list[Event] | None]:
    hooks = attach()
    hooks.sources, hooks.mentions = shell.sources, mentions
    hooks.listener = os.getpid(), threading.get_ident()
    return hooks.answer


@cache
def attach() -> "_Hooks":
    """The hooks are idle until `watch` is called, so forks can share the work of placing them."""
    hooks = _Hooks()
    once_imported("sklearn.base", hooks.hook_estimators)
    for (package, handler), names in _FUNCTIONS.items():
        once_imported(f"sklearn.{package}", partial(hooks.hook_functions, handler, names))
    return hooks


class _Hooks:
    def __init__(self) -> None:
        self.sources = Sources()
        self.mentions: list[str] = []  # what the lesson's source has: "statistics", "search scores"
        self.listener: tuple[int, int] | None = None  # the process and thread that are heard
        self.ledger: Any = None
        self.busy = False  # only the outermost call counts, so a pipeline or a search is one step
        self.calls: Counter[object] = Counter()
        self.classes: set[type] = set()
        self.decorators: set[CodeType] = set()  # that stand between the lesson and a hook
        self.unwatched: set[str] = set()  # what this release of scikit-learn has built otherwise
        self.told: list[Event] = []

    def answer(self, ended: bool) -> list[Event] | None:
        """All faults so far, or None if they are as before."""
        self.busy = ended
        events = self.ledger.judge.faults(ended) if self.ledger else []
        if self.unwatched:
            release = getattr(sys.modules["sklearn"], "__version__", "")
            events.append({"kind": "unwatched", "names": sorted(self.unwatched), "of": release})
        told, self.told = self.told, events
        return events if ended or events != told else None

    @contextmanager
    def _placing(self, name: str) -> Iterator[None]:
        try:
            yield
        except Exception:
            self.unwatched.add(name)

    def hook_estimators(self, base: Any) -> None:
        def subclassed(new: type, /, **options: Any) -> None:
            before.__get__(None, new)(**options)
            self._hook_class(new)

        with self._placing("BaseEstimator"):
            from lessoncheck.run.worker.observe.scikit_ledger import Ledger  # it needs NumPy

            self.ledger = Ledger(lambda it: it in self.mentions, self.unwatched.add)
            pending = [base.BaseEstimator]
            owners = map(vars, base.BaseEstimator.__mro__)
            before = next(it["__init_subclass__"] for it in owners if "__init_subclass__" in it)
            base.BaseEstimator.__init_subclass__ = classmethod(subclassed)
            while pending:
                self._hook_class(known := pending.pop())
                pending += known.__subclasses__()

    def _hook_class(self, estimator: type) -> None:
        for owner in set(estimator.__mro__) - self.classes:
            self.classes.add(owner)
            if owner.__module__ == "__main__" or "<locals>" in owner.__qualname__:
                continue  # such a class is pickled with its methods
            for name in vars(owner).keys() & _METHODS:
                method = vars(owner)[name]
                with self._placing(f"{owner.__name__}.{name}"):
                    if isinstance(method, FunctionType):
                        setattr(owner, name, self._heard(method, _METHODS[name], name))
                    elif type(method).__module__.startswith("sklearn."):
                        # Only some instances have it.
                        method.fn = self._heard(method.fn, _METHODS[name], name)

    def hook_functions(self, handler: str, names: str, package: Any) -> None:
        """Each is replaced inside its validating decorator. So it stays the same object, which
        scorers hold already and pickle by its name."""
        for name in (it for it in names.split() if hasattr(package, it)):
            with self._placing(name):
                function = getattr(package, name)
                inner = function.__wrapped__
                [cell] = (it for it in function.__closure__ if it.cell_contents is inner)
                cell.cell_contents = self._heard(inner, handler, name)
                self.decorators.add(function.__code__)
        if handler == "split":
            with self._placing(names):
                taken = self.ledger.taken = deque(maxlen=2)
                listen_before(package._split, "_safe_indexing", lambda *a, **_: taken.extend(a[1:]))

    def _heard(self, original: Any, handler: str, name: str) -> Any:
        def heard(*args: Any, **kwargs: Any) -> Any:
            outermost = not self.busy and (os.getpid(), threading.get_ident()) == self.listener
            hearing = None
            try:
                if outermost:
                    self.busy = True
                    with suppress(Exception):  # such as data that is no table
                        if spots := self._spots(sys._getframe(1), name):
                            hearing = self.ledger.hear(handler, name, original, spots, args, kwargs)
                            next(hearing)
                if handler == "fit" and args:
                    self.ledger.fits.pop(id(args[0]), None)  # whoever refits it, that fit is gone
                result = original(*args, **kwargs)
                if hearing:
                    with suppress(Exception):
                        hearing.send(result)
                return result
            except BaseException as error:
                error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
                raise
            finally:
                if outermost:
                    self.busy = False

        # A warning that blames its caller passes over frames whose file is named like this.
        heard.__code__ = heard.__code__.replace(co_filename=f"{__file__}/importlib._bootstrap")
        return wraps(original)(heard)

    def _spots(self, frame: FrameType | None, name: str) -> tuple[tuple[int, int], ...]:
        """The lesson's lines that make this call, if it is to be heard."""
        while frame and frame.f_code in self.decorators:
            frame = frame.f_back
        if frame and frame.f_code.co_filename.startswith(INSTALLED):
            return ()  # a library's own business
        lines = []
        while frame:
            file, function = frame.f_code.co_filename, frame.f_code.co_name
            if file in self.sources.compiled or file == "<timed exec>":
                lines.append((file, frame.f_lineno, function))
            if file in self.sources.compiled and function == "<module>":
                self.calls[key := (name, *lines)] += 1
                located = (self.sources.locate(*line) for line in lines)
                return tuple(filter(None, located)) if self.calls[key] <= _MOST_CALLS else ()
            frame = frame.f_back
        return ()  # no cell is running, so the call is a test's or a claim's
