"""The plan for a table: what the options say, and what is safe to infer where they are silent."""

from dataclasses import replace

import numpy as np

from basketry.common.errors import InputError, option, quoted, spell
from basketry.data.attributes import ROLES
from basketry.data.vocabulary import clean
from basketry.options.reading import Column
from basketry.reading.doubts import Doubt, UnclearLayout
from basketry.reading.encoding.items import is_list
from basketry.reading.inference.baskets import doubt_baskets
from basketry.reading.inference.headings import ANY_ID, QUANTITY, hints, is_heading
from basketry.reading.inference.lines import as_key, evident_columns, marks_unknowns
from basketry.reading.inference.profiles import Profile, profiles_of
from basketry.reading.job import NUMBERS, Job
from basketry.reading.layouts.basket import holds_lists
from basketry.reading.layouts.margins import with_margin
from basketry.reading.layouts.onehot import count_of, other_columns
from basketry.reading.layouts.plan import Plan
from basketry.reading.notes import naming
from basketry.reading.shares import share
from basketry.reading.tables import Batch, Table, find_column, folded

UNNAMED = ("", "unnamed: 0")  # What pandas calls its index in a CSV file, and on reading it back.
_ROWS_AT_TOP, _ROWS_TO_SEE, _ROWS_FOR_SIGNS = 100, 300, 10_000
_MOST_COLUMNS = 60


def plan_for(table: Table, first: Batch, job: Job) -> Plan:
    plan = as_named(table, first, job)
    if plan.roles.get("label") in plan.chosen:
        raise InputError(
            f"{option('label')} and {option('item')} are two columns: names and codes."
        )
    if not plan.items(first):
        raise InputError(f"No column of {job.source} is left to hold the items.")
    if job.item is not None:
        plan = replace(plan, layout=_layout_of_item(plan, first, job))
    elif job.layout == "lines":
        plan = _with_lines(plan, first, job)
    elif job.layout == "onehot":
        plan = _without_non_counts(_with_index(plan, first, job), first, job)
    elif job.layout is None:
        plan = _inferred(plan, table, first, job)
    if plan.layout == "lines":
        _refuse_keys_given_once(plan, first, job)
        plan = replace(plan, evident=_evident(plan, first))
    elif plan.layout == "onehot":
        plan = with_margin(plan, first, job)
    _refuse_idle_options(plan, job)
    return plan


def as_named(table: Table, first: Batch, job: Job) -> Plan:
    """The plan as far as options and the format give it."""

    def find(*columns: Column) -> tuple[int, ...]:
        return tuple(find_column(first.names, column) for column in columns)

    roles = {} if table.weight is None else {"weight": table.weight}
    roles |= {
        name: find(getattr(job, name))[0] for name in (*NUMBERS, *ROLES, "label") if job.has(name)
    }
    keys = (roles["customer"], roles["time"]) if job.is_by_visit else find(*job.transaction)
    chosen, skipped = (
        find(*(job.columns if job.item is None else [job.item])),
        find(*job.skip_columns),
    )
    kept = _kept(find(*job.keep), roles, first)
    for position in {*keys, *chosen, *roles.values(), *kept.values()}.intersection(skipped):
        raise InputError(
            f"The column {first.names[position]!r} is in use, so {option('skip_columns')} cannot "
            "leave it out."
        )
    index = table.index or tuple(at for at in (0,) if folded(first.names[at]) in UNNAMED)
    index = tuple(at for at in index if at not in (*chosen, *skipped))
    is_table = (job.layout or table.layout) == "table"
    unused = () if is_table else (at for at in table.partition if at not in chosen)
    return Plan(
        job.layout or "", chosen, keys, index, roles, kept, {}, (*skipped, *unused), table.decimal
    )


def _kept(positions: tuple[int, ...], roles: dict[str, int], first: Batch) -> dict[str, int]:
    kept: dict[str, int] = {}
    for position in positions:
        name = clean(str(first.names[position])) or str(position)
        if (role := folded(name)) not in ROLES:
            if kept.setdefault(name, position) != position:
                raise InputError(f"Two kept columns are named {name!r}. Rename one.")
        elif roles.get(role) != position:
            raise InputError(
                f"The attribute {role!r} comes from {option(role)}, so {option('keep')} cannot "
                f"take the column {name!r}. Read it with {spell(**{role: name})}, or rename it."
            )
    return kept


