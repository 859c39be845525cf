"""A hash table of ascending rows, with open addressing.

A row's hash is the sum of its items' hashes, so leaving an item out is one subtraction. A slot
holds a row's position under the top bits of its hash; a hit is always confirmed item by item.
"""

from typing import NamedTuple

import numpy as np

from basketry.kernels.arrays import ItemCodes, RowIds, Rows
from basketry.kernels.jit.compiling import inlined, kernel
from basketry.kernels.jit.vectors import prefetch

POSITION = (1 << 40) - 1
EMPTY = -1
GROUP = 16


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
def hash_list(items: ItemCodes) -> int:
    """Unlike `hash_set`, this tells the orders of one set apart."""
    total = 0
    for place in range(len(items)):
        total += hash_item(items[place] + (place << 32))
    return total


@inlined
def prefetch_slot(table: HashTable, code: int) -> None:
    prefetch(table.slots, code & (len(table.slots) - 1))


@inlined
def equals_without(rows: Rows, row: int, items: ItemCodes, skipped: int) -> bool:
    """Whether the row is `items` less the one at `skipped`, which may be past the end."""
    stored = rows.items[rows.offsets[row] : rows.offsets[row + 1]]
    if len(stored) != len(items) - (skipped < len(items)):
        return False
    at = 0
    while at < len(stored) and stored[at] == items[at + (at >= skipped)]:
        at += 1
    return at == len(stored)


@inlined
def probe(table: HashTable, code: int, items: ItemCodes, skipped: int) -> int:
    """The slot that holds the set with this hash, or the empty one where it would go."""
    mask = len(table.slots) - 1
    slot = code & mask
    while table.slots[slot] != EMPTY:
        entry = table.slots[slot]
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
def insert_rows(table: HashTable, start: int, stop: int, as_lists: bool, firsts: RowIds) -> None:
    """Enter these rows, and set firsts[r] to the first row that equals row r.

    Rows entered `as_lists` need not ascend, and are found by their `hash_list`.
    """
    for row in range(start, stop):
        items = table.rows.items[table.rows.offsets[row] : table.rows.offsets[row + 1]]
        firsts[row] = hash_list(items) if as_lists else hash_set(items)
    for row in range(start, stop):
        prefetch_slot(table, firsts[min(row + GROUP, stop - 1)])
        items = table.rows.items[table.rows.offsets[row] : table.rows.offsets[row + 1]]
        code = firsts[row]
        slot = probe(table, code, items, len(items))
        if table.slots[slot] == EMPTY:
            table.slots[slot] = code & ~POSITION | row
        firsts[row] = table.slots[slot] & POSITION


@kernel
def find_sets(table: HashTable, queries: Rows, start: int, stop: int, found: RowIds) -> None:
    """Set found[q] to the row that equals query q, or -1."""
    for query in range(start, stop):
        found[query] = hash_set(queries.items[queries.offsets[query] : queries.offsets[query + 1]])
    for query in range(start, stop):
        prefetch_slot(table, found[min(query + GROUP, stop - 1)])
        items = queries.items[queries.offsets[query] : queries.offsets[query + 1]]
        found[query] = look_up(table, found[query], items, len(items))


@inlined
def guess_rows(table: HashTable, found: RowIds) -> None:
    """Replace each hash with the first row that has its tag, or -1, and start fetching that row."""
    mask = len(table.slots) - 1
    for at, code in enumerate(found):
        slot = code & mask
        entry = table.slots[slot]
        while entry != EMPTY and (entry ^ code) & ~POSITION:
            slot = (slot + 1) & mask
            entry = table.slots[slot]
        found[at] = -1 if entry == EMPTY else entry & POSITION
        prefetch(table.rows.offsets, found[at])
    for row in found:
        prefetch(table.rows.items, table.rows.offsets[max(row, 0)])


@kernel
def find_subsets(table: HashTable, queries: Rows, start: int, stop: int, found: RowIds) -> None:
    """Set found[i] to the row that equals the query of item i without that item, or -1.

    A lookup misses the cache three times. Taking a group through one stage at a time lets the
    misses of its lookups overlap.
    """
    for first in range(start, stop, GROUP):
        last = min(first + GROUP, stop)
        for query in range(first, last):
            items = queries.items[queries.offsets[query] : queries.offsets[query + 1]]
            hashes, code = found[queries.offsets[query] :], hash_set(items)
            for skipped, item in enumerate(items):
                hashes[skipped] = code - hash_item(item)
                prefetch_slot(table, hashes[skipped])
        guess_rows(table, found[queries.offsets[first] : queries.offsets[last]])
        for query in range(first, last):
            items = queries.items[queries.offsets[query] : queries.offsets[query + 1]]
            rows = found[queries.offsets[query] : queries.offsets[query + 1]]
            for skipped, row in enumerate(rows):
                if row >= 0 and not equals_without(table.rows, row, items, skipped):
                    code = hash_set(items) - hash_item(items[skipped])
                    rows[skipped] = look_up(table, code, items, skipped)
