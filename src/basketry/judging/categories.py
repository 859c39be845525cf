"""Bringing other data to the level at which a result was mined."""

from basketry.common.errors import InputError, counted, spell
from basketry.common.notes import Note, Quote
from basketry.data import Dataset, Transactions
from basketry.data.levels.hierarchy import ALL, Hierarchy
from basketry.data.levels.rolling import Data, at_level, rolled_up
from basketry.patterns.origin import Origin

_SAME = "Give the data the categories that were mined, with with_categories."


def at_level_of(origin: Origin, data: Data) -> Data:
    """The data by its own categories or, if it has none, by those of the mined data."""
    if not isinstance(level := origin.settings.get("level"), str):
        return data
    if data.catalogue.levels:
        rolled = at_level(data, level)
        _check_levels(origin, rolled, is_table=bool(data.catalogue.columns))
        return rolled
    if origin.source is not None and isinstance(origin.source.catalogue, Hierarchy):
        return _borrowing(origin.source.catalogue, data)
    cells = map(origin.item_columns.cell_of, data.names.to_pylist())
    if all(cell and cell.column == level for cell in cells):
        return data
    raise InputError(
        f"The result was mined with {spell(level=level)}, and no longer has its categories. {_SAME}"
    )


def _borrowing(hierarchy: Hierarchy, data: Data) -> Data:
    rolled, levels = rolled_up(data, hierarchy), hierarchy.levels
    names = data.names.to_pylist()
    if not (lacking := [n for n in names if not any(str(n) in one for one in levels.values())]):
        return rolled
    fact = f"The mined data has no category for {counted(len(lacking), 'item')} here: $names."
    notes = (*data.notes, Note(fact, names=Quote(lacking)))
    if isinstance(rolled, Transactions):
        return rolled.with_columns(notes=notes)  # type: ignore[return-value]
    rolled.notes = notes
    return rolled


def check_shared_categories(origin: Origin, data: Dataset) -> None:
    """Under other names the plain items would still match, and every category would count 0."""
    levels = data.catalogue.levels if origin.settings.get("level") == ALL else {}
    for level, categories in levels.items():
        mined = {
            cell.value for cell in origin.item_columns.cells(origin.names) if cell.column == level
        }
        if mined and mined.isdisjoint(categories.values()):
            raise InputError(
                f"The data has none of the result's categories at the level {level!r}, "
                f"such as {min(mined)!r}. {_SAME}"
            )


def _check_levels(origin: Origin, data: Dataset, is_table: bool) -> None:
    used = {cell.column for cell in origin.item_columns.cells(origin.names)}
    if origin.source is not None:
        used &= origin.source.catalogue.levels.keys()
    elif is_table:  # A saved result does not tell its levels from a column that may be left out.
        return
    if lacking := sorted(used - data.catalogue.columns):
        raise InputError(f"The result uses the level {lacking[0]!r}, which the data lacks. {_SAME}")
