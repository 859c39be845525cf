"""Itemsets that a CSV file or a spreadsheet has turned into text."""

import ast
from contextlib import suppress
from typing import Any

from basketry.common.errors import InputError, quoted


def as_frozensets(cells: list[Any]) -> list[frozenset[Any]]:
    if any(issubclass(kind, str) for kind in set(map(type, cells))):
        cells = [_parsed(cell) if isinstance(cell, str) else cell for cell in cells]
    return list(map(frozenset, cells))


def _parsed(text: str) -> frozenset[Any]:
    """The set that Python prints as this text. Nothing in it is run."""
    with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        items = _value_of(ast.parse(text.strip(), mode="eval").body)
        if isinstance(items, tuple):
            return frozenset(items)
    raise InputError(
        f"The column 'itemsets' holds the text {quoted([text])}, which is not a printed set of "
        "strings or numbers, such as \"frozenset({'jam', 'tea'})\". Make each a list of items "
        "first, as in df['itemsets'].str.split(', ')."
    )


def _value_of(node: ast.expr) -> Any:
    match node:
        case ast.Set(parts) | ast.List(parts) | ast.Tuple(parts):
            return tuple(map(_value_of, parts))
        case ast.Call(ast.Name("frozenset"), [inner], []):
            return _value_of(inner)
        # Items that came from an array print as np.str_('tea') or np.int64(7).
        case ast.Call(ast.Attribute(ast.Name("np"), kind), [inner], []) if kind.startswith(
            ("str", "bytes", "int", "uint", "float")
        ):
            return _value_of(inner)
    return ast.literal_eval(node)
