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
    max_gap: int | None = None

    @property
    def name(self) -> str:
        limit = "" if self.max_length is None else f", length {self.max_length}"
        limit += "" if self.max_gap is None else f", gap {self.max_gap}"
        return f"{self.data.name} {self.target} {self.min_count}{limit}"


def from_folder(folder: Path, data_of: Callable[[str], Any] | None = None) -> list[Workload]:
    """`data_of` gives the data of a name, if that is not a FIMI file."""

    def fimi(name: str) -> Data:
        return Data(name, partial(_read_fimi, next(folder.glob(f"{name}.dat*"))))

    data, sums = cache(data_of or fimi), ("rows", "count_sum", "weighted_item_sum")
    return [
        Workload(
            data(row["data"]),
            row["target"],
            int(row["min_count"]),
            int(row.get("max_length", 0)) or None,
            float(row.get("min_confidence", 0)),
            tuple(int(row[name]) for name in sums if name in row),
            int(row.get("max_gap", 0)) or None,
        )
        for row in table_in(folder)
    ]


def table_in(folder: Path) -> list[dict[str, str]]:
    """The rows of its workloads.tsv, without the cells that hold a dash."""
    with (folder / "workloads.tsv").open() as table:
        rows = csv.DictReader(table, delimiter="\t")
        return [{name: cell for name, cell in row.items() if cell != "-"} for row in rows]


def _read_fimi(path: Path) -> pa.Array:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as lines:
        return pa.array([list(dict.fromkeys(map(int, line.split()))) for line in lines])
