"""A source's plain reading: the one that its options give, with what is safe to infer."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain

from basketry.reading.formats.delimited import SPACES
from basketry.reading.formats.grid import basket_chunks, column_names
from basketry.reading.formats.partitions import with_partition
from basketry.reading.inference import furniture
from basketry.reading.inference.baskets import doubt_baskets
from basketry.reading.inference.dialect import as_grid
from basketry.reading.inference.header import find_header
from basketry.reading.inference.profiles import profiles_of
from basketry.reading.inference.remarks import without_remarks
from basketry.reading.inference.roles import plan_for
from basketry.reading.job import Job
from basketry.reading.layouts.onehot import CROSSES, TICKS, count_of
from basketry.reading.layouts.plan import Plan
from basketry.reading.layouts.stream import Stream, table_stream
from basketry.reading.notes import naming
from basketry.reading.tables import Batch, Grid, Source, Table, Text, folded

_ACROSS = Plan("basket")


@dataclass(frozen=True)
class Company:
    """What a file has from being one of several."""

    partition: Mapping[str, str | None] = field(default_factory=dict)
    is_alone: bool = True
    model: Stream | None = None
    """How the largest was read. The others follow it, as they may be too short to tell."""


def plain_reading(source: Source, job: Job, company: Company) -> Stream:
    separator, suffix = None, ""
    if isinstance(source, Text):
        suffix, usual = source.suffix, company.model.separator if company.model else None
        source, separator = as_grid(source, job, usual)
    if isinstance(source, Grid) and suffix == ".dat" and not (job.needs_columns or job.header):
        # The files of the FIMI repository hold baskets, however regular their rows are.
        stream = Stream(basket_chunks(without_remarks(source.blocks, job), job, source.retype))
    elif isinstance(source, Grid):
        stream = _of_grid(source, job, company, separator)
    elif isinstance(source, Table):
        stream = _of_table(source, job, company)
    else:
        stream = Stream(source)
    if stream.plan is _ACROSS or not (stream.plan or job.needs_columns):
        job.forbid("decimal", "returns", because="the source holds only baskets")
    return replace(stream, separator=separator)


def as_table(source: Source, job: Job, company: Company) -> Table | None:
    """The source's columns, even where they would plainly be read as baskets."""
    if isinstance(source, Text):
        source, _ = as_grid(source, job, None)
    if isinstance(source, Grid):
        opening = furniture.opening_of(source, job)
        if opening is None or not opening.rows:
            return None
        source = furniture.table_under(find_header(opening.rows, job), opening, source, job)
    return with_partition(source, company.partition) if isinstance(source, Table) else None


def _of_grid(grid: Grid, job: Job, company: Company, separator: str | None) -> Stream:
    model = company.model
    opening = furniture.opening_of(grid, job, is_brief=bool(model or job.column_names))
    if opening is None or not opening.rows:
        return Stream(iter(()))
    rows = opening.rows
    header = _header_like(model, rows, job) if model else find_header(rows, job)
    if header is not None or job.needs_columns:
        return _of_table(furniture.table_under(header, opening, grid, job), job, company)
    blocks = furniture.basket_rows(opening, job)
    if job.layout is None and not model:
        doubt_baskets(rows, job, are_words=separator != SPACES)
        row = "sequence" if job.keeps_order else "basket"
        job.notes.add(f"Read as one {row} a row, with no header.")
    return Stream(basket_chunks(blocks, job, grid.retype), _ACROSS)


def _header_like(model: Stream, rows: list[list[str]], job: Job) -> int | None:
    if model.header is None:
        return find_header(rows, replace(job, layout="basket")) if len(rows) > 1 else None
    names = set(map(folded, model.header))
    alike = (at for at, row in enumerate(rows) if names >= set(map(folded, column_names(row))))
    found = next((at for at in alike if len(rows[at]) > len(names) / 2), None)
    return find_header(rows, job) if found is None else found


def _of_table(table: Table, job: Job, company: Company) -> Stream:
    table, model = with_partition(table, company.partition), company.model
    first = next((batch for batch in table.batches if batch.height), None)
    if first is None or not first.names:
        return Stream(iter(()))
    header = list(first.names) if table.headed else None
    usual = model.plan if model and bool(model.header) == table.headed else None
    plan = usual.moved_to(first.names, table.headed) if usual and usual.names else None
    plan = plan or replace(plan_for(table, first, job), names=first.names)
    if model and model.plan and len(model.plan.kept) == len(plan.kept):  # Spelt as it is there.
        plan = replace(plan, kept=dict(zip(model.plan.kept, plan.kept.values(), strict=True)))
    plan = plan.with_evident(job.evident)
    if company.is_alone and set(plan.evident.values()) <= set(table.unsigned):
        plan = plan if plan.roles.keys() - {"weight"} else replace(plan, evident={})
    if plan.layout == "onehot":
        plan = _with_crosses_as_no(first, plan, job)
    batches: Iterator[Batch] = chain([first], table.batches)
    if table.narrowed:
        batches = table.narrowed(plan.used(first))
    return replace(table_stream(batches, plan, job), header=header)


def _with_crosses_as_no(first: Batch, plan: Plan, job: Job) -> Plan:
    """Beside ticks, or where nothing else could say no, a cross does."""
    columns = profiles_of([first], plan.items(first)[:30], 50)
    cells = {cell for column in columns for cell in column.cells}
    crosses = {cell for cell in cells if cell.casefold() in CROSSES}
    words = list(map(count_of, cells - crosses))
    if not crosses or not (cells & TICKS or (words and all(words))):
        return plan
    job.notes.add(naming("Took $name for no.", *sorted(crosses)))
    return replace(plan, crosses=frozenset({*CROSSES, *crosses}))
