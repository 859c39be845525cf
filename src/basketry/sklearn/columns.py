"""The items that one column of a table stands for, learnt once and applied to any later rows."""

from dataclasses import dataclass
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier

from basketry.common.errors import InputError
from basketry.kernels.arrays import Floats, RowIds

_MOST_CODES = 16
"""A column of at most this many different whole numbers is taken to hold categories."""


@dataclass(frozen=True)
class Categories:
    name: str
    known: pd.Index

    @property
    def items(self) -> list[str]:
        return [f"{self.name}={value}" for value in self.known]

    def codes(self, values: NDArray[Any]) -> RowIds:
        return np.asarray(self.known.get_indexer(_texts(values)), np.int64)


@dataclass(frozen=True)
class Ranges:
    name: str
    cuts: Floats

    @property
    def items(self) -> list[str]:
        cuts = [f"{cut:.15g}" for cut in self.cuts]
        between = [f"{low}<{self.name}<={high}" for low, high in pairwise(cuts)]
        return [f"{self.name}<={cuts[0]}", *between, f"{self.name}>{cuts[-1]}"] if cuts else []

    def codes(self, values: NDArray[Any]) -> RowIds:
        try:
            numbers = np.where(pd.isna(values), np.nan, values).astype(np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"The column {self.name} held numbers in fit: {error}.") from error
        return np.where(
            np.isnan(numbers) | (not len(self.cuts)), -1, self.cuts.searchsorted(numbers)
        )


def learn(name: str, values: NDArray[Any], bins: int, y: RowIds | None) -> Categories | Ranges:
    """Numbers are cut where that best separates the classes `y`, or else at quantiles."""
    present = ~pd.isna(values)
    if values.dtype.kind in "iuf" or all(isinstance(one, Real) for one in values[present]):
        numbers = values[present].astype(np.float64)
        finite = np.isfinite(numbers)
        numbers = numbers[finite]
        if (numbers % 1).any() or len(np.unique(numbers)) > _MOST_CODES:
            return Ranges(name, _cuts(numbers, bins, None if y is None else y[present][finite]))
    return Categories(name, pd.Index(sorted(set(_texts(values[present])))))


def _cuts(numbers: Floats, bins: int, y: RowIds | None) -> Floats:
    """Each cut lies halfway between two values that occur, so that no range is empty."""
    different, ranks = np.unique(numbers, return_inverse=True)
    if y is None:
        at = np.quantile(ranks, np.arange(1, bins) / bins, method="lower")
    else:
        tree = DecisionTreeClassifier(
            criterion="entropy", max_leaf_nodes=bins, min_samples_leaf=0.02, random_state=0
        )
        splits = tree.fit(ranks[:, None], y).tree_
        at = splits.threshold[splits.feature == 0].astype(np.int64)
    below = np.setdiff1d(at, [len(different) - 1]).astype(np.int64)
    return np.asarray(different[below] / 2 + different[below + 1] / 2)


def _texts(values: NDArray[Any]) -> NDArray[np.object_]:
    """Values as text, in which 3 and 3.0 agree, and a gap is None."""

    def text(value: object) -> str:
        return str(int(value) if isinstance(value, float) and value.is_integer() else value)

    codes, different = pd.factorize(values)
    return np.asarray(np.array([*map(text, different.tolist()), None], object)[codes])
