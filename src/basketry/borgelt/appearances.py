"""The appearances file, which says on which side of a rule each item may stand."""

from dataclasses import dataclass, field
from enum import Flag

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError
from basketry.kernels.arrays import Flags
from basketry.reading.records import Dialect, record_fields


class Side(Flag):
    NEITHER = 0
    BODY = 1
    HEAD = 2
    EITHER = 3


_SPELLINGS = {
    Side.BODY: b"i in b body a ante antecedent",
    Side.HEAD: b"o out h head c cons consequent",
    Side.EITHER: b"io inout bh b&h ac a&c both",
    Side.NEITHER: b"n neither none ign ignore -",
}
_INDICATORS = {word: side for side, words in _SPELLINGS.items() for word in words.split()}


@dataclass(frozen=True)
class Appearances:
    default: Side = Side.EITHER
    listed: dict[bytes, Side] = field(default_factory=dict)

    def allowed(self, names: pa.Array, side: Side) -> Flags:
        """Which of the items may stand on that side, or for EITHER, on at least one."""
        if not self.listed:
            return np.full(len(names), bool(self.default & side))
        sides = (self.listed.get(name, self.default) for name in names.to_pylist())
        return np.array([bool(one & side) for one in sides], bool)


def read_appearances(path: str, dialect: Dialect) -> Appearances:
    def fault(number: int, what: str, name: bytes) -> InputError:
        shown = name.decode(errors="backslashreplace")
        return InputError(f"{path}, record {number}: {what} '{shown:.80}'.")

    def indicator(number: int, word: bytes) -> Side:
        if word.lower() not in _INDICATORS:
            raise fault(number, "unknown indicator", word)
        return _INDICATORS[word.lower()]

    records = ((number, fields) for number, fields in record_fields(path, dialect) if fields)
    if (first := next(records, None)) is None:
        raise InputError(f"{path} is empty. Its first record must hold the default indicator.")
    number, (word, *others) = first
    if others:
        raise fault(number, "the default indicator must stand alone, without", others[0])
    appearances = Appearances(indicator(number, word))
    for number, (item, *words) in records:
        if item in appearances.listed:
            raise fault(number, "repeated item", item)
        if len(words) > 1:
            raise fault(number, "unexpected third field", words[1])
        appearances.listed[item] = indicator(number, words[0]) if words else Side.NEITHER
    return appearances
