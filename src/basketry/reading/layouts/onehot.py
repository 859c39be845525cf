"""A column is an item, and a cell says whether the row holds it."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, option, spell
from basketry.data.arrow import to_numpy
from basketry.data.vocabulary import is_null
from basketry.kernels.arrays import Floats
from basketry.reading.encoding.columns import text_of
from basketry.reading.encoding.items import distinct, name_values
from basketry.reading.encoding.numbers import NULL_WORDS, readings_of
from basketry.reading.job import Job
from basketry.reading.layouts.entries import Entries, gather
from basketry.reading.tables import Batch, folded

TICKS = frozenset(["✓", "✔", "✔️", "✅", "☑", "☑️", "√", "●", "○", "◯", "〇"])
CROSSES = frozenset(["x", "×", "✗", "✘", "✕", "✖", "❌", "☒"])
"""These mark what is there, unless ticks do."""
_YES = """true t yes y ja wahr waar vrai oui sí si sì sim vero verdadero verdadeiro tak ano igen
    evet ya да так ναι 是 有 はい 예 نعم כן + da kyllä jah taip có ใช่"""
_NO = """false f no n ? - \u2013 \u2014 ☐ nein nee nej nei falsch onwaar faux non não nao falso nie
    ne nem hayır hayir tidak нет ні όχι 否 无 いいえ 아니오 لا לא nu ei không ไม่"""
_WORDS = dict.fromkeys([*_YES.split(), *TICKS, *CROSSES], 1.0) | dict.fromkeys(
    ["", *_NO.split(), *map(folded, NULL_WORDS - {"None"})], 0.0
)


def onehot_entries(batch: Batch, positions: Sequence[int], job: Job) -> Entries:
    rows, columns = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for cells in batch.flags(positions):
        counts = counts_of(cells.values, job)
        if np.isnan(counts).any():
            first = int(np.isnan(counts).argmax())
            raise InputError(
                f"The column {batch.names[cells.columns[first]]!r} holds "
                f"{cells.values[first].as_py()!r:.60}, which is not true, false or a count. Leave "
                f"it out with {option('skip_columns')}, or use {spell(layout='table')}."
            )
        job.notes.dropped(int((counts < 0).sum()), "cell", "with a negative count")
        held = np.flatnonzero(counts > 0)
        rows.append(cells.rows[held])
        columns.append(cells.columns[held])
    chosen = {at for at in positions if not is_null(batch.names[at])}
    labels = [name if at in chosen else None for at, name in enumerate(batch.names)]
    if not all(isinstance(label, int | None) for label in labels):
        labels = [label if label is None else text_of(label) for label in labels]
    items = name_values(np.concatenate(columns), labels, None)
    return gather(batch.height, [(np.concatenate(rows), items)])


def other_columns(batch: Batch, positions: Sequence[int], job: Job, most: int) -> list[int]:
    """The first columns that hold more than true and false."""
    found: list[int] = []
    for cells in batch.flags(positions):
        numbers = counts_of(cells.values, job)
        found += np.unique(cells.columns[(numbers != 0) & (numbers != 1)]).tolist()
        if len(found) >= most:
            break
    return found[:most]


def count_of(text: str) -> float:
    """What a cell says: 1 for yes, 0 for no or nothing, its number, or else NaN."""
    word = folded(text)
    return _WORDS[word] if word in _WORDS else next(iter(readings_of(word).values()), np.nan)


def counts_of(values: pa.Array, job: Job) -> Floats:
    """`count_of` for each cell."""
    kind = values.type
    if pa.types.is_nested(kind):
        return np.full(len(values), np.nan)
    if pa.types.is_boolean(kind) or pa.types.is_integer(kind) or pa.types.is_floating(kind):
        numbers: Floats = np.nan_to_num(to_numpy(values))
        codes = [item for item in job.missing or () if isinstance(item, int)]
        return np.where(np.isin(numbers, codes), 0, numbers) if codes else numbers
    indices, spellings = distinct(values)
    texts = map(text_of, spellings.to_pylist())
    absent = job.missing or ()
    return np.array([0 if text.strip() in absent else count_of(text) for text in texts])[indices]
