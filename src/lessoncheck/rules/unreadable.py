"""The rule for a lesson that cannot be checked at all."""

from lessoncheck.model.rule import Rule

RULE = Rule(
    name="unreadable",
    finds="A file that cannot be read as a lesson, or cannot be changed safely.",
    matters="Nothing in it was checked. The finding names the cause.",
    example="A notebook with the marks of a merge conflict in its JSON.",
    check=None,
    stops_fix=True,
)
