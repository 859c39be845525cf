"""A search's memory is a stack of words, on which each node lays its rows above its parent's."""

from typing import Any

from basketry.kernels.compiling import inlined

BLOCK_WORDS = 8
BLOCK_BITS = 512


@inlined
def reserve(node: Any, words: int) -> int:
    """Claim whole blocks for `words` words, and say where they start."""
    start: int = node.end
    node.end += (words + BLOCK_WORDS - 1) & -BLOCK_WORDS
    return start


@inlined
def blocks_for(rows: int) -> int:
    return (rows + BLOCK_BITS - 1) >> 9
