"""Layouts that a table might have, the likeliest first. None is believed until it is tried."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from itertools import filterfalse

import numpy as np

from basketry.options.reading import Column
from basketry.reading.doubts import Options
from basketry.reading.inference.headings import ANY_ID, hints, is_heading
from basketry.reading.inference.lines import is_quantity, likely_lines, marks_unknowns
from basketry.reading.inference.outcome import pieces_of
from basketry.reading.inference.profiles import Profile, profiles_of
from basketry.reading.inference.roles import as_named
from basketry.reading.inference.suggesting.across import Across
from basketry.reading.inference.suggesting.histories import histories
from basketry.reading.job import Job
from basketry.reading.layouts.bins import are_many_numbers
from basketry.reading.layouts.onehot import count_of
from basketry.reading.shares import share
from basketry.reading.tables import Table

_MOST_COLUMNS, _MOST_ROWS, _MOST_CELLS, _BINS = 100, 60_000, 600_000, 4
_LARGEST_COUNT = 999
_LIST_MARKS, _NAME_MARKS = ",;|\uff0c\u3001", "/+ "


@dataclass(frozen=True)
class _Sampled:
    columns: list[Profile]
    """Those that no option has given a use."""
    key: tuple[Profile, ...]
    item: Profile | None
    header: Sequence[Column] | None
    is_grid: bool
    """Whether the header, or its absence, was a guess."""

    def by_position(self, options: Options) -> Options:
        """Columns that go by position would leave it open whether there is a header."""
        return options | {"header": False} if self.is_grid and self.header is None else options


def proposals(table: Table, job: Job, is_grid: bool) -> Iterator[Options]:
    if (sampled := _sampled(table, job, is_grid)) is None:
        return
    if not job.for_sequences:
        yield from _layouts(sampled, job)
        return
    yield from map(sampled.by_position, histories(sampled.columns, sampled.item, job))
    for options in _layouts(sampled, job):
        if job.keeps_order and "layout" in options and "transaction" in options:
            options["customer"] = options.pop("transaction")  # It names each row.
        yield options


def _layouts(sampled: _Sampled, job: Job) -> Iterator[Options]:
    if sampled.item or job.layout == "lines":
        yield from _cells_to_split(sampled) if sampled.item else ()
        yield from _order_lines(sampled)
        return
    yield from (sampled.by_position({"item": c.name}) for c in sampled.columns if c.holds_lists)
    yield from _one_hot(sampled, most=1)
    across = Across([one for one in sampled.columns if not one.is_nested])
    yield from _baskets(sampled, across, surely=True)
    if across.are_ragged and not across.beside:
        # The first row may be one more basket. The others cannot be lines or attributes.
        yield {"layout": "basket"}
        return
    yield from _one_hot(sampled, most=_LARGEST_COUNT)
    yield from _cells_to_split(sampled)
    yield from _order_lines(sampled)
    yield from _baskets(sampled, across, surely=False)
    if not across.are_ragged:
        yield from _attributes(sampled, job)


def _sampled(table: Table, job: Job, is_grid: bool) -> _Sampled | None:
    if not (batches := [batch for batch in table.batches if batch.height]):
        return None
    widest = max(batches, key=lambda batch: len(batch.names))
    plan = as_named(table, widest, job)
    item = () if job.item is None else plan.chosen
    free = [
        at
        for at in replace(plan, chosen=() if item else plan.chosen).items(widest)
        if at not in item
    ]
    positions = [*free[:_MOST_COLUMNS], *plan.keys, *item]
    rows = min(_MOST_ROWS, _MOST_CELLS // len(positions))
    seen = dict(zip(positions, profiles_of(batches, positions, rows, table.headed), strict=True))
    return _Sampled(
        [seen[at] for at in free[:_MOST_COLUMNS]],
        tuple(seen[at] for at in plan.keys),
        seen[item[0]] if item else None,
        widest.names if table.headed else None,
        is_grid,
    )


def _one_hot(sampled: _Sampled, most: int) -> Iterator[Options]:
    """Nearly all columns hold flags, or counts up to `most` of which many are 0."""

    def fits(column: Profile) -> bool:
        values = np.array([count_of(cell) for cell in set(column.cells)])
        return bool(((values == values.round()) & (values <= most)).all() and 0 in values)

    fitting = [one for one in sampled.columns if not one.is_nested and fits(one)]
    others = [one for one in sampled.columns if one not in fitting and not _labels_rows(one)]
    few = len(fitting) - 1 if most > 1 and all(one.is_whole for one in others) else len(fitting) / 4
    zeros = share(count_of(cell) == 0 for one in fitting for cell in one.cells)
    if len(fitting) >= 2 and len(others) <= few and (most == 1 or zeros >= 0.25):
        yield {"layout": "onehot"}


def _labels_rows(column: Profile) -> bool:
    return column.is_time or hints(column.name, ANY_ID) or (column.is_unique and len(column) > 4)


def _baskets(sampled: _Sampled, across: Across, surely: bool) -> Iterator[Options]:
    """Columns that draw on one stock of values. That is sure if they hold words, or thin out."""
    items, beside = across.items, across.beside
    if not items:
        return
    header = list(map(str, sampled.header or ()))
    named = list(filterfalse(str.isdecimal, header))  # Cells past it go by their positions.
    is_headed = bool(header) and (is_heading(header) or is_heading(named))
    has_own_names = bool(header) and across.hold_own_names
    is_overrun = isinstance(items[-1].name, int)
    is_free = not header or is_headed or is_overrun or len(items) + len(beside) == 1
    are_shared_words = across.do_share and all(one.is_wordy for one in items)
    is_sure = has_own_names or across.thin_out or are_shared_words
    if is_sure != surely or not (is_free or has_own_names or (is_sure and across.do_share)):
        return
    options: Options = {"layout": "basket"}
    if sampled.is_grid and header:
        options["header"] = is_headed or has_own_names or bool(beside)
    ids = [one for one in beside if one.is_unique and not one.is_time and not sampled.key][:1]
    if ids:
        options["transaction"] = ids[0].name
    if skipped := [one.name for one in beside if one not in ids]:
        options["skip_columns"] = skipped
    if across.filler:
        options["missing"] = [across.filler]
    yield sampled.by_position(options) if beside else options


def _cells_to_split(sampled: _Sampled) -> Iterator[Options]:
    columns = [sampled.item] if sampled.item else sampled.columns

    def is_beside_ids(column: Profile) -> bool:
        """Whether no other column could hold the items, or a key that groups them."""
        return all(one.is_time or one.is_unique for one in columns if one is not column)

    found = [
        (score, {"item": column.name, "split": mark})
        for column in columns
        if not column.is_time and (column.is_whole or not column.is_numeric or len(columns) == 1)
        for mark in _LIST_MARKS + _NAME_MARKS
        if (score := _as_lists(column.stock, mark, len(columns) == 1, is_beside_ids(column)))
    ]
    for _, options in sorted(found, key=lambda one: -one[0])[:2]:
        yield sampled.by_position(options)


def _as_lists(texts: Set[str], mark: str, is_alone: bool, is_beside_ids: bool) -> float:
    """How like lists the cells are, or 0: those differ in length, and share their pieces."""
    lists = [pieces_of(text, mark) for text in texts]
    if (longer := share(len(each) > 1 for each in lists)) <= 0.25:
        return 0
    pieces = Counter(piece for each in lists for piece in set(each))
    recurring = share(pieces[piece] > 1 for piece in pieces.elements())
    lengths = len(set(map(len, lists)))
    if mark in _LIST_MARKS:
        is_telling = is_beside_ids or mark != ","  # Remarks and addresses hold commas too.
        do_vary = (lengths > 1 and recurring > 0.5) or (lengths > 2 and is_telling)
        return (is_alone or do_vary) * (1 + recurring * longer)
    # Names hold these marks too, but their words are many, and do not stand alone.
    alone = share(piece in texts for piece in pieces.elements())
    are_items = recurring > 0.8 and (alone > 0.5 or len(pieces) < len(texts) / 3)
    are_all_there_is = is_beside_ids and lengths > 2 and recurring > 0.5 and alone > 0
    return (are_items or are_all_there_is) * recurring * longer


def _order_lines(sampled: _Sampled) -> Iterator[Options]:
    for key, item in likely_lines(sampled.columns, sampled.key, sampled.item):
        names = [one.name for one in key]
        options: Options = {"transaction": names if names[1:] else names[0], "item": item.name}
        counts = [one for one in sampled.columns if one not in (*key, item) and is_quantity(one)]
        counts = [one for one in counts if not marks_unknowns(one, key, item)]
        if len(counts) == 1 and all(counts[0].numbers) and counts[0].filled.all():
            options["quantity"] = counts[0].name
        yield sampled.by_position(options)


def _attributes(sampled: _Sampled, job: Job) -> Iterator[Options]:
    """Dates, ids and free text would be items that hardly recur."""

    def is_label(column: Profile) -> bool:
        is_varied = len(column) > 20 and column.variety > 0.95 * len(column)
        return (
            column.is_time
            or column.counts_rows
            or (is_varied and (column.is_whole or not column.is_numeric))
        )

    options: Options = {"layout": "table"}
    others = [one for one in sampled.columns if job.columns or not is_label(one)]
    if skipped := [one.name for one in sampled.columns if one not in others]:
        options["skip_columns"] = skipped
    if any(are_many_numbers(one.stock) for one in others):
        options["bins"] = _BINS
    if len(others) > 1 or not skipped:
        yield options
