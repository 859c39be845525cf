"""Renaming items once all are known: into lower case, and a table's numbers into ranges."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from basketry.data import Transactions
from basketry.data.arrow import from_items, from_numpy, list_array
from basketry.data.attributes import UNCUT
from basketry.data.catalogue import Catalogue, ItemColumns
from basketry.data.vocabulary import as_item, vocabulary_of
from basketry.kernels.arrays import Counts, ItemCodes
from basketry.reading.job import Job
from basketry.reading.layouts.bins import Cut, ranges_of
from basketry.reading.layouts.stream import Stream
from basketry.reading.layouts.table import heading_of


@dataclass(frozen=True)
class Renaming:
    names: pa.Array
    code_of: ItemCodes
    uncut: pa.Array | None = None
    """Each old item with its number, if any has become a range. Other data may be cut elsewhere."""

    def __call__(self, data: Transactions) -> Transactions:
        if self.uncut is not None:
            items = pa.DictionaryArray.from_arrays(from_numpy(data.rows.items), self.uncut)
            uncut = {UNCUT: list_array(data.rows.offsets, items)}
            data = data.with_columns(row_columns={**data.row_columns, **uncut})
        return data.recoded(self.code_of, self.names)


def renaming_for(names: pa.Array, counts: Counts, stream: Stream, job: Job) -> Renaming | None:
    """None if no item changes."""
    # In one-hot data `missing` has met only the cells so far. A number stands for a cell.
    absent = (job.missing or ()) if stream.layout == "onehot" else ()
    if names.type != pa.string() or not (stream.columns or job.fold_case or absent):
        return None
    old, cuts = names.to_pylist(), dict[str, Cut]()
    if stream.plan and stream.columns:
        by_name = dict(zip(old, counts.tolist(), strict=True))
        cuts = ranges_of(by_name, list(stream.columns), job, stream.plan.decimal)
    cuts |= {name: Cut(name, None) for name in old if name in absent and not name.isdecimal()}
    if not (cuts or job.fold_case):
        return None
    fold: Callable[[str], str] = str.casefold if job.fold_case else str
    new = [cuts.get(name, Cut(name, name)) for name in old]
    ranges = (one.range and fold(one.range) for one in new)
    uncut = (
        from_items([fold(one.number) for one in new], pa.string()) if cuts and not absent else None
    )
    return Renaming(*vocabulary_of(map(as_item, ranges)), uncut)


def catalogue_of(stream: Stream, job: Job) -> Catalogue:
    headings = map(heading_of, stream.columns)
    columns = ItemColumns(map(str.casefold, headings) if job.fold_case else headings)
    return Catalogue(columns, is_folded=job.fold_case)


def folded(data: Transactions, job: Job) -> Transactions:
    """For transactions that come from no table."""
    renaming = renaming_for(data.names, np.empty(0, np.int64), Stream(iter(())), job)
    return renaming(data).with_columns(catalogue=data.catalogue.folded()) if renaming else data
