"""The rules of method. They share one watch on scikit-learn."""

import re
from collections.abc import Iterator
from functools import partial

from lessoncheck.model.finding import Finding
from lessoncheck.model.lesson import Lesson
from lessoncheck.model.rule import Case, Rule
from lessoncheck.model.run import Probe
from lessoncheck.model.settings import Settings
from lessoncheck.run.job import runnable

_MENTIONS = {
    "statistics": r"(mean|average|median|mode|std|var|min|max|ptp|describe|zscore)\b",
    "search scores": r"best_score_|mean_test_score",
}


def _probes(lesson: Lesson, settings: Settings) -> Iterator[Probe]:
    source = "\n".join(code.source for _, code in runnable(lesson))
    if re.search(r"sklearn|\.fit\w*\(", source):
        mentions = [name for name, pattern in _MENTIONS.items() if re.search(pattern, source)]
        function = "lessoncheck.run.worker.observe.scikit_hooks:watch"
        # It is optional so that repeats go without it: chance decides no fault of method.
        yield Probe("method", 0, function, mentions, optional=True, watches=True)


def _check(case: Case) -> Iterator[Finding]:
    if seen := case.run.answers.get("method"):
        from lessoncheck.rules.method.method_findings import findings_in  # most checks need none

        yield from findings_in(case.lesson, seen)


_rule = partial(Rule, check=_check, probes=_probes)

RULES = (
    _rule(
        name="leak",
        finds="Scaling, filling, selection or a search that learns from rows later held out.",
        matters="The score no longer tells how the model does on new rows. Scaling seldom moves it "
        "much, but learners copy the pattern, and selection can make noise look like skill.",
        example="X = StandardScaler().fit_transform(X)\nX_train, X_test = train_test_split(X)",
    ),
    _rule(
        name="refit-on-test",
        finds="A transformer that is fitted again on the test rows.",
        matters="The model then gets test rows on another scale than the one it learned. Call "
        "`transform` on them.",
        example="X_train = scaler.fit_transform(X_train)\nX_test = scaler.fit_transform(X_test)",
    ),
    _rule(
        name="skipped-transform",
        finds="A transformer that is applied to the training rows or the scored rows, not both.",
        matters="The model gets numbers that mean something else than those it learned from.",
        example="model.fit(scaler.fit_transform(X_train), y_train)\nmodel.score(X_test, y_test)",
    ),
    _rule(
        name="fit-on-test",
        finds="A model that is fitted on the test rows that then score it.",
        matters="What is shown as a test score is a training score, which rewards memorising.",
        example="model.fit(X, y)\nmodel.score(X_test, y_test)",
    ),
    _rule(
        name="chosen-on-test",
        finds="A winner that is chosen by its score on the test rows.",
        matters="The best of many scores is partly luck, so it overstates the winner. Choose by "
        "cross-validation or on a validation set.",
        example="scores = [knn(k).fit(X_train, y_train).score(X_test, y_test) for k in ks]\n"
        "best_k = ks[np.argmax(scores)]",
    ),
    _rule(
        name="swapped-metric",
        finds="Predictions that are passed as the truth, to a metric where the order matters.",
        matters="Precision and recall change places, and R² becomes another number.",
        example="recall_score(predictions, y_test)",
    ),
    _rule(
        name="nan-scores",
        finds="Scores that are all NaN.",
        matters="scikit-learn only warns when scoring fails, so the lesson goes on with no result.",
        example='cross_val_score(model, X, y, scoring="r2", cv=LeaveOneOut())',
    ),
)
