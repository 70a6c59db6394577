"""Statements that no code can decide."""

from lessoncheck import untestable

UNTESTABLE = (
    untestable(
        "houses.front-matter",
        "The chapter's title, aims and length.",
        at="Ch 6: Introduction",
        reason="It describes the page and not the subject.",
    ),
    untestable(
        "houses.rules-versus-examples",
        "Some things are easier to show by example than to spell out as rules.",
        at="examples instead of explicit",
        reason="It argues by a comparison with how children learn.",
    ),
    untestable(
        "houses.types-of-learning",
        "The branches of the field, by the feedback that each has.",
        at="main branches of ML",
        reason="The division into branches is a convention.",
    ),
    untestable(
        "houses.quiz-scenarios",
        "Three tasks, and the kind of learning that each calls for.",
        at="customer will churn",
        reason="The answers are names, which only usage can settle.",
    ),
    untestable(
        "houses.line-analogy",
        "Regression pictured as drawing a line through scattered points.",
        at="through messy data",
        reason="It gives a mental picture; that the line is the best one is checked separately.",
    ),
    untestable(
        "houses.market-rate",
        "The price of extra floor space in real housing markets.",
        at="In most markets",
        reason="It would take sales figures from many markets, and the lesson cites none.",
    ),
    untestable(
        "houses.summary",
        "The lesson's main points again.",
        at="Summary¶",
        reason="It repeats terms; its lines on the pipeline and the split are checked separately.",
    ),
    untestable(
        "houses.common-mistakes",
        "Split first, and never score on the training rows.",
        at="Common mistakes:",
        reason="It recommends a way of working.",
    ),
)
