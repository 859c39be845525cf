"""Items that were perhaps only renamed: one name stops, and a like one takes over its share."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from basketry.data.rows import lengths_of
from basketry.results.differences import Differences

_NEARLY_ALL = 5
"""The factor by which both names' shares must have moved."""
_LIKE_SHARES = 2


def renamed(found: Differences) -> Iterator[tuple[int, int]]:
    """The rows of each old name and its new one, which has the same words, or one more or less."""
    if found.origin.names.type != pa.string():
        return
    names, (offsets, codes) = found.origin.names.to_pylist(), found.consequents
    now, before = found["confidence"], found["other_confidence"]
    is_item = (lengths_of(found.antecedents) == 0) & (lengths_of(found.consequents) == 1)

    def words_of(row: int) -> frozenset[str]:
        name = names[codes[offsets[row]]]
        is_cell = found.origin.item_columns.cell_of(name) is not None
        return frozenset(() if is_cell else re.findall(r"\w+", name.casefold()))

    stopped = defaultdict(list)
    groups = found["group"]
    for row in np.flatnonzero(is_item & (before > _NEARLY_ALL * now)).tolist():
        for key in _stems(words_of(row)):
            stopped[groups[row], key].append(row)
    for row in np.flatnonzero(is_item & (now > _NEARLY_ALL * before)).tolist():
        words = words_of(row)
        for old in sorted({old for key in _stems(words) for old in stopped[groups[row], key]}):
            is_alike = 1 / _LIKE_SHARES <= now[row] / before[old] <= _LIKE_SHARES
            if is_alike and len(words ^ words_of(old)) <= 1:
                yield old, row


def _stems(words: frozenset[str]) -> list[frozenset[str]]:
    """The words, and the same without any one. A single word is too little to go by."""
    return [stem for stem in (words, *(words - {word} for word in words)) if len(stem) > 1]
