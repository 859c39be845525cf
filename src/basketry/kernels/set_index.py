"""A hash table of ascending rows, with open addressing.

A row's hash is the sum of its items' hashes, so leaving an item out is one subtraction. A slot
holds a row's position under the top bits of its hash; a hit is always confirmed item by item.
"""

from typing import NamedTuple

import numpy as np

from basketry.kernels.arrays import ItemCodes, RowIds, Rows
from basketry.kernels.compiling import inlined, kernel

POSITION = (1 << 40) - 1
EMPTY = -1


class HashTable(NamedTuple):
    """The number of slots is a power of two, and more than the number of rows."""

    rows: Rows
    slots: RowIds


@inlined
def hash_item(item: int) -> int:
    mixed = (np.int64(item) + 1) * 0x2545F4914F6CDD1D
    mixed = (mixed ^ (mixed >> 32)) * 0x5851F42D4C957F2D
    return int(mixed ^ (mixed >> 29))


@inlined
def hash_set(items: ItemCodes) -> int:
    total = 0
    for item in items:
        total += hash_item(item)
    return total


@inlined
def equals_without(rows: Rows, row: int, items: ItemCodes, skipped: int) -> bool:
    """Whether the row is `items` less the one at `skipped`, which may be past the end."""
    stored = rows.items[rows.offsets[row] : rows.offsets[row + 1]]
    if len(stored) != len(items) - (skipped < len(items)):
        return False
    at = 0
    while at < len(stored) and stored[np.uint64(at)] == items[np.uint64(at + (at >= skipped))]:
        at += 1
    return at == len(stored)


@inlined
def probe(table: HashTable, code: int, items: ItemCodes, skipped: int) -> int:
    """The slot that holds the set with this hash, or the empty one where it would go."""
    mask = len(table.slots) - 1
    slot = code & mask
    while table.slots[np.uint64(slot)] != EMPTY:
        entry = table.slots[np.uint64(slot)]
        same_tag = (entry ^ code) & ~POSITION == 0
        if same_tag and equals_without(table.rows, entry & POSITION, items, skipped):
            break
        slot = (slot + 1) & mask
    return slot


@inlined
def look_up(table: HashTable, code: int, items: ItemCodes, skipped: int) -> int:
    entry = table.slots[probe(table, code, items, skipped)]
    return -1 if entry == EMPTY else int(entry & POSITION)


@kernel
def insert_sets(table: HashTable, start: int, stop: int, firsts: RowIds) -> None:
    """Enter these rows, and set firsts[r] to the first row that equals row r."""
    for row in range(start, stop):
        items = table.rows.items[table.rows.offsets[row] : table.rows.offsets[row + 1]]
        code = hash_set(items)
        slot = probe(table, code, items, len(items))
        if table.slots[slot] == EMPTY:
            table.slots[slot] = code & ~POSITION | row
        firsts[row] = table.slots[slot] & POSITION


@kernel
def find_sets(table: HashTable, queries: Rows, start: int, stop: int, found: RowIds) -> None:
    """Set found[q] to the row that equals query q, or -1."""
    for query in range(start, stop):
        items = queries.items[queries.offsets[query] : queries.offsets[query + 1]]
        found[query] = look_up(table, hash_set(items), items, len(items))


@kernel
def find_subsets(table: HashTable, queries: Rows, start: int, stop: int, found: RowIds) -> None:
    """Set found[i] to the row that equals the query of item i without that item, or -1."""
    for query in range(start, stop):
        items = queries.items[queries.offsets[query] : queries.offsets[query + 1]]
        code = hash_set(items)
        for skipped, item in enumerate(items):
            row = look_up(table, code - hash_item(item), items, skipped)
            found[queries.offsets[query] + skipped] = row