def _for_sequences(job: Job) -> str:
    """What to name in place of a transaction, if the job is for sequences."""
    return job.for_sequences * (
        f"Name the {option('customer')}, {option('time')} and {option('item')} columns. If a row "
        f"is a whole sequence, use {spell(layout='basket')}, or {option('item')} with "
        f"{option('split')}."
    )


def unclear(first: Batch, job: Job) -> UnclearLayout:
    return UnclearLayout(
        f"{job.source if job.from_file else 'The data'} has the columns {quoted(first.names, 12)}.",
        otherwise=_for_sequences(job)
        or f"Name its {option('layout')} (basket, lines, onehot or table), "
        f"or its {option('transaction')} and {option('item')} columns.",
    )


def _seen(first: Batch, positions: list[int]) -> list[Profile]:
    return profiles_of([first], positions, _ROWS_TO_SEE)


def _layout_of_item(plan: Plan, first: Batch, job: Job) -> str:
    several = job.split is not None or holds_lists(first.column(plan.chosen[0]))
    if plan.keys:
        return job.layout or ("basket" if several else "lines")
    if job.layout == "lines" or not (several or job.layout):
        raise UnclearLayout(
            f"Each row of {job.source} holds one {first.names[plan.chosen[0]]!r}.",
            otherwise=_for_sequences(job)
            or f"Name the column that groups rows with {option('transaction')}, or if a "
            f"cell lists several items, say what separates them, as in {spell(split=',')}.",
        )
    return "basket"


def _with_lines(plan: Plan, first: Batch, job: Job) -> Plan:
    """Order lines need no names if just a key and an item are left."""
    left = plan.items(first)
    if not plan.keys and len(left) == 2:
        key = max(_seen(first, left), key=as_key).position
        plan, left = replace(plan, keys=(key,)), [at for at in left if at != key]
        job.notes.add(naming("Took the column $name for the transaction.", first.names[key]))
    if not plan.keys or (len(left) > 1 and not plan.chosen):
        raise unclear(first, job)
    return replace(plan, layout="lines", chosen=tuple(left))


def _refuse_keys_given_once(plan: Plan, first: Batch, job: Job) -> None:
    """Reports leave the key blank below an order's first line, which alone would be read."""
    if len(plan.keys) > 1 or job.missing is not None:
        return
    top = first.excerpt(np.arange(min(first.height, _ROWS_AT_TOP))).column(plan.keys[0])
    blanks = [cell in (None, "") for cell in top.to_pylist()]
    if blanks[0] or share(blanks) < 0.2:
        return
    key, item = profiles_of([first], [plan.keys[0], plan.items(first)[0]], first.height)
    keyless = int((item.filled & ~key.filled).sum())
    if key.variety == key.filled.sum() and min(keyless, key.variety) >= 5:
        raise InputError(
            f"In {job.source}, the column {quoted([key.name])} seems to be filled only on the "
            "first line of each transaction. Fill it down first, or if the other lines belong to "
            f"none, drop them with {spell(missing=[''])}."
        )


def _evident(plan: Plan, first: Batch) -> dict[str, int]:
    taken = {*plan.used(first), *plan.ignored}
    free = [at for at in range(len(first.names)) if at not in taken][:_MOST_COLUMNS]
    if not free or {"quantity", "amount"} <= plan.roles.keys():
        return {}
    found = evident_columns(_seen(first, free))
    if "quantity" in found and _has_unknowns(plan, first, found["quantity"]):
        del found["quantity"]
    return {role: position for role, position in found.items() if role not in plan.roles}


def _has_unknowns(plan: Plan, first: Batch, position: int) -> bool:
    """A closer look, which only a column with signs and with no telling name needs."""
    if hints(first.names[position], QUANTITY) or not len(first.signed_rows(position)):
        return False
    positions = [position, plan.items(first)[0], *plan.keys]
    column, item, *key = profiles_of([first], positions, _ROWS_FOR_SIGNS)
    return marks_unknowns(column, tuple(key), item)


