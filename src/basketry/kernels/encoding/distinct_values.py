"""Numbering distinct values through a hash table of 64-bit words. A text goes by a fingerprint."""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from basketry.kernels.arrays import Bytes, ItemCodes, Offsets, RowIds, Words
from basketry.kernels.jit.bits import GOLDEN, ONE
from basketry.kernels.jit.compiling import inlined, kernel
from basketry.kernels.jit.vectors import prefetch

_WORD = 8
_CACHED_BYTES = 1 << 18
_AHEAD = 16
"""How many turns early a load starts. Past the cache's size, waiting for each would dominate."""


class Texts(NamedTuple):
    """Text t is letters[offsets[t]:offsets[t + 1]]."""

    offsets: Offsets
    letters: Bytes


class Numbering(NamedTuple):
    words: Words
    """By number. When it is full, so is the table."""
    slots: Words
    """A power of two of pairs: a word, and its number plus one, or 0 if the slot is free."""


def _load_word(_: Any, letters: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(letters)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(64).as_pointer())
        return builder.load(address, align=1)

    return types.uint64(letters, types.int64), generate


_word_at = intrinsic(_load_word)


@inlined
def _mixed(word: np.uint64) -> np.uint64:
    word *= GOLDEN
    return word ^ (word >> np.uint64(32))


@inlined
def _ends(letters: Bytes, start: int, stop: int) -> tuple[np.uint64, np.uint64]:
    """A text's first and last word, which may overlap or fall short.

    Lengths are too irregular to predict, so texts of up to two words take no branch on theirs.
    """
    size = min(stop - start, _WORD)
    if start + _WORD <= len(letters):
        half = np.uint64(4 * size)  # One shift by 64 would be undefined.
        mask = (ONE << half << half) - ONE
        return _word_at(letters, start) & mask, _word_at(letters, stop - size) & mask
    word = np.uint64(0)
    for place in range(size):
        word |= np.uint64(letters[start + place]) << np.uint64(8 * place)
    return word, word


@kernel
def fingerprint_texts(texts: Texts, words: Words) -> None:
    """Give each text a word: itself under its length if it fits, or a hash with the top bit set."""
    for text in range(len(words)):
        start, stop = texts.offsets[text], texts.offsets[text + 1]
        first, last = _ends(texts.letters, start, stop)
        packed = first ^ np.uint64((stop - start) << 56)
        hashed, middle = _mixed(packed), start + _WORD
        while middle + _WORD < stop:
            hashed = _mixed(hashed ^ _word_at(texts.letters, middle))
            middle += _WORD
        hashed = _mixed(hashed ^ last) | ONE << np.uint64(63)
        is_long = np.uint64((_WORD - 1 - (stop - start)) >> 63)
        words[text] = hashed & is_long | packed & ~is_long


@inlined
def _home(word: np.uint64, numbering: Numbering) -> np.uint64:
    return _mixed(_mixed(word)) & np.uint64(len(numbering.slots) - 2)


@kernel
def number_words(
    words: Words, numbering: Numbering, known: int, numbers: ItemCodes, firsts: RowIds
) -> tuple[int, int]:
    """Fill `numbers` until the table is full, and list in `firsts` where new words are.

    Return how many words were numbered, and how many of them were new.
    """
    slots, new = numbering.slots, 0
    is_large = len(slots) * _WORD > _CACHED_BYTES
    for position in range(len(words)):
        if is_large and position + _AHEAD < len(words):
            prefetch(slots, _home(words[position + _AHEAD], numbering))
        word = words[position]
        slot = _home(word, numbering)
        while slots[slot + ONE] and slots[slot] != word:
            slot = (slot + ONE + ONE) & np.uint64(len(slots) - 1)
        if not slots[slot + ONE]:
            if known + new == len(numbering.words):
                return position, new
            numbering.words[known + new], firsts[new] = word, position
            new += 1
            slots[slot], slots[slot + ONE] = word, known + new
        numbers[position] = slots[slot + ONE] - ONE
    return len(words), new


@kernel
def texts_agree(texts: Texts, numbers: ItemCodes, values: Texts) -> bool:
    """Whether each text equals the value of its number, which only a hash leaves in doubt."""
    sizes = 0
    for text in range(len(numbers)):
        sizes |= texts.offsets[text + 1] - texts.offsets[text]
    if sizes < _WORD:
        return True
    differences, is_large = np.uint64(0), len(values.letters) > _CACHED_BYTES
    for text in range(len(numbers)):
        if is_large and text + 2 * _AHEAD < len(numbers):
            prefetch(values.offsets, numbers[text + 2 * _AHEAD])
            prefetch(values.letters, values.offsets[numbers[text + _AHEAD]])
        start, stop = texts.offsets[text], texts.offsets[text + 1]
        shift = values.offsets[numbers[text]] - start
        if values.offsets[numbers[text] + 1] != stop + shift:
            return False
        first, last = _ends(texts.letters, start, stop)
        other_first, other_last = _ends(values.letters, start + shift, stop + shift)
        differences |= first ^ other_first | last ^ other_last
        while start + 2 * _WORD < stop:
            start += _WORD
            differences |= _word_at(texts.letters, start) ^ _word_at(values.letters, start + shift)
    return not differences
