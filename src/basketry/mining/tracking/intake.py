"""Reading any transactions as the first were read, and into the tracker's codes."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, option, spell
from basketry.common.spool import Spool
from basketry.data import Dataset, Transactions
from basketry.data.disk.chunk_store import stacked
from basketry.data.disk.scanned import Scanned
from basketry.data.item_codes import recode_rows
from basketry.kernels.arrays import ItemCodes
from basketry.mining.framework.resources import at_hand
from basketry.mining.tracking import digests
from basketry.mining.tracking.items import Items
from basketry.mining.tracking.state import State
from basketry.options.mining import ResourceOptions
from basketry.options.reading import ReadOptions, is_listed
from basketry.options.tracking import IntakeOptions
from basketry.reading import read, scan
from basketry.reading.assembly.ranges import Ranges
from basketry.reading.sources import Files, listed, locate

_FOR_FILES = ("separator", "sheet", "encoding", "header", "scan")


class Batch(NamedTuple):
    """Transactions in a tracker's codes."""

    data: Dataset
    digest: int
    marks: dict[str, str]
    """What would tell that it comes a second time, each with what a message calls it."""
    source: Dataset
    """As it was read."""


def reading_of(options: IntakeOptions, earlier: Mapping[str, Any]) -> dict[str, Any]:
    """The options for this and every later file, as JSON holds them."""
    names = {"scan", *ReadOptions.declarations()}
    reading = {**earlier, **{k: v for k, v in options.chosen().items() if k in names}}
    if is_listed(options.weight):
        raise InputError(
            f"Here {option('weight')} names a column, for all data to come. "
            "Give a list of weights to read, and track what that returns."
        )
    if "customer" in reading and reading.get("returns") == "cancel":
        raise InputError(
            f"With {option('customer')}, a return would change a transaction of an earlier day, "
            f"which a tracker no longer has. Use {spell(returns='drop')}."
        )
    return dict(json.loads(json.dumps(reading, default=_plain)))


def _plain(value: Any) -> object:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return dict(value) if isinstance(value, Mapping) else list(value)
    raise InputError(f"A tracker saves its options, which takes text or numbers, not {value!r}.")


@dataclass(frozen=True)
class Intake:
    state: State
    reading: Mapping[str, Any]
    resources: ResourceOptions

    def batches(
        self, items: Items, *sources: Any, marked: bool = True
    ) -> tuple[Items, list[Batch]]:
        """The items with those of all sources, and each source in their codes. None is empty."""
        opened = []
        for source in sources:
            data, files = self._read(read([]) if source is None else source)
            data = self._cut(data, items)
            items, code_of = items.joined(data, self.state.keys_in(data))
            opened.append((data, code_of, files))
        batches = []
        for data, code_of, files in opened:
            chunks = (_recoded(chunk, code_of, items.array) for chunk in data.chunks())
            coded = gathered(chunks, items.array, [data])
            digest = digests.digest_of(coded, items.keys)
            marks = digests.marks_of_files(files) if marked else {}
            if len(files) <= 1 and (mark := digests.mark_of_ids(data, digest)):
                marks[mark] = str(files[0].path) if files else "this data, with these ids,"
            batches.append(Batch(coded, digest, marks, data))
        return items, batches

    def _read(self, source: Any) -> tuple[Dataset, Files]:
        """What is read already stays as it is."""
        if isinstance(source, Dataset):
            return at_hand(source, self.resources), Files()
        options, source = dict(self.reading), listed(source)
        found = locate(source, may_be_data="split" in options)[0]
        files = found if isinstance(found, Files) else Files()
        options = {k: v for k, v in options.items() if files or k not in _FOR_FILES}
        reader: Callable[..., Dataset] = read
        if options.pop("scan", False):
            means = self.resources
            reader = partial(scan, max_memory=means.max_memory, progress=means.progress)
        return at_hand(_without_late_returns(reader, source, options), self.resources), files

    def _cut(self, data: Dataset, items: Items) -> Dataset:
        """A table's numbers go into the tracked ranges, unless given edges settle all of those."""
        bins = self.reading.get("bins")
        has_edges = isinstance(bins, dict) and all(isinstance(one, list) for one in bins.values())
        if has_edges or not items.columns:
            return data
        return Ranges(items.array, items.columns).imposed_on(data)


def _without_late_returns(
    reader: Callable[..., Dataset], source: Any, options: Mapping[str, Any]
) -> Dataset:
    """If a return cancelled a customer's earlier sale, a day would read otherwise among others."""
    if "customer" in options and "returns" not in options:
        try:
            return reader(source, **options, returns="drop")
        except InputError as error:
            if f"{option('returns')} does not apply" not in str(error):
                raise
    return reader(source, **options)


def _recoded(data: Transactions, code_of: ItemCodes, names: pa.Array) -> Transactions:
    rows, counts = recode_rows(*data.rows, code_of, len(names))
    coded = Transactions(rows, names, data.weights).vouched_for()
    return coded.with_counts(counts) if data.weights is None else coded


def gathered(
    chunks: Iterable[Transactions], names: pa.Array, sources: Sequence[Dataset]
) -> Dataset:
    """Chunks as one data set, which is on disk if any of their sources is."""
    if (model := next((one for one in sources if isinstance(one, Scanned)), None)) is None:
        return stacked(list(chunks)).vouched_for()
    store = Scanned(Spool(model.spool.folder), names)
    store.room = model.room
    for chunk in chunks:
        store.add(chunk)
    return store
