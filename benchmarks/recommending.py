"""Hit rates of best-sellers, rules, item cosine, EASE and `recommender`, and the last one's speed.

Run as `python -m benchmarks.recommending [FOLDER] [--also FILE ...] [--orders FOLDER]`. The first
folder holds FIMI files; without one, generated data stands in. `--orders` takes the UCI Online
Retail order lines. Each method learns from 80% of the baskets. One item at a time is hidden in the
others, and must be among five suggestions.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy import sparse
from scipy.linalg import lapack

import basketry as bk
from benchmarks.timing import best_time

FILES = ("retail", "BMS-WebView-1", "T10I4D100K")
K, TRIES = 5, 30_000
PENALTIES = (3, 10, 30, 100, 300, 1000, 3000)
TUNED_ITEMS = 4000

Scorer = Callable[[sparse.csr_array], np.ndarray]


class Trial:
    """Baskets as matrices whose columns are the items, commonest first."""

    def __init__(self, data: bk.Transactions) -> None:
        self.past, future = data.split(0.8)
        self.names = pa.array(list({**self.past.item_counts(), **future.item_counts()}))
        self.training, held = self._matrix(self.past), self._matrix(future)
        held = held[np.flatnonzero(np.diff(held.indptr) > 1)]
        self.shown = held = held[np.arange(TRIES) % held.shape[0]]
        places = held.indptr[:-1] + np.random.default_rng(0).integers(np.diff(held.indptr))
        self.hidden, held.data[places] = held.indices[places], 0
        held.eliminate_zeros()

    def _matrix(self, data: bk.Transactions) -> sparse.csr_array:
        codes = self._codes(data.names)[data.rows.items]
        cells = np.ones(len(codes), np.float32), codes, data.rows.offsets
        return sparse.csr_array(cells, (len(data), len(self.names)))

    def _codes(self, names: pa.Array) -> np.ndarray:
        return pa.compute.index_in(names, self.names).to_numpy()

    def of_model(self, model: "bk.Rules | bk.Recommender") -> float:
        lists = pa.ListArray.from_arrays(self.shown.indptr, self.names.take(self.shown.indices))
        found = model.recommend(lists, K).to_arrow()
        return (self._codes(found["item"]) == self.hidden[found["basket"]]).sum() / TRIES

    def of_scorer(self, score: Scorer) -> float:
        hits = 0
        for start in range(0, TRIES, 2000):
            scores = score(shown := self.shown[start : start + 2000])
            scores[shown[:, : scores.shape[1]].nonzero()] = -np.inf
            best = np.argpartition(-scores, K, axis=1)[:, :K]
            hits += (best == self.hidden[start : start + 2000, None]).sum()
        return hits / TRIES


def popular(training: sparse.csr_array) -> Scorer:
    return lambda shown: np.tile(training.sum(0), (shown.shape[0], 1))


def cosine(training: sparse.csr_array) -> Scorer:
    unit = training @ sparse.diags_array(training.sum(0).clip(1) ** -0.5)
    likeness = (unit.T @ unit).tocsr()
    return lambda shown: (shown @ likeness).toarray()


def ease(training: sparse.csr_array, penalty: float) -> Scorer:
    """Steck (2019): one dense inverse gives every item's ridge regression on all others."""
    gram = (training.T @ training).toarray(order="F")
    gram[np.diag_indices_from(gram)] += penalty
    inverse, _ = lapack.spotri(lapack.spotrf(gram, overwrite_a=True)[0], overwrite_c=True)
    weights = np.add(inverse, inverse.T, order="C")
    weights /= -inverse.diagonal()
    np.fill_diagonal(weights, 0)
    return lambda shown: shown[:, : len(weights)] @ weights


def tuned_ease(trial: Trial) -> float:
    """Its penalty is chosen on the test itself, which flatters it."""
    common = trial.training[:, :TUNED_ITEMS]
    best = max(PENALTIES, key=lambda penalty: trial.of_scorer(ease(common, penalty)))
    return trial.of_scorer(ease(trial.training, best))


def compare(name: str, data: bk.Transactions) -> None:
    trial = Trial(data)
    rates = {
        "best-sellers": trial.of_scorer(popular(trial.training)),
        "default rules": trial.of_model(bk.mine_rules(trial.past)),
        "item cosine": trial.of_scorer(cosine(trial.training)),
        "EASE": tuned_ease(trial),
        "recommender": trial.of_model(bk.recommender(trial.past)),
    }
    print(f"{name}:", ", ".join(f"{method} {rate:.1%}" for method, rate in rates.items()))
    fitting, model = best_time(lambda: bk.recommender(data))
    baskets = data.take(np.arange(100_000) % len(data))
    scoring, _ = best_time(lambda: model.recommend(baskets))
    some = baskets.to_arrow()[:1000].to_pylist()
    singly, _ = best_time(lambda: [model.recommend([basket]) for basket in some])
    print(
        f"  {rates['recommender'] / rates['EASE']:.1%} of EASE. Fitting {fitting:.2f} s, "
        f"100,000 baskets {scoring:.2f} s, one basket {singly:.2f} ms",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--also", type=Path, nargs="+", default=[])
    parser.add_argument("--orders", type=Path)
    asked = parser.parse_args()
    for path in asked.also:
        compare(path.name, bk.read(path))
    if asked.orders:
        lines = {"transaction": "InvoiceNo", "item": "StockCode", "label": "Description"}
        compare(
            "orders", bk.read(asked.orders, **lines, quantity="Quantity", customer="CustomerID")
        )
    for name in FILES if asked.folder else ():
        compare(name, bk.read(next(asked.folder.glob(f"{name}.dat*"))))
    if not (asked.folder or asked.also or asked.orders):
        compare("generated shop", bk.datasets.shop())
        compare("generated Quest baskets", bk.datasets.quest(88_000, 4_000))
