"""Merged cells and dates. In a drawn sheet, `<` is merged leftwards, `^` upwards, and `.` empty."""

import zipfile
from datetime import date, datetime, time
from itertools import groupby, takewhile

import pytest
import xlsxwriter

import basketry as bk
from basketry.data.times import parse_times
from tests.reading.naive import baskets, sets

LINES = {"transaction": "order", "item": "item"}


def merges_of(rows):
    """The height and width of the merge that starts at each place."""

    def reach(cells, mark):
        return 1 + len(list(takewhile(lambda cell: cell == mark, cells)))

    return {
        (y, x): size
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
        if cell not in ("<", "^")
        and (size := (reach([r[x] for r in rows[y + 1 :]], "^"), reach(row[x + 1 :], "<"))) > (1, 1)
    }


def write_xlsx(path, rows):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yy hh:mm"}) as book:
        book.add_worksheet("Empty").merge_range(0, 0, 5, 5, "")
        sheet = book.add_worksheet()
        for (y, x), (height, width) in merges_of(rows).items():
            sheet.merge_range(y, x, y + height - 1, x + width - 1, "")
        for y, row in enumerate(rows):
            sheet.write_row(y, 0, [None if cell in ("<", "^", ".") else cell for cell in row])


def write_ods(path, rows):
    merges = merges_of(rows)

    def cell_of(y, x, cell):
        if cell in ("<", "^", "."):
            return f"<table:{'covered-' * (cell != '.')}table-cell @/>"
        if isinstance(cell, date):
            value = f'"date" office:date-value="{cell.isoformat()}"'
        elif isinstance(cell, time):
            value = f'"time" office:time-value="{cell:PT%HH%MM%SS}"'
        else:
            value = '"string"' if isinstance(cell, str) else f'"float" office:value="{cell}"'
        if (y, x) in merges:
            spans = ' table:number-rows-spanned="{}" table:number-columns-spanned="{}"'
            value += spans.format(*merges[y, x])
        text = f"<text:p>{cell}</text:p>"
        return f"<table:table-cell @ office:value-type={value}>{text}</table:table-cell>"

    def runs(elements, what):
        return "".join(
            one.replace("@", f'table:number-{what}-repeated="{len(list(run))}"')
            for one, run in groupby(elements)
        )

    cells = (runs((cell_of(y, *at) for at in enumerate(r)), "columns") for y, r in enumerate(rows))
    body = runs((f"<table:table-row @>{row}</table:table-row>" for row in cells), "rows")
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            '<table:table table:name="Empty"><table:table-row><table:table-cell '
            'table:number-rows-spanned="6"/></table:table-row></table:table>'
            f'<table:table table:name="Data">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )


@pytest.fixture(params=[write_xlsx, write_ods])
def sheet(request, tmp_path):
    def saved(rows):
        if isinstance(rows, str):
            rows = [[int(c) if c.isdigit() else c for c in row.split()] for row in rows.split("/")]
        path = tmp_path / f"data.{request.param.__name__.removeprefix('write_')}"
        request.param(path, rows)
        return path

    return saved


@pytest.mark.parametrize(
    "drawing",
    [
        "order item / 1 a / ^ b / 2 a",
        ". . . . / . . . . / . . order item / . . 1 a / . . ^ b / . . 2 a",
        "order < item / 1 < a / ^ ^ b / 2 < a",
        "order day item / 1 < a / ^ ^ b / 2 Mon a",
        "Sales < / ^ ^ / order item / 1 a / ^ b / 2 a",
        "Sales < May / order item n / 1 a 5 / ^ b 5 / 2 a 5",
        "order item / ^ ^ / 1 a / ^ b / 2 a",
        "order product < / ^ code item / 1 7 a / ^ 8 b / 2 7 a",
        "order item n / ^ ^ units / 1 a 5 / ^ b 5 / 2 a 5",
        "order item size / 1 a < / ^ b big / 2 a <",
        "day order item n / Mon 1 a 5 / ^ ^ b 5 / ^ 2 a 5 / Total < < 15",
        "order item / 1 a / ^ b / Afternoon < / 2 a",
    ],
)
def test_order_lines_with_merged_cells(sheet, drawing):
    data = bk.read(sheet(drawing), **LINES)
    assert (baskets(data), list(map(int, data.ids))) == (sets("ab a"), [1, 2])


def test_tall_rows_count_once(sheet):
    data = bk.read(sheet("order item n / 1 a 3 / ^ ^ ^ / ^ b 4"), **LINES, quantity="n")
    assert (baskets(data), data.amounts["quantity"].tolist()) == (sets("ab"), [3, 4])
    assert baskets(bk.read(sheet("a b . / ^ ^ . / a < c / b . ."), layout="basket")) == sets(
        "ab ac b"
    )


def test_without_a_header_the_first_merge_is_data(sheet):
    data = bk.read(sheet("1 a / ^ b / 2 a"), transaction=0, item=1, header=False)
    assert baskets(data) == sets("ab a")
    assert baskets(bk.read(sheet("a b / ^ c / d ."), layout="basket")) == sets("ab ac d")


def test_grouped_headings_and_a_mark_across_items(sheet):
    path = sheet("id fruit < c / ^ a b ^ / 1 x < . / 2 . x x / 3 x . .")
    assert baskets(bk.read(path)) == sets("ab bc a")
    data = bk.read(sheet("who May < June < / ^ n to n to / Al 1 x 2 y"), layout="table")
    assert baskets(data) == [{"who=Al", "May.n=1", "May.to=x", "June.n=2", "June.to=y"}]


def test_a_heading_over_several_columns_of_items(sheet):
    path = sheet("order item < / 1 a b / 2 a .")
    assert baskets(bk.read(path, layout="basket", transaction="order")) == sets("ab a")
    with pytest.raises(bk.InputError, match="'item' is merged over the cells B1:C1"):
        bk.read(path, **LINES)


def test_unclear_merges_are_refused(sheet):
    with pytest.raises(bk.InputError, match=r"C2:C3 .* each line or of all"):
        bk.read(sheet("order item n / 1 a 4 / ^ b ^"), **LINES, quantity="n")
    with pytest.raises(bk.InputError, match=r"B2:C2 .* any of its columns"):
        bk.read(sheet("order kind item / 1 a < / 2 fruit b"), **LINES)


@pytest.mark.parametrize(
    "cells", [[date(2024, 3, 4), datetime(2024, 3, 4, 8, 26, 7)], [time(9, 5)]]
)
def test_date_cells_become_text_that_reads_as_those_times(sheet, cells):
    data = bk.read(sheet([["order", "item"], *([cell, "a"] for cell in cells)]), **LINES)
    assert data.ids == list(map(str, cells))
    times = parse_times(data.keys, "order", None).to_pylist()
    assert all(str(cell) in str(read) for cell, read in zip(cells, times, strict=True))
