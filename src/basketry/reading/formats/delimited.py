"""CSV and its kin, and the space-separated files of the FIMI repository."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import methodcaller

import pyarrow as pa

from basketry.common.errors import InputError, spell
from basketry.reading.formats.grid import basket_chunks, open_grid
from basketry.reading.inference.header import mostly
from basketry.reading.job import Job
from basketry.reading.layouts.basket import LIST_LITERAL
from basketry.reading.tables import Table, folded
from basketry.reading.text.tokens import Dialect, token_blocks
from basketry.transactions import Transactions

SPACES = " \t"
_STAND_IN = "\x1f"  # For a separator that is not a single byte.
_NAMES = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", SPACES: "spaces"}
_DIRECTIVE = re.compile(r'"?sep=(.)"?.*\n')  # Excel's way of naming the separator.
_QUOTED = re.compile(r'(?:^|(?<=[\t;,| ]))"[^"]*(?:""[^"]*)*"', re.MULTILINE)
_SAMPLE = 1 << 16


def open_delimited(texts: Iterator[str], job: Job, dat: bool) -> Table | Iterator[Transactions]:
    first = next(texts, "")
    separator = {"\\t": "\t", "tab": "\t"}.get(job.separator or "", job.separator)
    if directive := _DIRECTIVE.match(first):
        separator, first = separator or directive[1], first[directive.end() :]
    if separator is None and job.split and folded(first.partition("\n")[0]) == folded(job.item):
        separator = _STAND_IN  # The file is this one column, whether or not its cells are quoted.
    if separator is None:
        separator = _find_separator(first[:_SAMPLE], dat, job)
        if separator in _NAMES:
            job.notes.add(f"Cells are separated by {_NAMES[separator]}.")
    blocks = cell_blocks(chain([first], texts), separator, job)
    if dat and not job.needs_columns and not job.header:
        return basket_chunks(blocks, job)
    return open_grid(blocks, job, decimal=None if separator == ";" else ".", spaced=True)


def cell_blocks(texts: Iterable[str], separator: str, job: Job) -> Iterator[pa.Array]:
    """The cells of each row, a block of rows at a time."""
    if separator != SPACES:
        separator = separator.strip(" ") or separator
        if len(separator.encode()) > 1:
            texts = map(methodcaller("replace", separator, _STAND_IN), texts)
            separator = _STAND_IN
    dialect = Dialect(SPACES.encode(), separator.encode(), quote=b'"')
    for block in token_blocks(map(str.encode, texts), dialect, job.label):
        yield block.view(pa.large_list(pa.string()))


def _find_separator(sample: str, dat: bool, job: Job) -> str:
    lines = [line for line in _QUOTED.sub("_", sample).split("\n") if line.strip()][:300]
    integers = [line.strip() for line in lines if re.fullmatch(r"[\d \t]+", line)]
    if len(integers) >= 0.9 * len(lines) and any(re.search(r"\d +\d", line) for line in integers):
        return SPACES
    if lines and all(LIST_LITERAL.fullmatch(line) and "],[" not in line for line in lines):
        return _STAND_IN
    counts = {mark: [line.count(mark) for line in lines] for mark in "\t;,|"}
    if not any("\t" in line.strip() for line in lines):  # At the ends they are only white space.
        del counts["\t"]
    reach = {mark: sum(map(bool, each)) for mark, each in counts.items()}
    best = max(reach.values())
    if not best or (dat and best <= sum(" " in line.strip() for line in lines) / 2):
        return SPACES if dat else ","

    def steady(mark: str) -> bool:
        usual = Counter(counts[mark]).most_common(1)[0][0]
        return usual > 0 and mostly(count == usual for count in counts[mark])

    if tabular := list(filter(steady, counts)):
        return max(tabular, key=reach.__getitem__)
    # Names hold commas far more often than tabs or semicolons, so those win if they are common.
    common = [mark for mark in "\t;" if reach.get(mark, 0) >= best / 4]
    usual = max(",|", key=reach.__getitem__)
    if common and reach[common[0]] == 1 < reach[usual]:  # One row may hold it by accident.
        raise InputError(
            f"The cells of {job.label} could be separated by {_NAMES[usual]} or by "
            f"{_NAMES[common[0]]}. Say which, as in {spell(separator=usual)}."
        )
    return common[0] if common else usual
