"""Results built by brute force, so that these tests do not rest on the miners."""

from collections import Counter
from itertools import combinations, pairwise

import numpy as np
from hypothesis import strategies as st

from basketry import Itemsets, Rules, read
from basketry.data.rows import offsets_of
from basketry.kernels.arrays import Rows
from basketry.results import Origin

small_baskets = st.lists(st.sets(st.sampled_from("abcdef"), min_size=1), min_size=1, max_size=12)


def as_rows(lists):
    items = np.array([item for row in lists for item in row], np.int32)
    return Rows(offsets_of(np.array(list(map(len, lists)), np.int64)), items)


def as_lists(rows):
    return [rows.items[start:stop].tolist() for start, stop in pairwise(rows.offsets)]


def baskets(text):
    """`"2xab c"` stands for the baskets ab, ab and c."""
    parts = [word.rpartition("x") for word in text.split()]
    return [list(items) for times, _, items in parts for _ in range(int(times or 1))]


def subsets(items):
    return [part for size in range(len(items) + 1) for part in combinations(sorted(items), size)]


def count_all(data):
    return Counter(part for basket in data for part in subsets(set(basket)))


def all_rules(data, min_count=1, min_confidence=0.0, max_consequent=1, min_length=2):
    """(antecedent, consequent, count, antecedent_count, consequent_count) for each rule."""
    counts = count_all(data)
    return [
        (left, right, count, counts[left], counts[right])
        for whole, count in counts.items()
        for right in subsets(whole)[1:]
        if count >= min_count and len(right) <= (max_consequent or len(whole))
        for left in [tuple(item for item in whole if item not in right)]
        if (left or min_length == 1) and count / counts[left] >= min_confidence
    ]


def _origin(data):
    source = read([list(basket) for basket in data])
    names = source.names.sort()
    codes = {name: code for code, name in enumerate(names.to_pylist())}
    origin = Origin(names, len(data), len(names), {"min_count": 1}, source=source)
    return origin, lambda sets: as_rows([[codes[item] for item in one] for one in sets])


def itemsets_of(data, min_count=1):
    origin, coded = _origin(data)
    counts = {one: count for one, count in count_all(data).items() if one and count >= min_count}
    return Itemsets(origin, coded(counts), np.array(list(counts.values()), np.int64))


def rules_of(data, **limits):
    origin, coded = _origin(data)
    rules = all_rules(data, **limits)
    sides = [coded([rule[at] for rule in rules]) for at in (0, 1)]
    tallies = [np.array([rule[at] for rule in rules], np.int64) for at in (2, 3, 4)]
    return Rules(origin, *sides, *tallies)


def listed(rules):
    """Rules in the form that `all_rules` gives."""
    return [(tuple(rule[0]), tuple(rule[1]), *rule[2:5]) for rule in rules]


def arrows(rules):
    return ["".join(rule.antecedent) + ">" + "".join(rule.consequent) for rule in rules]
