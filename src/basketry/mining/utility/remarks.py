"""Warnings about the best sets, where their places in the ranking could mislead."""

import numpy as np

from basketry.common.errors import counted
from basketry.common.notes import Call, Note, Quote
from basketry.data.arrow import from_numpy
from basketry.data.vocabulary import Item, recode
from basketry.mining.framework.resources import Resources
from basketry.mining.utility.amounts import Amounts, owners_of
from basketry.results import Itemsets
from basketry.results.display.preview import percent

_ENOUGH = 20  # Fewer sets can be read at a glance.
_FIRST_SCREEN = 10
_LARGE_SHARE = 0.25
_OUTSIZE = 5  # Times the mean.


def variations(result: Itemsets, included: list[Item], excluded: list[Item]) -> list[str]:
    """A warning, if most of the first sets share items that were not asked for."""
    if len(result) < _ENOUGH:
        return []
    uses = np.bincount(result.head(_FIRST_SCREEN).sets.items)
    codes = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses > _FIRST_SCREEN / 2)]
    names = result.origin.names.take(from_numpy(codes)).to_pylist()
    shared = {
        name: uses[code] for name, code in zip(names, codes, strict=True) if name not in included
    }
    if not shared:
        return []
    fact = (
        f"{max(shared.values())} of the best {_FIRST_SCREEN} sets hold $item. They count many of "
        "the same sales, so their utilities do not add up."
    )
    others = Call(exclude=[*excluded, *shared])
    return [Note(fact, "$others shows other sets.", item=Quote([*shared][:1]), others=others)]


def bulk_orders(result: Itemsets, source: Amounts, resources: Resources) -> list[str]:
    """A warning, if the best sets owe their places to one-off or outsize orders."""
    if len(best := result.head(100)) < _ENOUGH:
        return []
    if (once := int((best.counts == 1).sum())) > len(best) / 2:
        fact = f"{once} of the best {len(best)} sets were bought only once."
        return [Note(fact, "$twice leaves those out.", twice=Call(min_count=2))]
    # Among a few transactions, each is bound to supply much.
    least = max(_LARGE_SHARE, _OUTSIZE / source.data.total)
    share, length = _chief_supplier(best, source, least, resources)
    fact = (
        f"One transaction of {counted(length, 'item')} supplies {percent(share)} of the value "
        f"of the best {len(best)} sets."
    )
    is_outsize = length >= _OUTSIZE * source.data.counts.sum() / source.data.total
    way_out = "Reading with $limit leaves it out." if is_outsize else ""
    return [Note(fact, way_out, limit=Call(max_basket_size=length - 1))] * (share >= least)


def _chief_supplier(
    best: Itemsets, source: Amounts, least: float, resources: Resources
) -> tuple[float, int]:
    """The greatest share of the sets' utility that one transaction supplies, and its length.

    A share under `least` may be missed.
    """
    codes = recode(best.origin.names, source.data.names)[best.sets.items]
    uses, starts = np.bincount(codes, minlength=len(source.data.names)), best.sets.offsets[:-1]
    total, chief = float(best["utility"].sum()), (0.0, 0)
    for chunk in source.chunks(resources):
        (offsets, items), amounts = chunk.rows, source.of(chunk)
        # What each would supply if it held every set. That leaves few to look at.
        bounds = np.bincount(owners_of(chunk), amounts * uses[items], len(chunk))
        for row in np.flatnonzero((bounds > 0) & (bounds >= least * total)):
            entries = slice(offsets[row], offsets[row + 1])
            amount_of = np.full(len(uses), np.nan)  # A set that lacks an item sums to NaN.
            amount_of[items[entries]] = amounts[entries]
            supplied = float(np.nansum(np.add.reduceat(amount_of[codes], starts)))
            chief = max(chief, (supplied / total, len(items[entries])))
    return chief
