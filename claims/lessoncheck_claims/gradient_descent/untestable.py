"""Statements that no code can decide."""

from lessoncheck import untestable

UNTESTABLE = (
    untestable(
        "gradient-descent.samuel-quotation",
        "A definition of machine learning, credited to Arthur Samuel.",
        at="the field of study",
        reason="Who said what is a matter for the sources, and the lesson cites none.",
    ),
    untestable(
        "gradient-descent.keyword-rules",
        "A spam filter made of written rules soon needs too many.",
        at="building a spam filter",
        reason="It motivates the subject, and names no size at which rules fail.",
    ),
    untestable(
        "gradient-descent.example-dataset",
        "The first step of learning is to gather labelled examples, such as emails.",
        at="the machine learning process",
        reason="The emails are only supposed; the lesson has none.",
    ),
    untestable(
        "gradient-descent.feature-examples",
        "What serves as a feature for each kind of data.",
        at="Features translate",
        reason="It lists customary choices, and says nothing of how well they work.",
    ),
    untestable(
        "gradient-descent.hill-analogy",
        "Training pictured as a walk down a hill.",
        at="Now that we have",
        reason="It gives a mental picture; each move in it is checked separately.",
    ),
    untestable(
        "gradient-descent.stop-on-iteration-cap",
        "A limit on the number of steps is another reason to stop.",
        at="max iterations",
        reason="It is a choice left to the programmer, with no result promised.",
    ),
)
