"""Labels that contradict the expression which they stand for."""

import ast
import re
from collections.abc import Iterator

from lessoncheck.rules.slips import meanings
from lessoncheck.rules.slips.meanings import Meaning, meaning_of
from lessoncheck.rules.slips.slip import Cell, Slip
from lessoncheck.source.names import called_name, last_name, names_of
from lessoncheck.source.prints import slots_of
from lessoncheck.text.metric_names import METRIC_NAMES, METRICS, Spellings

# By a part of the class's name. A label may call one model by another's name, if that is its kind.
_MODEL_LABELS = {
    "Logistic": r"logistic",
    "LinearRegression": r"linear.?regression|ols",
    "Ridge": r"ridge",
    "Lasso": r"lasso",
    "ElasticNet": r"elastic.?net",
    "RandomForest": r"random.?forests?",
    "DecisionTree": r"decision.?tree",
    "GradientBoosting": r"gradient.?boost\w*",
    "AdaBoost": r"ada.?boost",
    "SV": r"sv[mcr]|support.vector",
    "Neighbors": r"k.?nn|neighbou?rs",
    "NB": r"naive.bayes",
}
_MODEL_NAMES = Spellings(_MODEL_LABELS)
_KINDS = {
    **dict.fromkeys(("Ridge", "Lasso", "ElasticNet"), ("LinearRegression",)),
    **dict.fromkeys(("RandomForest", "GradientBoosting", "AdaBoost"), ("DecisionTree",)),
    "Logistic": ("Ridge", "Lasso", "ElasticNet"),
}
_TRUE = re.compile(r"\b(?:true|actual|truth|observed)\b", re.IGNORECASE)
_LIMIT = re.compile(r"(?:(<|less than|fewer than)|>|more than|greater than)=? *(\d*\.?\d+)\b")
_SHOWS_TEXT = ("print", "title", "set_title", "suptitle")
_DRAWS_MATRIX = ("heatmap", "imshow", "matshow")


def check_labels(cells: list[Cell]) -> Iterator[Slip]:
    known: dict[str, Meaning] = {}
    for cell in cells:
        yield from _in_cell(cell, known)


def _in_cell(cell: Cell, known: dict[str, Meaning]) -> Iterator[Slip]:
    matrix = None  # where the confusion matrix that was drawn last has its true classes
    assigned: dict[ast.AST, Meaning] = {}
    unsure: list[tuple[int, set[str]]] = []  # the last line of a branch or scope, and its names
    for node in cell.nodes:
        while unsure and getattr(node, "lineno", 0) > unsure[-1][0]:
            known.update(dict.fromkeys(unsure.pop()[1], Meaning()))
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                known[name] = assigned.get(node, Meaning())
            case ast.Name() | ast.Constant():
                pass
            case ast.Assign(targets=[ast.Name(id=name) as target], value=value):
                assigned[target] = meaning = meaning_of(value, known)
                if _is_misnamed(name, meaning, cell):
                    message = f"`{name}` is given {meaning.quantity}."
                    yield Slip("label", cell.place(node), name, message)
            case ast.Compare(left=left, comparators=[ast.Constant(value=int() | float() as limit)]):
                if limit > 1 and meaning_of(left, known).quantity == meanings.PROBABILITY:
                    message = (
                        f"`{ast.unparse(left)}` is a probability, so it never reaches {limit}."
                    )
                    yield Slip("threshold", cell.place(node), str(limit), message)
            case ast.Call(args=[first, *_]) if called_name(node) in _DRAWS_MATRIX:
                matrix = meaning_of(first, known).quantity
            case ast.Call() if called_name(node) in ("show", "figure", "subplot", "subplots"):
                matrix = None
            case ast.Call() | ast.Dict():
                yield from _swapped_axes(cell, node, matrix)
                for label, value in _labelled(node):
                    if why := _contradiction(label, value, meaning_of(value, known)):
                        yield Slip("label", cell.place(value), label, why)
            case ast.If() | ast.Try() | ast.FunctionDef() | ast.ClassDef():
                bound = {it for part in node.body for it in names_of(part).bound}
                unsure.append((node.end_lineno or 0, bound | names_of(node).bound))
                if isinstance(node, ast.FunctionDef | ast.ClassDef):
                    # Its globals may be others by the time of a call.
                    known.update(dict.fromkeys(names_of(node).read & known.keys(), Meaning()))
                    known[node.name] = Meaning()
    known.update((name, Meaning()) for _, names in unsure for name in names)


