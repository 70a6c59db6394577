"""Blank out what differs between two right runs, and nothing that stands beside it.

Every pattern keeps the text's length and lines, so positions stay those of the lesson.
"""

import re
from collections.abc import Collection
from datetime import date
from itertools import takewhile

from lessoncheck.text.escapes import ESCAPE

NOISE = "\ue000"  # a private-use character, left where something was not compared

_AMOUNT = r"(?<![\w.])[0-9]+(?:\.[0-9]*)?(?:e[-+]?[0-9]+)?"
_SECONDS = rf"(?:[0-9]{{1,3}} ?min,? )?{_AMOUNT} ?(?:[nuµμm]?s|secs?|(?:milli|micro)?seconds?)\b"
_TIME_OF_DAY = r"(?<![\w:])[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?:[.,][0-9]+)?"
_INSTANT = rf"(?:[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}[ T]?)?{_TIME_OF_DAY}"
CLOCK_READING = rf"(?:{_INSTANT}|[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}|{_AMOUNT})"
FIGURE = r"<Figure[ (][^<>\n]{0,200}>"
_DURATION_OR_INSTANT = re.compile(rf"{_SECONDS}|{_INSTANT}")
_STRING = r"""(?:'(?:[^'\\\n]|\\.){0,999}'|"[^"\n]{0,999}")"""
_SKLEARN_TIME = r"\b(?:mean_|std_)?(?:fit|score)_time\b"

# A clue that must be in the text, which spares most outputs most patterns, and a regular
# expression. Its groups are blanked or, if it has none, all of it.
Pattern = tuple[str, str]

# Words that a library's run time goes with. They also describe data, so the code has to decide.
RUN_TIME_LABEL = (
    r"(?i:\belapsed(?: time)?|\brun ?time|\b(?:wall|cpu|fit|training|execution) time"
    r"|\btotal(?: time)?=|\b(?:fit|fitting|training|search) took"
    r"|\btime taken|\b(?:done|finished|trained|fitted) in)"
)
RUN_TIMES = ("s", rf"{RUN_TIME_LABEL}[ :=]*+({_SECONDS})")
SKLEARN_TIMES = ("_time", rf"{_SKLEARN_TIME}'?:? *(?:array\()?(\[[-+0-9.e,\s]*\]|{_AMOUNT})")
# Run times in the forms of %time, %timeit, joblib, scikit-learn and statsmodels.
TOOL_TIMINGS: tuple[Pattern, ...] = (
    ("CPU times: ", r"^CPU times: user .*"),
    ("Wall time: ", r"^Wall time: (?:[0-9.]+ ?(?:[nuµμm]?s|min|h)\b ?)+"),
    (" per loop", rf"^{_SECONDS} (?:±|\+-) {_SECONDS} per loop \(mean .{{0,80}} each\)"),
    (" per loop", rf"^[0-9]+ loops?, best of [0-9]+: {_SECONDS} per loop"),
    ("slowest run", r"^The slowest run took .*"),
    ("[Parallel(", r"^\[Parallel\(n_jobs=.*"),
    SKLEARN_TIMES,
    ("Date:", r"^ *Date: +(\w{3}, [0-9]{2} \w{3} [0-9]{4})(?=  .*\n *Time: )"),
    ("Date:", rf"^ *Date: .*  .*\n *Time: +({_TIME_OF_DAY})  "),
)

# What a terminal obeys and does not show: colours, and text that is written over.
_CONTROLS: tuple[Pattern, ...] = (
    ("\x1b", ESCAPE.pattern),
    ("\r", r"^[^\n]*\r(?=[^\r\n])|\r"),
    ("\b", r"\x08+"),
)

# Other spellings of the same value.
_SPELLINGS: tuple[Pattern, ...] = (
    ("<BLANKLINE>", r"<BLANKLINE>"),
    ("Out", r"^Out ?\[[0-9]*\]:"),
    ("riting ", r"\A(Overwriting|Writing) (?=\S+\s*\Z)"),  # %%writefile, on a first or a later run
    ("np.", r"\b(np\.(?:u?int|float|complex|longdouble)[0-9]*\()[^()\n]{1,80}(\))"),
    ("np.", rf"\b(np\.(?:str|bytes)_\()b?{_STRING}(\))"),
    ("np.void", r"\b(np\.void\()\([^\n]{0,999}?\)(, dtype=\[[^\n]{0,999}?\]\))"),
    ("np.", r"\b(np\.)(?:True|False)(_)"),
    ("'>", r"(<(?:class|type) ')[\w.]+('>)"),
    ("dtype=bool", r"(?:True|False)\]*(,\s+dtype=bool)\)"),  # before NumPy 1.14
    ("L", r"(?<=[(\[ ])[0-9]+(L)(?=[,)\]])"),  # Python 2's long integers, as in a shape
    ("u'", r"(?:^|(?<=[(\[{ ]))(u)'"),
    (".", r"\b(?:pandas|sklearn|scipy)\.((?:[a-z_]\w{0,40}\.){1,6})[A-Z]"),  # classes move
    ("64Index", r"\b(U?Int64|Float64)Index[(:]"),
    ("datetime64[", r"\bdatetime64(\[[num]?s\])"),
    ("Length: ", r"(<\w*StringArray>)[^<]{0,9999}?\](\nLength: [0-9]+, dtype: str\w*)"),
    ("dtype=object)", r"(array\()\[(?:'[^'\n]*'|nan|[,\s]){1,9999}\](,\s+dtype=object\))"),
)

