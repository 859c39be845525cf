"""How a text file's lines are cut into cells."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain

from basketry.reading.formats.delimited import NO_SEPARATOR, SPACES, cell_blocks, row_pattern
from basketry.reading.inference.labels import label_of
from basketry.reading.job import Job
from basketry.reading.layouts.basket import LIST_LITERAL
from basketry.reading.shares import mostly
from basketry.reading.tables import Grid, Text, folded

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
"""Those that need no option. Names hold commas more often than the marks before them."""

_DIRECTIVE = re.compile(r'"?sep=(.)"?.*\n')  # Excel's way of naming the separator.
_QUOTED = re.compile(r'(?:^|(?<=[\t;,| ]))"[^"]*(?:""[^"]*)*"', re.MULTILINE)
_FEW_BASKETS = 5
_OPENING, _STRETCHES, _STRETCH = 1 << 13, 8, 1 << 10


def as_grid(text: Text, job: Job, usual: str | None) -> tuple[Grid, str]:
    """The cells, and their separator. `usual` is that of the other files of the source."""
    first = next(text.blocks, "")
    separator = {"\\t": "\t", "tab": "\t"}.get(job.separator or "", job.separator)
    if directive := _DIRECTIVE.match(first):
        separator, first = separator or directive[1], first[directive.end() :]
    if separator is None and job.split and folded(first.partition("\n")[0]) == folded(job.item):
        # The file is this one column, whether or not its cells are quoted.
        separator = NO_SEPARATOR
    blocks: Iterator[str] = chain([first], text.blocks)
    lines = _some_lines(first)
    is_spelt_out = job.is_given("layout") and job.is_given("separator")
    if not (job.needs_columns or is_spelt_out) and (label := label_of(lines, job)):
        job.notes.add("Set aside the number, name or bullet that starts each row.")
        unlabelled = partial(label.sub, "")
        blocks, lines = map(unlabelled, blocks), list(map(unlabelled, lines))
    if separator is None:
        separator = _likeliest(lines, first, text.suffix, job, usual)
        if name := (SEPARATORS | {SPACES: "spaces"}).get(separator):
            job.notes.add(f"Cells are separated by {name}.")
    if job.header or job.column_names:
        blocks = chain([_with_plain_header(next(blocks), separator)], blocks)
    decimal = None if separator == ";" else "."
    return Grid(cell_blocks(blocks, separator, job.source), decimal), separator


def _some_lines(block: str) -> list[str]:
    """Lines from all over the block, with their quoted cells masked."""
    stretches = [block[: block.find("\n", _OPENING) + 1] or block]
    step = max((len(block) - _STRETCH) // _STRETCHES, _STRETCH)
    for place in range(len(block) - _STRETCH, len(stretches[0]), -step):
        start = block.rfind("\n", 0, place) + 1
        stretches.append(block[start : block.find("\n", place + _STRETCH) + 1 or None])
    masked = (_QUOTED.sub("_", one) if '"' in one else one for one in stretches)
    return [line for one in masked for line in one.split("\n") if line.strip()]


def _likeliest(lines: list[str], block: str, suffix: str, job: Job, usual: str | None) -> str:
    """Only the outcome can tell for sure, and another is tried if it has a fault."""
    # A few baskets may all have one item. Otherwise, a file that lacks it was saved another way.
    telling = lines[:1] if job.needs_columns else lines * (len(lines) > _FEW_BASKETS)
    if usual and (usual not in SEPARATORS or not telling or any(usual in one for one in telling)):
        return usual
    if suffix in (".tsv", ".tab") and "\t" in block:
        return "\t"
    lines = [line for line in lines if not line.startswith("#")] or lines
    integers = [line.strip() for line in lines if re.fullmatch(r"[\d \t]+", line)]
    if len(integers) >= 0.9 * len(lines) and any(re.search(r"\d +\d", line) for line in integers):
        return SPACES
    are_single = job.keeps_order or not any("],[" in line for line in lines)
    if lines and are_single and all(map(LIST_LITERAL.fullmatch, lines)):
        return NO_SEPARATOR
    counts = {mark: [line.count(mark) for line in lines] for mark in SEPARATORS}
    if not any("\t" in line.strip() for line in lines):  # At the ends they are only white space.
        del counts["\t"]
    reach = {mark: sum(map(bool, each)) for mark, each in counts.items()}
    best = max(reach.values())
    if suffix == ".dat" and best <= sum(" " in line.strip() for line in lines) / 2:
        return SPACES
    if not best:
        return ","

    def is_steady(mark: str) -> bool:
        commonest = Counter(counts[mark]).most_common(1)[0][0]
        return commonest > 0 and mostly(count == commonest for count in counts[mark])

    if tabular := list(filter(is_steady, counts)):
        return max(tabular, key=reach.__getitem__)
    # One row may hold a mark by accident.
    common = [mark for mark in "\t;" if reach.get(mark, 0) >= max(best / 4, min(best, 2))]
    return common[0] if common else max(",|", key=reach.__getitem__)


def _with_plain_header(block: str, separator: str) -> str:
    """A heading that is a piece of code may hold quotes that open nothing."""
    header, _, rest = block.partition("\n")
    if '"' not in header or row_pattern(separator, '""').fullmatch(header):
        return block
    has_stray = any('"' in cell and cell.strip()[0] != '"' for cell in header.split(separator))
    return "\n".join([header.replace('"', "'"), rest]) if has_stray or '"' not in rest else block
