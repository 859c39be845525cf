"""Layouts that a table might have, the likeliest first. None is believed until it has been tried."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from basketry.reading.doubts import Options
from basketry.reading.inference.header import form_of
from basketry.reading.inference.headings import ANY_ID, hints, is_heading
from basketry.reading.inference.lines import is_quantity, likely_lines
from basketry.reading.inference.profiles import Profile, profiles_of
from basketry.reading.inference.roles import as_named
from basketry.reading.job import Job
from basketry.reading.layouts.bins import are_many_numbers
from basketry.reading.layouts.onehot import count_of
from basketry.reading.shares import mostly, share
from basketry.reading.tables import Table

_MOST_COLUMNS, _MOST_ROWS, _MOST_CELLS, _BINS = 100, 60_000, 600_000, 4
_MARKS = ",;|\uff0c\u3001/+ "


@dataclass(frozen=True)
class _Sampled:
    columns: list[Profile]
    """Those that no option has given a use."""
    key: tuple[Profile, ...]
    item: Profile | None
    headings: list[str] | None
    is_grid: bool
    """Whether the header, or its absence, was a guess."""

    def with_header(self, options: Options) -> Options:
        """Columns that go by position leave it open whether there is a header."""
        return options | {"header": False} if self.is_grid and self.headings is None else options


def proposals(table: Table, job: Job, is_grid: bool) -> Iterator[Options]:
    batches = [batch for batch in table.batches if batch.height]
    if not batches:
        return
    widest = max(batches, key=lambda batch: len(batch.names))
    plan = as_named(table, widest, job)
    free = [] if job.item is not None else plan.items(widest)[:_MOST_COLUMNS]
    free = free or [at for at in range(len(widest.names)) if at not in plan.used(widest)]
    positions = list(dict.fromkeys([*free, *plan.keys, *plan.chosen[:1]]))
    rows = min(_MOST_ROWS, _MOST_CELLS // len(positions))
    seen = dict(zip(positions, profiles_of(batches, positions, rows, table.headed), strict=True))
    sampled = _Sampled(
        [seen[at] for at in free],
        tuple(seen[at] for at in plan.keys),
        None if job.item is None else seen[plan.chosen[0]],
        [str(name) for name in widest.names] if table.headed else None,
        is_grid,
    )
    if sampled.item or job.layout == "lines":
        yield from _cells_to_split(sampled) if sampled.item else ()
        yield from _order_lines(sampled)
        return
    yield from _lists(sampled)
    yield from _one_hot(sampled, counts=False)
    yield from _baskets(sampled, surely=True)
    yield from _one_hot(sampled, counts=True)
    yield from _cells_to_split(sampled)
    yield from _order_lines(sampled)
    yield from _baskets(sampled, surely=False)
    yield _attributes(sampled, job)


def _lists(sampled: _Sampled) -> Iterator[Options]:
    return (sampled.with_header({"item": one.name}) for one in sampled.columns if one.holds_lists)


def _one_hot(sampled: _Sampled, counts: bool) -> Iterator[Options]:
    """Nearly all columns hold flags or, with `counts`, small numbers of which many are 0."""

    def fits(column: Profile) -> bool:
        values = np.array([count_of(cell) for cell in set(column.cells)])
        return bool(((values % 1 == 0) & (values <= (999 if counts else 1))).all() and 0 in values)

    fitting = [one for one in sampled.columns if fits(one) and not one.is_nested]
    zeros = share(count_of(cell) == 0 for one in fitting for cell in one.cells)
    others = [one for one in sampled.columns if one not in fitting and not _labels_rows(one)]
    is_dense = all(one.is_whole for one in others) and len(others) < len(fitting)
    if len(fitting) >= 2 and (len(others) <= len(fitting) / 4 or (counts and is_dense)):
        if not counts or zeros >= 0.25:
            yield {"layout": "onehot"}


def _labels_rows(column: Profile) -> bool:
    return column.is_time or hints(column.name, ANY_ID) or (column.is_unique and len(column) > 4)


def _baskets(sampled: _Sampled, surely: bool) -> Iterator[Options]:
    """Columns that draw on one stock of values. It is sure if they hold words, or thin out."""
    columns = [one for one in sampled.columns if not one.is_nested]
    if not columns:
        return
    others = _beside_baskets(columns)
    items = [one for one in columns if one not in others]
    if not items:
        return
    filler = _filler(items)
    fills = [[cell not in ("", filler) for cell in one.cells] for one in items]
    thins_out = not all(fills[-1]) and all(
        share(before or not own for before, own in zip(*pair, strict=True)) > 0.97
        for pair in pairwise(fills)
    )
    do_share = share(_shared(one, items) >= 0.3 for one in items) >= 0.6
    is_headed = bool(sampled.headings and is_heading(sampled.headings))
    is_plain = (
        sampled.headings is None or is_headed or any(isinstance(one.name, int) for one in items)
    )
    is_sure = (thins_out and (do_share or is_plain)) or (
        do_share and all(one.is_wordy for one in items)
    )
    if is_sure != surely or not (is_sure or do_share or is_plain or len(columns) == 1):
        return
    options: Options = {"layout": "basket"}
    if sampled.is_grid and sampled.headings:
        are_own = all(one.name in one.cells for one in items)
        options["header"] = is_headed or are_own or bool(others)
    ids = [one for one in others if one.is_unique and not one.is_time][: not sampled.key]
    options |= {"transaction": one.name for one in ids}
    if skipped := [one.name for one in others if one not in ids]:
        options["skip_columns"] = skipped
    if filler:
        options["missing"] = [filler]
    yield sampled.with_header(options) if others else options


def _beside_baskets(columns: Sequence[Profile]) -> list[Profile]:
    """The columns that say something about each basket: its id, its date, its size, its buyer."""
    forms = Counter(form_of(text) if one.is_coded else "" for one in columns for text in one.texts)
    usual = forms.most_common(1)[0][0] if forms else ""
    sizes = np.sum([one.filled for one in columns], axis=0)[: len(columns[0].cells)]

    def is_beside(column: Profile) -> bool:
        if column.is_time or hints(column.name, ANY_ID):
            return True
        if column.filled.mean() < 0.9 or not column.texts:
            return False
        if column.is_whole and len(column.texts) == len(sizes) > 2:
            if mostly(np.diff(column.numbers) == 1) or _is_constant((sizes - column.numbers)[:30]):
                return True
        is_unlike = column.is_coded and form_of(column.texts[-1]) != usual
        is_first = (
            column is columns[0] and column.variety >= min(3, len(column)) and len(column) > 5
        )
        return (is_unlike or is_first or (column.is_unique and len(column) > 5)) and _shared(
            column, columns
        ) < 0.1

    return list(filter(is_beside, columns)) if len(columns) > 1 else []


def _is_constant(values: np.ndarray) -> bool:
    return len(set(values.tolist())) == 1


def _shared(column: Profile, columns: Sequence[Profile]) -> float:
    """The share of the column's cells that other columns hold too."""
    elsewhere = {text for other in columns if other is not column for text in other.texts}
    return share(text in elsewhere for text in column.texts)


