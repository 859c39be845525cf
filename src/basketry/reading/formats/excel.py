"""Spreadsheets: Excel's formats and OpenDocument."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, option, unknown
from basketry.common.extras import require
from basketry.reading.files import opened
from basketry.reading.formats.grid import open_grid
from basketry.reading.job import Job
from basketry.reading.notes import quoted
from basketry.reading.objects import text_of
from basketry.reading.tables import Table, folded
from basketry.transactions import Transactions
from basketry.transactions.arrow import from_items, list_array
from basketry.transactions.rows import offsets_of


def open_excel(path: Path, job: Job) -> Table | Iterator[Transactions]:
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
    return open_grid([list_array(offsets, from_items(texts, pa.string()))], job, ".", retype)


def _shown(cell: Any) -> str:
    """Spreadsheets show 15 digits, which hides the noise that formulas leave."""
    return text_of(float(f"{cell:.15g}") if isinstance(cell, float) and cell % 1 else cell).lstrip()


def _rows(book: Any, calamine: Any, job: Job) -> list[list[Any]]:
    """The rows of the sheet that was asked for, or of the only one that can be meant."""
    if job.sheet is not None:
        found = [name for name in book.sheet_names if folded(name) == folded(job.sheet)]
        if not found and str(job.sheet).isdecimal():
            found = book.sheet_names[int(job.sheet) :]
        if not found:
            raise unknown("sheet", job.sheet, book.sheet_names)
        return list(book.get_sheet_by_name(found[0]).to_python())
    sheets = {
        sheet.name: rows
        for sheet in book.sheets_metadata
        if sheet.visible == calamine.SheetVisibleEnum.Visible
        and sheet.typ == calamine.SheetTypeEnum.WorkSheet
        and (rows := book.get_sheet_by_name(sheet.name).to_python())
    }
    wanted = {folded(column) for column in job.named_columns if isinstance(column, str)}
    fitting = [
        name
        for name, rows in sheets.items()
        if any(wanted <= set(map(folded, row)) for row in rows[:30])
    ] or list(sheets)
    if len(fitting) > 1:
        raise InputError(
            f"{job.label} has the sheets {quoted(fitting, 12)}. Choose one with {option('sheet')}."
        )
    if len(sheets) > 1:
        job.notes.add(f"Read the sheet {fitting[0]!r}, the only one with these columns.")
    return list(sheets[fitting[0]]) if fitting else []
