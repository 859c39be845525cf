"""The rule classifiers beside a tree and a forest: accuracy, size, calibration and time.

Run as `python -m benchmarks.classifiers [FOLDER]`. The folder holds CSV files, each with its class
last; without one, scikit-learn's own sets stand in. `--shapes` times large generated tables.
"""

import argparse
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

from basketry.sklearn import RuleClassifier
from benchmarks.timing import time_apart

MODELS = {
    "list": RuleClassifier,
    "cpar": partial(RuleClassifier, algorithm="cpar"),
    "tree": partial(DecisionTreeClassifier, random_state=0),
    "forest": partial(RandomForestClassifier, random_state=0),
}
SHAPES = [(1_000, 200, 2), (100_000, 20, 2), (20_000, 20, 26)]
LEAST_CHANCE = 1e-3
"""A tree claims certainty, so its log loss would otherwise be infinite."""


def tables(folder: Path | None) -> Iterator[tuple[str, pd.DataFrame, pd.Series]]:
    if not folder:
        for name in ("iris", "wine", "breast_cancer", "digits"):
            yield name, *getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True)
        return
    if not (paths := sorted(folder.glob("*.csv*"))):
        raise SystemExit(f"{folder} holds no CSV file.")
    for path in paths:
        frame = pd.read_csv(path, keep_default_na=False, na_values=[""])
        yield path.name.split(".")[0], frame.iloc[:, :-1], frame.iloc[:, -1]


def figures(model: Any, X: pd.DataFrame, y: pd.Series, seed: int) -> pd.Series:
    """Means over five folds. `claimed` is the chance given to the prediction."""
    has_rules = isinstance(model, RuleClassifier)
    X = X if has_rules else pd.get_dummies(X).astype(float)
    folds = []
    for train, test in StratifiedKFold(5, shuffle=True, random_state=seed).split(X, y):
        started = time.process_time()
        model.fit(X.iloc[train], y.iloc[train])
        seconds = time.process_time() - started
        chances, truth = model.predict_proba(X.iloc[test]), y.to_numpy()[test]
        of_truth = (chances * (model.classes_ == truth[:, None])).sum(axis=1)
        trees = [] if has_rules else getattr(model, "estimators_", [model])
        folds.append(
            {
                "accuracy": 100 * np.mean(model.classes_[chances.argmax(axis=1)] == truth),
                "claimed": 100 * chances.max(axis=1).mean(),
                "log loss": -np.log(of_truth.clip(LEAST_CHANCE)).mean(),
                "rules": len(model.rules_) if has_rules else sum(t.get_n_leaves() for t in trees),
                "seconds": seconds,
            }
        )
    return pd.DataFrame(folds).mean()


def compare(folder: Path | None, seed: int) -> None:
    def of_all(X: pd.DataFrame, y: pd.Series) -> pd.DataFrame:
        return pd.DataFrame({name: figures(make(), X, y, seed) for name, make in MODELS.items()}).T

    found = pd.concat({name: of_all(X, y) for name, X, y in tables(folder)})
    rng = np.random.default_rng(seed)
    coin_flips = pd.DataFrame(rng.normal(size=(1000, 20))), pd.Series(rng.integers(0, 2, 1000))
    for title, table in {
        "Each table": found,
        "Mean": found.groupby(level=1, sort=False).mean(),
        "Coin flips": of_all(*coin_flips),
    }.items():
        print(title, table.round(3).to_string(), sep="\n", end="\n\n")


def time_shapes() -> None:
    def fit(name: str, X: Any, y: Any) -> tuple[Any, float]:
        started = time.process_time()
        return MODELS[name]().fit(X, y), time.process_time() - started

    def summary(X: Any, y: Any, fitted: tuple[Any, float]) -> str:
        model, seconds = fitted
        return f"{seconds:>6.1f} s of CPU{len(model.rules_):>6} rules{model.score(X, y):>7.1%}"

    RuleClassifier().fit(*datasets.load_iris(return_X_y=True))  # Loads the kernels.
    for rows, columns, classes in SHAPES:
        X, y = datasets.make_classification(
            rows + 5000, columns, n_informative=10, n_classes=classes, random_state=0
        )
        for name in ("list", "cpar"):
            job = partial(fit, name, X[:rows], y[:rows])
            timed = time_apart(job, partial(summary, X[rows:], y[rows:]), limit=300)
            outcome = f"{timed.summary}{timed.peak_bytes >> 20:>6} MB" if timed else " failed"
            print(f"{rows:>7,} x {columns:<4}{classes:>3} classes  {name}{outcome}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--seed", type=int, default=0, help="of the folds")
    parser.add_argument("--shapes", action="store_true")
    asked = parser.parse_args()
    time_shapes() if asked.shapes else compare(asked.folder, asked.seed)
