"""Tell a package installer's messages from the results that a cell shows beside them."""

import re

from lessoncheck.text.noise import as_displayed, blanks, wording

_MENTIONS_INSTALL = re.compile(r"install|\b(?:pip|uv|conda|mamba|apt)\b")
# The lines with which an installer's messages can begin or end.
_MESSAGE = re.compile(
    r"Requirement already |Collecting \S|Successfully (?:(?:un)?installed|built) |Obtaining \S+:"
    r"|Looking in (?:indexes|links)|Defaulting to user install|Processing \S*[/.]|\[notice\]"
    r"|Note: you may need to restart|Found existing installation|Installing collected "
    r"|(?:WARNING|ERROR|DEPRECATION): .*(?:pip|[pP]ackage|installed|distribution)"
    r"|You (?:are using pip|should consider upgrading)|.* which is (?:incompatible|not installed)\."
    r"| *[━╸╺|█▏▎▍▌▋▊▉ ]{9}.*[0-9] ?[kMG]?B\b| *(?:Downloading|Using cached) \S+ \("
    r"|  (?:Preparing|Building|Installing|Getting) .* \.\.\. "
    # uv, conda, apt and npm
    r"|Using Python [0-9.]+ environment|(?:(?:Uni|I)nstalled|Audited|Resolved) \d+ package"
    r"| [-+~] [\w.-]+==|Channels:|Retrieving notices|Solving environment|Fetching package "
    r"|Executing transaction|# All requested packages|Reading package lists|(?:Hit|Get|Ign):\d+ "
    r"|Building dependency tree|Reading state information|\d+ upgraded, \d+ newly|Setting up \S+ \("
    r"|Processing triggers for|Selecting previously unselected|\d+ packages? can be upgraded"
    r"|All packages are up to date|/sbin/ldconfig|[WE]: |added \d+ packages?|found \d+ vulnerab"
)


def without_installer_lines(shown: str, printed: str, code: str) -> str:
    """No install is run, so a line with the wording of a printed one is the lesson's own."""
    if not _MENTIONS_INSTALL.search(code):
        return shown
    lines, own = shown.split("\n"), set(map(wording, printed.split("\n")))
    foreign = [at for at, line in enumerate(lines) if wording(line) not in own]
    messages = [at for at in foreign if _MESSAGE.match(as_displayed(lines[at]))]
    for at in foreign if messages else ():
        if messages[0] <= at <= messages[-1]:
            lines[at] = blanks(lines[at])
    return "\n".join(lines)
