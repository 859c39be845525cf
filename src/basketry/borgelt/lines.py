"""Results as lines of text, grouped by their number of items."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from basketry.borgelt.arguments import Settings
from basketry.data import Dataset
from basketry.data.rows import lengths_of, offsets_of
from basketry.data.vocabulary import recode
from basketry.kernels.arrays import Counts, Flags, Floats, ItemCodes, Rows, pooled
from basketry.kernels.text import formatter as kernels

_BARE = re.compile(rb"[A-Za-z0-9_.+-]+")
_CONTROL = re.compile(rb"[\x00-\x1f\x7f]")
_ON_TERMINAL = re.compile(rb"[\x00-\x1f\x7f]|\xc2[\x80-\x9f]")
_C_ESCAPES = dict(zip(b"\a\b\t\n\v\f\r", "abtnvfr", strict=True))
_TEXT_BYTES = 1 << 20


class Figure(NamedTuple):
    """One figure in the brackets: a percentage, a count, or both."""

    shares: Floats | None = None
    counts: Counts | None = None


class Lines(NamedTuple):
    names: pa.Array
    sets: Rows
    heads: ItemCodes | None
    figures: list[Figure]
    is_kept: Flags


class Formatter:
    def __init__(self, settings: Settings, data: Dataset, is_terminal: bool) -> None:
        self._settings, self._data, self._is_terminal = settings, data, is_terminal
        self._styles: dict[int, tuple[pa.Array, kernels.Style]] = {}

    def texts(self, lines: Lines) -> Iterator[tuple[int, memoryview]]:
        """Pieces of text, each with the number of items on its lines, and valid until the next."""
        style = self._style(lines.names)
        lengths = lengths_of(lines.sets)
        shape = (len(lines.figures), len(lengths))
        figures = kernels.Figures(
            pooled(shape[0] * shape[1], np.float64).reshape(shape),
            pooled(shape[0] * shape[1], np.int64).reshape(shape),
        )
        for place, (shares, counts) in enumerate(lines.figures):
            figures.shares[place] = kernels.ABSENT if shares is None else shares
            figures.counts[place] = kernels.ABSENT if counts is None else counts
        heads = np.empty(0, np.int32) if lines.heads is None else lines.heads
        widest_name = int(np.diff(style.starts).max(initial=0))
        for length in np.flatnonzero(np.bincount(lengths[lines.is_kept])).tolist():
            rows = np.flatnonzero(lines.is_kept & (lengths == length))
            widest = (length + 1) * widest_name + kernels.FIGURE_BYTES * (len(lines.figures) + 1)
            room = kernels.Room(
                pooled(_TEXT_BYTES + widest, np.uint8), widest, np.empty(length, np.int32)
            )
            while len(rows):
                done, size = kernels.write_lines(
                    kernels.Results(lines.sets, heads, figures), rows, style, room
                )
                yield length + (lines.heads is not None), room.text[:size].data
                rows = rows[done:]

    def _style(self, names: pa.Array) -> kernels.Style:
        if id(names) not in self._styles:
            self._styles[id(names)] = names, self._make_style(names)
        return self._styles[id(names)][1]

    def _make_style(self, names: pa.Array) -> kernels.Style:
        settings, first_seen = self._settings, recode(names, self._data.names)
        order = np.lexsort((first_seen, self._data.counts[first_seen] * settings.order))
        listed = names.to_pylist()
        spelled = [self._spell(listed[code]) + settings.item_separator for code in order.tolist()]
        return kernels.Style(
            place_of=np.argsort(order).astype(np.int32),
            starts=offsets_of(np.array([len(name) for name in spelled], np.int64)),
            names=np.frombuffer(bytearray(b"".join(spelled) + bytes(kernels.OVERRUN)), np.uint8),
            separator=len(settings.item_separator),
            decimals=6 if settings.precise else 1,
        )

    def _spell(self, name: bytes) -> bytes:
        if self._settings.quoted and not _BARE.fullmatch(name):
            name = b'"' + _CONTROL.sub(_escape, re.sub(rb'["\\]', rb"\\\g<0>", name)) + b'"'
        return _ON_TERMINAL.sub(_escape, name) if self._is_terminal else name


def _escape(match: re.Match[bytes]) -> bytes:
    return "".join(f"\\{_C_ESCAPES.get(byte) or f'x{byte:02x}'}" for byte in match[0]).encode()