def _with_index(plan: Plan, first: Batch, job: Job) -> Plan:
    """Set aside the column that labels the rows of a one-hot table, if it has one."""
    items = plan.items(first)
    others = [] if plan.chosen else other_columns(first, items, job, most=50)
    for column in _seen(first, others if len(items) > 1 else []):
        if hints(column.name, ANY_ID):
            labels = True
        elif not column.is_unique:
            labels = False
        elif any(np.isnan(count_of(text)) for text in column.cells):
            # Words are ids, unless one has strayed among flags.
            labels = sum(count_of(text) in (0, 1) for text in column.cells) <= len(column.cells) / 2
        else:  # Counts are rarely all different, and never run 1, 2, 3 in the first column.
            is_serial = list(np.diff(column.numbers[:3])) == [1, 1]
            labels = column.position == items[0] and (len(column) >= 8 or is_serial)
        if labels:
            name = first.names[column.position]
            if column.variety < column.filled.sum() and not plan.keys:
                raise Doubt(
                    f"Rows of {job.source} share a {name!r}.",
                    {"transaction": column.name},
                    otherwise=f"{spell(transaction=name)} merges them, and "
                    f"{spell(skip_columns=[name])} keeps them apart.",
                )
            job.notes.add(naming("Took the column $name for the rows' ids.", name))
            return replace(plan, layout="onehot", index=(column.position, *plan.index))
    return replace(plan, layout="onehot")


def _without_non_counts(plan: Plan, first: Batch, job: Job) -> Plan:
    """Set aside dates and remarks, and numbers such as ids and years that dwarf every count."""
    items = plan.items(first)
    others = [] if plan.chosen else other_columns(first, items, job, most=200)
    columns = _seen(first, others)
    counts = [np.array(list(map(count_of, column.cells))) for column in columns]
    largest = max((np.nanmax(each) for each in counts if (each == 0).any()), default=1)
    is_sparse = len(others) < len(items) or any((each == 0).any() for each in counts)
    ignored = [
        column.position
        for column, each in zip(columns, counts, strict=True)
        if (column.texts and np.isnan(list(map(count_of, column.texts))).all())
        or (is_sparse and len(each) >= 5 and each.min() > max(99, 10 * largest))
    ]
    if not 0 < len(ignored) < len(items):
        return plan
    names = (first.names[at] for at in ignored)
    job.notes.add(naming("Set aside the columns that hold no counts: $name.", *names, most=12))
    return replace(plan, ignored=(*plan.ignored, *ignored))


def _inferred(plan: Plan, table: Table, first: Batch, job: Job) -> Plan:
    items = plan.items(first)
    if table.layout:
        return replace(plan, layout=table.layout)
    others = other_columns(first, items, job, most=2)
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
            job.notes.add(naming("Took the items from the column $name.", first.names[chosen[0]]))
        return replace(plan, layout="basket", chosen=tuple(chosen))
    if plan.keys and len(items) == 1:
        return _with_lines(plan, first, job)
    if table.headed or len(items) == 1:
        raise unclear(first, job)
    rows = zip(*(one.cells for one in _seen(first, items)), strict=True)
    doubt_baskets(list(map(list, rows)), job)
    return replace(plan, layout="basket")


def _refuse_idle_options(plan: Plan, job: Job) -> None:
    if plan.layout == "onehot":
        job.forbid("split", because="the cells of one-hot data hold no items")
    if plan.layout != "lines":
        job.forbid("amount", because="a row holds several items, and it is the total of one line")
    if plan.layout != "lines" or len(plan.chosen) > 1 or job.split:
        job.forbid("label", because="a row holds several items, and it is the name of one")
    if not (plan.evident or plan.roles.keys() & {"quantity", "price", "amount"}):
        job.forbid("returns", because="no quantity or amount tells which lines are returns")
    if not (plan.roles.keys() & set(NUMBERS) or job.has("bins")):
        job.forbid("decimal", because="no column is read as numbers")
