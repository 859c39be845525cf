"""Which columns of order lines are the key, the item, the quantity and the amount."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from basketry.kernels.arrays import Flags, ItemCodes
from basketry.reading.inference import headings
from basketry.reading.inference.headings import hints
from basketry.reading.inference.profiles import Profile
from basketry.reading.shares import share

Key = tuple[Profile, ...]

_KEYS_TO_TRY, _ITEMS_TO_TRY = 3, 3


def likely_lines(
    columns: Sequence[Profile], key: Key, item: Profile | None
) -> Iterator[tuple[Key, Profile]]:
    """Keys and items worth a trial, the likeliest first. Either may be given."""
    others = [one for one in columns if not one.is_nested]
    keys = [key] if key else _likely_keys(others, is_sure=item is not None or len(columns) <= 3)
    for own in keys:
        free = [one for one in others if one not in own and _could_be_item(one, own[0])]
        ranked = sorted(free, key=_as_item, reverse=True)
        yield from ((own, one) for one in ([item] if item else ranked[:_ITEMS_TO_TRY]))


def as_key(column: Profile) -> float:
    """How like a key the column is. Exports keep an order's lines together, and give it a code."""
    return float(
        3 * _togetherness(column.codes)
        + 3 * hints(column.name, headings.ORDER)
        + hints(column.name, headings.ANY_ID)
        - 3 * hints(column.name, headings.ITEM)
        + 2 * column.is_coded
        - 1.5 * column.is_wordy
        - 2.5 * column.is_time
        + 2 * column.filled.mean()
        + 0.2 * math.log(max(column.variety, 1))
        - 0.5 * bool(column.position)
        - 2 * is_quantity(column)
    )


def _likely_keys(columns: Sequence[Profile], is_sure: bool) -> list[Key]:
    """Attributes group rows, so a key needs evidence unless there `is_sure` to be one."""
    times = [one for one in columns if one.is_time and one.filled.mean() > 0.9]
    possible = [
        one
        for one in columns
        if one.filled.mean() > 0.5
        and (one.is_whole or not one.is_numeric)
        and (not one.is_unique or hints(one.name, headings.ORDER))
        and (is_sure or _has_evidence(one, times))
    ]

    def merit(column: Profile) -> float:
        """An order has one time, and a product has many."""
        is_dated = (
            times and not column.is_time and pairs_of(column, times[0]) <= 1.1 * column.variety
        )
        return as_key(column) + 4 * bool(is_dated)

    keys: list[Key] = []
    for column in sorted(possible, key=merit, reverse=True)[:_KEYS_TO_TRY]:
        keys += [(column, time) for time in times[:1] if _makes_visits(column, time)]
        keys.append((column,))
    return keys


def _has_evidence(column: Profile, times: Sequence[Profile]) -> bool:
    if hints(column.name, headings.ANY_ID):
        return True
    if _togetherness(column.codes) > 0.7 and column.variety > min(5, len(column) / 4):
        return True
    is_long_code = column.is_coded and column.mostly(lambda text: len(text.partition(".")[0]) >= 4)
    is_serial = column.is_whole and column.variety >= max(100, np.nanmax(column.numbers) / 2)
    return (
        (is_long_code or is_serial) and not column.is_time and (bool(times) or not column.position)
    )


def _makes_visits(column: Profile, time: Profile) -> bool:
    """Whether the column is a customer, who comes back, or a number that starts anew each day."""
    if column is time:
        return False
    pairs = pairs_of(column, time)
    has_clock = any(":" in text and not text.endswith("00:00") for text in time.texts)
    shared, within = len(column) - column.variety, len(column) - pairs
    return pairs > 1.1 * column.variety and within > (0.3 * shared if has_clock else 0)


def pairs_of(column: Profile, other: Profile) -> int:
    return len(np.unique((column.codes.astype(np.int64) << 32 | other.codes + 1)[column.filled]))


def _togetherness(codes: ItemCodes) -> float:
    """The share of repeats that come right after an equal cell, beyond what chance would give."""
    codes = codes[codes >= 0]
    counts = np.bincount(codes)
    by_chance = float((counts * (counts - 1.0)).sum()) / max(len(codes), 1)
    most = len(codes) - np.count_nonzero(counts) - by_chance
    return float(max(0, np.count_nonzero(codes[1:] == codes[:-1]) - by_chance) / (max(most, 0) + 1))


def _could_be_item(column: Profile, key: Profile) -> bool:
    is_plain = (column.is_whole or not column.is_numeric) and not column.is_time
    has_its_words = not key.is_numeric and share(text in key.stock for text in column.texts) > 0.3
    return is_plain and column.filled.mean() > 0.5 and not has_its_words


def _as_item(column: Profile) -> float:
    """Names read better than codes, and products are more varied than their categories."""
    return (
        math.log(max(column.variety, 1))
        + 2 * column.is_wordy
        + hints(column.name, headings.ITEM)
        - 3 * hints(column.name, headings.ANY_ID)
        - 3 * (is_quantity(column) or hints(column.name, headings.AMOUNT))
        - 3 * column.is_unique
    )


def is_quantity(column: Profile) -> bool:
    """Whether it is called so, or holds counts that are mostly small, often 1 and never 0."""
    if not column.is_numeric:
        return False
    numbers = column.numbers
    if hints(column.name, headings.QUANTITY):
        return bool((numbers > 0).mean() >= 0.25)
    if not column.is_whole or hints(column.name, headings.NO_QUANTITY) or len(numbers) < 20:
        return False
    ones, twos, threes = ((numbers == size).mean() for size in (1, 2, 3))
    is_small = ones >= max(0.1, 0.8 * twos, 1.5 * threes) and np.nanmedian(numbers) <= 12
    is_counted = (numbers == 0).mean() < 0.01 and (numbers < 0).mean() < 0.2 and numbers.max() > 1
    return bool(is_small and is_counted and _togetherness(column.codes) < 0.6)


def marks_unknowns(column: Profile, key: Key, item: Profile) -> bool:
    """Whether -1 stands for "unknown" in a column that only looks like a quantity.

    Returns differ in size, or have orders of their own, or take back a line of their order.
    """
    if hints(column.name, headings.QUANTITY):
        return False
    numbers = column.all_numbers
    is_negative = numbers < 0
    if set(numbers[is_negative]) != {-1}:
        return False

    def have_sale(*columns: Profile) -> Flags:
        codes = np.column_stack([one.codes for one in columns])
        groups = np.unique(codes, axis=0, return_inverse=True)[1].ravel()
        return np.isin(groups[is_negative], groups[~is_negative])

    return share(have_sale(*key) & ~have_sale(*key, item)) >= 0.5


def evident_columns(columns: Sequence[Profile]) -> dict[str, int]:
    """The quantity and the amount among columns that no option names, if they are evident."""

    def evidence(column: Profile) -> tuple[object, ...]:
        numbers = column.numbers
        return hints(column.name, headings.QUANTITY), (numbers < 0).any(), (numbers == 1).mean()

    amounts = [
        one
        for one in columns
        if hints(one.name, headings.AMOUNT) and one.is_numeric and (one.numbers > 0).mean() > 0.5
    ]
    # A line's total is more likely to carry the sign than a unit's price, which comes before it.
    found = {"amount": amounts[-1].position} if amounts else {}
    if quantities := [one for one in columns if one not in amounts and is_quantity(one)]:
        found["quantity"] = max(quantities, key=evidence).position
    return found
