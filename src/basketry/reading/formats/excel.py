"""Spreadsheets: Excel's formats and OpenDocument."""

import io
import re
import zipfile
from itertools import pairwise
from pathlib import Path
from typing import Any
from xml.parsers import expat

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, option, quoted, unknown
from basketry.common.extras import require
from basketry.data.arrow import from_items, list_array
from basketry.data.rows import offsets_of
from basketry.reading.encoding.columns import text_of
from basketry.reading.formats.merged_cells import Merge, Sheet, unmerged
from basketry.reading.job import Job
from basketry.reading.notes import naming
from basketry.reading.tables import Grid, folded
from basketry.reading.text.files import opened

_ODS_TABLE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0 "


def open_excel(path: Path, job: Job) -> Grid:
    calamine = require("python_calamine", "excel")
    with opened(path) as file:
        content = file.read()
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        rows = _unmerged(_sheet(book, calamine, job), content, calamine, job)
    except (calamine.CalamineError, expat.ExpatError, zipfile.BadZipFile) as error:
        raise InputError(f"Cannot read {job.source} as a spreadsheet: {error}.") from error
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


def _unmerged(sheet: Any, content: bytes, calamine: Any, job: Job) -> Sheet:
    if sheet is None or sheet.start is None:
        return []
    rows, margin = sheet.to_python(skip_empty_area=False), sheet.start[1]
    try:
        merges = [
            Merge(range(top, bottom + 1), range(left, right + 1))
            for (top, left), (bottom, right) in sheet.merged_cell_ranges
        ]
    except calamine.MergedCellsNotSupported:
        merges = _ods_merges(content, sheet.name, len(rows))
    return [row[margin:] for row in unmerged(rows, merges, margin, job)]


def _ods_merges(content: bytes, sheet: str, height: int) -> list[Merge]:
    """The merges in the first rows of an OpenDocument sheet, which calamine does not report."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        document = archive.read("content.xml")
    merges: list[Merge] = []
    tables: list[str | None] = []  # A cell or a drawing may hold a table of its own.
    rows, column = range(0), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal rows, column

        def number(name: str) -> int:
            text = attributes.get(f"{_ODS_TABLE}number-{name}", "")
            return int(text) if text.isdecimal() else 1

        tag = tag.removeprefix(_ODS_TABLE)
        if tag == "table":
            tables.append(attributes.get(f"{_ODS_TABLE}name"))
        elif tables == [sheet] and tag == "table-row":
            rows, column = range(rows.stop, min(height, rows.stop + number("rows-repeated"))), 0
        elif tables == [sheet] and tag in ("table-cell", "covered-table-cell"):
            down, across = number("rows-spanned"), number("columns-spanned")
            if down * across > 1:
                columns = range(column, column + across)
                merges.extend(Merge(range(row, row + down), columns) for row in rows)
            column += number("columns-repeated")

    if b"-spanned" in document:
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler = start
        parser.EndElementHandler = lambda tag: tables.pop() if tag == f"{_ODS_TABLE}table" else None
        parser.Parse(document, True)
    return merges


def _sheet(book: Any, calamine: Any, job: Job) -> Any:
    """The sheet that was asked for, or the only one that can be meant, or None if all are empty."""

    def load(name: str) -> Any:
        try:
            return book.get_sheet_by_name(name, load_merged_cells=True)
        except calamine.MergedCellsNotSupported:
            return book.get_sheet_by_name(name, load_merged_cells=False)

    if job.sheet is not None:
        found = [name for name in book.sheet_names if folded(name) == folded(job.sheet)]
        if not found and str(job.sheet).isdecimal():
            found = book.sheet_names[int(job.sheet) :]
        if not found:
            raise unknown("sheet", job.sheet, book.sheet_names)
        return load(found[0])
    sheets = {
        about.name: sheet
        for about in book.sheets_metadata
        if about.visible == calamine.SheetVisibleEnum.Visible
        and about.typ == calamine.SheetTypeEnum.WorkSheet
        and (sheet := load(about.name)).start
    }
    wanted = set(map(folded, job.column_names))

    def fits(sheet: Any) -> bool:
        if not wanted:
            return bool(sheet.width > 1)  # A sheet of one column holds remarks.
        rows = [set(map(folded, row)) for row in sheet.to_python(nrows=30)]
        return any(wanted <= upper | lower for upper, lower in pairwise([set(), *rows]))

    fitting = [name for name, sheet in sheets.items() if fits(sheet)] or list(sheets)
    if len(fitting) > 1:
        raise InputError(
            f"{job.source} has the sheets {quoted(fitting, 12)}. Choose one with {option('sheet')}."
        )
    if len(sheets) > 1:
        job.notes.add(naming("Read the sheet $name, the only one that fits.", fitting[0]))
    return sheets[fitting[0]] if fitting else None
