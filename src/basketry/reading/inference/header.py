"""What the first rows of a file say about it: where its header is, and whether it lists baskets."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import median_low

from basketry.common.errors import InputError, on_command_line, quoted, spell
from basketry.reading.encoding.numbers import NULL_WORDS, readings_of
from basketry.reading.job import Job
from basketry.reading.layouts.basket import LIST_LITERAL
from basketry.reading.layouts.onehot import count_of
from basketry.reading.tables import folded

Row = list[str]
"""Clean cells, up to the last that is filled."""

_MOST_TITLES = 30
_MARKS = ",;|\uff0c\u3001"
_NUMBER = re.compile(r"-?\d(?:[\d.,]*\d)?")
_WORD = re.compile(r"[\u4e00-\u9fff]{2}|(?<!\S)[^\W\d_]+(?!\S)")
_HEADING = re.compile(
    r"(?:(?:item|product|article|basket|transaction|order|itemset)(?:s|\(s\))?|t?id|v|x|col(?:umn)?)"
    r"[\W_]*(?:\d+|id|list)?",
    re.IGNORECASE,
)
TOTAL = re.compile(
    r"(?:grand |sub-?)?(?:totals?|totale|totaal|sum|summe|gesamt|gesamtergebnis|合计|总计)\W*",
    re.IGNORECASE,
)


def mostly(truths: Iterable[bool]) -> bool:
    """Whether the great majority holds, so that a few odd rows do not decide a file's shape."""
    counts = Counter(truths)
    return counts[True] >= max(1, 0.9 * counts.total())


def is_total(row: Row) -> bool:
    cells = filter(None, row)
    return bool(TOTAL.fullmatch(next(cells, ""))) and all("9" in _form(cell) for cell in cells)


