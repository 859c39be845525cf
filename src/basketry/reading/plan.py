"""Which layout a table has, and what each of its columns is for."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from basketry.common.errors import InputError, option, quoted, spell
from basketry.reading.advice import KEY_NAME, ambiguous, sample_of
from basketry.reading.items import is_list
from basketry.reading.job import Column, Job
from basketry.reading.layouts.basket import holds_lists
from basketry.reading.layouts.onehot import count_of, other_columns
from basketry.reading.shape import check_baskets, is_heading
from basketry.reading.tables import Batch, Table, find_column, folded

_UNNAMED = ("", "unnamed: 0")  # What pandas calls its index in a CSV file, and on reading it back.


@dataclass(frozen=True)
class Plan:
    """Columns are given by position."""

    layout: str
    chosen: tuple[int, ...]
    """The columns that hold items. With none, all do that have no other use."""
    keys: tuple[int, ...]
    index: tuple[int, ...]
    """The columns that give ids when there are no keys. Rows that share one stay apart."""
    weight: int | None = None
    quantity: int | None = None
    price: int | None = None
    decimal: str | None = None
    ignored: tuple[int, ...] = ()
    margin: str | None = None
    """What a cross-table calls its totals."""

    def items(self, batch: Batch) -> list[int]:
        taken = {*self.keys, *self.index, *self.ignored, self.weight, self.quantity, self.price}
        return [at for at in self.chosen or range(len(batch.names)) if at not in taken]

    @property
    def fixed_width(self) -> bool:
        """Whether a row may not run past the header."""
        return self.layout != "basket" or bool(self.chosen)


def plan_for(table: Table, first: Batch, job: Job) -> Plan:
    """Follow the options, and infer from the first batch what they leave open, if that is safe."""

    def find(column: Column | None) -> int | None:
        return None if column is None else find_column(first.names, column)

    keys = tuple(find_column(first.names, column) for column in job.transaction)
    named = job.columns if job.item is None else (job.item,)
    chosen = tuple(find_column(first.names, column) for column in named)
    weight = table.weight if job.weight is None else find(job.weight)
    numbers = (weight, find(job.quantity), find(job.price))
    index = table.index or tuple(at for at in (0,) if folded(first.names[at]) in _UNNAMED)
    index = tuple(at for at in index if at not in chosen)
    plan = Plan(job.layout or "", chosen, keys, index, *numbers, table.decimal)
    if not plan.items(first):
        raise InputError(f"No column of {job.label} is left to hold the items.")
    if job.item is not None:
        return replace(plan, layout=_layout_of_item(plan, first, job))
    if job.layout == "lines":
        return _with_lines(plan, first, job)
    if job.layout == "onehot":
        return _without_text(_with_index(plan, first, job), first, job)
    return plan if job.layout else _inferred(plan, table, first, job)


def _layout_of_item(plan: Plan, first: Batch, job: Job) -> str:
    several = job.split is not None or holds_lists(first.column(plan.chosen[0]))
    if plan.keys:
        return job.layout or ("basket" if several else "lines")
    if job.layout == "lines" or not (several or job.layout):
        raise InputError(
            f"Each row of {job.label} holds one {first.names[plan.chosen[0]]!r}. Name the column "
            f"that groups rows with {option('transaction')}, or if a cell lists several items, say "
            f"what separates them, as in {spell(split=',')}."
        )
    return "basket"


def _with_lines(plan: Plan, first: Batch, job: Job) -> Plan:
    """Order lines need no names if just a key and an item are left."""
    left = plan.items(first)
    if not plan.keys and len(left) == 2:

        def keylike(position: int) -> tuple[bool, bool]:
            digits = all(any(map(str.isdigit, text)) for text in sample_of(first, position) if text)
            return bool(KEY_NAME.search(str(first.names[position]))), digits

        key = max(left, key=keylike)
        plan, left = replace(plan, keys=(key,)), [at for at in left if at != key]
        job.notes.add(f"Took the column {first.names[key]!r} for the transaction.")
    if not plan.keys or (len(left) > 1 and not plan.chosen):
        raise ambiguous(first, job)
    return replace(plan, layout="lines", chosen=tuple(left))


def _with_index(plan: Plan, first: Batch, job: Job) -> Plan:
    """Set aside the column that labels the rows of a one-hot table, if it has one."""
    items = plan.items(first)
    others = [] if plan.chosen else list(islice(other_columns(first, items, job, counts=False), 50))
    for position in others:
        texts = sample_of(first, position)
        if KEY_NAME.fullmatch(str(first.names[position]).strip()):
            labels = True
        elif len(set(texts)) < len(texts):
            labels = False
        elif any(True for _ in other_columns(first, [position], job, counts=True)):
            # Words are ids, unless one has strayed among flags.
            labels = sum(count_of(text) in (0, 1) for text in texts) <= len(texts) / 2
        else:  # Counts are rarely all different, and never run 1, 2, 3 in the first column.
            steps = np.diff([float(text) for text in texts if text.isdecimal()])
            labels = position == items[0] and (len(texts) >= 8 or list(steps[:2]) == [1, 1])
        if labels and len(items) > 1:
            if len(set(texts)) < len(texts) and not plan.keys:
                raise InputError(
                    f"Rows of {job.label} share a {first.names[position]!r}. Merge them with "
                    f"{spell(transaction=first.names[position])}, or keep them apart by choosing "
                    f"the items with {option('columns')}."
                )
            job.notes.add(f"Took the column {first.names[position]!r} for the rows' ids.")
            return replace(plan, layout="onehot", index=(position, *plan.index))
    return replace(plan, layout="onehot")


def _without_text(plan: Plan, first: Batch, job: Job) -> Plan:
    """Set aside the columns, such as dates and remarks, in which no cell could be a count."""
    items = plan.items(first)
    ignored = [
        position
        for position in ([] if plan.chosen else other_columns(first, items, job, counts=True))
        if all(np.isnan(count_of(text)) for text in sample_of(first, position) if text)
    ]
    if not 0 < len(ignored) < len(items):
        return plan
    job.notes.add(f"Set aside the text in {quoted((first.names[at] for at in ignored), 12)}.")
    return replace(plan, ignored=tuple(ignored))


def _inferred(plan: Plan, table: Table, first: Batch, job: Job) -> Plan:
    items = plan.items(first)
    if table.layout:
        return replace(plan, layout=table.layout)
    others = list(islice(other_columns(first, items, job, counts=False), 2))
    if not others or (len(others) == 1 and len(items) > 2):
        onehot = _with_index(plan, first, job) if others else replace(plan, layout="onehot")
        if set(others) <= set(onehot.index):
            job.notes.add("Read as one-hot: each column is an item.")
            return onehot
    lists = [at for at in items if is_list(first.column(at).type)]
    if not lists and len(items) <= 2:
        lists = [at for at in items if holds_lists(first.column(at))]
    # The top of a file's only column may be a basket of one item, unless it says otherwise.
    named = job.header or job.named_columns or is_heading([str(first.names[items[0]])])
    if len(lists) == 1 or (len(items) == 1 and job.split and (named or not job.from_file)):
        chosen = lists or items
        if len(items) > 1:
            job.notes.add(f"Took the items from the column {quoted([first.names[chosen[0]]])}.")
        return replace(plan, layout="basket", chosen=tuple(chosen))
    if plan.keys and len(items) == 1:
        return _with_lines(plan, first, job)
    if table.headed or len(items) == 1:
        raise ambiguous(first, job)
    check_baskets(list(map(list, zip(*(sample_of(first, at) for at in items), strict=True))), job)
    return replace(plan, layout="basket")
