"""The rules for slips. None needs the lesson to run, and none is sure enough to be `wrong`."""

from collections.abc import Iterator
from functools import partial

from lessoncheck.model.finding import Finding
from lessoncheck.model.rule import Case, Rule


def _check(case: Case) -> Iterator[Finding]:
    # Loaded here, since a check whose findings are all remembered needs none of them.
    from lessoncheck.rules.slips import chains, library_names, mixups, undefined, wrong_labels
    from lessoncheck.rules.slips.slip import cells_of

    cells = cells_of(case.lesson)
    slips = (
        *wrong_labels.check_labels(cells),
        *mixups.check_models(cells),
        *mixups.check_arguments(cells),
        *mixups.check_assignments(cells),
        *undefined.check_defined(case),
        *library_names.check_library_names(case.lesson, cells),
        *chains.check_chains(case.lesson),
    )
    for rule, place, stated, message, suggestion in dict.fromkeys(slips):
        yield Finding(
            lesson=case.lesson.name,
            cell=place.cell,
            line=place.line,
            column=place.column or None,
            rule=rule,
            kind="source",
            verdict="suspect",
            stated=stated,
            message=message,
            suggestion=suggestion,
        )


_rule = partial(Rule, check=_check)

RULES = (
    _rule(
        name="label",
        finds="A printed or plotted label, or a variable's name, that contradicts its expression.",
        matters="The number is right, and the learner takes it for another metric, model or axis.",
        example='print("MSE:", mean_absolute_error(y_test, predicted))',
    ),
    _rule(
        name="threshold",
        finds="A predicted probability that is compared with a number above 1.",
        matters="Every row gets the same class, whatever the model has learnt.",
        example="model.predict_proba(X)[:, 1] > 5",
    ),
    _rule(
        name="unused-model",
        finds="A model that is built and never scored, while its cell scores an earlier one.",
        matters="The score that is shown for the new model is that of the old one.",
        example="forest = RandomForestRegressor()\ncross_val_score(tree, X, y)",
    ),
    _rule(
        name="ignored-argument",
        finds="A function that ignores an argument and reads a global in its place.",
        matters="It works in the lesson, and gives the same result for whatever a learner passes.",
        example="def error(model, X):\n    return model.predict(X_test) - y_test",
    ),
    _rule(
        name="unpacking",
        finds="An unpacking that binds one name twice, or has another order than what is returned.",
        matters="A value is lost, or goes under another's name.",
        example="X_train, y_train, X_test, y_test = train_test_split(X, y)",
    ),
    _rule(
        name="wrong-split",
        finds="A test or validation variable that is made from the training one alone.",
        matters="What the lesson calls a held-out score is measured on the training rows.",
        example="X_test_scaled = scaler.transform(X_train)",
    ),
    _rule(
        name="undefined-name",
        finds="A name that no earlier cell defines, in a lesson that is not run.",
        matters="It lived on in the author's session after a renaming. A learner gets a NameError.",
        example="features = load()\npca.fit(x)",
    ),
    _rule(
        name="library-name",
        finds="A name or parameter in prose that the installed library lacks.",
        matters="It is misspelt or has been removed, so a learner who types it gets an error.",
        example="Use `sklearn.utils.cross_val_score`.",
    ),
    _rule(
        name="chain",
        finds="A false link in a chain of equations or inequalities of plain numbers, in LaTeX.",
        matters="A learner who follows the calculation cannot get from one step to the next.",
        example=r"$\frac{2}{6} = \frac{1}{4} < 0.3$",
    ),
)
