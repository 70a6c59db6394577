"""Statements that no code can decide."""

from lessoncheck import untestable

UNTESTABLE = (
    untestable(
        "produce.introduction",
        "The opening says what the level will cover.",
        at="Machine Learning Fundamentals",
        reason="It is a preview. Each fact in it is checked where the lesson makes its case.",
    ),
    untestable(
        "produce.task-types",
        "Predicting a category is called classification, and predicting a number regression.",
        at="the labels are categories",
        reason="It gives two tasks their names.",
    ),
    untestable(
        "produce.practice-links",
        "Each section ends with the names of exercises.",
        at="From Survey Records",
        reason="Only the titles are in the text, not the exercises.",
    ),
    untestable(
        "produce.learning-as-search",
        "Any learner can be seen as picking, from a set of rules, the one that scores highest.",
        at="Look at what just happened",
        reason="It is a way to look at the field, and predicts no result.",
    ),
    untestable(
        "produce.checklist",
        "The lesson closes with what a reader should now be able to do.",
        at="Arrange a supervised dataset",
        reason="These are goals for the reader.",
    ),
)
