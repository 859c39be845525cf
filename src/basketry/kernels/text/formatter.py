"""Writing the lines of the `apriori` command. Each step returns where the text now ends."""

from typing import NamedTuple

import numpy as np

from basketry.kernels.arrays import Bytes, Counts, Floats, ItemCodes, Offsets, RowIds, Rows
from basketry.kernels.jit.compiling import inlined, kernel
from basketry.kernels.jit.vectors import load, store

ABSENT = -1
OVERRUN = 64
"""Names are copied a vector at a time, so this many bytes past one are read and written."""
FIGURE_BYTES = 64 + OVERRUN
SPACE, LESS, MINUS, OPEN, CLOSE, COMMA, POINT, PERCENT, SLASH, ZERO, NEWLINE = b" <-(),.%/0\n"


class Figures(NamedTuple):
    """A row for each figure and a column for each result. A part that is ABSENT is left out."""

    shares: Floats
    counts: Counts


class Results(NamedTuple):
    sets: Rows
    consequents: ItemCodes
    """Empty, unless the results are rules."""
    figures: Figures


class Style(NamedTuple):
    """Names in the order that they print in, each followed by a separator of that many bytes."""

    place_of: ItemCodes
    starts: Offsets
    names: Bytes
    separator: int
    decimals: int


class Room(NamedTuple):
    text: Bytes
    widest: int
    places: ItemCodes


@kernel
def write_lines(results: Results, rows: RowIds, style: Style, room: Room) -> tuple[int, int]:
    """Write rows of one length while there is room. Return how many, and their size."""
    text, end, done = room.text, 0, 0
    while done < len(rows) and end + room.widest <= len(text):
        row = rows[done]
        if len(results.consequents):
            end = (
                _name(text, end, style, style.place_of[results.consequents[row]]) - style.separator
            )
            text[end], text[end + 1], text[end + 2], text[end + 3] = SPACE, LESS, MINUS, SPACE
            end += 4 if len(room.places) else 3
        _find_places(results.sets.items[results.sets.offsets[row] :], style, room.places)
        for place in room.places:
            end = _name(text, end, style, place)
        end -= style.separator if len(room.places) else 0
        end = _brackets(text, end, results.figures, row, style.decimals)
        done += 1
    return done, end


@inlined
def _find_places(items: ItemCodes, style: Style, places: ItemCodes) -> None:
    """Sort by insertion, with minimum and maximum in place of branches."""
    for size in range(len(places)):
        place = style.place_of[items[size]]
        for position in range(size):
            places[position], place = min(places[position], place), max(places[position], place)
        places[size] = place


@inlined
def _name(text: Bytes, end: int, style: Style, place: int) -> int:
    start = style.starts[place]
    size: int = style.starts[place + 1] - start
    for offset in range(0, size, OVERRUN):
        store(text, end + offset, load(style.names, start + offset))
    return end + size


@inlined
def _brackets(text: Bytes, end: int, figures: Figures, row: int, decimals: int) -> int:
    text[end], text[end + 1], text[end + 2] = SPACE, SPACE, OPEN
    end += 3
    for figure in range(len(figures.shares)):
        share, count = figures.shares[figure, row], figures.counts[figure, row]
        if share != ABSENT:
            end = _decimal(text, end, _rounded(100 * share, decimals), decimals)
            text[end], text[end + 1] = PERCENT, SLASH
            end += 1 + (count != ABSENT)
        if count != ABSENT:
            end = _decimal(text, end, count, 0)
        text[end], text[end + 1] = COMMA, SPACE
        end += 2
    text[end - 2], text[end - 1] = CLOSE, NEWLINE
    return end


@inlined
def _rounded(value: float, decimals: int) -> int:
    """The value in units of its last decimal, rounded as printf does."""
    scale = 10.0**decimals
    scaled = value * scale
    # Where the product was itself rounded to a half, its rounding error decides the direction.
    high = float(np.float32(value))
    error = (high * scale - scaled) + (value - high) * scale
    is_half = scaled - np.floor(scaled) == 0.5
    return max(int(np.rint(scaled + 0.25 * np.sign(error) * is_half)), 0)


@inlined
def _decimal(text: Bytes, end: int, number: int, decimals: int) -> int:
    ten, left = np.uint64(10), np.uint64(number)
    digits, limit = 1, ten
    while digits <= decimals or left >= limit:
        digits, limit = digits + 1, limit * ten
    text[end + digits - decimals] = POINT
    last = end + digits - (decimals == 0)
    for digit in range(digits):
        text[last - digit - (0 < decimals <= digit)] = ZERO + left % ten
        left //= ten
    return last + 1