_NOISE: tuple[Pattern, ...] = (
    # Figures, and the objects that drawing one returns.
    ("<Figure", FIGURE),
    ("<", r"<(?:matplotlib|mpl_toolkits|seaborn|graphviz|PIL)\.[^<>\n]{0,300}>"),
    ("<IPython.", r"<IPython\.\w+\.display\.[^<>\n]{0,300}>"),
    ("Axes", r"<\w{0,20}Axes\w{0,20}:(?:'[^'\n]{0,300}'|[^<>'\n]){0,300}>"),
    (" artists>", r"<\w{1,20}Container object of [0-9]+ artists>"),
    ("<a list of ", r"<a list of [0-9]+ [\w .]{1,40} objects>"),
    ("<sklearn.", r"<sklearn\.[\w.]{1,100}Display[^<>\n]{0,40}>"),
    ("Styler", r"<pandas\.io\.formats\.style\.Styler[^<>\n]{0,40}>"),
    ("Text(", rf"\bText\([-0-9.e]+, ?[-0-9.e]+, ?{_STRING}\)"),
    ("Subplot(", r"\bAxesSubplot\([-0-9.,;x]+\)"),
    # Addresses. A short hexadecimal number is a value.
    (" at 0x", r"(?: object)? at 0x(?:[0-9a-fA-F]{6,}\b|[0-9a-fA-F]*\.\.\.)"),
    ("<function ", r"<function (__main__\.)?\w+(\([^\n>]{0,300}\))?[ >\ue000]"),
    # Progress bars: tqdm's, then Keras's.
    ("%|", r"^(?:[^\n|]{0,80}: )? *[0-9]{1,3}%\|[^|\n]*\|[^\n\[]{0,40}\[[^\n\]]*\]"),
    ("it [", r"^(?:[^\n|]{0,80}: )?[0-9]+it \[[0-9:]+,[^\n\]]*\]"),
    ("Progress(", r"^\w*Box\(children=\(.*Progress\(.*"),
    ("/step", r"^ *[0-9]+/[0-9]+ ++(?:\[[=>.]+\]|━+)?[- ]*+(?:[0-9]+s[- ]++)?[0-9]+[mu]?s/step"),
    # The lines of `DataFrame.info` that follow the version of pandas and not the data.
    ("memory usage: ", r"^dtypes: .*\nmemory usage: .*"),
)
# The list or array around a figure's parts, once those are gone.
_EMPTIED: tuple[Pattern, ...] = (
    (NOISE, rf"^(?=.*{NOISE})(?:[ \t\[\](),{NOISE}]|array|dtype=object)*+$"),
    (NOISE, rf"^ *{NOISE} *\n( *dtype=object\) *)$"),
)

_WARNING = re.compile(r"(?P<place>\S.{0,500}?:[0-9]+: )\w*Warning: |\w+Warning: ")
_WARNING_SOURCE = re.compile(r"  \S.*[(=].*|  (?:import|from|return) .*")
# A number that ends a line, or stands among a few words. In advice it is part of a long sentence.
_RESULT = re.compile(
    rf"{_AMOUNT}[%\]\s]*$|^\s*(?:\S+\s+){{0,4}}[-\[(]*{_AMOUNT}\S*(?:\s+\S+){{0,3}}$"
)
_LONGEST_WARNING = 20  # lines; scikit-learn's advice on convergence has 11
_STRING_DTYPE = re.compile(
    r"(?:(?<=dtype: )|(?<=  )|(?<=non-null ))object(?= *$)|(?<=dtype=)'object'(?=[,)])",
    re.MULTILINE,
)
_SPARSE_MATRIX = (  # before SciPy 1.14, and since
    r"<(?P<rows>\d+)x(?P<columns>\d+) sparse \w+ of type '<class 'numpy\.(?P<dtype>\w+)'>'\n"
    r"[ \t]+with (?P<stored>\d+) stored elements in (?P<format>[\w ]{1,40}) format>",
    r"<(?P<format>[\w ]{1,40}) sparse \w+ of dtype '(?P<dtype>\w+)'\n"
    r"[ \t]+with (?P<stored>\d+) stored elements and shape \((?P<rows>\d+), (?P<columns>\d+)\)>",
)
_NUMBER = re.compile(_AMOUNT)
_WORD_OR_MARK = re.compile(r"[^\s.…]")


