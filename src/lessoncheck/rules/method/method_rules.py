"""The rules of method. They share one watch on scikit-learn."""

from functools import partial

from lessoncheck.model.rule import Rule
from lessoncheck.rules.method.method_findings import check, probes

_rule = partial(Rule, check=check, probes=probes)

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
