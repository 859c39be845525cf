"""CSV and its kin, and the space-separated files of the FIMI repository."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from operator import methodcaller

import pyarrow as pa

from basketry.reading.text.tokens import Dialect, token_blocks

SPACES = " \t"
ALIGNED = "  "
"""Two spaces stand for any longer run too, as between columns that are lined up."""
NO_SEPARATOR = "\x1f"
"""No text holds this byte, so it also stands in for a separator that is not a single byte."""
_GAP = re.compile(r"(?<=\S) {2,}(?=\S)")


def cell_blocks(texts: Iterable[str], separator: str, label: str) -> Iterator[pa.Array]:
    """The cells of each row, a block of rows at a time."""
    if separator == ALIGNED:
        texts, separator = map(partial(_GAP.sub, NO_SEPARATOR), texts), NO_SEPARATOR
    elif separator != SPACES:
        separator = separator.strip(" ") or separator
        if len(separator.encode()) > 1:
            texts = map(methodcaller("replace", separator, NO_SEPARATOR), texts)
            separator = NO_SEPARATOR
    dialect = Dialect(SPACES.encode(), separator.encode(), quote=b'"')
    contents = (_with_doubled_quotes(text, separator).encode() for text in texts)
    for block in token_blocks(contents, dialect, label):
        yield block.view(pa.large_list(pa.string()))


def row_pattern(separator: str, escape: str) -> re.Pattern[str]:
    """A whole line, in which a quote inside a quoted cell is written as `escape` matches."""
    marks = re.escape(separator)
    cell = rf"""(?> *"(?:{escape}|[^"])*+" *|(?! *")[^{marks}]*)"""
    return re.compile(rf"{cell}(?:[{marks}]{cell})*+")


def _with_doubled_quotes(text: str, separator: str) -> str:
    """Spark, MySQL and R escape a quote with a backslash. Such a line makes sense only so."""
    if "\\" not in text or '\\"' not in text:
        return text
    doubled, escaped = row_pattern(separator, '""'), row_pattern(separator, r"\\.")

    def mended(line: str) -> str:
        if '\\"' not in line or doubled.fullmatch(line) or not escaped.fullmatch(line):
            return line
        return re.sub(r"\\.", lambda pair: '""' if pair[0] == '\\"' else pair[0], line)

    return "\n".join(map(mended, text.split("\n")))
