"""The sequences that a terminal obeys and does not show, such as colours and links."""

import re

# It matches no bracket or quote, so that it is safe on rendered HTML too.
ESCAPE = re.compile(r"""\x1b(?:\[[0-9:;?]*[@A-Za-z~]|\][^\x07\x1b\n<>"']*(?:\x07|\x1b\\))""")


def without_escapes(text: str) -> str:
    return ESCAPE.sub("", text)
