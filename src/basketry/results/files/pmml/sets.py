"""A model's sets and rules, with every reference followed and checked."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketry.common.errors import quoted
from basketry.data.arrow import to_numpy
from basketry.data.rows import lengths_of
from basketry.kernels.arrays import RowIds, Rows
from basketry.results.files.pmml.items import Items
from basketry.results.files.pmml.parsing import Document


def sets_in(document: Document, items: Items) -> Rows:
    """The codes in each Itemset element."""
    codes = _positions(document.members["itemRef"], items.ids, "item")
    return ascending(Rows(document.offsets, codes.astype(np.int32)), "an itemset has an item twice")


def sides_in(document: Document) -> list[RowIds]:
    """The Itemset element of each rule's antecedent, and that of its consequent."""
    ids = document.sets["id"]
    return [_positions(document.rules[one], ids, "itemset") for one in ("antecedent", "consequent")]


def ascending(sets: Rows, if_repeated: str) -> Rows:
    keys = (np.arange(len(sets.offsets) - 1) << 32).repeat(lengths_of(sets)) | sets.items
    keys.sort()
    if (keys[1:] == keys[:-1]).any():
        raise ValueError(if_repeated)
    return Rows(sets.offsets, keys.astype(np.int32))


def _positions(references: pa.Array, ids: pa.Array, noun: str) -> RowIds:
    is_repeat = to_numpy(pc.index_in(ids, ids)) != np.arange(len(ids))
    if is_repeat.any():
        raise ValueError(f"several {noun}s have the id {quoted([ids[is_repeat.argmax()].as_py()])}")
    positions = pc.index_in(references, ids)
    if positions.null_count:
        missing = references.filter(positions.is_null())[0].as_py()
        raise ValueError(f"it refers to an {noun} with the id {quoted([missing])}, but has none")
    return to_numpy(positions).astype(np.int64)
