"""Differences between two outputs that come from the version of a library, not from the lesson.

Unlike noise, these can be told only with both outputs at hand.
"""

import re

from lessoncheck.text.noise import blank

# Libraries add these remarks to a value, depending on their version and the screen, and authors
# trim them. They are compared when both sides have them.
_REMARKS = (
    r"^(?:Freq: [\w-]+, )?(?:Name: .{1,200}, )?(?:Length: [0-9]+, )?dtype: \w+ *$",
    r"^Freq: [\w-]+, ",
    r"(?<=\]'),\s+freq='[\w-]+'(?=\))",
    r"^\[[0-9]+ rows x [0-9]+ columns\]",
    r",\s+shape=\([0-9, ]+\)",
    r"\bLength: [0-9]+, ",
    r",\s+dtype=int64(?=\))",
    r"^Covariance Type: +nonrobust *$",
    r"^\[1\] Standard Errors assume that .*",
)
# A sign of one version's layout, and what to blank in both texts if only one has the sign.
_LAYOUTS = (
    (r"masked_array\(data =\s", r",|\bdtype=\w+"),  # before NumPy 1.14, its lists had no commas
    # Python 2's plain strings were bytes.
    (r"(?s)\A(?!.*\bb').*dtype='\|S", r"(?<=dtype=')(?:\|S|<U)"),
    # `DataFrame.info` has numbered its columns since pandas 1.
    (r"^ # +Column +Non-Null Count", r"^ # +Column .*\n[- ]+$|^ [0-9]+(?= .* non-null )"),
    # statsmodels has renamed two headings of a summary.
    (r"\[95\.0% Conf\. Int\.\]", r"\[95\.0% Conf\. Int\.\]|\[0\.025 +0\.975\]"),
    (r"^Notes:\n\[1\] ", r"^(?:Notes|Warnings):(?=\n\[1\] )"),
)
_NAME_AT_FOOT = r"^Name: ([^\n]+?), (?=dtype|Length)"
_COUNTS_AT_FOOT = r"^Name: (?:count|proportion), "
_ESTIMATOR = re.compile(r"\s*([A-Z]\w+)\(.*\)\s*", re.DOTALL)
_PARAMETER = re.compile(r"\b(\w+)=([-+\w.]+(?![-+\w.(])|'[^'\n]*'|)")
_FEWEST_DEFAULTS = 3  # StandardScaler has three parameters, and few estimators have fewer


def reconciled(shown: str, observed: str) -> tuple[str, str]:
    """Both texts, with the remarks blanked that only one of them has."""
    for sign, pattern in (*_LAYOUTS, *((remark, remark) for remark in _REMARKS)):
        if _has(shown, sign) != _has(observed, sign):
            shown, observed = blank(shown, pattern, " "), blank(observed, pattern, " ")
    if _has(observed, _COUNTS_AT_FOOT) and not _has(shown, _COUNTS_AT_FOOT):
        # pandas 2 moved the name of a counted column from the foot of the counts to their head.
        for name in set(re.findall(_NAME_AT_FOOT, shown, re.MULTILINE)):
            observed = blank(observed, rf"^{re.escape(name)} *$", " ")
        shown, observed = blank(shown, _NAME_AT_FOOT, " "), blank(observed, _NAME_AT_FOOT, " ")
    return shown, observed


def lists_defaults(shown: str, observed: str) -> bool:
    """Before scikit-learn 0.23, an estimator's repr had every parameter and not only those set."""
    old, new = _ESTIMATOR.fullmatch(shown), _ESTIMATOR.fullmatch(observed)
    if not (old and new and old[1] == new[1]):
        return False
    listed, given = set(_PARAMETER.findall(shown)), set(_PARAMETER.findall(observed))
    names = {name for name, _ in listed}
    for name, value in given - listed:
        is_simple = value and (name, "") not in listed
        if is_simple and (name in names or "..." not in shown):  # a long repr was cut in the middle
            return False
    return len(names - {name for name, _ in given}) >= _FEWEST_DEFAULTS


def _has(text: str, pattern: str) -> bool:
    return re.search(pattern, text, re.MULTILINE) is not None
