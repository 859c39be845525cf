"""A row lists its items: in several cells, in a list, or in text to split."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketry.common.errors import InputError
from basketry.common.notes import Call, Note, Quote
from basketry.data.arrow import from_numpy
from basketry.kernels.arrays import Offsets, RowIds
from basketry.reading.doubts import way_to_sequences
from basketry.reading.encoding.columns import as_text
from basketry.reading.encoding.items import Coded, encode, is_list, is_text, unpack
from basketry.reading.encoding.keys import are_null_words
from basketry.reading.encoding.numbers import NULL_WORDS
from basketry.reading.encoding.objects import encode_baskets
from basketry.reading.job import Job
from basketry.reading.layouts.entries import Entries, gather
from basketry.reading.tables import Batch

LIST_LITERAL = re.compile(r"""\s*(?:frozenset\()?(?:\[.*\]|\{.*\}|\(['"].*)\)?,?\s*""", re.DOTALL)
QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_ELEMENT = re.compile(rf"""(?:np\.\w+\(|u)?({QUOTED})\)?|([^,\s][^,]*)""")
_NESTED = re.compile(r"\s*\[\s*(?:[\[({]|(?:array|frozenset)\()")
_EVENT = re.compile(rf"""[\[({{]((?:{QUOTED}|np\.\w+\([^)]*\)|[^][(){{}}'"])*+)[])}}]""")
_OTHER_ESCAPE = re.compile(r"""\\(?:[\\'"abfnrtvxuUN0-7\n]|(.))""")
_SAMPLE = 1000


def basket_entries(batch: Batch, positions: Sequence[int], job: Job) -> Entries:
    if len(positions) == 1:
        return column_entries(batch.column(positions[0]), job)

    def parts() -> Iterator[tuple[RowIds, Coded]]:
        for rows, _, values in batch.cells(positions):
            offsets, items = column_entries(values, job)
            yield rows.repeat(np.diff(offsets)), items

    return gather(batch.height, parts())


def line_entries(batch: Batch, positions: Sequence[int], job: Job) -> Entries:
    """On an order line, a word such as NULL is the way that an export says "no item"."""
    offsets, items = basket_entries(batch, positions, job)
    if items.names.type != pa.string() or job.missing == frozenset():
        return Entries(offsets, items)
    if (is_null := are_null_words(items.names)).any():
        for word in items.names.filter(from_numpy(is_null)).to_pylist():
            terms: Any = {"word": Quote([word]), "none": Call(missing=[""])}
            job.notes.add(Note("Took $word for no item.", "$none keeps such words.", **terms))
        items = items.without(is_null)
    return Entries(offsets, items)


def column_entries(column: pa.Array, job: Job) -> Entries:
    """The items in each cell, be it a list, a list literal, text to split or one item."""
    if is_list(column.type):
        return list_entries(*unpack(column), job)
    if holds_literals(column):
        literals = [_parse_literal(text or "") for text in column.to_pylist()]
        return Entries(*encode_baskets(literals, job.missing))
    if job.split is None:
        return Entries(np.arange(len(column) + 1), encode(column, job.missing))
    offsets, pieces = split_cells(column, job.split)
    return Entries(offsets, encode(pieces, job.missing))


def list_entries(offsets: Offsets, values: pa.Array, job: Job) -> Entries:
    """The items of plain baskets."""
    if is_list(values.type) or pa.types.is_struct(values.type):
        fault = f"An item is text or an integer, but these are of type {values.type}."
        are_sequences = is_list(values.type) and not job.for_sequences
        raise InputError(fault + f" Are they sequences? {way_to_sequences()}" * are_sequences)
    if job.split is not None:
        bounds, values = split_cells(values, job.split)
        offsets = bounds[offsets]
    return Entries(offsets, encode(values, job.missing))


def holds_lists(column: pa.Array) -> bool:
    return is_list(column.type) or holds_literals(column)


def holds_literals(column: pa.Array) -> bool:
    """Whether the cells are lists written as text, such as `['a', 'b']`."""
    if not is_text(column.type.value_type if pa.types.is_dictionary(column.type) else column.type):
        return False
    texts = (text for cell in column[:_SAMPLE] if (text := cell.as_py()) and text not in NULL_WORDS)
    return bool(LIST_LITERAL.fullmatch(next(texts, ""))) and all(map(LIST_LITERAL.fullmatch, texts))


def nested_literals(column: pa.Array) -> list[list[list[str]]] | None:
    """The sequences in cells such as `[['a', 'b'], ['c']]`, or None if they are not like that."""
    if not holds_literals(column):
        return None
    texts = [text or "" for text in column.to_pylist()]
    if not any(map(_NESTED.match, texts)):
        return None
    events = (_EVENT.findall(text.strip()[1:]) for text in texts)
    return [[_parse_literal(f"[{inside}]") for inside in each] for each in events]


def split_cells(column: pa.Array, separator: str | None) -> tuple[Offsets, pa.Array]:
    return unpack(pc.split_pattern(as_text(column), separator))


def _parse_literal(text: str) -> list[str]:
    """The elements of a list as Python, NumPy, JSON or SQL writes it."""
    if not LIST_LITERAL.fullmatch(text):
        return [] if text in NULL_WORDS else [text]
    inside = text.strip(" \t\n,").removeprefix("frozenset(").removesuffix(")")
    inside = inside[1:] if inside.startswith("(") else inside[1:-1]
    if re.fullmatch(r"[\d\s]+", inside):
        return inside.split()
    found = _ELEMENT.findall(inside)
    return [
        _unquote(string) if string else bare for string, bare in found if bare not in NULL_WORDS
    ]


def _plainly(escape: re.Match[str]) -> str:
    """JSON's escaped slash, or a backslash that escapes nothing, at which Python would warn."""
    return escape[0] if not escape[1] else "/" if escape[1] == "/" else f"\\{escape[0]}"


def _unquote(string: str) -> str:
    if "\\" not in string:
        return string[1:-1]
    try:
        text: str = ast.literal_eval(_OTHER_ESCAPE.sub(_plainly, string))
        return text.encode("utf-16", "surrogatepass").decode("utf-16")  # JSON escapes pairs.
    except (SyntaxError, ValueError):
        raise InputError(f"The list element {string!r:.60} has a faulty escape.") from None