def find_header(rows: Sequence[Row], job: Job) -> int | None:
    """Which of a file's first non-empty rows is its header, if one is. Those above are titles."""
    if job.header is False or not rows:
        return None
    top = rows[:_MOST_TITLES]
    if names := set(map(folded, job.column_names)):
        matches = [len(names & set(map(folded, row))) for row in top]
        if max(matches):
            return max(range(len(top)), key=lambda at: (matches[at], len(top[at]) > 1))
    required = bool(job.header or names)
    if job.layout == "basket":
        headings = (at for at, row in enumerate(top) if is_heading(row))
        return next(headings, 0) if required else None
    later = rows[len(rows) // 2 :]
    width, filled = median_low(map(len, later)), max(2, median_low(map(_filled, later)) - 1)
    start = next((at for at, r in enumerate(top) if len(r) >= width and _filled(r) >= filled), 0)
    if start:
        body = _body(rows, start)
        if _is_header(rows[start], body, job) and (required or job.layout or _is_table(body)):
            return start
    return 0 if required or _is_header(rows[0], _body(rows, 0), job) else None


def check_baskets(rows: Sequence[Row], job: Job) -> None:
    """Refuse rows without a header that might be something other than baskets."""
    absent = NULL_WORDS if job.missing is None else job.missing
    rows = [cells for row in rows if (cells := [c for c in row if c and c not in absent])]
    if not rows:
        return
    if not (job.split or job.separator) and _is_prose(rows):
        way_in = "--documents" if on_command_line.get() else "read_documents()"
        raise InputError(
            f"{job.label} looks like sentences, such as {quoted([max(rows[0], key=len)])}. For "
            f"baskets of their terms, use {way_in}. If they are baskets already, use "
            f"{spell(layout='basket')}, or give their separator, as in {spell(separator=' ')}."
        )
    others = f"{spell(layout='lines')}, {spell(layout='onehot')} or {spell(layout='table')}"
    if _numbered(rows):
        raise InputError(
            f"The first column of {job.label} looks like ids ({quoted(row[0] for row in rows)}), "
            f"not items. For an id and an item a row, use {spell(layout='lines')}. For a basket "
            f"behind each id, use {spell(layout='basket', transaction=0)}. "
            f"If they are items, use {spell(layout='basket')}."
        )
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    if usual > 1 and mostly(len(row) == usual for row in rows if not is_total(row)):
        raise InputError(
            f"The rows of {job.label} are equally full, and there is no header (it begins "
            f"{quoted(rows[0], 5)}). For one basket a row, use {spell(layout='basket')}. "
            f"Otherwise use {others}."
        )


def check_top(rows: Sequence[Row], gaps: Sequence[int], job: Job) -> None:
    """Refuse baskets under what looks like a title. `gaps` lists the rows after an empty one."""
    top = rows[: gaps[0]] if len(gaps) == 1 and len(rows) > gaps[0] + 4 else []
    comments = rows[0][0].startswith("# ")
    titles = 0 < len(top) <= 5 and all(len(row) == 1 and " " in row[0] for row in top)
    if (comments or titles) and not any(rows[0][0] in row for row in rows[1:]):
        raise InputError(
            f"{job.label} begins with {quoted(rows[0], 1)}, which may be a title or a basket. "
            f"Delete a title. To read every row as a basket, use {spell(layout='basket')}."
        )


def check_lone_items(items: Sequence[str], job: Job, spaced: bool) -> None:
    """Refuse baskets of one item each, if those look like lists. `spaced` suspects spaces too."""
    if job.split or any(map(LIST_LITERAL.fullmatch, items[:1])):
        return
    for mark in _MARKS + " " * spaced:
        holders = [item for item in items if mark in item]
        if len(holders) > len(items) / 4:
            way_out = spell(separator=mark) if mark == " " else spell(split=mark)
            keep = spell(separator=",") if mark == " " else spell(split="¦")
            raise InputError(
                f"Every basket of {job.label} has one item, such as {quoted(holders[:1])}. If "
                f"that is several, say what separates them: {way_out}. If not, use {keep}."
            )


def is_units(rows: Sequence[Row]) -> bool:
    """Whether the first row has only words above numbers, as units are, and dashes."""

    def is_unit(cell: str, below: list[str]) -> bool:
        if cell == "-":  # It means false, or none, where other rows use it too.
            return not any(cell in row for row in rows[1:])
        is_word = "9" not in _form(cell) and math.isnan(count_of(cell))
        return is_word and len(below) > 4 and mostly(bool(readings_of(text)) for text in below)

    return len(rows) > 1 and all(
        is_unit(cell, _column(rows[1:50], at)) for at, cell in enumerate(rows[0]) if cell
    )


def _is_prose(rows: Sequence[Row]) -> bool:
    """Whether rows hold long phrases that hardly ever recur, as the names of products would."""
    phrases = [max(row, key=len) for row in rows]
    is_varied = len(rows) >= 50 and len(set(phrases)) >= 0.98 * len(rows)
    return is_varied and median_low(len(_WORD.findall(phrase)) for phrase in phrases) >= 5


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _form(cell: str) -> str:
    """The cell with its numbers masked, so that T100 and T200 look alike."""
    return _NUMBER.sub("9", cell)


def _column(rows: Sequence[Row], position: int) -> list[str]:
    return [row[position] if position < len(row) else "" for row in rows]


def _body(rows: Sequence[Row], start: int) -> list[Row]:
    """The rows below a would-be header, less its repeats if they are as rare as page breaks."""
    below = [row for row in rows[start + 1 :] if not is_total(row)]
    others = [row for row in below if row not in rows[: start + 1]]
    adjacent = rows[start + 1 : start + 2] == [rows[start]]
    return others if len(others) >= 2 * below.count(rows[start]) and not adjacent else below


def is_heading(row: Row) -> bool:
    """Whether the cells are words such as `Item 1`, or count up as pandas' default names do."""
    cells = list(filter(None, row))
    counting = len(cells) > 2 and cells == list(map(str, range(len(cells))))
    return counting or all(_HEADING.fullmatch(cell) and len(cell) > 1 for cell in cells)


def _is_table(body: Sequence[Row]) -> bool:
    """Whether these rows are too regular for the narrow rows above them to be baskets."""
    repeats = any(len(set(_column(body, at))) < len(body) for at in (0, 1))
    numbered = mostly("9" in _form(row[0]) for row in body)
    return (repeats or numbered) and mostly(len(row) > 1 for row in body)


def _is_header(first: Row, body: Sequence[Row], job: Job) -> bool:
    if any(map(LIST_LITERAL.fullmatch, first)) and len(first) <= 2:
        return False
    pieces = {cell for row in body for cell in row}
    if len(first) == 1 and any(
        mark in first[0] and mark in "".join(pieces) for mark in _MARKS + " "
    ):
        return False
    if job.split:
        if any(job.split in cell for cell in first):
            return False
        pieces = {piece.strip() for cell in pieces for piece in cell.split(job.split)}
    recurs = bool(pieces.intersection(first) - {""})
    fits = sum(len(row) > len(first) for row in body) <= len(body) // 100
    if fits and len(first) > 1 and _over_flags(first, body):
        return True
    forms = {_form(cell) for cell in first if "9" in _form(cell)}
    if not recurs and is_heading(first) and not forms.intersection(map(_form, pieces)):
        return True
    if not fits and not job.layout:
        return False
    columns = [(name, _column(body, at)) for at, name in enumerate(first[:100]) if name]
    numeric = [(name, cells) for name, cells in columns if mostly("9" in _form(c) for c in cells)]
    if len(body) > 1 and any("9" not in _form(name) and name not in pieces for name, _ in numeric):
        return True
    if any("9" in _form(name) and _form(name) in map(_form, cells) for name, cells in columns):
        return False
    if len(body) > 3 and all(set(cells) == {name, ""} for name, cells in columns):
        return True  # Each item has a column of its own, under its name.
    return not any(name in cells for name, cells in columns) if job.layout else not recurs


def _over_flags(first: Row, body: Sequence[Row]) -> bool:
    """Whether all columns, but perhaps one of ids, hold true and false under other words."""
    flags = {
        cell
        for cell in {cell for row in [first, *body] for cell in row}
        if count_of(cell) in (0, 1)
    }
    others = {at for row in body for at, cell in enumerate(row) if cell not in flags}
    names = [name for at, name in enumerate(first) if at not in others]
    return bool(body) and len(others) <= 1 and len(names) > 1 and not flags.issuperset(names)


def _numbered(rows: Sequence[Row]) -> bool:
    """Whether rows start with a number or code that is unlike their other cells, or counts up."""
    rows = [row for row in rows if len(row) > 1]
    form = _form(rows[-1][0]) if rows else ""
    if len(rows) > 2 and _form(rows[0][0]) != form:
        rows = rows[1:]  # It may be a header that the rows are too wide for.
    if len(rows) < 2 or "9" not in form or not mostly(_form(row[0]) == form for row in rows):
        return False
    if sum(_form(row[1]) == form for row in rows) < len(rows) / 2:
        return True
    numbers = [int("".join(filter(str.isdecimal, row[0]))[-18:] or 0) for row in rows]
    return len(rows) > 2 and mostly(after - before == 1 for before, after in pairwise(numbers))
