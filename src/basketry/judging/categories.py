"""Bringing other data to the level at which a result was mined."""

from basketry.common.errors import InputError, counted, spell
from basketry.common.notes import Note, Quote
from basketry.data import Transactions
from basketry.data.levels.hierarchy import Hierarchy
from basketry.data.levels.rolling import Data, at_level, rolled_up
from basketry.patterns.origin import Origin


def at_level_of(origin: Origin, data: Data) -> Data:
    """The data by its own categories or, if it has none, by those of the mined data."""
    if not isinstance(level := origin.settings.get("level"), str):
        return data
    if data.catalogue.levels:
        rolled = at_level(data, level)
        _check_same_levels(origin, rolled, is_table=bool(data.catalogue.columns))
        return rolled
    if origin.source is not None and isinstance(origin.source.catalogue, Hierarchy):
        return _borrowing(origin.source.catalogue, data)
    cells = map(origin.item_columns.cell_of, data.names.to_pylist())
    if all(cell and cell.column == level for cell in cells):
        return data
    raise InputError(
        f"The result was mined with {spell(level=level)}, and no longer has its categories. "
        "Give the data the same ones, with with_categories or as categories in a command."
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


def _check_same_levels(origin: Origin, data: Data, is_table: bool) -> None:
    """Otherwise the plain items would match, and every category would quietly count 0."""
    levels, mined = data.catalogue.levels, dict[str, set[str]]()
    for cell in origin.item_columns.cells(origin.names):
        mined.setdefault(cell.column, set()).add(cell.value)
    for column, values in mined.items():
        if column in levels:
            is_lacking = values.isdisjoint(levels[column].values())
        elif origin.source is not None:
            is_lacking = column in origin.source.catalogue.levels
        else:  # A saved result does not tell its levels from a table's columns.
            is_lacking = not is_table and column not in data.catalogue.columns
        if is_lacking:
            raise InputError(
                f"The data has none of the result's categories at the level {column!r}, "
                f"such as {min(values)!r}. Give it the categories that the mined data had."
            )
