"""Sequential patterns by their definition. A pattern is a tuple of sorted tuples."""

import re
from collections import Counter
from itertools import combinations, pairwise, product

import numpy as np

import basketry as bk
from basketry.data.sequences.container import Sequences

DAY = 86_400_000_000


def parsed(*texts):
    """`(ab)c` is the event {a, b}, and then {c}."""
    return [[list(one.strip("()")) for one in re.findall(r"\(\w*\)|\w", text)] for text in texts]


def random_sequences(random, most_events=6):
    """With the day of each event. Some copy others, so that patterns are far from closed."""
    items, most = "abcde"[: random.integers(2, 6)], int(random.choice([1, 1, 2, 3]))

    def event():
        return sorted({str(one) for one in random.choice(list(items), random.integers(most) + 1)})

    sequences = []
    for _ in range(random.integers(1, 9)):
        own = [event() for _ in range(random.integers(most_events + 1 - (most > 2)))]
        if sequences and random.random() < 0.4:
            own = [one if random.random() < 0.8 else event() for one in sequences[-1]]
        sequences.append(own)
    return sequences, [np.cumsum(random.integers(1, 4, len(one))).tolist() for one in sequences]


def timed(sequences, days):
    plain = bk.read_sequences(sequences)
    times = np.array([day * DAY for one in days for day in one], np.int64)
    return Sequences(plain.events, plain.offsets, times)


def random_gaps(random):
    def span(least, most):
        size = int(random.integers(least, most))
        return size if random.random() < 0.5 else f"{2 * size}d"

    spans = {"min_gap": span(1, 3), "max_gap": span(2, 4), "window": span(2, 5)}
    if random.random() < 0.2:
        return {"max_gap": 1}
    return {name: one for name, one in spans.items() if random.random() < 0.5}


def placements(days, length, min_gap=None, max_gap=None, window=None):
    """Every choice of so many events that the limits allow."""

    def beyond(first, last, span):
        return (
            last - first - span
            if isinstance(span, int)
            else days[last] - days[first] - int(span[:-1])
        )

    for places in combinations(range(len(days)), length):
        steps = list(pairwise(places))
        if (
            (min_gap is None or all(beyond(*step, min_gap) >= 0 for step in steps))
            and (max_gap is None or all(beyond(*step, max_gap) <= 0 for step in steps))
            and (window is None or beyond(places[0], places[-1], window) <= 0)
        ):
            yield places


def ends(sequence, days, pattern, **gaps):
    """The events at which the pattern can end."""
    return {
        places[-1]
        for places in placements(days, len(pattern), **gaps)
        if all(set(event) <= set(sequence[at]) for event, at in zip(pattern, places, strict=True))
    }


def all_counts(sequences, days, exclude=(), **gaps):
    counts = Counter()
    for sequence, own_days in zip(sequences, days, strict=True):
        events = [[item for item in event if item not in exclude] for event in sequence]
        parts = [
            [part for n in range(len(one)) for part in combinations(one, n + 1)] for one in events
        ]
        counts.update(
            {
                pattern
                for length in range(1, len(sequence) + 1)
                for places in placements(own_days, length, **gaps)
                for pattern in product(*(parts[at] for at in places))
            }
        )
    return counts


def contains(longer, pattern):
    events = iter(longer)
    return all(any(set(wanted) <= set(event) for event in events) for wanted in pattern)


def of_kind(counts, kind):
    if kind == "frequent":
        return counts
    longest_first = sorted(counts, key=length_of, reverse=True)
    kept = {}
    for pattern in longest_first:  # Whatever beats a pattern is itself within one that is kept.
        rivals = (one for one in kept if kind == "maximal" or kept[one] == counts[pattern])
        if not any(contains(one, pattern) for one in rivals):
            kept[pattern] = counts[pattern]
    return kept


def length_of(pattern):
    return sum(map(len, pattern))


def frozen(events):
    return tuple(map(tuple, events))


def alphabetical(pattern):
    """By item; one that joins an event comes before the same in the next."""
    return [(item, at == 0) for event in pattern for at, item in enumerate(event)]
