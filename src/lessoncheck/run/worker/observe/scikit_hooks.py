"""Hear the lesson's own calls of scikit-learn, without changing what they do or say."""

import sys
import threading
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial, wraps
from types import FrameType, FunctionType
from typing import Any

from lessoncheck.run.journal import Event
from lessoncheck.run.worker.observe.listeners import listen_before, once_imported
from lessoncheck.run.worker.observe.untraceable import INSTALLED
from lessoncheck.run.worker.tracebacks import Sources

# What is watched, under the name of the `Ledger` method that hears of it.
_METHODS = {
    "fit": "fit fit_transform fit_predict partial_fit",
    "transform": "transform",
    "predict": "predict predict_proba decision_function score",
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
_DECORATORS = ("wrapper", "wrapped", "out", "inner_f")  # scikit-learn's, around what is watched
_MOST_CALLS = 30  # from one line. The later rounds of a loop repeat the method of the first.


def watch(shell: Any, mentions: list[str]) -> Callable[[], list[Event]]:
    hooks = _Hooks(shell.sources, mentions)
    once_imported("sklearn.base", hooks.watch_estimators)
    for (package, handler), names in _FUNCTIONS.items():
        once_imported(f"sklearn.{package}", partial(hooks.watch_functions, handler, names))
    return hooks.answer


class _Hooks:
    def __init__(self, sources: Sources, mentions: list[str]) -> None:
        self.sources, self.mentions = sources, mentions
        self.ledger: Any = None
        self.busy = False  # only the outermost call counts, so a pipeline or a search is one step
        self.thread = threading.get_ident()
        self.calls: Counter[object] = Counter()
        self.classes: set[type] = set()

    def answer(self) -> list[Event]:
        self.busy = True
        return self.ledger.judge.faults(self.sources) if self.ledger else []

    def watch_estimators(self, base: Any) -> None:
        from lessoncheck.run.worker.observe.scikit_ledger import Ledger  # it needs NumPy

        def subclassed(new: type, /, **options: Any) -> None:
            before.__get__(None, new)(**options)
            self._watch_class(new)

        self.ledger = Ledger(self.mentions)
        with suppress(AttributeError):  # a local package of that name
            pending = [base.BaseEstimator]
            owners = map(vars, base.BaseEstimator.__mro__)
            before = next(it["__init_subclass__"] for it in owners if "__init_subclass__" in it)
            base.BaseEstimator.__init_subclass__ = classmethod(subclassed)
            while pending:
                self._watch_class(known := pending.pop())
                pending += known.__subclasses__()

    def _watch_class(self, estimator: type) -> None:
        for owner in set(estimator.__mro__) - self.classes:
            self.classes.add(owner)
            if owner.__module__ == "__main__" or "<locals>" in owner.__qualname__:
                continue  # such a class is pickled with its methods
            for handler, names in _METHODS.items():
                for name in vars(owner).keys() & names.split():
                    method = vars(owner)[name]
                    if isinstance(method, FunctionType):
                        setattr(owner, name, self._heard(method, handler, name))
                    elif hasattr(method, "fn"):  # one that only some instances have
                        method.fn = self._heard(method.fn, handler, name)

    def watch_functions(self, handler: str, names: str, package: Any) -> None:
        """Each is replaced inside its validating decorator. So it stays the same object, which
        scorers hold already and pickle by its name."""
        for name in names.split():
            with suppress(AttributeError, ValueError):  # another release of scikit-learn
                function = getattr(package, name)
                while not hasattr(function.__wrapped__, "_skl_parameter_constraints") or hasattr(
                    function.__wrapped__, "__wrapped__"
                ):
                    function = function.__wrapped__
                cell = function.__closure__[function.__code__.co_freevars.index("func")]
                cell.cell_contents = self._heard(cell.cell_contents, handler, name)
        if handler == "split":
            with suppress(AttributeError):
                taken = self.ledger.taken = deque(maxlen=2)  # the positions of the two parts
                listen_before(package._split, "_safe_indexing", lambda *a, **_: taken.extend(a[1:]))

    def _heard(self, original: Any, handler: str, name: str) -> Any:
        def heard(*args: Any, **kwargs: Any) -> Any:
            outermost = not self.busy and threading.get_ident() == self.thread
            then = None
            try:
                if outermost:
                    self.busy = True
                    then = self._before(original, handler, name, args, kwargs)
                if handler == "fit" and args:
                    self.ledger.fits.pop(id(args[0]), None)  # whoever refits it, that fit is gone
                result = original(*args, **kwargs)
                if then:
                    with suppress(Exception), self.ledger.quietly():
                        then(result)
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

    def _before(self, original: Any, handler: str, name: str, args: Any, kwargs: Any) -> Any:
        """What is to be done with the call's result, if anything."""
        if lines := self._lesson_lines(sys._getframe(2)):
            self.calls[lines, name] += 1
            if self.calls[lines, name] <= _MOST_CALLS:
                with suppress(Exception), self.ledger.quietly():
                    return self.ledger.hear(handler, name, original, lines, args, kwargs)
        return None

    def _lesson_lines(self, frame: FrameType | None) -> tuple[tuple[str, int, str], ...]:
        """From the innermost out. There are none if the call is a library's own business."""
        lines, is_direct = [], False
        while frame:
            file, function = frame.f_code.co_filename, frame.f_code.co_name
            if not is_direct and file.startswith(INSTALLED):
                if function not in _DECORATORS:
                    break
            else:
                is_direct = True
            if file in self.sources.compiled or file == "<timed exec>":
                lines.append((file, frame.f_lineno, function))
                if function == "<module>" and file in self.sources.compiled:
                    break
            frame = frame.f_back
        return tuple(lines)
