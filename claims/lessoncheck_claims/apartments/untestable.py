"""Statements that no code can decide."""

from lessoncheck import untestable

UNTESTABLE = (
    untestable(
        "apartments.goals-and-prerequisites",
        "What the reader will learn, and should know already.",
        at="After this lesson",
        reason="These are aims for the reader, not facts about data.",
    ),
    untestable(
        "apartments.learning-from-examples",
        "Why learning from data beats writing rules, and where it is used.",
        at="hand-crafting deterministic rules",
        reason="It motivates the subject and cites a textbook.",
    ),
    untestable(
        "apartments.exam-analogy",
        "A model that memorises is like a student who knows the exam paper.",
        at="a single math exam",
        reason="It is a comparison with people.",
    ),
    untestable(
        "apartments.families-of-learning",
        "How the field and its branches are named.",
        at="concentric concepts",
        reason="The division into families is a convention.",
    ),
    untestable(
        "apartments.problem-types",
        "Tasks are called regression or classification after their label.",
        at="Supervised learning: given",
        reason="It introduces names and gives examples of their use.",
    ),
    untestable(
        "apartments.workflow-steps",
        "The stages of a supervised project.",
        at="structured sequence of stages",
        reason="It recommends a way of working.",
    ),
    untestable(
        "apartments.browser-runtime",
        "How much the page downloads before it can run code.",
        at="first run downloads Python",
        reason="It concerns the web page, of which only the text is at hand.",
    ),
    untestable(
        "apartments.typical-dataset-size",
        "Datasets in real use are usually huge.",
        at="Real-world machine learning applications",
        reason="It would take a survey of real projects.",
    ),
    untestable(
        "apartments.quiz-loan-type",
        "Which kind of task it is to predict repayment.",
        at="A bank wants",
        reason="The question asks for a name, and no answer is marked.",
    ),
    untestable(
        "apartments.quiz-customer-groups",
        "Which kind of task it is to group customers without labels.",
        at="the purchase history",
        reason="The question asks for a name, and no answer is marked.",
    ),
    untestable(
        "apartments.summary",
        "The lesson's main points again.",
        at="extract predictive rules",
        reason="It repeats the terms and the advice given earlier.",
    ),
    untestable(
        "apartments.further-reading",
        "Books and pages to read next.",
        at="Further reading:",
        reason="Checking a citation takes the cited work.",
    ),
)
