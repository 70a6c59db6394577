"""The rules for slips. None needs the lesson to run, and none is sure enough to be `wrong`."""

from collections.abc import Callable, Iterable
from functools import cache

from lessoncheck.model.finding import Finding
from lessoncheck.model.rule import Case, Rule
from lessoncheck.rules.slips.library_names import check_library_names
from lessoncheck.rules.slips.mixups import check_arguments, check_assignments, check_models
from lessoncheck.rules.slips.slip import Slip
from lessoncheck.rules.slips.undefined import check_defined
from lessoncheck.rules.slips.wrong_labels import check_labels


@cache  # rules that share a search must share its check
def _reporting(search: Callable[[Case], Iterable[Slip]]) -> Callable[[Case], list[Finding]]:
    return lambda case: [
        Finding(
            lesson=case.lesson.name,
            cell=slip.place.cell,
            line=slip.place.line,
            column=slip.place.column or None,
            rule=slip.rule,
            kind="source",
            verdict="suspect",
            stated=slip.stated,
            message=slip.message,
            suggestion=slip.suggestion,
        )
        for slip in dict.fromkeys(search(case))
    ]


def _check_chains(case: Case) -> Iterable[Slip]:
    from lessoncheck.rules.slips.chains import check_chains  # it loads the rules for numbers

    return check_chains(case)


RULES = (
    Rule(
        name="label",
        finds="A printed or plotted label, or a variable's name, that contradicts its expression.",
        matters="The number is right, and the learner takes it for another metric, model or axis.",
        example='print("MSE:", mean_absolute_error(y_test, predicted))',
        check=_reporting(check_labels),
    ),
    Rule(
        name="threshold",
        finds="A predicted probability that is compared with a number above 1.",
        matters="Every row gets the same class, whatever the model has learnt.",
        example="model.predict_proba(X)[:, 1] > 5",
        check=_reporting(check_labels),
    ),
    Rule(
        name="unused-model",
        finds="A model that is built and never scored, while its cell scores an earlier one.",
        matters="The score that is shown for the new model is that of the old one.",
        example="forest = RandomForestRegressor()\ncross_val_score(tree, X, y)",
        check=_reporting(check_models),
    ),
    Rule(
        name="ignored-argument",
        finds="A function that ignores an argument and reads a global in its place.",
        matters="It works in the lesson, and gives the same result for whatever a learner passes.",
        example="def error(model, X):\n    return model.predict(X_test) - y_test",
        check=_reporting(check_arguments),
    ),
    Rule(
        name="unpacking",
        finds="An unpacking that binds one name twice, or has another order than what is returned.",
        matters="A value is lost, or goes under another's name.",
        example="X_train, y_train, X_test, y_test = train_test_split(X, y)",
        check=_reporting(check_assignments),
    ),
    Rule(
        name="wrong-split",
        finds="A test or validation variable that is made from the training one alone.",
        matters="What the lesson calls a held-out score is measured on the training rows.",
        example="X_test_scaled = scaler.transform(X_train)",
        check=_reporting(check_assignments),
    ),
    Rule(
        name="undefined-name",
        finds="A name that no earlier cell defines, in a lesson that is not run.",
        matters="It lived on in the author's session after a renaming. A learner gets a NameError.",
        example="features = load()\npca.fit(x)",
        check=_reporting(check_defined),
    ),
    Rule(
        name="library-name",
        finds="A name or parameter in prose that the installed library lacks.",
        matters="It is misspelt or has been removed, so a learner who types it gets an error.",
        example="Use `sklearn.utils.cross_val_score`.",
        check=_reporting(check_library_names),
    ),
    Rule(
        name="chain",
        finds="A false link in a chain of equations or inequalities of plain numbers, in LaTeX.",
        matters="A learner who follows the calculation cannot get from one step to the next.",
        example=r"$\frac{2}{6} = \frac{1}{4} < 0.3$",
        check=_reporting(_check_chains),
    ),
)
