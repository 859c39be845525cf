"""Transactions as the `apriori` command reads them: a record is a basket, and names are bytes."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

import numpy as np
import pyarrow as pa

from basketry.common.threads import in_order
from basketry.data import Transactions
from basketry.data.arrow import from_items
from basketry.data.item_codes import recode_rows
from basketry.data.rows import join_rows, offsets_of
from basketry.kernels.arrays import ItemCodes, Offsets, Rows
from basketry.reading.encoding.items import distinct, unpack
from basketry.reading.text.files import byte_blocks, label_of
from basketry.reading.text.tokens import Dialect as Dialect
from basketry.reading.text.tokens import token_blocks


def read_records(path: str | PathLike[str], dialect: Dialect) -> Transactions:
    """All records of a file, or of standard input for `-`. Codes follow first appearance."""
    codes: dict[bytes, int] = {}
    parts = list(_coded_blocks(Path(path), dialect, codes))
    nothing = Rows(offsets_of(np.empty(0, np.int64)), np.empty(0, np.int32))
    return Transactions(join_rows(parts or [nothing]), from_items(list(codes), pa.binary()))


def record_chunks(path: str | PathLike[str], dialect: Dialect) -> Iterator[Transactions]:
    """The same in chunks of bounded size. Each chunk's names extend those of the one before."""
    codes: dict[bytes, int] = {}
    names = from_items([], pa.binary())
    for rows in _coded_blocks(Path(path), dialect, codes):
        if len(codes) > len(names):
            names = pa.concat_arrays([names, from_items(list(codes)[len(names) :], pa.binary())])
        yield Transactions(rows, names)


def record_fields(path: str | PathLike[str], dialect: Dialect) -> Iterator[tuple[int, list[bytes]]]:
    """Each record's number, from 1, and its non-empty fields, repeats included."""
    blocks = _blocks(Path(path), dialect)
    for number, record in enumerate((one for block in blocks for one in block.to_pylist()), 1):
        yield number, [name for field in record if (name := field.rstrip(dialect.blanks))]


def _blocks(path: Path, dialect: Dialect) -> Iterator[pa.Array]:
    return token_blocks(byte_blocks(path), dialect, label_of(path))


def _coded_blocks(path: Path, dialect: Dialect, codes: dict[bytes, int]) -> Iterator[Rows]:
    def spell_out(block: pa.Array) -> tuple[Offsets, ItemCodes, pa.Array]:
        offsets, fields = unpack(block)
        return offsets, *distinct(fields)

    for offsets, indices, spellings in in_order(spell_out, _blocks(path, dialect)):
        names = (spelling.rstrip(dialect.blanks) for spelling in spellings.to_pylist())
        code_of = [codes.setdefault(name, len(codes)) if name else -1 for name in names]
        yield recode_rows(offsets, indices, np.array(code_of, np.int32), len(codes))[0]
