"""The most that Basketry takes. docs/limits.md explains each."""

from basketry.common.errors import InputError

NEVER = 2**62
"""A count or a length that nothing reaches, so a limit that is none."""
MOST_ROWS = 2**31 - 1
MOST_CELLS = 4 * 10**9
"""Transactions plus the items in them, for one search, whose index has 32 bits."""
MOST_SEQUENCE_ITEMS = 2**30 - 1
MOST_WEIGHT = 2**53 - 1
"""Up to here a count is exact as a float, so a quotient of two is correctly rounded."""
MOST_NAME_BYTES = 2**31 - 1
LONGEST_ROW = 1 << 27


def check_rows(rows: int) -> None:
    if rows > MOST_ROWS:
        raise InputError(
            f"The data has {rows:,} rows, and at most {MOST_ROWS:,} can be mined in memory. "
            "Merge equal rows and give them a weight, or scan them from files."
        )
