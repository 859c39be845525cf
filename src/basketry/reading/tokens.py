"""Delimited bytes, cut into records of fields. Each dialect is a table for one kernel."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

import numpy as np
import pyarrow as pa

from basketry.kernels.tokenizing import (
    END_COMMENT,
    END_FIELD,
    END_RECORD,
    KEEP,
    Automaton,
    Tokens,
    tokenize,
)
from basketry.transactions.arrow import list_array
from basketry.transactions.rows import for_kernel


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


class UnclosedQuote(Exception):
    """The input ended inside a quoted field."""

    def __init__(self, record: bytes) -> None:
        self.record = record


class _State(IntEnum):
    RECORD_START = 0
    FIELD_START = 1
    BARE = 2
    QUOTED = 3
    AFTER_QUOTE = 4
    COMMENT = 5


def token_blocks(blocks: Iterable[bytes], dialect: Dialect) -> Iterator[pa.Array]:
    """The whole records in each block, as lists of binary fields. An empty record has one field."""
    rest, waiting = b"", []
    for block in blocks:
        waiting.append(block)
        if sum(map(len, waiting)) >= len(rest):  # So that one long record is not scanned often.
            records, rest = _cut(b"".join([rest, *waiting]), dialect)
            waiting = []
            if len(records):
                yield records
    records, rest = _cut(b"".join([rest, *waiting]), dialect)
    if len(records):
        yield records
    if rest:
        records, unclosed = _cut(rest + dialect.record_separators[:1], dialect)
        if len(records):
            yield records
        if unclosed:
            raise UnclosedQuote(unclosed)


def _cut(data: bytes, dialect: Dialect) -> tuple[pa.Array, bytes]:
    """The whole records in `data`, and what is left after them."""
    room = len(data) + 2
    tokens = Tokens(np.empty(room, np.int64), np.empty(room, np.int32), np.empty(room, np.uint8))
    raw = for_kernel(np.frombuffer(data, np.uint8), np.uint8)
    records, taken = tokenize(raw, _automaton(dialect), tokens)
    buffers = [None, pa.py_buffer(tokens.fields), pa.py_buffer(tokens.text)]
    fields = pa.Array.from_buffers(pa.binary(), tokens.records[records], buffers)
    return list_array(tokens.records[: records + 1].copy(), fields), data[taken:]


@cache
def _automaton(dialect: Dialect) -> Automaton:
    next_state = np.empty((len(_State), 256), np.uint32)
    actions = np.empty((len(_State), 256), np.uint8)

    def on(states: list[_State], some: Iterable[int], then: _State, do: int = 0) -> None:
        moves = np.ix_(states, list(some))
        next_state[moves], actions[moves] = then * 256, do

    starting = [_State.RECORD_START, _State.FIELD_START]
    unquoted = [*starting, _State.BARE, _State.AFTER_QUOTE]
    # Later lines override earlier ones.
    on(unquoted, range(256), _State.BARE, KEEP)
    on(starting, dialect.blanks, _State.FIELD_START)
    on(unquoted, dialect.field_separators, _State.FIELD_START, END_FIELD)
    on([_State.RECORD_START], dialect.comments, _State.COMMENT)
    on(unquoted, dialect.record_separators, _State.RECORD_START, END_FIELD | END_RECORD)
    on(starting, dialect.quote, _State.QUOTED)
    on([_State.QUOTED], range(256), _State.QUOTED, KEEP)
    on([_State.QUOTED], dialect.quote, _State.AFTER_QUOTE)
    on([_State.AFTER_QUOTE], dialect.quote, _State.QUOTED, KEEP)
    on([_State.COMMENT], range(256), _State.COMMENT)
    on([_State.COMMENT], dialect.record_separators, _State.RECORD_START, END_COMMENT)
    return Automaton(next_state.ravel(), actions.ravel())
