"""CSV and JSON Lines. In both a set is a JSON list, which keeps any item intact."""

import json
import sys
from collections.abc import Callable
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from basketry.common.threads import run_all, spans, usable_cores
from basketry.results.files.batches import Batches

Cells = Callable[[pa.Array], pa.Array]

_ROWS_PER_TASK = 1 << 15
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
        _write_lines(table, _csv_cells, ["", *"," * (table.num_columns - 1), "\n"], file)


def write_jsonl(batches: Batches, file: BinaryIO) -> None:
    for batch in batches:
        table = batch.to_arrow().flatten()
        first, *others = (f"{json.dumps(name)}:" for name in table.column_names)
        _write_lines(table, _json_cells, ["{" + first, *("," + key for key in others), "}\n"], file)


def _write_lines(table: pa.Table, cells_of: Cells, around: list[str], file: BinaryIO) -> None:
    """Write each row's cells, with a text of `around` before, between and after them."""

    def lines_of(rows: pa.RecordBatch) -> pa.Buffer:
        pairs = zip(map(cells_of, rows.columns), around[1:], strict=True)
        lines = _joined(around[0], *(piece for pair in pairs for piece in pair))
        return lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()]

    parts = [part for part in table.to_batches(_ROWS_PER_TASK) if len(part)]
    for start, stop in spans(len(parts), 2 * usable_cores()):
        file.writelines(run_all(lines_of, parts[start:stop]))


def _csv_cells(column: pa.Array) -> pa.Array:
    if pa.types.is_list(column.type):
        items = _listed(column, lambda names: pc.replace_substring(_json_cells(names), '"', '""'))
        return _joined('"[', items, ']"')
    text = _text(column)
    if not _is_bare(column.type):
        # A spreadsheet would run a cell that starts like a formula, unless an apostrophe leads.
        defused = pc.replace_substring_regex(text, r"^[=+\-@\t\r]", r"'\0")
        text = pc.if_else(pc.match_substring_regex(text, r"^-[0-9.]+$"), text, defused)
        text = _joined('"', pc.replace_substring(text, '"', '""'), '"')
    return text.fill_null("")


def _json_cells(column: pa.Array) -> pa.Array:
    if pa.types.is_list(column.type):
        return _joined("[", _listed(column, _json_cells), "]")
    text = _text(column)
    if pa.types.is_floating(column.type) and not pc.all(pc.is_finite(column)).as_py():
        # JSON has no infinity. The largest float sorts as it does, and every reader takes that.
        text = pc.replace_substring(text, "inf", repr(sys.float_info.max))
        text = pc.replace_substring(text, "nan", "null")
    if not _is_bare(column.type):
        if pc.any(pc.match_substring_regex(text, r'[\\"\x00-\x1f]')).as_py():
            for char, escape in _ESCAPES.items():
                text = pc.replace_substring(text, char, escape)
        text = _joined('"', text, '"')
    return text.fill_null("null")


def _listed(sets: pa.Array, cells_of: Cells) -> pa.Array:
    """Each set's items with commas between. A name is escaped once, however often it occurs."""
    items = sets.flatten()
    if len(items) < len(items.dictionary):
        cells = cells_of(items.dictionary_decode())
    else:
        cells = cells_of(items.dictionary).take(items.indices)
    offsets = pc.subtract(sets.offsets, sets.offsets[0])
    return pc.binary_join(pa.ListArray.from_arrays(offsets, cells), ",")


def _text(column: pa.Array) -> pa.Array:
    if "binary" in str(column.type):
        texts = [one.decode(errors="backslashreplace") for one in column.to_pylist()]
        return pa.array(texts, pa.string())
    text = column.cast(pa.string())
    if pa.types.is_floating(column.type) and pc.any(pc.equal(pc.floor(column), column)).as_py():
        # With 1 for 1.0, a reader that judges by the first rows would expect integers.
        return pc.if_else(pc.ascii_is_decimal(pc.ascii_ltrim(text, "-")), _joined(text, ".0"), text)
    return text


def _is_bare(kind: pa.DataType) -> bool:
    tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean)
    return any(test(kind) for test in tests)


def _joined(*pieces: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*pieces, "")
