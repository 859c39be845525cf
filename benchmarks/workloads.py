"""What is raced, and reading it from a folder of FIMI files with a table of workloads."""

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


class Data:
    """One data set, in the form that suits each tool."""

    def __init__(self, name: str, make: Callable[[], pa.Array]) -> None:
        self.name, self._make = name, make

    @cached_property
    def arrow(self) -> pa.Array:
        return self._make().cast(pa.list_(pa.int32()))

    @cached_property
    def lists(self) -> list[list[int]]:
        return self.arrow.to_pylist()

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

    def forget_all_but_arrow(self) -> None:
        for form in ("lists", "sparse", "one_hot", "lines"):
            vars(self).pop(form, None)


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


def _read_fimi(path: Path) -> pa.Array:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as lines:
        return pa.array([list(dict.fromkeys(map(int, line.split()))) for line in lines])
