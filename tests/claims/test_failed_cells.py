"""A failed cell blocks the claims that depend on it, and no others."""

CLAIMS = """\
from lessoncheck import claim, equals

def size(lesson):
    return len(lesson.rows)

@claim("apart", "Reads what no failure touched.", at="are {n} rows")
def apart(n, lesson):
    return equals(n, len(lesson.names))

@claim("stale", "Reads what the failed cell should have changed.", at="are {n} rows")
def stale(n, lesson):
    return equals(n, len(lesson.rows))

@claim("missing", "Reads what it should have defined.", at="are {n} rows")
def missing(n, lesson):
    return equals(n, lesson.total)

@claim("called", "Reads it through a function.", at="are {n} rows")
def called(n, lesson):
    return equals(n, lesson.count())

@claim("passed", "Hands the lesson on.", at="are {n} rows")
def passed(n, lesson):
    return equals(n, size(lesson))

@claim("pure", "Reads nothing.", at="are {n} rows")
def pure(n):
    return equals(n, 4)
"""


def test_only_the_claims_that_depend_on_a_failed_cell_are_unchecked(project):
    project.page(
        ("names = 'abc'\nrows = [1, 2]\ndef count():\n    return len(rows)",),
        ("rows.append(typo)\ntotal = len(rows)",),
        "There are 3 rows.",
    )
    project.write("claims/lesson.py", CLAIMS)
    findings = project.check("lesson.md", "--claims", "claims")[1]
    assert {it["claim"]: it["verdict"] for it in findings if it["claim"]} == {
        "apart": "holds",
        "pure": "wrong",
        **dict.fromkeys(["stale", "missing", "called", "passed"], "unchecked"),
    }
