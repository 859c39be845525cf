"""What is raced: a table beside a folder of FIMI files, or else generated data."""

import csv
import gzip
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import scipy.sparse

import basketry as bk

Baskets = list[list[int]]


class Data:
    """One data set, in the form that suits each tool."""

    def __init__(self, name: str, make: Callable[[], Baskets]) -> None:
        self.name, self._make = name, make

    @cached_property
    def lists(self) -> Baskets:
        return self._make()

    @cached_property
    def arrow(self) -> pa.Array:
        return pa.array(self.lists, pa.list_(pa.int32()))

    @cached_property
    def sparse(self) -> Any:
        codes = self.arrow.values.dictionary_encode().indices.to_numpy()
        parts = (np.ones(len(codes), np.int8), codes.copy(), self.arrow.offsets.to_numpy().copy())
        return scipy.sparse.csr_matrix(parts).sorted_indices()

    @cached_property
    def one_hot(self) -> pd.DataFrame:
        if np.prod(self.sparse.shape) < 2e8:
            return pd.DataFrame(self.sparse.astype(bool).toarray())
        return pd.DataFrame.sparse.from_spmatrix(self.sparse.astype(bool))

    @cached_property
    def lines(self) -> pd.DataFrame:
        rows = self.arrow.value_parent_indices().to_numpy()
        return pd.DataFrame({"transaction": rows, "item": self.arrow.values.to_numpy()})


@dataclass(frozen=True)
class Workload:
    data: Data
    target: str
    """A kind of itemset, `rules`, `count`, or `apriori` for frequent sets level by level."""
    min_count: int
    max_length: int | None = None
    min_confidence: float = 0.0
    checksums: tuple[int, ...] = ()
    """The rows, the sum of their counts, and the sum of count times the items' numbers."""

    @property
    def name(self) -> str:
        limit = "" if self.max_length is None else f", length {self.max_length}"
        return f"{self.data.name} {self.target} {self.min_count}{limit}"


def from_folder(folder: Path) -> list[Workload]:
    @cache
    def data(name: str) -> Data:
        return Data(name, partial(_read_fimi, next(folder.glob(f"{name}.dat*"))))

    with (folder / "workloads.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    sums = ("rows", "count_sum", "weighted_item_sum")
    return [
        Workload(
            data(row["data"]),
            row["target"],
            int(row["min_count"]),
            None if row["max_length"] == "-" else int(row["max_length"]),
            0.0 if row["min_confidence"] == "-" else float(row["min_confidence"]),
            tuple(int(row[name]) for name in sums if row.get(name, "-") != "-"),
        )
        for row in rows
    ]


def generated() -> list[Workload]:
    sparse = Data("quest", lambda: bk.datasets.quest(100_000, 1000, 10).to_arrow().to_pylist())
    dense = Data("table", partial(attribute_table, 20_000, 30))
    return [
        Workload(sparse, "frequent", 15),
        Workload(sparse, "frequent", 2, max_length=2),
        Workload(dense, "frequent", 5000),
        Workload(sparse, "closed", 10),
        Workload(dense, "closed", 5500),
        Workload(sparse, "maximal", 10),
        Workload(dense, "maximal", 4500),
        Workload(dense, "generators", 5500),
        Workload(sparse, "rules", 15, min_confidence=0.5),
        Workload(dense, "rules", 7000, min_confidence=0.9),
        Workload(sparse, "count", 5),
        Workload(dense, "count", 2000),
    ]


def attribute_table(rows: int, attributes: int, seed: int = 0) -> Baskets:
    """Dense data: each row has one value of each attribute, mostly that of its hidden class."""
    random = np.random.default_rng(seed)
    typical = random.choice(4, (6, attributes), p=[0.75, 0.15, 0.06, 0.04])
    values = typical[random.integers(len(typical), size=rows)]
    is_noise = random.random(values.shape) < random.uniform(0, 0.3, attributes)
    values[is_noise] = random.integers(4, size=is_noise.sum())
    return (values + 4 * np.arange(attributes)).tolist()


def _read_fimi(path: Path) -> Baskets:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as lines:
        return [list(dict.fromkeys(map(int, line.split()))) for line in lines]
