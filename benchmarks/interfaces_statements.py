"""Write lessons that give work to the rules, to `--reseed` and to `review`."""

import json
from pathlib import Path

_LESSON = """
```python
import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

X, y = load_diabetes(return_X_y=True, scaled=False)
X = StandardScaler().fit_transform(X)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=SEED)
ridge = Ridge().fit(X_train, y_train)
tree = DecisionTreeRegressor(random_state=SEED).fit(X_train, y_train)
print("MSE:", mean_absolute_error(y_test, ridge.predict(X_test)))
```

Ridge beats the tree.<!-- ? ridge.score(X_test, y_test) > tree.score(X_test, y_test) -->

```python
def mse(y_true, y_pred):
    return np.mean((y_true - y_pred) ** 2)
```

The table has 12 columns.
"""
_STATEMENTS = 25  # as many as a model is asked for


def write(folder: Path, *, lessons: int) -> None:
    sentences = [f"Part {n} leaves {442 - n} rows." for n in range(_STATEMENTS)]
    checks = [
        _check(f"Part {n} leaves {{rows}} rows", f"rows == len(X[{n}:])", None)
        for n in range(_STATEMENTS)
    ]
    checks.append(_check("has {n} columns", "n == X.shape[1]", "has 10 columns"))
    for seed in range(lessons):
        files = {
            f"lessons/{seed}.md": "\n\n".join([_LESSON.replace("SEED", str(seed)), *sentences]),
            f"replies/lessons/{seed}.md.reply.json": json.dumps({"checks": checks}),
        }
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")


def _check(quote: str, test: str, correction: str | None) -> dict[str, str | None]:
    return {"quote": quote, "statement": "A size.", "test": test, "correction": correction}
