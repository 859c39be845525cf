"""What a sheet's merged cells mean, written out as a plain sheet would have it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from basketry.common.errors import InputError, quoted
from basketry.kernels.arrays import Flags
from basketry.options.reading import Column
from basketry.reading.job import Job
from basketry.reading.tables import folded

Sheet = list[list[Any]]
"""Equally long rows, in which an empty cell is ''."""

_MOST_TITLES = 30


class Merge(NamedTuple):
    rows: range
    columns: range


class _Block(NamedTuple):
    """A merge, less the rows and columns that hold nothing and only give it room."""

    value: Any
    rows: list[int]
    columns: list[int]


def unmerged(grid: Sheet, merges: Sequence[Merge], margin: int, job: Job) -> Sheet:
    """The grid, which is changed, with each merged value in the cells that it speaks for.

    An option that gives a position counts from the column `margin`.
    """
    merges = [merge for merge in _within(grid, merges) if _value(grid, merge) != ""]
    if not merges:
        return grid
    for merge in merges:  # A covered cell may have kept a value that nobody sees.
        value = _value(grid, merge)
        _fill(grid, merge.rows, merge.columns, "")
        grid[merge.rows[0]][merge.columns[0]] = value
    own = np.array([[cell != "" for cell in row] for row in grid])
    counts, used = own.sum(axis=1), own.sum(axis=0) > 0
    blocks = [
        _Block(
            _value(grid, merge),
            [row for row in merge.rows if counts[row]],
            [column for column in merge.columns if used[column]],
        )
        for merge in merges
    ]
    # Filling a row that is only the lower half of a tall one would double it.
    spare = {row for merge in merges for row in merge.rows if not counts[row]}
    head = _head(grid, own, blocks, job)
    if head:
        _join_headings(grid, head, [block for block in blocks if block.rows[0] in head], job)
        spare.update(head[1:])

    def columns_of(wanted: Sequence[Column | None]) -> set[int]:
        names = set(map(folded, wanted))
        by_name = {at for row in head[:1] for at, x in enumerate(grid[row]) if folded(x) in names}
        return by_name | {margin + int(name) for name in names if name.isdecimal()}

    named, amounts = (
        columns_of(job.named_columns),
        columns_of([one for one in (job.quantity, job.amount) if one is not None]),
    )
    last = np.flatnonzero(counts)[-1]
    for block in blocks:
        value, rows, (first, *covered) = block
        if rows[0] in head:
            continue
        if len(rows) > 1 and first in amounts:
            raise _unclear(block, "be the quantity of each line or of all together", job)
        # A title, a remark or the label of a row, such as Total, stays one cell.
        is_label = counts[rows].sum() == 1 or (head and rows[0] < head[0])
        if not is_label and first not in named and named.intersection(covered) and rows[0] < last:
            raise _unclear(block, "belong to any of its columns", job)
        is_label = is_label or first == used.argmax() or named.intersection(block.columns)
        _fill(grid, rows, [first] if is_label else block.columns, value)
    return [row for at, row in enumerate(grid) if at not in spare]


def _within(grid: Sheet, merges: Sequence[Merge]) -> list[Merge]:
    height, width = len(grid), len(grid[0]) if grid else 0
    return [
        Merge(rows[: height - rows.start], columns[: width - columns.start])
        for rows, columns in merges
        if rows and columns and rows.start < height and columns.start < width
    ]


def _value(grid: Sheet, merge: Merge) -> Any:
    return grid[merge.rows[0]][merge.columns[0]]


def _fill(grid: Sheet, rows: Sequence[int], columns: Sequence[int], value: Any) -> None:
    for row in rows:
        for column in columns:
            grid[row][column] = value


def _head(grid: Sheet, own: Flags, blocks: list[_Block], job: Job) -> range:
    """The rows of a heading with several levels, or else the first row that is no title."""
    names, width = set(map(folded, job.column_names)), own.any(axis=0).sum()
    places = np.flatnonzero(own.any(axis=1))[:_MOST_TITLES].tolist()
    matches = [len(names.intersection(map(folded, grid[row]))) for row in places]
    named_row = places[np.argmax(matches)] if max(matches) else None
    for row in places:
        starting = [block for block in blocks if block.rows[0] == row]
        tall = [block for block in starting if len(block.rows) > 1]
        rows = range(row, max((block.rows[-1] for block in tall), default=row) + 1)
        if named_row is not None:
            if named_row in rows:
                return rows
        elif tall and job.header is not False and _are_headings(grid, own, starting, rows):
            return rows
        elif own[row].sum() > max(1, width / 2):
            return range(0) if tall else rows
    return range(0)


def _are_headings(grid: Sheet, own: Flags, blocks: list[_Block], rows: range) -> bool:
    """Whether these rows hold just words, which group columns or stand above numbers."""

    def is_word(cell: Any) -> bool:
        return isinstance(cell, str) and not any(map(str.isdigit, cell))

    if any(own[rows[1], block.columns].sum() > 1 for block in blocks):
        return all(isinstance(block.value, str) for block in blocks)
    below = [row[block.columns[0]] for block in blocks for row in grid[rows.stop :][:1]]
    return all(is_word(cell) for row in rows for cell in grid[row]) and not all(map(is_word, below))


def _join_headings(grid: Sheet, rows: range, blocks: list[_Block], job: Job) -> None:
    """Name a column by its last level, or by all, joined with dots, if the last repeats."""
    for block in blocks:
        _fill(grid, block.rows[:1], block.columns, block.value)
    columns = zip(*grid[rows.start : rows.stop], strict=True)
    levels = [[cell for cell in column if cell != ""] or [""] for column in columns]
    lasts, wanted = [names[-1] for names in levels], set(map(folded, job.column_names))
    for at, names in enumerate(levels):
        repeats = len(names) > 1 and lasts.count(names[-1]) > 1
        usual = ".".join(map(str, names)) if repeats else names[-1]
        grid[rows[0]][at] = next((x for x in [usual, *names] if folded(x) in wanted), usual)
    headings = list(map(folded, grid[rows[0]]))
    for block in blocks:
        if (name := folded(block.value)) in wanted and headings.count(name) > 1:
            raise _unclear(block, "name any of its columns", job)


def _unclear(block: _Block, doubt: str, job: Job) -> InputError:
    first, last = (f"{_letters(block.columns[at])}{block.rows[at] + 1}" for at in (0, -1))
    return InputError(
        f"{quoted([block.value])} is merged over the cells {first}:{last} of {job.source}, so it "
        f"could {doubt}. Unmerge those cells, and fill in each."
    )


def _letters(column: int) -> str:
    before, letter = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + letter)
