"""SPMF's sequence files: a line is a sequence, in which -1 ends an event, and -2 the whole."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketry.common.errors import InputError, quoted
from basketry.common.threads import in_order
from basketry.data import Transactions
from basketry.data.arrow import from_items, from_numpy, to_numpy
from basketry.kernels.arrays import Flags, Offsets, RowIds
from basketry.reading.encoding.items import Coded, distinct, encode, unpack
from basketry.reading.formats.spmf import remarks
from basketry.reading.job import Job
from basketry.reading.layouts.entries import Entries
from basketry.reading.layouts.events import sequence_chunk
from basketry.reading.shares import share
from basketry.reading.text.tokens import Dialect, token_blocks

_ITEM, _EVENT_END, _LINE_END, _TIME, _BLANK, _FAULT = range(6)
_MARKS = {_EVENT_END: "^-1$", _LINE_END: "^-2$", _TIME: r"^<\d{1,18}>$", _BLANK: "^$"}
_NUMBER, _WORD = r"^\d+$", r"^[^-<#\[][^\[]*$"
_MARKED = re.compile(r"(?:^|\s)-[12](?:\s|$)")


class _Style(NamedTuple):
    """What the first lines are like. A line that differs was probably damaged."""

    is_numbered: bool
    is_closed: bool
    """Whether lines end with -2, which some files leave out."""


class _Block(NamedTuple):
    text: str
    first_line: int
    names: Mapping[str, str]


def holds_sequences(text: str) -> bool:
    rows = remarks.first_rows(text)
    return bool(rows) and share(_MARKED.search(row) and "," not in row for row in rows) >= 0.5


def sequence_chunks(first: str, texts: Iterable[str], job: Job) -> Iterator[Transactions]:
    """`first` is the first of the texts."""
    job.notes.add("Read as SPMF sequences.")
    rows = remarks.first_rows(first)
    words = [word for row in rows for word in row.split()[:50] if word[0] not in "-<"]
    style = _Style(share(map(str.isdecimal, words)) >= 0.8, any(row.endswith("-2") for row in rows))

    def blocks() -> Iterator[_Block]:
        line, names = 1, remarks.names_in(first)
        for text in texts:
            if line > 1:
                remarks.refuse_late_names(text, job)
            yield _Block(remarks.removed(text)[0], line, names)
            line += text.count("\n")

    return in_order(lambda block: _chunk_of(block, style, job), blocks())


def _chunk_of(block: _Block, style: _Style, job: Job) -> Transactions:
    (lines,) = token_blocks([block.text.encode()], Dialect(), job.source)
    offsets, fields = unpack(lines)
    tokens, spellings = distinct(fields.view(pa.string()))
    kind_of = _kinds_of(spellings, style)
    kinds = kind_of.take(tokens)
    if (kind_of == _BLANK).any():
        offsets, tokens, kinds = _without(kinds == _BLANK, offsets, tokens, kinds)

    def refuse(places: RowIds, fault: str) -> None:
        if len(places):
            at = int(np.searchsorted(offsets, places[0], "right")) - 1
            word, line = spellings[tokens[places[0]]].as_py(), block.text.split("\n")[at]
            raise InputError(
                f"Line {block.first_line + at:,} of {job.source} {fault.format(quoted([word]))}: "
                f"{quoted([line.strip()])}. In SPMF's format, a line is a sequence such as "
                "1 2 -1 3 -1 -2, where -1 ends an event, and -2 the sequence."
            )

    refuse(np.flatnonzero(kinds == _FAULT), "has {}, which is neither an item nor a mark")
    if (kind_of == _TIME).any():
        refuse(_misplaced_times(offsets, kinds, spellings, tokens), "has the time {} out of order")
        job.notes.add("The times, such as <1>, give only the order. Gaps count events.")
        offsets, tokens, kinds = _without(kinds == _TIME, offsets, tokens, kinds)
    lasts = offsets[1:][np.diff(offsets) > 0] - 1
    ending = _LINE_END if style.is_closed else _EVENT_END
    refuse(lasts[kinds[lasts] != ending], f"does not end with -{ending}")
    if np.count_nonzero(kinds == _LINE_END) > len(lasts) * style.is_closed:
        inner = np.setdiff1d(np.flatnonzero(kinds == _LINE_END), lasts)
        refuse(inner, "goes on after -2")

    is_item = kinds == _ITEM
    ends_event = kinds == _EVENT_END
    ends_event[lasts] |= is_item[(lasts - 1).clip(0)]  # The last -1 may be left out.
    ends, lone = np.flatnonzero(ends_event), lasts[~ends_event[lasts]]
    events = np.append(0, np.searchsorted(ends, lasts, "right"))
    # Whatever stands before an event's end is an item, an earlier such end, or a lone -2.
    lone_before = np.searchsorted(lone, lasts).repeat(np.diff(events))
    bounds = np.append(0, ends - np.arange(len(ends)) - lone_before)
    items = _items_of(spellings, block.names, job)
    return sequence_chunk(events, Entries(bounds, items._replace(values=tokens[is_item])))


def _kinds_of(spellings: pa.Array, style: _Style) -> np.ndarray:
    kinds = np.full(len(spellings), _FAULT, np.int8)
    for kind, pattern in {_ITEM: _NUMBER if style.is_numbered else _WORD, **_MARKS}.items():
        kinds[to_numpy(pc.match_substring_regex(spellings, pattern))] = kind
    return kinds


def _without(unwanted: Flags, offsets: Offsets, *columns: np.ndarray) -> tuple[np.ndarray, ...]:
    offsets = offsets - np.searchsorted(np.flatnonzero(unwanted), offsets)
    return offsets, *(column[~unwanted] for column in columns)


def _misplaced_times(
    offsets: Offsets, kinds: np.ndarray, spellings: pa.Array, tokens: np.ndarray
) -> RowIds:
    """The places of those that are inside an event, or no later than the one before."""
    places: RowIds = np.flatnonzero(kinds == _TIME)
    times = to_numpy(pc.ascii_trim(spellings.take(from_numpy(tokens[places])), "<>").cast("int64"))
    lines = np.searchsorted(offsets, places, "right") - 1
    is_early = (np.diff(times, prepend=0) <= 0) & (np.diff(lines, prepend=-1) == 0)
    is_inside = (places > offsets[lines]) & (kinds[places - 1] != _EVENT_END)
    return places.compress(is_early | is_inside)


def _items_of(spellings: pa.Array, names: Mapping[str, str], job: Job) -> Coded:
    """As a column with a cell for each spelling. Marks are among them, but never used."""
    if names:
        spellings = from_items([names.get(one, one) for one in spellings.to_pylist()], pa.string())
    items = encode(spellings, job.missing)
    return items._replace(code_of=items.codes())
