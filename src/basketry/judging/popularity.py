"""Best-sellers as rules with an empty antecedent, so that they compete with the mined ones."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from basketry.data.rows import lengths_of, rows_of_matrix
from basketry.data.vocabulary import Item, recode, vocabulary_of
from basketry.kernels.arrays import Rows
from basketry.patterns.origin import Origin
from basketry.patterns.tables import RuleTable


def with_best_sellers(rules: RuleTable, sellers: Mapping[Item, int]) -> RuleTable:
    """The rules, and then one for each of these items. Its added columns are undefined."""
    old = rules.origin.names
    names = vocabulary_of(sorted({*old.to_pylist(), *sellers}))[0] if sellers else old
    origin, code_of = replace(rules.origin, names=names), recode(old, names)
    sides = (Rows(offsets, code_of[items]) for offsets, items in rules.sides)
    items = recode(vocabulary_of(sellers)[0], names)[:, None]
    counts = np.array(list(sellers.values()), np.int64)
    everyone = np.full(len(counts), origin.transactions)
    plain = RuleTable(
        origin, rows_of_matrix(items[:, :0]), rows_of_matrix(items), counts, everyone, counts
    )
    extra = {
        name: plain[name] if name in plain.all_measures else np.full(len(counts), np.nan)
        for name in rules.extra
    }
    mined = RuleTable.assemble(origin, sides, rules.tallies, rules.extra)
    return RuleTable.concat([mined, replace(plain, extra=extra)])


def offered_to_all(rules: RuleTable) -> dict[Item, int]:
    """The items that may fill a list, with their counts: no fee, and none that mining ruled out."""
    origin = rules.origin
    # Whatever else is gone, a rule with one consequent tells that item's count.
    single = rules.where(lengths_of(rules.consequents) == 1)
    codes, firsts = np.unique(single.consequents.items, return_index=True)
    names = (origin.names[code].as_py() for code in codes.tolist())
    counts = dict(zip(names, single.consequent_counts[firsts].tolist(), strict=True))
    counts |= origin.offerable_counts()
    is_fee = np.logical_or(*origin.suspects(vocabulary_of(counts)[0]))
    pairs = zip(counts.items(), is_fee, strict=True)
    return {} if _is_open_table(origin) else {k: n for (k, n), fee in pairs if n and not fee}


def _is_open_table(origin: Origin) -> bool:
    """A row has a value in nearly every column already, so another would contradict it."""
    settings = origin.settings
    return bool(origin.item_columns) and not (settings.get("consequent") or settings.get("level"))
