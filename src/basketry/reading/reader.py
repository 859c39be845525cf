"""The front door: any source in, transactions out."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.reading.files import suffix_of, text_blocks
from basketry.reading.items import encode, unpack
from basketry.reading.lists import encode_baskets
from basketry.reading.tokens import Dialect, token_blocks
from basketry.transactions import Transactions
from basketry.transactions.arrow import from_numpy


def read(source: Any) -> Transactions:
    """Transactions from a basket file, an Arrow list column, a sparse matrix or any baskets."""
    if isinstance(source, Transactions):
        return source
    if isinstance(source, str | PathLike):
        return _read_file(Path(source))
    if isinstance(source, pa.ChunkedArray):
        source = source.combine_chunks()
    if isinstance(source, pa.Array):
        offsets, values = unpack(source)
        return Transactions.from_lists(offsets, *encode(values))
    if hasattr(source, "tocsr"):
        matrix = source.tocsr(copy=True)
        matrix.eliminate_zeros()
        return Transactions.from_lists(matrix.indptr, *encode(from_numpy(matrix.indices)))
    offsets, coded = encode_baskets(source if type(source) is list else list(source), ())
    return Transactions.from_lists(offsets, *coded)


def _read_file(path: Path) -> Transactions:
    text = "".join(text_blocks(path, None)).encode()
    separator = b" \t" if suffix_of(path) == ".dat" else max(b",", b"\t", b";", key=text.count)
    blocks = token_blocks([text], Dialect(b" ", separator, quote=b'"'))
    offsets, fields = unpack(pa.concat_arrays(list(blocks)))
    baskets = Transactions.from_lists(offsets, *encode(fields.view(pa.string())))
    filled = np.flatnonzero(np.diff(baskets.rows.offsets))
    return baskets if len(filled) == len(baskets) else baskets.take(filled)