def _filler(columns: Sequence[Profile]) -> str | None:
    """The one value that rows repeat, such as a word for "none"."""
    rows = list(zip(*(one.cells for one in columns), strict=True))
    repeated = Counter(cell for row in rows for cell, n in Counter(row).items() if cell and n > 1)
    ((word, times),) = repeated.most_common(1) or [(None, 0)]
    return word if times >= max(0.2 * len(rows), 0.9 * repeated.total()) else None


def _cells_to_split(sampled: _Sampled) -> Iterator[Options]:
    """Cells hold lists if they differ in length, and their pieces turn up in other cells."""
    found = []
    for column in [sampled.item] if sampled.item else sampled.columns:
        texts = (
            set(column.texts)
            if not (column.is_time or (column.is_numeric and not column.is_whole))
            else set()
        )
        is_alone = len(sampled.columns) <= 1 or column is sampled.item
        for mark in _MARKS:
            lists = [list(filter(None, map(str.strip, text.split(mark)))) for text in texts]
            pieces = Counter(piece for each in lists for piece in set(each))
            recurring = share(pieces[piece] > 1 for piece in pieces.elements())
            longer = share(len(each) > 1 for each in lists)
            if mark in "/+ ":  # Names hold these, but a name's words do not stand alone.
                alone = share(piece in texts for piece in pieces.elements())
                is_list = recurring > 0.8 and (alone > 0.5 or len(pieces) < len(texts) / 3)
            else:
                is_list = is_alone or (recurring > 0.5 and len(set(map(len, lists))) > 1)
            if is_list and longer > 0.25:
                found.append((recurring * longer + (mark not in "/+ "), column, mark))
    for _, column, mark in sorted(found, key=lambda one: -one[0])[:2]:
        yield sampled.with_header({"item": column.name, "split": mark})


def _order_lines(sampled: _Sampled) -> Iterator[Options]:
    columns = [*sampled.columns, *filter(None, [sampled.item])]
    for key, item in likely_lines(columns, sampled.key, sampled.item):
        names = [one.name for one in key]
        options: Options = {"transaction": names if names[1:] else names[0], "item": item.name}
        counts = [one for one in columns if one not in (*key, item) and is_quantity(one)]
        if len(counts) == 1 and (counts[0].numbers != 0).all():
            options["quantity"] = counts[0].name
        yield sampled.with_header(options)


def _attributes(sampled: _Sampled, job: Job) -> Options:
    options: Options = {"layout": "table"}
    labels = [
        one
        for one in sampled.columns
        if one.is_time or (one.is_unique and len(one) > 20 and (one.is_whole or not one.is_numeric))
    ]
    if 0 < len(labels) < len(sampled.columns) and not job.columns:
        options["skip_columns"] = [one.name for one in labels]
    if any(are_many_numbers(set(one.texts)) for one in sampled.columns if one not in labels):
        options["bins"] = _BINS
    return options
