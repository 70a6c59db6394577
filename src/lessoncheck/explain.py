"""What each rule finds."""

from textwrap import fill, indent

from lessoncheck.model.errors import UsageError
from lessoncheck.rules.registry import RULES, no_such_rule

_WIDTH = 100


def explanation(name: str | None) -> str:
    """One rule in full or, with no name, a line for each."""
    if name is None:
        margin = max(map(len, RULES)) + 2
        rows = (
            fill(f"{rule.name:<{margin}}{rule.finds}", _WIDTH, subsequent_indent=" " * margin)
            for rule in RULES.values()
        )
        return "\n".join([*rows, "", "For more on one: lessoncheck explain RULE"])
    if name not in RULES:
        raise UsageError(no_such_rule(name))
    rule = RULES[name]
    silence = (
        f"To silence it, put `lessoncheck: ignore {name}` in a comment in the cell or paragraph, "
        f'or ignore = ["{name}"] in the configuration.'
    )
    opening = (fill(text, _WIDTH) for text in (f"{name}: {rule.finds}", rule.matters))
    return "\n\n".join([*opening, "Example:", indent(rule.example, "    "), fill(silence, _WIDTH)])