def _labelled(node: ast.Call | ast.Dict) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(node, ast.Dict):
        for key, value in zip(node.keys, node.values, strict=True):
            if isinstance(key, ast.Constant) and isinstance(key.value, str):
                yield key.value, value
        return
    name, legends = called_name(node), [it.value for it in node.keywords if it.arg == "label"]
    texts = [node] if name == "print" else node.args[:1] if name in _SHOWS_TEXT else legends
    for text in texts:
        for at, slot in enumerate(slots_of(text)):
            # In "{} MSE, {} MAE" the words belong to the value before them.
            if slot.before.endswith((":", "=")) or (slot.before and not (at or slot.after)):
                yield slot.before, slot.value
    series = [it for it in node.args if not isinstance(it, ast.Constant)]
    match legends:
        case [ast.Constant(value=str(label))] if name == "plot" and series:
            yield label, series[-1]


def _contradiction(label: str, value: ast.expr, meaning: Meaning) -> str | None:
    if meaning.quantity in METRICS:
        metrics, models = METRIC_NAMES.within(label), _MODEL_NAMES.within(label)
        if metrics and meaning.quantity not in metrics:
            source = f", from {meaning.model}" if meaning.model else ""
            return f"The label says {metrics[0]}, but the value is {meaning.quantity}{source}."
        actual = [it for it in _MODEL_LABELS if it in (meaning.model or "")]
        if actual and models and not {actual[0], *_KINDS.get(actual[0], ())} & set(models):
            return f"The label names another model: this is the score of {meaning.model}."
    series = last_name(value.value if isinstance(value, ast.Subscript) else value)
    if _TRUE.fullmatch(label.strip(" :")) and re.search(r"(?i)^y_?(?:pred|hat)", series):
        return f"The label says that these are true values, but `{series}` holds predictions."
    if label.endswith(("] =", "]) =")):
        quoted, code = label[:-2].rpartition(" ")[2], ast.unparse(value)
        if quoted != code and re.sub(r"\[\d+\]", "[]", quoted) == re.sub(r"\[\d+\]", "[]", code):
            return f"The label says `{quoted}`, but the value is `{code}`."
    return _other_limit(label, value)


def _other_limit(label: str, value: ast.expr) -> str | None:
    if len(limits := _LIMIT.findall(label)) != 1:
        return None
    is_upper, stated = limits[0]
    nodes = list(ast.walk(value))
    numbers = {it.value for it in nodes if isinstance(it, ast.Constant)}
    if any(float(stated) * scale in numbers for scale in (1, 0.01, 60, 100, 1000, 1e6)):
        return None
    for node in nodes:
        match node:
            case ast.Compare(ops=[op], comparators=[ast.Constant(value=int() | float() as limit)]):
                if limit and isinstance(op, ast.Lt if is_upper else ast.Gt):
                    return f"The label's limit is {stated}, but the code has `{ast.unparse(node)}`."
    return None


def _is_misnamed(name: str, meaning: Meaning, cell: Cell) -> bool:
    """An author may take the root, or divide, in a later step and keep the name."""
    if meaning.quantity == meanings.SUM_OF_SQUARES:
        return name.lower() == "mse" and not re.search(rf"\b{name} *[/*]", cell.code.source)
    named = METRIC_NAMES.within(name) if meaning.quantity in METRICS else []
    is_half_done = {*named, meaning.quantity} == {"MSE", "RMSE"}
    return bool(named) and meaning.quantity not in named and not is_half_done


def _swapped_axes(cell: Cell, node: ast.Call | ast.Dict, matrix: str | None) -> Iterator[Slip]:
    if matrix not in (meanings.TRUE_ROWS, meanings.TRUE_COLUMNS) or isinstance(node, ast.Dict):
        return
    texts = {it.arg: it.value for it in node.keywords}
    texts |= {called_name(node).removeprefix("set_"): it for it in node.args[:1]}
    match texts.get("xlabel"):
        case ast.Constant(value=str(label)) as text:
            says_true = bool(_TRUE.search(label))
            is_clear = says_true != bool(meanings.PREDICTED.search(label))
            if is_clear and says_true == (matrix == meanings.TRUE_ROWS):
                across = "predicted" if says_true else "true"
                message = (
                    f"This confusion matrix has the true classes in its {matrix}, "
                    f"so the x axis shows the {across} ones."
                )
                yield Slip("label", cell.place(text), label, message, "Swap the axes' labels.")
