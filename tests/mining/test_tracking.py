"""Any series of updates against a fresh mining, and when the history is opened."""

import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

import basketry as bk
from basketry import InputError, TooManyResults
from basketry.mining.tracking import fup2


def baskets(rng, size, items=range(9)):
    """Each call has other favourites, so that sets cross the threshold."""
    shares = {item: rng.random() ** 2 * 0.8 for item in items}
    return [[item for item in items if rng.random() < shares[item]] for _ in range(size)]


def assert_same(found, expected):
    assert list(map(repr, found)) == list(map(repr, expected))
    for field in ("transactions", "distinct_items"):
        assert getattr(found.origin, field) == getattr(expected.origin, field)


def assert_sound(tracker, held, longest):
    """Against a naive count of all sets: what `Kept` promises."""
    state = tracker._state
    true = Counter(
        subset
        for basket in held
        for length in range(1, min(len(basket), longest) + 1)
        for subset in map(frozenset, combinations(basket, length))
    )
    listed, exact = set(), {frozenset()}
    for level in state.kept.levels:
        for codes, count, is_exact in zip(*level, strict=True):
            listed.add(items := frozenset(state.items.keys[code] for code in codes))
            assert true[items] == count if is_exact else true[items] <= count
            exact.update([items] * int(is_exact))
    for items, count in true.items():
        if items not in listed and all(items - {item} in exact for item in items):
            assert count <= state.kept.bound


def never():
    raise AssertionError("The history was opened.")


@pytest.mark.parametrize("seed", range(40))
def test_any_series_equals_a_fresh_mining(seed, tmp_path, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(fup2, "MOST_IN_MARGIN", rng.choice([3, 1000]))
    limits = rng.choice([{"min_support": rng.uniform(0.02, 0.4)}] * 3 + [{"min_count": 8}])
    limits["max_length"] = rng.choice([None, None, 1, 2, 3])
    held = baskets(rng, rng.choice([0, 5, 100, 200]))
    tracker = bk.track(held, **limits)
    for _ in range(12):
        first = rng.choice([0, 0, 3, 6])
        added = baskets(rng, rng.choice([0, 1, 4, 10, 60]), range(first, first + 8))
        after = rng.sample(held + added, len(held) + len(added))
        gone = rng.choice([0, 0, 1, 5, 5, len(after) // 2, len(after)])
        tracker.update(added, after[:gone], history=held)
        held = after[gone:]
        if rng.random() < 0.3:
            tracker.save(tmp_path / "state.parquet")
            tracker = bk.Tracker.load(tmp_path / "state.parquet")
        assert_same(tracker.itemsets(), bk.mine_itemsets(held, algorithm="apriori", **limits))
        assert_sound(tracker, held, limits["max_length"] or 99)


@pytest.mark.parametrize("seed", range(8))
def test_weights_count_and_may_be_removed_in_part(seed):
    rng = random.Random(seed)
    pool, weights = baskets(rng, 40), np.zeros(40, int)
    tracker = bk.track([], min_support=0.15)
    for _ in range(10):
        more = np.array([rng.choice([0, 0, 1, 7]) for _ in pool])
        fewer = np.array([rng.randint(0, weight) * (rng.random() < 0.3) for weight in weights])
        tracker.update(*(bk.read(pool, weight=each) for each in (more, fewer, weights)))
        weights += more - fewer
        fresh = bk.read(pool, weight=weights)
        assert_same(
            tracker.itemsets(), bk.mine_itemsets(fresh, min_support=0.15, algorithm="apriori")
        )


@pytest.fixture(scope="module")
def shop():
    """A tracker whose window has slid, and the transactions in it."""
    days = bk.datasets.shop(3000).to_arrow().to_pylist()
    tracker = bk.track(days[:2500], min_support=0.02)
    for start in range(0, 500, 50):
        tracker.update(days[2500 + start :][:50], days[start:][:50], history=never)
    return tracker, bk.read(days[500:])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"kind": "closed"},
        {"kind": "maximal", "max_length": 2},
        {"kind": "generators", "min_length": 2},
        {"min_support": 0.05, "exclude": "milk"},
        {"top": 7, "include": "bread"},
    ],
)
def test_itemsets_take_the_miners_options(shop, options):
    tracker, data = shop
    fresh = bk.mine_itemsets(data, algorithm="apriori", **{"min_support": 0.02} | options)
    assert len(fresh)
    assert_same(tracker.itemsets(**options), fresh)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"min_confidence": 0.3, "min_lift": 1.1, "max_consequent": None},
        {"redundant": False, "min_length": 1},
        {"redundant": False, "min_length": 3},
        {"top": 9, "by": "lift"},
        {"consequent": "milk", "max_length": 2},
        {"include": "bread", "exclude": "milk"},
    ],
)
def test_rules_take_the_miners_options(shop, options):
    tracker, data = shop
    found = tracker.rules(**options)
    assert len(found)
    assert_same(found, bk.mine_rules(data, min_support=0.02, algorithm="apriori", **options))
    assert sorted(found) == sorted(bk.mine_rules(data, min_support=0.02, **options))