def respelled(text: str) -> str:
    """The text with each value in one of its spellings."""
    for pattern in _SPARSE_MATRIX if " sparse " in text else ():
        text = re.sub(pattern, _as_one_sparse_matrix, text)
    for clue, pattern in (*_CONTROLS, *_SPELLINGS):
        if clue in text:
            text = blank(text, pattern, " ")
    if "dtype" in text.lower():  # pandas 3 calls a column of text "str"
        text = _STRING_DTYPE.sub(lambda m: m[0].replace("object", "str").ljust(len(m[0])), text)
    return text


def without_noise(text: str, timings: Collection[Pattern] = TOOL_TIMINGS) -> str:
    """`timings` are the clock readings to expect, which `find_timings` reads from the code."""
    text = respelled(text)
    if "_time" in text and SKLEARN_TIMES in timings:
        text = _without_time_columns(text)
    for clue, pattern in (*_NOISE, *timings, *_EMPTIED):
        if clue in text:
            text = blank(text, pattern, NOISE)
    return text


def essence(text: str, timings: Collection[Pattern] = TOOL_TIMINGS) -> str:
    """What two right runs have in common: the text without its noise and its padding."""
    return " ".join(without_noise(text, timings).replace(NOISE, " ").split())


def as_displayed(text: str) -> str:
    for _, pattern in _CONTROLS:
        text = re.sub(pattern, "", text, flags=re.MULTILINE)
    return text


def blank(text: str, pattern: str, mark: str) -> str:
    def blanked(match: re.Match[str]) -> str:
        result = match[0]
        for group in range(1, match.re.groups + 1) or (0,):
            start, end = (edge - match.start() for edge in match.span(group))
            if match[group]:
                result = result[:start] + blanks(match[group], mark) + result[end:]
        return result

    return re.sub(pattern, blanked, text, flags=re.MULTILINE)


def blanks(text: str, mark: str = NOISE) -> str:
    return "\n".join(mark.ljust(len(line))[: len(line)] for line in text.split("\n"))


def timestamps_of_run(one: str, other: str) -> Pattern:
    """For an output that varies with the clock. A past date that both runs print is data."""
    steady = set(re.findall(_INSTANT, one)) & set(re.findall(_INSTANT, other))
    data = {stamp[:10] for stamp in steady if "-" in stamp} - {str(date.today())}
    past = "".join(f"(?<!{day}[ T])(?!{day})" for day in data)
    return ":", past + _INSTANT


def without_durations(text: str) -> str:
    return _DURATION_OR_INSTANT.sub(NOISE, text)


def without_warnings(shown: str, printed: str, stderr: str, code: str) -> str:
    """A page shows both streams as one. Blank the lines that belong to the error stream."""
    if not stderr and "Warning: " not in shown:
        return shown
    on_stdout = set(map(wording, printed.split("\n"))) - {""}
    on_stderr = {line.strip() for line in stderr.split("\n")}
    lines = shown.split("\n")

    def is_result(line: str) -> bool:
        is_quoted = line.strip() in on_stderr or line.strip() in code
        return wording(line) in on_stdout or (not is_quoted and bool(_RESULT.search(line)))

    warning_ends = -1
    for index, line in enumerate(lines):
        if wording(line) in on_stdout:
            continue
        if warning := _WARNING.match(line):
            # Only a warning that gives its place goes on, and it ends by quoting the code there.
            rest = lines[index + 1 : index + _LONGEST_WARNING] if warning["place"] else []
            rest = list(takewhile(lambda later: not is_result(later), rest))
            ends = (n for n, later in enumerate(rest, 1) if _WARNING_SOURCE.fullmatch(later))
            warning_ends = index + next(ends, 0)
        if index <= warning_ends or line.strip() in on_stderr:
            lines[index] = blanks(line)
    return "\n".join(lines)


def wording(line: str) -> str:
    return _NUMBER.sub("0", " ".join(line.split()))


def has_substance(quiet: str) -> bool:
    """Whether anything is left to compare. The label of a timing or an address does not count."""
    return any(
        (_NUMBER if NOISE in line else _WORD_OR_MARK).search(line) for line in quiet.split("\n")
    )


def _as_one_sparse_matrix(match: re.Match[str]) -> str:
    first, _, second = match[0].partition("\n")
    shape = "sparse_{rows}x{columns}_{dtype}".format_map(match.groupdict())
    stored = "stored_{stored} {format}".format_map(match.groupdict())
    return f"{shape.ljust(len(first))}\n{stored.ljust(len(second))}"


def _without_time_columns(text: str) -> str:
    """Blank scikit-learn's timings in a frame, where each value ends under its heading's end."""
    lines = text.split("\n")
    ends: list[int] = []
    for index, line in enumerate(lines):
        headings = [match.end() for match in re.finditer(rf"(?<=  ){_SKLEARN_TIME}", line)]
        if headings or not line.strip():
            ends = headings
            continue
        for number in _NUMBER.finditer(line) if ends else ():
            if number.end() in ends:
                line = line[: number.start()] + blanks(number[0]) + line[number.end() :]
        lines[index] = line
    return "\n".join(lines)
