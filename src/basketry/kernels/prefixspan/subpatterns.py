"""Finding the patterns that a longer one beats, when all frequent patterns are at hand."""

from basketry.kernels.arrays import Counts, Flags
from basketry.kernels.indexes.set_index import HashTable, hash_item, hash_list, look_up
from basketry.kernels.jit.compiling import inlined, kernel
from basketry.kernels.prefixspan import STARTS_EVENT
from basketry.kernels.prefixspan.database import Tokens


@kernel
def mark_beaten(
    table: HashTable, counts: Counts, span: tuple[int, int], spare: Tokens, is_beaten: Flags
) -> None:
    """Flag each pattern that is one of these less an item, and has the same count."""
    offsets, tokens = table.rows
    for row in range(span[0], span[1]):
        pattern = tokens[offsets[row] : offsets[row + 1]]
        shorter = spare[: len(pattern) - 1]
        for place in range(len(shorter)):
            shorter[place] = pattern[place]
        code = hash_list(shorter)
        for hole in range(len(shorter), -1, -1):  # Each step changes at most two tokens.
            if hole + 1 < len(shorter):
                code = _replace(shorter, hole + 1, pattern[hole + 2], code)
            if hole < len(shorter):
                token = pattern[hole + 1] | (pattern[hole] & STARTS_EVENT)
                code = _replace(shorter, hole, token, code)
            found = look_up(table, code, shorter, len(shorter))
            if found >= 0 and counts[found] == counts[row]:
                is_beaten[found] = True


@inlined
def _replace(tokens: Tokens, place: int, token: int, code: int) -> int:
    """Return the new `hash_list`."""
    code += hash_item(token + (place << 32)) - hash_item(tokens[place] + (place << 32))
    tokens[place] = token
    return code
