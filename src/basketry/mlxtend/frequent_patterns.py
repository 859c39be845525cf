"""The miners of `mlxtend.frequent_patterns`. All run the same engine."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from basketry.common.errors import InputError
from basketry.kernels.arrays import Counts, ItemCodes
from basketry.mining import mine_itemsets
from basketry.mlxtend import fixed_text
from basketry.mlxtend.onehot import read_onehot
from basketry.mlxtend.rules import association_rules
from basketry.results import Itemsets
from basketry.results.frames import without_collection
from basketry.transactions.rows import lengths_of

__all__ = ["apriori", "association_rules", "fpgrowth", "fpmax", "hmine"]


def apriori(
    df: pd.DataFrame,
    min_support: float = 0.5,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
    low_memory: bool = False,
    n_jobs: int = 1,
) -> pd.DataFrame:
    """The frequent itemsets of a one-hot frame. `low_memory` and `n_jobs` change nothing."""
    found = _mine(df, min_support, use_colnames, max_len)
    if verbose:
        for length, sets in found["itemsets"].map(len).value_counts().sort_index()[1:].items():
            print(fixed_text.PROGRESS.format(sets * (length + 1), length), end="")
        print()
    return found


def fpgrowth(
    df: pd.DataFrame,
    min_support: float = 0.5,
    null_values: bool = False,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
) -> pd.DataFrame:
    """The frequent itemsets of a one-hot frame."""
    return _mine(df, min_support, use_colnames, max_len, null_values)


def fpmax(
    df: pd.DataFrame,
    min_support: float = 0.5,
    null_values: bool = False,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
) -> pd.DataFrame:
    """The maximal frequent itemsets of a one-hot frame."""
    return _mine(df, min_support, use_colnames, max_len, null_values, kind="maximal")


def hmine(
    df: pd.DataFrame,
    min_support: float = 0.5,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
) -> pd.DataFrame:
    """The frequent itemsets of a one-hot frame."""
    return _mine(df, min_support, use_colnames, max_len)


def _mine(
    df: pd.DataFrame,
    min_support: float,
    use_colnames: bool,
    max_len: int | None,
    null_values: bool = False,
    kind: str = "frequent",
) -> pd.DataFrame:
    if not 0 < min_support <= 1:
        raise InputError(fixed_text.BAD_SUPPORT.format(min_support))
    data = read_onehot(df, null_values)
    supports, sets = [np.empty(0)], list[frozenset[Any]]()
    if len(data.names):
        found = mine_itemsets(data, min_support=min_support, max_length=max_len or None, kind=kind)
        columns = found.origin.names.to_numpy()
        labels = np.fromiter((df.columns[columns] if use_colnames else columns).tolist(), object)
        with without_collection():
            for codes, counts in _by_length(found):
                sets += map(frozenset, zip(*labels[codes].tolist(), strict=True))
                supports.append(counts / len(df))
    return pd.DataFrame(
        {"support": np.concatenate(supports), "itemsets": np.fromiter(sets, object)}
    )


def _by_length(itemsets: Itemsets) -> Iterator[tuple[ItemCodes, Counts]]:
    """The sets of each length as the columns of a matrix, in the order of mlxtend's `apriori`."""
    (offsets, items), lengths = itemsets.sets, lengths_of(itemsets.sets)
    items = items.astype(np.min_scalar_type(len(itemsets.origin.names)))  # Small codes sort fast.
    for length in np.flatnonzero(np.bincount(lengths)):
        rows = np.flatnonzero(lengths == length)
        codes = items[offsets[rows] + np.arange(length)[:, None]]
        order = np.lexsort(codes[::-1])
        yield codes[:, order], itemsets.counts[rows[order]]
