"""The Gram matrix: for each pair of items, the weight of the baskets that hold both."""

from typing import NamedTuple

from basketry.kernels.arrays import Floats, Offsets, Rows
from basketry.kernels.jit.compiling import kernel, step
from basketry.kernels.recommender.sparse import Matrix, Sums, add, take_sum


class Baskets(NamedTuple):
    rows: Rows
    weights: Floats
    tid_lists: Rows
    """For each item, the baskets that hold it."""


class Gram(NamedTuple):
    """Items are numbered from the commonest."""

    pairs: Matrix
    middles: Offsets
    """Up to here a row holds the commoner items, which is enough to meet each pair once."""
    totals: Floats
    """The diagonal."""
    shares: Floats
    """The same as shares of all baskets."""


@step
def _add_partners(baskets: Baskets, item: int, sums: Sums) -> int:
    rows, tid_lists, used = baskets.rows, baskets.tid_lists, 0
    for tid in tid_lists.items[tid_lists.offsets[item] : tid_lists.offsets[item + 1]]:
        weight = baskets.weights[tid]
        for at in range(rows.offsets[tid], rows.offsets[tid + 1]):
            used = add(sums, used, rows.items[at], weight)
    return used


@kernel
def fill_gram(baskets: Baskets, span: tuple[int, int], sums: Sums, gram: Gram) -> None:
    """Fill these items' rows. If the matrix has no room yet, `middles` gets their lengths."""
    pairs = gram.pairs
    for item in range(span[0], span[1]):
        used = _add_partners(baskets, item, sums)
        front, back = pairs.offsets[item], pairs.offsets[item + 1]
        has_room = back > front
        for partner in sums.listed[:used]:
            weight, is_commoner = take_sum(sums, partner), partner < item
            if has_room:
                at = front if is_commoner else back - 1
                pairs.items[at], pairs.values[at] = partner, weight
                front, back = front + is_commoner, back - (not is_commoner)
        gram.middles[item] = front if has_room else used
