"""A model's sets and rules, with every reference followed and checked."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketry.common.errors import InputError, quoted
from basketry.common.memory import available_memory, describe_size
from basketry.data.arrow import to_numpy
from basketry.data.rows import lengths_of
from basketry.kernels.arrays import RowIds, Rows
from basketry.patterns.tables import RuleTable
from basketry.results.files.pmml.items import Items
from basketry.results.files.pmml.parsing import Document

_BYTES_PER_ITEM = 64  # Of a rule, while it is being loaded.


def sets_in(document: Document, items: Items) -> Rows:
    """The codes in each Itemset element."""
    codes = _positions(document.members["itemRef"], items.ids, "item")
    return ascending(Rows(document.offsets, codes.astype(np.int32)), "an itemset has an item twice")


def sides_in(document: Document) -> list[RowIds]:
    """The Itemset element of each rule's antecedent, and that of its consequent."""
    ids, lengths = document.sets["id"], np.diff(document.offsets)
    sides = [_positions(document.rules[side], ids, "itemset") for side in RuleTable.side_names]
    # Any number of rules may refer to one long set, so a small file can stand for a vast result.
    size = _BYTES_PER_ITEM * sum(int(lengths[side].sum()) for side in sides)
    if size > available_memory():
        raise InputError(
            f"The rules in {document.path} would take about {describe_size(size)}, which is more "
            "memory than is free. Export fewer rules."
        )
    return sides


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
