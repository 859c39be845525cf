"""A search's memory is a stack of words, on which each node lays its rows above its parent's."""

from typing import Any

from basketry.kernels.jit.compiling import inlined

BLOCK_WORDS = 8
BLOCK_BITS = 512


@inlined
def reserve(node: Any, words: int) -> int:
    """Claim whole blocks for `words` words, and say where they start."""
    start: int = node.end
    node.end += whole_blocks(words)
    return start


@inlined
def whole_blocks(words: int) -> int:
    """`words`, rounded up."""
    return (words + BLOCK_WORDS - 1) & -BLOCK_WORDS


@inlined
def blocks_for(rows: int) -> int:
    return (rows + BLOCK_BITS - 1) >> 9


@inlined
def words_for(rows: int) -> int:
    return (rows + 63) >> 6


@inlined
def fill(array: Any, value: int) -> None:
    """As the array's own method does, which takes four times as long to compile."""
    for position in range(len(array)):
        array[position] = value
