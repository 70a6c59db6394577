"""What each rule finds, for the terminal and for the manual."""

from textwrap import fill, indent

from lessoncheck.model.errors import UsageError
from lessoncheck.model.rule import Rule
from lessoncheck.rules.registry import RULES

_WIDTH = 100


def rule_named(name: str) -> Rule:
    if name not in RULES:
        raise UsageError(f"There is no rule '{name}'. The rules are: {', '.join(RULES)}.")
    return RULES[name]


def explanation(name: str | None) -> str:
    """One rule in full or, with no name, a line for each."""
    if name is None:
        margin = max(map(len, RULES)) + 2
        rows = (
            fill(f"{rule.name:<{margin}}{rule.finds}", _WIDTH, subsequent_indent=" " * margin)
            for rule in RULES.values()
        )
        return "\n".join([*rows, "", "For more on one: lessoncheck explain RULE"])
    rule = rule_named(name)
    silence = (
        f"To silence it, put `lessoncheck: ignore {name}` in a comment in the cell or paragraph, "
        f'or ignore = ["{name}"] in the configuration.'
    )
    opening = (fill(text, _WIDTH) for text in (f"{name}: {rule.finds}", rule.matters))
    return "\n\n".join([*opening, "Example:", indent(rule.example, "    "), fill(silence, _WIDTH)])


def manual_section() -> str:
    """The list in docs/rules.md, which a test holds to this."""
    return "\n".join(
        f"### `{rule.name}`\n\n{fill(f'{rule.finds} {rule.matters}', _WIDTH)}\n\n"
        + indent(rule.example, "> ", lambda _: True).replace("<", "&lt;")
        + "\n"
        for rule in RULES.values()
    )
