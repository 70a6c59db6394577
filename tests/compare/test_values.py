"""One shown text against one printed text: what is noise, and what must never pass as noise."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessoncheck.rules.outputs.allowances import Allowances
from lessoncheck.rules.outputs.compare_text import compare_text
from lessoncheck.rules.outputs.output_findings import verdict_of
from lessoncheck.text.closeness import closeness, restated
from lessoncheck.text.noise import RUN_TIMES, TOOL_TIMINGS, without_noise

WRAPPED = """\
   height  weight  \\
0     1.5      60   
1     1.8      81   

   age  city  
0   31  Oslo  
1   47  Lima  """  # noqa: W291
UNWRAPPED = (
    "   height  weight  age  city\n0     1.5      60   31  Oslo\n1     1.8      81   47  Lima"
)
NARROW = "   height  ...  city\n0     1.5  ...  Oslo\n1     1.8  ...  Lima\n\n[2 rows x 4 columns]"
SCORES = "   fit_time  score_time  test_score\n0  {}    {}        {}"
OLD_SPARSE = (
    "<3x4 sparse matrix of type '<class 'numpy.int64'>'\n"
    "\twith 6 stored elements in Compressed Sparse Row format>"
)
NEW_SPARSE = (
    "<Compressed Sparse Row sparse matrix of dtype 'int64'\n"
    "\twith 6 stored elements and shape (3, 4)>"
)
SUMMARY = "Date:     {}   Prob (F):  0.02\nTime:             {}   Log-Likelihood:  {}"
OLD_INFO = "Int64Index: 9 entries, 0 to 9\nage 9 non-null int64\ncity {} non-null object\ndtypes:"
NEW_INFO = (
    "Index: 9 entries, 0 to 9\n #   Column  Non-Null Count  Dtype\n---  ------  -------  ---\n"
    " 0   age     9 non-null      int64\n 1   city    8 non-null      str\ndtypes:"
)
ASSUMED = "[1] Standard Errors assume that all is well."
OLD_FIT = "Df Model: 1\n coef [95.0% Conf. Int.]\nx 1.5 {} 2.0"
NEW_FIT = (
    "Df Model: 1\nCovariance Type:  nonrobust  \n coef [0.025   0.975]\nx 1.5 1.0 2.0\n\n"
    f"Notes:\n{ASSUMED}"
)
OLD_ESTIMATOR = "Ridge(alpha={}, copy_X=True, fit_intercept=True,\n      max_iter=None, tol=0.001)"


def verdict(shown, observed):
    allowed = Allowances(timings=(*TOOL_TIMINGS, RUN_TIMES), uses_sklearn=True)
    return verdict_of(compare_text(shown, observed, allowed))


@pytest.mark.parametrize(
    ("shown", "observed"),
    [
        ("0.5", "np.float64(0.5)"),
        ("{'k': [3, True, 'a']}", "{'k': [np.int64(3), np.True_, np.str_('a')]}"),
        ("0.3", "0.30000000000000004"),
        ("0.667", "0.6666666666666666"),
        ("{'a': 0.333}", "{'a': 0.3333333333333333}"),
        ("1.23e-05", "0.000012345"),
        ("0.900", "0.9004"),
        ("5", "5.0"),
        ("['fit at 0x7f3a2c1d', 3]", "['fit at 0x10b2e5f70', 3]"),
        ("array([ True, False], dtype=bool)", "array([ True, False])"),
        ("array([[ True],\n [False]],\n dtype=bool)", "array([[ True],\n [False]])"),
        ("(3L, 1L)", "(3, 1)"),
        ("[u'a', u'b']", "['a', 'b']"),
        ("<type 'int'>", "<class 'int'>"),
        ("Writing rows.txt", "Overwriting rows.txt"),
        ("-0.0", "0.0"),
        ("−4.46", "-4.46"),
        ("[0.1234567 ]", "[0.1234567]"),
        ("array([ 1.,  2.])", "array([1., 2.])"),
        ("[1, 2,\n 3]", "[1,\n 2,\n 3]"),
        ("[1.+2.j]", "[1. +2.j]"),
        ("[nan 1.]", "[nan  1.]"),
        ("{'pear', 'fig', 'plum'}", "{'fig', 'plum', 'pear'}"),
        ("{'k': {2, 10}}", "{'k': {10, 2}}"),
        ("{'a:b', 'c, d'}", "{'c, d', 'a:b'}"),
        ("{(1, 'a'), (2, 'b')}", "{(2, 'b'), (1, 'a')}"),
        ("<Tree object at 0x7f3a2c1d> 3", "<Tree at 0x10b2e5f70> 3"),
        ("<Tree object at 0x...> 3", "<Tree object at 0x10b2e5f70> 3"),
        ("<class 'int'>", "int"),
        ("4\n<Figure size 432x288 with 1 Axes>", "4\n<Figure size 640x480 with 1 Axes>"),
        ("4", "4\nText(0.5, 0, 'depth')"),
        ("4\n[<matplotlib.lines.Line2D at 0x7f3a2c1d>]", "4"),
        (
            "4\n<AxesSubplot:xlabel='x'>",
            "4\narray([[<Axes: title={'center': 'a>b'}>,\n <Axes: >]],\n dtype=object)",
        ),
        (
            "4\nWall time: 58 s",
            "4\nCPU times: user 1min 2s, sys: 3 ms, total: 1min 2s\nWall time: 1min 3s",
        ),
        ("score 0.91, elapsed: 0.52 s", "score 0.91, elapsed: 870 ms"),
        ("100%|████| 5/5 [00:01<00:00, 4.1it/s]\nsum 10", "sum 10"),
        ("5/5 [====] - 1s 2ms/step - loss: 0.2", "5/5 ━━━━ 2s 30ms/step - loss: 0.2"),
        ("100%", "10%\r50%\r100%"),
        ("ok 3", "\x1b[32mok\x1b[0m 3"),
        ("a\n<BLANKLINE>\nb", "a\n\nb"),
        ("Out[3]: 7", "7"),
        ("[0, 1, ..., 9]", "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]"),
        ("[1 2 ..., 8 9]", "[1 2 ... 8 9]"),
        ("step 0\n...\nstep 9", "\n".join(f"step {n}" for n in range(10))),
        ("mean 0.333 ...", "mean 0.33333333 over 3 runs"),
        ("(0.66..., 1.2...e-05)", "(0.6666666, 1.2345e-05)"),
        ("<...iterator object at ...> 3", "<list_iterator object at 0x7f3a2c1d> 3"),
        ("126765...", "1267650600228229401496703205376"),
        ("Fitting ...", "Fitting on 3 folds\ndone"),
        ("Ridge(...)", "Ridge(alpha=2,\n      tol=1)"),
        ("array([0, ..., 9])", "array([0, ..., 9], shape=(2000,))"),
        (WRAPPED, UNWRAPPED),
        (UNWRAPPED, WRAPPED),
        (NARROW, WRAPPED),
        (
            SCORES.format("0.012345", "0.001234", "0.93"),
            SCORES.format("0.054321", "0.004321", "0.93"),
        ),
        (
            "{'fit_time': array([0.1, 0.2]), 'r2': 0.5}",
            "{'fit_time': array([0.3 , 0.45]), 'r2': 0.5}",
        ),
        ("0    a\nName: x, dtype: object", "0    a\nName: x, dtype: str"),
        ("a    3\nName: kind, dtype: int64", "kind\na    3\nName: count, dtype: int64"),
        ("Index(['a'], dtype='object')", "Index(['a'], dtype='str')"),
        ("kind\na    3", "kind\na    3\nName: count, dtype: int64"),
        ("('a', 2.)", "np.void(('a', 2.0), dtype=[('name', '<U1'), ('size', '<f8')])"),
        ("sklearn.utils.Bunch", "sklearn.utils._bunch.Bunch"),
        (OLD_SPARSE, NEW_SPARSE),
        ("a    1.5\nFreq: H, dtype: float64", "a    1.5\ndtype: float64"),
        ("Index(['2016'], dtype='period[Y]', freq='Y')", "Index(['2016'], dtype='period[Y]')"),
        (OLD_INFO.format(8), NEW_INFO),
        (OLD_FIT.format(1.0), NEW_FIT),
        (NEW_FIT.replace("Notes", "Warnings"), NEW_FIT),
        (
            SUMMARY.format("Mon, 04 May 2020", "09:15:00", 8.5),
            SUMMARY.format("Tue, 05 May 2026", "17:01:59", 8.5),
        ),
        ("Int64Index([1], dtype='int64')", "Index([1], dtype='int64')"),
        ("array(['a', 'b'], dtype=object)", "<StringArray>\n['a', 'b']\nLength: 2, dtype: str"),
    ],
)
def test_the_same_value_holds(shown, observed):
    assert verdict(shown, observed) == "holds"


@pytest.mark.parametrize(
    ("shown", "observed"),
    [
        ("0.839", "0.834"),
        ("0.666", "0.6666666666666666"),
        ("0.6666", "0.6666666666666666"),
        ("9e-09", "1e-09"),
        ("0.9", "0.93"),
        ("0.90", "0.903"),
        ("0.67", "0.6666666666666666"),
        ("0.0", "1e-09"),
        ("3e-50", "4e-50"),
        ("2.2e-16", "0.001"),
        ("0.068214", "0.068228"),
        ("array([ True, False], dtype=bool)", "array([ True, True])"),
        ("array([ True, False], dtype=object)", "array([ True, False])"),
        ("Writing rows.txt", "Overwriting columns.txt"),
        ("[0.]", "[1.]"),
        ("[100.]", "[100.4]"),
        ("100", "100.2"),
        ("1797.4", "1797"),
        ("123457.0", "123456"),
        ("0.8345", "0.8346"),
        ("1000000000000001", "1000000000000000"),
        ("0.5", "-0.5"),
        ("[1 -2]", "[1 2]"),
        ("nan", "0.5"),
        ("[1. 2.]", "[ 1. nan]"),
        ("inf", "-inf"),
        ("None", "NaN"),
        ("True", "np.False_"),
        ("np.float64(0.839)", "np.float64(0.834)"),
        ("'3'", "3"),
        ("' fig '", "'fig'"),
        ("[1, 2]", "(1, 2)"),
        ("[1, 2]", "[2, 1]"),
        ("[1, 2]", "[1, 2, 3]"),
        ("[[1 2]\n [3 4]]", "[[1 2 3 4]]"),
        ("1 2\n3 4", "1 2 3\n4"),
        ("{'a': 1, 'b': 2}", "{'b': 2, 'a': 1}"),
        ("{1, 2}", "{1, 3}"),
        ("{(1, 2)}", "{(2, 1)}"),
        ("train 0.9\ntest 0.8", "test 0.9\ntrain 0.8"),
        ("a 1\nb 2", "a 1\nb 2\nc 3"),
        ("a 1\nc 3", "a 1\nb 2\nc 3"),
        ("0xff", "0xfe"),
        ("byte at 0x10", "byte at 0x20"),
        ("<Tree at 0x7f3a2c1d> 3", "<Tree at 0x10b2e5f70> 4"),
        ("<Tree at 0x7f3a2c1d>", "<Leaf at 0x10b2e5f70>"),
        ("<function f at 0x7f3a2c1d>", "<function g at 0x7f3a2c1d>"),
        ("score 0.91, elapsed: 0.52 s", "score 0.93, elapsed: 0.87 s"),
        ("elapsed: 0.52 s 0.91", "elapsed: 0.87 s 0.93"),
        ("Wall time: 2 s, score 0.91", "Wall time: 3 s, score 0.93"),
        ("The fall took 2.02 s", "The fall took 2.47 s"),
        ("delivery time: 25 min", "delivery time: 31 min"),
        ("runtime: 120 minutes", "runtime: 95 minutes"),
        ("100%|██| 5/5 [00:01<00:00]loss 0.2", "100%|██| 5/5 [00:02<00:00]loss 0.3"),
        ("5/5 [====] - 1s 2ms/step - loss: 0.2", "5/5 [====] - 2s 3ms/step - loss: 0.3"),
        ("3\n<Figure size 640x480 with 1 Axes>", "4\n<Figure size 640x480 with 1 Axes>"),
        (
            "(array([2., 1.]), <BarContainer object of 2 artists>)",
            "(array([1., 2.]), <BarContainer object of 2 artists>)",
        ),
        ("[0, 1, ..., 8]", "[0, 1, 2, 3, 9]"),
        ("...\nloss 0.5", "start\nvalidation loss 0.5"),
        ("...\nstep 7\n...\nstep 3\n...", "\n".join(f"step {n}" for n in range(10))),
        ("Fitting ...\ndone", "Fitting ...\nloss 0.2\ndone"),
        ("<...iterator object at ...> 3", "<list_iterator object at 0x7f3a2c1d> 4"),
        ("5 rows per loop", "6 rows per loop"),
        ("0.67...", "0.6666666"),
        ("Fitting...\ndone", "Fitting...\nloss 0.2\ndone"),
        ("Fitting...\nloss 0.2\ndone", "Fitting...\ndone"),
        ("0  5  ...  1\n2  7  ...  0", "0  5  ...  1\n1  6  ...  1\n2  7  ...  0"),
        (WRAPPED.replace("47", "48"), UNWRAPPED),
        (NARROW.replace("Lima", "Oslo"), WRAPPED),
        (NARROW, NARROW.replace("2 rows", "3 rows")),
        (
            SCORES.format("0.012345", "0.001234", "0.93"),
            SCORES.format("0.054321", "0.004321", "0.91"),
        ),
        ("{'fit_time': array([0.1]), 'r2': 0.5}", "{'fit_time': array([0.3]), 'r2': 0.6}"),
        ("0    1\ndtype: int64", "0    1.0\ndtype: float64"),
        ("a    3\nName: kind, dtype: int64", "kind\na    4\nName: count, dtype: int64"),
        (OLD_SPARSE.replace("3x4", "4x3"), NEW_SPARSE),
        (
            SUMMARY.format("Mon, 04 May 2020", "09:15:00", 8.5),
            SUMMARY.format("Tue, 05 May 2026", "17:01:59", 8.7),
        ),
        (OLD_INFO.format(7), NEW_INFO),
        ("a    1.5\nFreq: H, dtype: float64", "a    1.5\nFreq: D, dtype: float64"),
        ("a    1.5\nFreq: H, dtype: float64", "a    1.5\ndtype: float32"),
        (OLD_FIT.format(1.1), NEW_FIT),
        (OLD_FIT.format(1.0), NEW_FIT.replace("nonrobust", "HC3")),
        (OLD_FIT.format(1.0), NEW_FIT.replace("0.025", "0.05")),
        ("Ridge(alpha=3)", "Ridge()"),
        (OLD_ESTIMATOR.format(3), "Ridge(alpha=2)"),
        ("3", ""),
        ("3", "<Figure size 640x480 with 1 Axes>"),
    ],
)
def test_a_real_change_is_wrong(shown, observed):
    assert verdict(shown, observed) == "wrong"


@pytest.mark.parametrize(
    ("shown", "observed"),
    [
        ("0.83451234", "0.83451299"),
        ("0.83451", "0.83459"),
        ("0.5", "0.50001"),
        ("0.068208", "0.068214"),
        ("0.010028", "0.010027"),
        ("2.220446049250313e-16", "5.551115123125783e-17"),
        ("[1. 0.]", "[ 1.00000000e+00 -1.69031455e-15]"),
        ("1.1920929e-07", "5.9604645e-08"),
        ("1.0", "0.99999"),
        ("[1234.5678]", "[1234.5912]"),
    ],
)
def test_a_drift_or_a_residual_is_suspect(shown, observed):
    assert verdict(shown, observed) == "suspect"


@pytest.mark.parametrize(
    ("shown", "observed"),
    [
        ("<Figure size 640x480 with 1 Axes>", "<Figure size 640x480 with 1 Axes>"),
        ("<matplotlib.axes._subplots.AxesSubplot at 0x7f3a2c1d>", "<Axes: >"),
        ("<Tree at 0x7f3a2c1d>", "<Tree at 0x10b2e5f70>"),
        ("Elapsed: 0.5 s", "Elapsed: 0.5 s"),
        (
            "3.1 ms ± 2 µs per loop (mean ± std. dev. of 7 runs, 100 loops each)",
            "10 loops, best of 3: 9 ms per loop",
        ),
        ("...", "anything"),
        ("Text(...'depth')", "Text(0.5, 0, 'depth')\n<Figure size 640x480 with 1 Axes>"),
        ("[...]", "[1, 2]"),
        ("(..., ...)", "(1, 2)"),
        ("", "Ridge()"),
        (OLD_ESTIMATOR.format(2), "Ridge(alpha=2)"),
        ("[0, 1, 2, 3]", "[0, ..., 3]"),
    ],
)
def test_what_was_not_compared_does_not_hold(shown, observed):
    assert verdict(shown, observed) == "unchecked"


@pytest.mark.parametrize(
    ("shown", "observed", "written"),
    [
        ("0.839", "0.8341234", "0.834"),
        ("0.666", "0.6666666", "0.667"),
        ("0.9", "0.93", "0.93"),
        ("12", "13.25", "13.25"),
        ("9.12e-09", "1.23456e-09", "1.23e-09"),
        ("0.71...", "0.6666666", "0.66..."),
        ("0.512", "0.00123456", "0.00123456"),
        ("0.512", "nan", "nan"),
        ("0.71...", "0.00012", "0.00012"),
        ("0.71", "0.00012", "0.00012"),
        ("12...", "0.345", "0.345"),
    ],
)
def test_a_correction_keeps_the_authors_digits(shown, observed, written):
    assert restated(shown, observed) == written


@settings(derandomize=True, database=None, deadline=None)
@given(st.floats(), st.floats(-1e6, 1e6), st.integers(0, 8))
def test_a_correction_always_holds(value, stale, decimals):
    assert closeness(restated(f"{stale:.{decimals}f}", repr(value)), repr(value)) == "same"


FRAGMENTS = st.lists(
    st.sampled_from(
        [*"{}[](),:'\\ \n\r.-", "...", "  \\\n", "\n\n", "1", "0.5", "e9", "nan", " at 0x123456",
         "np.float64(", "\n...\n",
         "fit_time", "Text(0, 1, 'a')", "dtype: object", "1.2.3"]
    ),
    max_size=14,
).map("".join)  # fmt: skip


@settings(derandomize=True, database=None, deadline=None, max_examples=500)
@given(FRAGMENTS, FRAGMENTS)
def test_any_two_texts_get_a_verdict_and_noise_moves_nothing(shown, observed):
    assert [len(line) for line in without_noise(shown).split("\n")] == [
        len(line) for line in shown.split("\n")
    ]
    assert verdict(shown, observed) in ("holds", "unchecked", "suspect", "wrong")
    assert verdict(shown, shown) in ("holds", "unchecked")
