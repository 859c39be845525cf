"""Rows with no header that would plainly be baskets, but may be a table's, or sentences."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median_low

from basketry.common.errors import option, phrase, quoted, spell
from basketry.reading.doubts import Doubt, UnclearLayout
from basketry.reading.encoding.numbers import NULL_WORDS
from basketry.reading.formats.grid import Row
from basketry.reading.inference.header import column_of, is_total
from basketry.reading.job import Job
from basketry.reading.shares import mostly, share

_WORD = re.compile(r"[\u4e00-\u9fff]{2}|(?<!\S)[^\W\d_]+(?!\S)")


def doubt_baskets(rows: Sequence[Row], job: Job, are_words: bool = True) -> None:
    """Without `are_words`, cells are the numbers of a miner's file, which may be sorted."""
    rows = [row for row in rows if any(row) and not is_total(row)]
    if not job.is_given("split", "separator"):
        _refuse_prose(rows, job)
    absent = {"", *(NULL_WORDS if job.missing is None else job.missing)}
    sizes = Counter(len(row) - sum(map(absent.__contains__, row)) for row in rows)
    del sizes[0]
    ((size, times),) = sizes.most_common(1) or [(0, 0)]
    if size > 1 and times >= 0.9 * sizes.total():
        fault = f"The rows of {job.source} are equally full"
    elif len(sizes) > 2 and all(row[0] == str(len(row) - 1) for row in rows):
        fault = f"Each row of {job.source} starts with its size"
    elif are_words and _keep_to_their_columns(rows):
        fault = f"Each column of {job.source} has values of its own"
    else:
        return
    raise UnclearLayout(
        f"{fault}, and there is no header (it begins {quoted(rows[0], 5)}).",
        otherwise=f"Name its {option('layout')}: basket, lines, onehot or table.",
    )


def _keep_to_their_columns(rows: Sequence[Row]) -> bool:
    """An item turns up in any place of a basket, but an attribute only in its column."""
    if len(rows) < 8 or not mostly(len(row) > 1 for row in rows):
        return False
    columns = [
        Counter(filter(None, column_of(rows, at))) for at in range(min(12, max(map(len, rows))))
    ]
    places = Counter(cell for column in columns for cell in column)
    recurring = [cell for column in columns for cell, times in column.items() if times > 1]
    return len(recurring) > 3 and share(places[cell] == 1 for cell in recurring) >= 0.9


def _refuse_prose(rows: Sequence[Row], job: Job) -> None:
    """Long phrases that hardly ever recur, as the names of products would."""
    phrases = [max(row, key=len) for row in rows]
    if len(rows) < 50 or len(set(phrases)) < 0.98 * len(rows):
        return
    if median_low(len(_WORD.findall(text)) for text in phrases) < 5:
        return
    # Sentences keep bringing new words, where a shop's baskets soon repeat theirs.
    counts = Counter(word for text in phrases for word in text.split())
    are_few = list(counts.values()).count(1) < counts.total() / 20
    way_in = phrase("documents_call")
    raise Doubt(
        f"{job.source} looks like sentences, such as {quoted(phrases[:1])}. For baskets of their "
        f"terms, use {way_in}.",
        *[{"separator": " "}] * are_few,
        otherwise=f"If they are baskets already, use {spell(layout='basket')}, or give their "
        f"separator, as in {spell(separator=' ')}.",
    )
