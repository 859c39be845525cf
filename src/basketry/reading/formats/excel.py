"""Spreadsheets: Excel's formats and OpenDocument."""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, option, quoted, unknown
from basketry.common.extras import require
from basketry.reading.encoding.columns import text_of
from basketry.reading.job import Job
from basketry.reading.tables import Grid, folded
from basketry.reading.text.files import opened, suffix_of
from basketry.transactions.arrow import from_items, list_array
from basketry.transactions.rows import offsets_of


def open_excel(path: Path, job: Job) -> Grid:
    calamine = require("python_calamine", "excel")
    with opened(path) as file:
        content = io.BytesIO(file.read())
    try:
        rows = _rows(calamine.CalamineWorkbook.from_filelike(content), calamine, job)
    except calamine.CalamineError as error:
        raise InputError(f"Cannot read {job.label} as a spreadsheet: {error}.") from error
    cells = [cell for row in rows for cell in row]
    texts = [_shown(cell) for cell in cells]
    typed = {cell for cell in cells if isinstance(cell, str)}
    integers = {text for text in set(texts) - typed if re.fullmatch(r"-?\d{1,18}", text)}

    def retype(values: pa.Array) -> pa.Array:
        """Cells that were all whole numbers are integers again."""
        spellings = set(values.unique().to_pylist()) - {""}
        if not spellings or not spellings <= integers:
            return values
        return pa.array([int(text) if text else None for text in values.to_pylist()], pa.int64())

    offsets = offsets_of(np.array(list(map(len, rows)), np.int64))
    # Numbers were written out with a point just now, but a text cell's point may mark thousands.
    decimal = None if any(re.fullmatch(r"\d+[.,]\d{3}", text) for text in typed) else "."
    return Grid(iter([list_array(offsets, from_items(texts, pa.string()))]), decimal, retype)


def _shown(cell: Any) -> str:
    """Spreadsheets show 15 digits, which hides the noise that formulas leave."""
    return text_of(float(f"{cell:.15g}") if isinstance(cell, float) and cell % 1 else cell).lstrip()


def _cells(book: Any, name: str, merges: bool) -> list[list[Any]]:
    """A sheet's rows. A cell merged down over several, as an order's id may be, is in each."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges if merges else ():
        for row in rows[top + 1 : bottom + 1]:
            row[column : column + 1] = rows[top][column : column + 1]
    margin = sheet.start[1] if sheet.start else 0
    return [row[margin:] for row in rows]


def _rows(book: Any, calamine: Any, job: Job) -> list[list[Any]]:
    """The rows of the sheet that was asked for, or of the only one that can be meant."""
    merges = suffix_of(Path(job.label)) != ".ods"  # The library cannot tell for those.
    if job.sheet is not None:
        found = [name for name in book.sheet_names if folded(name) == folded(job.sheet)]
        if not found and str(job.sheet).isdecimal():
            found = book.sheet_names[int(job.sheet) :]
        if not found:
            raise unknown("sheet", job.sheet, book.sheet_names)
        return _cells(book, found[0], merges)
    sheets = {
        sheet.name: rows
        for sheet in book.sheets_metadata
        if sheet.visible == calamine.SheetVisibleEnum.Visible
        and sheet.typ == calamine.SheetTypeEnum.WorkSheet
        and (rows := _cells(book, sheet.name, merges))
    }
    wanted = set(map(folded, job.column_names))
    fitting = [
        name
        for name, rows in sheets.items()
        if any(wanted <= set(map(folded, row)) for row in rows[:30])
        and (wanted or len(rows[0]) > 1)  # A sheet of one column holds remarks.
    ] or list(sheets)
    if len(fitting) > 1:
        raise InputError(
            f"{job.label} has the sheets {quoted(fitting, 12)}. Choose one with {option('sheet')}."
        )
    if len(sheets) > 1:
        job.notes.add(f"Read the sheet {fitting[0]!r}, the only one that fits.")
    return list(sheets[fitting[0]]) if fitting else []
