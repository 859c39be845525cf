"""A tracker's items, and other data's items among them."""

from collections.abc import Mapping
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
    kind: pa.DataType = field(default_factory=pa.string)
    columns: ItemColumns = field(default_factory=ItemColumns)

    @cached_property
    def array(self) -> pa.Array:
        return from_items(self.keys, self.kind)

    def among(self, chosen: Flags) -> "Items":
        return replace(self, keys=tuple(compress(self.keys, chosen)))

    def joined(self, data: Dataset, key_of: Mapping[Item, Item]) -> tuple["Items", ItemCodes]:
        """These items and the data's new ones, and the code that each of the data's then has."""
        if not (names := data.names.to_pylist()):
            return self, np.empty(0, np.int32)
        if self.keys and data.names.type != self.kind:
            raise InputError(
                f"The tracked items are such as {self.keys[0]!r}, and {names[0]!r} is of another "
                "type. Whatever comes from a text file is text: use one type throughout."
            )
        keys = [str(key_of.get(name, name)) for name in names] if key_of else names
        codes = {key: code for code, key in enumerate(self.keys)}
        code_of = np.array([codes.setdefault(key, len(codes)) for key in keys], np.int32)
        columns = ItemColumns(self.columns | data.catalogue.columns)
        return Items(tuple(codes), data.names.type, columns), code_of
