"""The names that a source gives its item codes, counted batch by batch."""

from threading import Lock
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from basketry.data.arrow import concatenated, from_numpy
from basketry.data.vocabulary import Item
from basketry.kernels.arrays import Counts, ItemCodes
from basketry.reading.encoding.items import distinct

_MOST_PARTS = 64


class _Pairs(NamedTuple):
    codes: pa.Array
    labels: pa.Array
    lines: Counts


class LabelCounts:
    """On how many lines each code has each name. Any thread may add to it."""

    def __init__(self) -> None:
        self._parts: list[_Pairs] = []
        self._lock = Lock()

    def add(self, codes: tuple[ItemCodes, pa.Array], labels: tuple[ItemCodes, pa.Array]) -> None:
        """Each is a position for every line, and the values at those positions."""
        part = _summed(codes, labels, None)
        with self._lock:
            self._parts.append(part)
            if len(self._parts) > _MOST_PARTS:
                self._parts = [self._whole()]

    def counted(self) -> list[tuple[Item, Item, int]]:
        if not self._parts:
            return []
        codes, labels, lines = self._whole()
        return list(zip(codes.to_pylist(), labels.to_pylist(), lines.tolist(), strict=True))

    def _whole(self) -> _Pairs:
        codes, labels, lines = zip(*self._parts, strict=True)
        return _summed(
            distinct(concatenated(codes)), distinct(concatenated(labels)), np.concatenate(lines)
        )


def _summed(
    codes: tuple[ItemCodes, pa.Array], labels: tuple[ItemCodes, pa.Array], lines: Counts | None
) -> _Pairs:
    width = len(labels[1])
    pairs, pair_of = np.unique(codes[0].astype(np.int64) * width + labels[0], return_inverse=True)
    return _Pairs(
        codes[1].take(from_numpy(pairs // width)),
        labels[1].take(from_numpy(pairs % width)),
        np.bincount(pair_of, lines).astype(np.int64),
    )
