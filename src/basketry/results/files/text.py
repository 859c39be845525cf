"""CSV and JSON Lines. In both a set is a JSON list, which keeps any item intact."""

import json
import sys
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from basketry.results.files.batches import Batches
from basketry.results.files.lines import joined, listed, write_lines

_ESCAPES = {char: json.dumps(char)[1:-1] for char in ["\\", '"', *map(chr, range(32))]}


def write_csv(batches: Batches, file: BinaryIO) -> None:
    for at, batch in enumerate(batches):
        table = batch.to_arrow().flatten()
        if at == 0:
            names = pa.array(table.column_names)
            plain = pc.match_substring_regex(names, r"^[\w.]+$")
            file.write(
                f"{','.join(pc.if_else(plain, names, _csv_cells(names)).tolist())}\n".encode()
            )
        write_lines(table, _csv_cells, ["", *"," * (table.num_columns - 1), "\n"], file)


def write_jsonl(batches: Batches, file: BinaryIO) -> None:
    for batch in batches:
        table = batch.to_arrow().flatten()
        first, *others = (f"{json.dumps(name)}:" for name in table.column_names)
        write_lines(table, _json_cells, ["{" + first, *("," + key for key in others), "}\n"], file)


def _csv_cells(column: pa.Array) -> pa.Array:
    if pa.types.is_list(column.type):
        items = listed(column, lambda names: pc.replace_substring(_json_cells(names), '"', '""'))
        return joined('"[', items, ']"')
    text = _text(column)
    if not _is_bare(column.type):
        # A spreadsheet would run a cell that starts like a formula, unless an apostrophe leads.
        defused = pc.replace_substring_regex(text, r"^[=+\-@\t\r]", r"'\0")
        text = pc.if_else(pc.match_substring_regex(text, r"^-[0-9.]+$"), text, defused)
        text = joined('"', pc.replace_substring(text, '"', '""'), '"')
    return text.fill_null("")


def _json_cells(column: pa.Array) -> pa.Array:
    if pa.types.is_list(column.type):
        return joined("[", listed(column, _json_cells), "]")
    text = _text(column)
    if pa.types.is_floating(column.type) and not pc.all(pc.is_finite(column)).as_py():
        # JSON has no infinity. The largest float sorts as it does, and every reader takes that.
        text = pc.replace_substring(text, "inf", repr(sys.float_info.max))
        text = pc.replace_substring(text, "nan", "null")
    if not _is_bare(column.type):
        if pc.any(pc.match_substring_regex(text, r'[\\"\x00-\x1f]')).as_py():
            for char, escape in _ESCAPES.items():
                text = pc.replace_substring(text, char, escape)
        text = joined('"', text, '"')
    return text.fill_null("null")


def _text(column: pa.Array) -> pa.Array:
    if "binary" in str(column.type):
        texts = [one.decode(errors="backslashreplace") for one in column.to_pylist()]
        return pa.array(texts, pa.string())
    text = column.cast(pa.string())
    if pa.types.is_floating(column.type) and pc.any(pc.equal(pc.floor(column), column)).as_py():
        # With 1 for 1.0, a reader that judges by the first rows would expect integers.
        return pc.if_else(pc.ascii_is_decimal(pc.ascii_ltrim(text, "-")), joined(text, ".0"), text)
    return text


def _is_bare(kind: pa.DataType) -> bool:
    tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean)
    return any(test(kind) for test in tests)
