"""Things in transactions that are probably not meant."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketry.common.errors import counted, option, quoted, spell
from basketry.common.notes import Call, Note, Quote
from basketry.data import Dataset, Transactions
from basketry.data.arrow import from_numpy
from basketry.data.catalogue import ItemColumns
from basketry.data.fees import fees_and_placeholders
from basketry.data.rows import lengths_of
from basketry.data.vocabulary import by_frequency

_NAMED = 12


def case_variants(names: pa.Array) -> Iterator[str]:
    if names.type == pa.string() and len(pc.utf8_lower(names).unique()) < len(names):
        groups = _alike(names, str.casefold)
        count = counted(len(groups), "such group")
        yield Note(
            f"Some names differ only by case, such as $some ({count}).",
            "$fold merges them.",
            some=Quote(groups[0]),
            fold=Call(fold_case=True),
        )


def suspicions(data: Transactions) -> Iterator[str]:
    """What is worth a look before mining, beyond the notes."""
    if data.names.type == pa.string():
        alike = _alike(data.names, partial(_skeleton, data.catalogue.columns))
        groups = [g for g in alike if len(set(map(str.casefold, g))) > 1]
        for group in groups[:5]:
            yield f"These names are nearly the same: {quoted(group)}."
        if len(groups) > 5:
            yield f"So are those of {counted(len(groups) - 5, 'more group')}."
    yield from fees_among(data)
    lengths = lengths_of(data.rows)
    limit = max(50, 10 * int(np.median(lengths))) if len(data) else 0
    if giants := int((lengths > limit).sum()):
        yield (
            f"{counted(giants, 'basket')} of over {limit:,} items (the largest has "
            f"{lengths.max():,}) can swamp a search. {option('max_basket_size')} drops them."
        )
    everywhere = [item for item, count in data.item_counts().items() if count >= 0.95 * data.total]
    if everywhere and data.total >= 10:
        yield (
            f"Nearly every transaction holds {quoted(everywhere, 5)}, which will be in many rules "
            f"that say nothing. The miners' {option('exclude')} leaves items out."
        )
    if len(data) >= 10 and lengths.max() <= 1:
        yield "No transaction has two items, so there can be no rule."


def fees_among(data: Dataset) -> Iterator[str]:
    fees, placeholders = fees_and_placeholders(data.names)
    for flags, kind, way_out in (fees, "fee", "exclude"), (placeholders, "placeholder", "missing"):
        codes = np.flatnonzero(flags)
        names = list(by_frequency(data.names.take(from_numpy(codes)), data.counts[codes]))
        if names:
            looks = f"looks like a {kind}" if len(names) == 1 else f"look like {kind}s"
            some = quoted(names[:_NAMED], _NAMED) + " and more" * (len(names) > _NAMED)
            step = "Mining" if way_out == "exclude" else "Reading"
            yield (
                f"{counted(len(names), 'item')} {looks}: {some}. {step} with "
                f"{option(way_out)} leaves items out, as in {spell(**{way_out: names[:3]})}."
            )


def _skeleton(columns: ItemColumns, name: str) -> str:
    """A name without case, accents, spaces, light punctuation or a plural s."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    bare = re.sub(r"""[\s\u0300-\u036f_'"\u2019!]|[-.,/](?!\d)""", "", letters)
    return bare.removesuffix("s") if len(bare) > 3 and not columns.cell_of(name) else bare


def _alike(names: pa.Array, key: Callable[[str], str]) -> list[list[str]]:
    groups = defaultdict(list)
    for name in names.to_pylist():
        groups[key(name)].append(name)
    return [group for group in groups.values() if len(group) > 1]
