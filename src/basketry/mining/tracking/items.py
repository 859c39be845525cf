"""A tracker's items, and other data's items among them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError
from basketry.data import Dataset
from basketry.data.arrow import from_items
from basketry.data.catalogue import ItemColumns
from basketry.data.vocabulary import Item
from basketry.kernels.arrays import Flags, ItemCodes


@dataclass(frozen=True, eq=False)
class Items:
    """By code. New items get the next codes, so kept sets stay as they are."""

    keys: tuple[Item, ...] = ()
    """What tells an item: its name or, with `label`, its code in the source, as text."""
    labels: tuple[Item, ...] | None = None
    """Their names then. One day's data may name a code otherwise than another's."""
    kind: pa.DataType = field(default_factory=pa.string)
    columns: ItemColumns = field(default_factory=ItemColumns)

    @cached_property
    def names(self) -> pa.Array:
        return from_items(self.labels or self.keys, self.kind)

    def among(self, chosen: Flags) -> "Items":
        labels = self.labels and tuple(compress(self.labels, chosen))
        return replace(self, keys=tuple(compress(self.keys, chosen)), labels=labels)

    def joined(self, data: Dataset) -> tuple["Items", ItemCodes]:
        """These items and the data's new ones, and the code that each of the data's then has."""
        if not len(data.names):
            return self, np.empty(0, np.int32)
        known = (
            self if self.keys else Items((), () if data.catalogue.codes else None, data.names.type)
        )
        names = data.names.to_pylist()
        if data.names.type != known.kind:
            raise InputError(
                f"The tracked items are such as {self.names[0].as_py()!r}, and {names[0]!r} is of "
                "another type. Whatever comes from a text file is text: use one type throughout."
            )
        keys = names if known.labels is None else known._keys_of(names, data)
        codes = {key: code for code, key in enumerate(known.keys)}
        code_of = np.array([codes.setdefault(key, len(codes)) for key in keys], np.int32)
        labels = None if known.labels is None else known._labels_with(keys, names)
        columns = ItemColumns(known.columns | data.catalogue.columns)
        return Items(tuple(codes), labels, known.kind, columns), code_of

    def _keys_of(self, names: list[Item], data: Dataset) -> list[Item]:
        """Data that was read without `label` may give an item by its name or by its code."""
        codes = data.catalogue.codes or dict(zip(self.labels or (), self.keys, strict=True))
        return [str(codes.get(name, name)) for name in names]

    def _labels_with(self, keys: list[Item], names: list[Item]) -> tuple[Item, ...]:
        """An item keeps the first name that it gets. Until then it goes by its code."""
        labels = dict(zip(self.keys, self.labels or (), strict=True))
        taken = set(labels.values())
        for key, name in zip(keys, names, strict=True):
            if key not in labels or labels[key] == key != name:
                while name in taken:
                    name = f"{name!s} ({key!s})"
                labels[key] = name
                taken.add(name)
        return tuple(labels.values())
