"""New bitmaps of only the covered rows, for a node that has few of its parent's but much to search.

Each covered bit moves down by the number of uncovered bits below it in its word. It takes that
distance one binary digit at a time, which vectors do on any processor.
"""

import numpy as np

from basketry.kernels.arrays import Lanes, Records, Words
from basketry.kernels.bitmaps import BLOCK_WORDS, Bitmaps
from basketry.kernels.eclat.forms.bitmaps import Cover
from basketry.kernels.jit.bits import popcount
from basketry.kernels.jit.compiling import inlined, step
from basketry.kernels.jit.vectors import fill, load, popcounts, splat, store, total

DIGITS = 6
MOVES_WORDS = DIGITS * BLOCK_WORDS


@inlined
def covered_rows(cover: Cover) -> int:
    rows = splat(np.uint64(0))
    for start in range(0, len(cover.words), BLOCK_WORDS):
        rows += popcounts(load(cover.words, start))
    return total(rows)


@step
def compact(bitmaps: Bitmaps, cover: Cover, columns: Records, into: Bitmaps, room: Words) -> None:
    """Copy the covered rows of the planes and of `columns`, whose positions become their slots."""
    fill(into.words, 0)
    moves, packed = room[:MOVES_WORDS], room[MOVES_WORDS:]
    row, size = 0, bitmaps.planes + len(columns)
    for block in range(len(cover.starts)):
        covered = load(cover.words, block * BLOCK_WORDS)
        _plan_moves(cover.words, block, moves)
        for bitmap in range(size):
            position = bitmap - bitmaps.planes
            source = bitmap if position < 0 else bitmaps.planes + columns[position].slot
            bits: Lanes = (
                load(bitmaps.words, source * bitmaps.width + cover.starts[block]) & covered
            )
            for digit in range(DIGITS):
                moving = bits & load(moves, digit * BLOCK_WORDS)
                bits = bits ^ moving | moving >> (1 << digit)
            store(packed, bitmap * BLOCK_WORDS, bits)
        for lane in range(BLOCK_WORDS):
            rows = popcount(cover.words[block * BLOCK_WORDS + lane])
            _append(packed[lane : size * BLOCK_WORDS], rows, into, row)
            row += rows


@inlined
def _plan_moves(words: Words, block: int, moves: Words) -> None:
    """For each digit, the bits that move by it, in the places that they have by then."""
    covered = load(words, block * BLOCK_WORDS)
    gaps = (covered ^ ~np.uint64(0)) << 1
    for digit in range(DIGITS):
        is_odd = gaps
        for doubling in range(DIGITS):
            is_odd = is_odd ^ is_odd << (1 << doubling)
        moving = covered & is_odd
        store(moves, digit * BLOCK_WORDS, moving)
        covered = covered ^ moving | moving >> (1 << digit)
        gaps = gaps ^ gaps & is_odd


@inlined
def _append(packed: Words, rows: int, into: Bitmaps, row: int) -> None:
    """Put the first word of each block of `packed` in a bitmap of its own, from `row` on."""
    word, used = row >> 6, np.uint64(row & 63)
    size = (len(packed) + BLOCK_WORDS - 1) // BLOCK_WORDS
    for bitmap in range(size if rows else 0):
        into.words[bitmap * into.width + word] |= packed[bitmap * BLOCK_WORDS] << used
    for bitmap in range(size if (row & 63) + rows > 64 else 0):
        rest = packed[bitmap * BLOCK_WORDS] >> (np.uint64(64) - used)
        into.words[bitmap * into.width + word + 1] = rest
