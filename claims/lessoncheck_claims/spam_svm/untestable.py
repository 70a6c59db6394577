"""Statements that no code can decide."""

from lessoncheck import untestable

UNTESTABLE = (
    untestable(
        "spam-svm.front-matter",
        "The chapter opens with a greeting and its aims.",
        at="Chapter ... Introduction",
        reason="It says what is to come, and nothing about data or models.",
    ),
    untestable(
        "spam-svm.samuel-coined-term",
        "The field got its name from Arthur Samuel, largely for publicity.",
        at="Arthur Samuel",
        reason="Only historical sources can settle who chose a name, and why.",
    ),
    untestable(
        "spam-svm.definition-and-recipe",
        "Machine learning is defined as collecting data, fitting a model and applying it.",
        at="A practical working definition",
        reason="It fixes what the chapter means by a term.",
    ),
    untestable(
        "spam-svm.four-learning-types",
        "Learning is sorted into four kinds, by the data that each one uses.",
        at="main flavors",
        reason="How to divide the field is a convention, and other texts divide it otherwise.",
    ),
    untestable(
        "spam-svm.supervised-terms",
        "Supervised data consists of feature vectors with labels, like flashcards.",
        at="In supervised learning the dataset",
        reason="It introduces vocabulary, with a comparison to make it vivid.",
    ),
    untestable(
        "spam-svm.album-analogy",
        "Learning without labels is like grouping photographs that have no captions.",
        at="pile of mixed photos",
        reason="A comparison with everyday life has no result to compute.",
    ),
    untestable(
        "spam-svm.kmeans-windows-warning",
        "A warning about a memory leak is shown under the k-means cell.",
        at="UserWarning: KMeans",
        reason="The library warns only on Windows with MKL, so this describes the author's setup.",
    ),
    untestable(
        "spam-svm.example-corpus",
        "The walk-through supposes a large set of labelled emails.",
        at="Collect, say",
        reason="The emails are imaginary, and any number of them would serve.",
    ),
    untestable(
        "spam-svm.pac-name",
        "The theory of when learning succeeds is known as PAC learning.",
        at="The formal study",
        reason="It gives a theory's name. What that theory needs is checked with exercise 8.",
    ),
    untestable(
        "spam-svm.next-chapter",
        "The chapter points to the next one, and introduces its exercises.",
        at="Notation and Definitions",
        reason="It guides the reader to text that is not part of this lesson.",
    ),
    untestable(
        "spam-svm.exercise-2-recipe",
        "The reader is to match the spam example to the steps of the recipe.",
        at="in your own words",
        reason="The answer is free prose.",
    ),
    untestable(
        "spam-svm.exercise-3-types",
        "The reader is to name the kind of learning in each of four cases.",
        at="For each scenario",
        reason="The lesson gives no answers, and they follow from definitions, not from data.",
    ),
)
