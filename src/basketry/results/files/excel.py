"""Excel workbooks: the rows on one sheet, and the summary on another."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from basketry.common.errors import InputError, label
from basketry.common.extras import require
from basketry.common.files import writing_temporaries
from basketry.results.display.preview import in_order
from basketry.results.files.batches import Batches

_MOST_ROWS = 2**20 - 1
_EXACT_BELOW = 10**15


def write_xlsx(batches: Batches, file: BinaryIO) -> None:
    xlsxwriter = require("xlsxwriter", "excel")
    held, rows = [], 0
    for batch in batches:  # Counted first, as writing takes far longer than mining.
        held.append(batch)
        if (rows := rows + len(batch)) > _MOST_ROWS:
            raise _too_large(f"{_MOST_ROWS:,} rows")
    with _workbook(xlsxwriter, file) as book:
        sheet, columns = book.add_worksheet(batch.noun[1]), batch.to_arrow().schema
        for at, column in enumerate(columns):
            sheet.set_column(at, at, 40 if column.type.num_fields else len(column.name) + 6)
        sheet.write_row(0, 0, columns.names, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, rows, len(columns) - 1)
        for row, values in enumerate((values for part in held for values in part), 1):
            for at, value in enumerate(values):
                if _is_number(value):
                    sheet.write(row, at, value)
                elif sheet.write_string(row, at, _text(value)):  # Unlike `write`, never a formula.
                    raise _too_large("32,767 characters in a cell")
        about = book.add_worksheet("about")
        for row, line in enumerate(batch.summarized(rows, to_pass_on=True).lines):
            about.write_string(row, 0, line)


@contextmanager
def _workbook(xlsxwriter: Any, file: BinaryIO) -> Iterator[Any]:
    """Unlike the library's own block, this neither packs nor leaves its parts after a failure."""
    packed = io.BytesIO()  # A zip file that failed to write would try again when collected.
    with (
        writing_temporaries(),
        TemporaryDirectory(prefix="basketry-", ignore_cleanup_errors=True) as folder,
    ):
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": folder})
        yield book
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
    file.write(packed.getbuffer())


def _is_number(value: object) -> bool:
    if isinstance(value, int):
        return abs(value) < _EXACT_BELOW
    return isinstance(value, float) and math.isfinite(value)


def _text(value: object) -> str:
    if isinstance(value, list):
        is_pattern = bool(value) and isinstance(value[0], list)
        return in_order(value) if is_pattern else ", ".join(map(label, value))
    return value if isinstance(value, str) else label(value)


def _too_large(limit: str) -> InputError:
    return InputError(f"Excel holds at most {limit}. Write a .parquet or .csv file instead.")
