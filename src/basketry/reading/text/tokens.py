"""Delimited bytes, cut into records of fields. Each dialect is a table for one kernel."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import chain

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError
from basketry.common.limits import LONGEST_ROW
from basketry.data.arrow import list_array
from basketry.data.rows import for_kernel
from basketry.kernels.arrays import pooled
from basketry.kernels.text.tokenizer import (
    END_COMMENT,
    END_FIELD,
    END_RECORD,
    KEEP,
    STATE_BITS,
    Automaton,
    Tokens,
    tokenize,
)


@dataclass(frozen=True)
class Dialect:
    """Sets of bytes, by what they do. The defaults are those of the `apriori` command."""

    blanks: bytes = b" \t\r"
    """Skipped at the start of a field. Trimming its end is left until it is a distinct name."""
    field_separators: bytes = b" \t"
    record_separators: bytes = b"\n"
    comments: bytes = b""
    """A record that starts with one of these is skipped."""
    quote: bytes = b""
    """A field that starts with this runs to the next one, which stands for itself if doubled."""


class _State(IntEnum):
    RECORD_START = 0
    FIELD_START = 1
    BARE = 2
    QUOTED = 3
    AFTER_QUOTE = 4
    COMMENT = 5
    QUOTED_LINES = 6
    AFTER_QUOTED_LINES = 7
    BROKEN = 8


def token_blocks(blocks: Iterable[bytes], dialect: Dialect, label: str) -> Iterator[pa.Array]:
    """The whole records in each block, as lists of binary fields. An empty record has one field."""
    rest, waiting, size = b"", list[bytes](), 0
    for block in chain(blocks, [b""]):
        waiting.append(block)
        size += len(block)
        if size >= len(rest) or not block:  # So that a long record is not scanned often.
            records, rest = _cut(b"".join([rest, *waiting] if rest else waiting), dialect)
            waiting, size = [], 0
            if len(records):
                yield records
            if len(rest) > LONGEST_ROW:
                break
    else:
        records, rest = _cut(rest and rest + dialect.record_separators[:1], dialect)
        if len(records):
            yield records
    if rest:
        start = rest[:60].decode(errors="replace").partition("\n")[0]
        way_out = 'Close its quote, and write a quote inside a quoted cell as "".'
        raise InputError(
            f"{label} has a row that never ends: {start!r}. "
            + (way_out if dialect.quote else "Check the record separator.")
        )


def _cut(data: bytes, dialect: Dialect) -> tuple[pa.Array, bytes]:
    """The whole records in `data`, and what is left after them."""
    room = len(data) + 2
    tokens = Tokens(pooled(room, np.int64), pooled(room, np.int32), pooled(room, np.uint8))
    raw = for_kernel(np.frombuffer(data, np.uint8), np.uint8)
    records, taken = tokenize(raw, _automaton(dialect), tokens)
    buffers = [None, pa.py_buffer(tokens.fields), pa.py_buffer(tokens.text)]
    fields = pa.Array.from_buffers(pa.binary(), tokens.records[records], buffers)
    return list_array(tokens.records[: records + 1].copy(), fields), data[taken:]


@cache
def _automaton(dialect: Dialect) -> Automaton:
    next_state = np.empty((len(_State), 256), np.uint64)
    actions = np.empty((len(_State), 256), np.uint64)

    def on(states: list[_State], some: Iterable[int], then: _State, do: int = 0) -> None:
        moves = np.ix_(states, list(some))
        next_state[moves], actions[moves] = then * STATE_BITS, do

    starting = [_State.RECORD_START, _State.FIELD_START]
    unquoted = [*starting, _State.BARE, _State.AFTER_QUOTE, _State.AFTER_QUOTED_LINES]
    # Later lines override earlier ones.
    on(unquoted, range(256), _State.BARE, KEEP)
    # Text after a quote that closed on a later line: two stray quotes have swallowed records.
    on([_State.AFTER_QUOTED_LINES, _State.BROKEN], range(256), _State.BROKEN)
    on([_State.AFTER_QUOTED_LINES], dialect.blanks, _State.AFTER_QUOTED_LINES)
    on(starting, dialect.blanks, _State.FIELD_START)
    on(unquoted, dialect.field_separators, _State.FIELD_START, END_FIELD)
    on([_State.RECORD_START], dialect.comments, _State.COMMENT)
    on(unquoted, dialect.record_separators, _State.RECORD_START, END_FIELD | END_RECORD)
    on(starting, dialect.quote, _State.QUOTED)
    for inside, after in (
        (_State.QUOTED, _State.AFTER_QUOTE),
        (_State.QUOTED_LINES, _State.AFTER_QUOTED_LINES),
    ):
        on([inside], range(256), inside, KEEP)
        on([inside], dialect.record_separators, _State.QUOTED_LINES, KEEP)
        on([inside], dialect.quote, after)
        on([after], dialect.quote, inside, KEEP)
    on([_State.COMMENT], range(256), _State.COMMENT)
    on([_State.COMMENT], dialect.record_separators, _State.RECORD_START, END_COMMENT)
    shifts = np.arange(len(_State), dtype=np.uint64)[:, None] * STATE_BITS
    return Automaton((next_state << shifts).sum(axis=0), (actions << shifts).sum(axis=0))
