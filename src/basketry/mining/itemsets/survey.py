"""How many itemsets each threshold would yield."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.checks import whole_number
from basketry.common.errors import InputError, TooManyResults, option
from basketry.common.limits import NEVER
from basketry.data.arrow import from_numpy
from basketry.kernels.arrays import Counts
from basketry.mining import options
from basketry.mining.eclat.count_by_length import count_by_length
from basketry.mining.eclat.plan import Data, Scope
from basketry.mining.eclat.search import at_hand
from basketry.mining.framework.resources import Resources
from basketry.results.listings import Survey

MAX_THRESHOLDS = 1000
_LADDER = (
    0.9,
    0.8,
    0.7,
    0.6,
    0.5,
    0.4,
    0.3,
    *(m / 10**e for e in range(1, 16) for m in (2, 1, 0.5)),
)
_ENOUGH = 1_000_000


def survey(
    data: Any,
    *,
    min_supports: float | Iterable[float] | None = None,
    min_counts: int | Iterable[int] | None = None,
    max_length: int | None = None,
    threads: int | None = None,
    max_memory: float | str | None = None,
    progress: bool = True,
) -> Survey:
    """Count the frequent sets of each length at several thresholds, without listing any.

    One search serves all thresholds. With none given, they go down from the commonest item until a
    million sets are frequent. The other options are those of `mine_itemsets`.
    """
    resources = options.resources(threads, max_memory, progress)
    data = at_hand(data, resources)
    _, longest = options.lengths(None, max_length, 1)
    shares = _thresholds(data, min_supports, min_counts)
    if shares is None:
        shares, sets = _descend(data, longest, resources)
    else:
        sets = _count(data, list(shares), longest, resources)
    lengths = np.maximum(np.count_nonzero(sets, axis=1), 1)
    level, length = np.nonzero(np.arange(sets.shape[1]) < lengths[:, None])
    columns = {
        "min_count": np.array(list(shares), np.int64)[level],
        "min_support": np.array(list(shares.values()))[level],
        "length": length + 1,
        "itemsets": sets[level, length],
    }
    table = pa.Table.from_arrays(list(map(from_numpy, columns.values())), list(columns))
    origin = Scope.of(data, np.zeros(len(data.names), bool)).origin
    return Survey(
        replace(origin, settings={"max_length": None if longest == NEVER else longest}), table
    )


def _thresholds(
    data: Data, supports: float | Iterable[float] | None, counts: int | Iterable[int] | None
) -> dict[int, float] | None:
    """Each count with its share, highest first."""
    if supports is not None and counts is not None:
        raise InputError(f"Give {option('min_supports')} or {option('min_counts')}, not both.")
    given: Any = counts if supports is None else supports
    if given is None:
        return None
    values = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not 0 < len(values) <= MAX_THRESHOLDS:
        raise InputError(f"A survey takes 1 to {MAX_THRESHOLDS:,} thresholds, not {len(values):,}.")
    if supports is None:
        wholes = (whole_number("min_counts", value) for value in values)
        shares = {count: count / max(data.total, 1) for count in wholes}
    else:
        shares = {options.least_count(one, data.total): one for one in map(options.support, values)}
    return dict(sorted(shares.items(), reverse=True))


def _count(data: Data, counts: list[int], longest: int, resources: Resources) -> Counts:
    return count_by_length(Scope.of(data, data.counts >= min(counts)), counts, longest, resources)


def _descend(data: Data, longest: int, resources: Resources) -> tuple[dict[int, float], Counts]:
    """The next threshold can yield vastly more than the last, so each is searched in its turn."""
    commonest = max(int(data.counts.max(initial=0)), 1)
    ladder = {options.least_count(share, data.total): share for share in (1.0, *_LADDER)[::-1]}
    shares: dict[int, float] = {}
    rows: list[Counts] = []
    for count in sorted((count for count in ladder if count <= commonest), reverse=True):
        try:
            rows.append(_count(data, [count], longest, resources)[0])
        except TooManyResults:
            if not rows:
                raise
            break
        shares[count] = ladder[count]
        if rows[-1].sum() >= _ENOUGH:
            break
    return shares, np.array(rows)
