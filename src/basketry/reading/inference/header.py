"""Which row of a grid is its header, if any is."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median_low

from basketry.common.errors import quoted, spell
from basketry.reading.doubts import Doubt
from basketry.reading.formats.grid import Row
from basketry.reading.inference.headings import ANY_ID, ITEM, hints, is_heading
from basketry.reading.job import Job
from basketry.reading.layouts.basket import LIST_LITERAL
from basketry.reading.layouts.margins import TOTAL
from basketry.reading.layouts.onehot import count_of
from basketry.reading.shares import mostly, share
from basketry.reading.tables import folded

MOST_TITLES = 30
_MARKS = ",;|\uff0c\u3001 "
_NUMBER = re.compile(r"-?\d(?:[\d.,]*\d)?")


def form_of(cell: str) -> str:
    """The cell with its numbers masked, so that T100 and T200 look alike."""
    return _NUMBER.sub("9", cell)


def has_number(cell: str) -> bool:
    return bool(_NUMBER.search(cell))


def column_of(rows: Sequence[Row], position: int) -> list[str]:
    return [row[position] if position < len(row) else "" for row in rows]


def is_total(row: Row) -> bool:
    cells = filter(None, row)
    return bool(TOTAL.fullmatch(next(cells, ""))) and all(map(has_number, cells))


def find_header(rows: Sequence[Row], job: Job) -> int | None:
    """Which of these rows, of which the first start the file, it is. Those above are titles."""
    if job.header is False or not rows:
        return None
    top = rows[:MOST_TITLES]
    if names := set(map(folded, job.column_names)):
        matches = [len(names & set(map(folded, row))) for row in top]
        if max(matches):
            return max(range(len(top)), key=lambda at: (matches[at], len(top[at]) > 1))
    required = bool(job.header or names)
    if job.layout == "basket":
        candidates = range(len(top) if required else 1)
        headings = (at for at in candidates if _heads(top[at], _body(rows, at)))
        return next(headings, 0 if required else None)
    later = rows[len(rows) // 2 :]
    width, filled = median_low(map(len, later)), max(2, median_low(map(_filled, later)) - 1)
    start = next((at for at, r in enumerate(top) if len(r) >= width and _filled(r) >= filled), 0)
    start += _groups_headings(rows, start)
    if start:
        body = _body(rows, start)
        if _is_header(rows[start], body, job) and (required or job.layout or _is_table(body)):
            return start
    return 0 if required or _is_header(rows[0], _body(rows, 0), job) else None


def _groups_headings(rows: Sequence[Row], at: int) -> bool:
    """Whether the row has gaps, and stands over a full one that is unlike all the data."""
    if len(rows) < at + 5 or "" not in rows[at][1:] or not all(below := rows[at + 1]):
        return False
    body = _body(rows, at + 1)
    columns = [(name, column_of(body, place)) for place, name in enumerate(below[:100])]
    if any(has_number(name) or name in cells for name, cells in columns):
        return False
    over_numbers = any(mostly(map(has_number, cells)) for _, cells in columns)
    return over_numbers or _chance_as_data(columns) < 0.005


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _body(rows: Sequence[Row], start: int) -> list[Row]:
    """The rows below a would-be header, less its repeats if they are as rare as page breaks."""
    below = [row for row in rows[start + 1 :] if not is_total(row)]
    others = [row for row in below if row not in rows[: start + 1]]
    adjacent = rows[start + 1 : start + 2] == [rows[start]]
    return others if len(others) >= 2 * below.count(rows[start]) and not adjacent else below


def _is_table(body: Sequence[Row]) -> bool:
    """Whether these rows are too regular for the narrow rows above them to be baskets."""
    repeats = any(len(set(column_of(body, at))) < len(body) for at in (0, 1))
    numbered = mostly(has_number(row[0]) for row in body)
    return (repeats or numbered) and mostly(len(row) > 1 for row in body)


def _heads(first: Row, body: Sequence[Row]) -> bool:
    """Whether the row reads like headings, and nothing below reads so."""
    if not is_heading(first):
        return False
    if first[:3] == ["", "0", "1"]:  # The index that pandas writes holds these numbers too.
        return True
    cells = {cell for row in body for cell in row} - {""}
    forms = {form_of(cell) for cell in first if has_number(cell)}
    return cells.isdisjoint(first) and forms.isdisjoint(map(form_of, cells))


def _is_header(first: Row, body: Sequence[Row], job: Job) -> bool:
    if any(map(LIST_LITERAL.fullmatch, first)) and len(first) <= 2:
        return False
    pieces = {cell for row in body for cell in row}
    if len(first) == 1 and any(_is_like_lists(first[0], pieces, mark) for mark in _MARKS):
        return False
    if job.split:
        if any(job.split in cell for cell in first):
            return False
        pieces = {piece.strip() for cell in pieces for piece in cell.split(job.split)}
    fits = sum(len(row) > len(first) for row in body) <= len(body) // 100
    if (fits and len(first) > 1 and _over_flags(first, body)) or _heads(first, body):
        return True
    recurs = bool(pieces.intersection(first) - {""})
    if not fits and not job.layout:
        return False
    columns = [(name, column_of(body, at)) for at, name in enumerate(first[:100]) if name]
    if len(body) > 1 and any(_is_word_over_numbers(*column, pieces) for column in columns):
        return True
    if job.layout == "onehot" and len(body) > 1 and _chance_as_data(columns) < 0.05:
        return True  # Items may go by their numbers.
    if len(body) > 3 and _are_own_cells(columns):
        return True
    if any(has_number(name) and form_of(name) in map(form_of, cells) for name, cells in columns):
        return False
    is_new = not any(name in cells for name, cells in columns) if job.layout else not recurs
    if is_new and job.item is None and job.layout != "lines":
        return True  # Whatever follows shows the names, or asks.
    return is_new and _is_sure(first, columns, job)


def _is_like_lists(cell: str, below: set[str], mark: str) -> bool:
    """Whether lists with this mark stand below the cell, and it is one, or one of their items."""
    lists = [text for text in below if mark in text]
    return bool(lists) and (mark in cell or any(cell in text.split(mark) for text in lists))


def _is_word_over_numbers(name: str, cells: list[str], pieces: set[str]) -> bool:
    return not has_number(name) and name not in pieces and mostly(map(has_number, cells))


def _are_own_cells(columns: list[tuple[str, list[str]]]) -> bool:
    """Whether each item has a column of its own, which holds its name or one word for no."""
    others = {cell for name, cells in columns for cell in cells if cell != name}
    do_vary = [len(set(cells)) == 2 for _, cells in columns]
    # Baskets always fill their first column, and so would an item that everyone buys.
    return len(others) == 1 and do_vary[0] and share(do_vary) >= 0.7


def _chance_as_data(columns: list[tuple[str, list[str]]]) -> float:
    """The chance of a row of values not seen below. Those seen once tell it (Good and Turing)."""
    chance = 1.0
    for name, cells in columns:
        counts = Counter(cells)
        chance *= 1 if name in counts else (list(counts.values()).count(1) + 1) / (len(cells) + 1)
    return chance


def _is_sure(first: Row, columns: list[tuple[str, list[str]]], job: Job) -> bool:
    """With columns given by position, an order that was taken for a header would go unnoticed."""
    is_named = any(hints(name, ANY_ID) or hints(name, ITEM) for name in first)
    over_lists = any(mostly(map(LIST_LITERAL.fullmatch, cells)) for _, cells in columns)
    if is_named or over_lists or _chance_as_data(columns) < 0.005:
        return True
    raise Doubt(
        f"{job.source} begins with {quoted(first, 5)}, which may be a header or the first row.",
        otherwise=f"Say which with {spell(header=True)} or {spell(header=False)}.",
    )


def _over_flags(first: Row, body: Sequence[Row]) -> bool:
    """Whether all columns, but perhaps one of ids, hold true and false under other words."""
    if any(sum(count_of(cell) not in (0, 1) for cell in row[:9]) > 1 for row in body[:3]):
        return False
    spellings = {cell for row in [first, *body] for cell in row}
    flags = {cell for cell in spellings if count_of(cell) in (0, 1)}
    others = {at for row in body for at, cell in enumerate(row) if cell not in flags}
    names = [name for at, name in enumerate(first) if at not in others]
    marked = {at for row in body for at, cell in enumerate(row) if cell} - others
    return len(others) <= 1 and len(marked) > 1 and not flags.issuperset(names)