def test_its_rules_are_judged_used_and_saved_like_any(shop, tmp_path):
    tracker, data = shop
    found, fresh = tracker.rules(), bk.mine_rules(data, min_support=0.02, algorithm="apriori")
    assert_same(found.significant(given=None), fresh.significant(given=None))
    assert_same(found.significant(data=data), fresh.significant())
    assert "Basket size was not checked" in found.significant().summary()
    assert list(found.recommend(data, 40)) == list(fresh.recommend(data, 40))
    found.save(tmp_path / "rules.parquet")
    assert_same(bk.Rules.load(tmp_path / "rules.parquet"), fresh)


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("itemsets", {"min_support": 0.1}, "count of 5 or more"),
        ("rules", {"max_length": 3}, "max_length=2"),
        ("itemsets", {"kind": "closed"}, "max_length below 2"),
        ("rules", {"support_of": "antecedent"}, "needs the transactions"),
        ("itemsets", {"level": "all"}, "needs the transactions"),
    ],
)
def test_what_was_not_tracked_is_refused(method, options, message):
    tracker = bk.track([["a", "b", "c"]] * 10, min_support=0.5, max_length=2)
    with pytest.raises(InputError, match=message):
        getattr(tracker, method)(**options)


APART = [["a"]] * 40 + [["b"]] * 40 + [["a", "b"]] * 5 + [["c"]] * 15
TOGETHER = [["a", "b"]] * 30


def test_a_set_of_new_items_needs_no_history():
    tracker = bk.track(APART, min_support=0.2)
    tracker.update([["a", "x", "y"]] * 50, history=never)
    assert [row.count for row in tracker.itemsets(min_length=3)] == [50]


def test_a_set_that_rises_within_the_margin_needs_no_history():
    tracker = bk.track(APART, min_support=0.2)
    tracker.update(TOGETHER[:5], history=never)
    tracker.update(removed=TOGETHER[:10], history=never)
    assert (tracker.total, tracker.updates, tracker.history_reads) == (95, 2, 0)


def test_emptying_and_replacing_need_no_history():
    tracker = bk.track(APART, min_support=0.2)
    tracker.update(TOGETHER, APART, history=never)
    assert len(tracker.itemsets()) == 3
    tracker.update(removed=TOGETHER, history=never)
    assert "no transactions" in tracker.rules().summary()
    tracker.update([[1, 2]], history=never)
    assert [row.items for row in tracker.itemsets(min_length=2)] == [[1, 2]]


@pytest.mark.parametrize("history", [APART[::-1], lambda: APART, APART + TOGETHER])
def test_the_history_settles_a_set_that_was_not_kept(history):
    tracker = bk.track(APART, min_support=0.2)
    tracker.update(TOGETHER, history=history)
    assert [row.count for row in tracker.itemsets(min_length=2)] == [35]
    assert "3 frequent itemsets in 130 transactions" in repr(tracker)
    assert "1 update, of which 1 read the history" in repr(tracker)


def interrupt():
    raise KeyboardInterrupt


SWAPPED = [["a"]] * 39 + [["b"]] * 41 + [["a", "b"]] * 4 + [["a", "c"], ["a"]] + [["c"]] * 14


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({}, InputError, "added or removed"),
        ({"added": TOGETHER}, InputError, "Repeat it with history, the 100 transactions"),
        ({"added": TOGETHER, "history": APART[1:]}, InputError, "this has 99"),
        ({"added": TOGETHER, "history": SWAPPED}, InputError, "other items in them"),
        ({"added": TOGETHER, "history": interrupt}, KeyboardInterrupt, None),
        ({"added": [[1]]}, InputError, "another type"),
        ({"removed": [["d"]]}, InputError, "never added"),
        ({"removed": [["c"]] * 16}, InputError, "never added"),
        ({"removed": [[]] * 60}, InputError, "never added"),
        ({"removed": SWAPPED}, InputError, "never added"),
        ({"added": TOGETHER, "removed": [["a", "c"]], "history": APART}, InputError, "never added"),
        (
            {"added": [list("defghijklmnopqrstuvwxyz")] * 99, "max_memory": "1MB"},
            TooManyResults,
            "1 MB.*track anew",
        ),
    ],
)
def test_a_failed_update_changes_nothing(arguments, error, message):
    tracker = bk.track(APART, min_support=0.2)
    state = tracker._state
    with pytest.raises(error, match=message):
        tracker.update(**arguments)
    assert tracker._state is state
    assert_sound(tracker, APART, 9)


def test_a_removal_that_breaks_a_kept_count_is_refused():
    tracker = bk.track([["a", "b"]] * 10 + [["c"]] * 10, min_support=0.2)
    with pytest.raises(InputError, match="never added"):
        tracker.update(removed=[["a"]])


def test_an_update_that_would_explode_is_refused_at_once():
    with pytest.raises(TooManyResults, match="track anew"):
        bk.track([[-1]] * 100, min_support=0.2).update([list(range(40))] * 99)


def test_the_margin_narrows_where_it_would_explode():
    data = [list(range(40))] * 7 + [[0, 1]] * 93
    tracker = bk.track(data, min_support=0.1)
    assert tracker._state.kept.bound == 7
    assert len(tracker.itemsets()) == 3
    with pytest.raises(TooManyResults, match=r"min_support=0\.\d+\) fits.*max_length=3"):
        bk.track(data, min_support=0.05)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "needs either"),
        ({"min_support": 0.1, "min_count": 2}, "needs either"),
        ({"min_support": 0.1, "weight": [1]}, "names a column"),
        ({"min_support": 0.1, "missing": [b"a"]}, "text or numbers"),
        ({"min_support": 0.1, "customer": "who", "returns": "cancel"}, "an earlier day"),
    ],
)
def test_options_that_cannot_last_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        bk.track([["a"]], **options)
