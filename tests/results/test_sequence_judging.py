"""Whether the order of sequence rules matters, and their recounts."""

import math
import pickle
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pytest

import basketry as bk
from basketry.datasets import planted
from basketry.judging.sequences.voting import Voters
from basketry.measures.tails import log_trials_p
from tests.mining import sequence_oracle as oracle

SEEDS = range(20)


def shuffled(data, seed):
    owners = np.arange(len(data)).repeat(np.diff(data.offsets))
    order = np.lexsort((np.random.default_rng(seed).random(len(owners)), owners))
    return replace(data, events=data.events.rows_at(order))


def shop(seed, rates, customers=1500, orders=6, late_joiners=False):
    """Beside some staples, each item is bought at the rate that its function gives for an order."""
    random = np.random.default_rng(seed)
    rates = dict.fromkeys("uvw", lambda day, earlier: 0.3) | rates
    sequences, days = [], []
    for _ in range(customers):
        joined = random.integers(330) if late_joiners else 0
        days.append(np.unique(random.integers(joined, 365, random.integers(1, 2 * orders))))
        events, appetite = [], random.uniform(0.4, 1.1)
        for day, draws in zip(days[-1], random.random((len(days[-1]), len(rates))), strict=True):
            chosen = zip(rates.items(), draws, strict=True)
            events.append([k for (k, rate), draw in chosen if draw < appetite * rate(day, events)])
        sequences.append(events)
    return oracle.timed(sequences, days)


def spelled(rules):
    return {(*map("".join, row.antecedent), *row.consequent) for row in rules}


def naive_votes(sequence, days, whole, gaps):
    *prefix, last, consequent = map(set, whole)
    start = min(oracle.ends(sequence, days, prefix, **gaps), default=99) + 1 if prefix else 0
    sides = {
        at: consequent <= set(event)
        for at, event in enumerate(sequence)
        if at >= start and (last <= set(event)) != (consequent <= set(event))
    }
    in_reach = set(combinations(sides, 2)) & set(oracle.placements(days, 2, **gaps))
    pairs = {
        places[-2:]
        for places in oracle.placements(days, len(whole), **gaps)
        if all(one <= set(sequence[at]) for one, at in zip(prefix, places, strict=False))
        and places[-2:] in in_reach
        and sides[places[-2]] != sides[places[-1]]
    }
    most = min(len(in_reach), sum(sides.values()) * (len(sides) - sum(sides.values()))) or 1
    return len(pairs) / most, sum(sides[late] for _, late in pairs) / most


def naive_vote_on_place(sequence, days, whole, gaps):
    *antecedent, consequent = map(set, whole)
    if not (ends := oracle.ends(sequence, days, antecedent, **gaps)):
        return 0, 0, 0
    holds = [consequent <= set(event) for event in sequence]
    free = {
        at
        for at, event in enumerate(sequence)
        if not any(one <= set(event) for one in antecedent if one != consequent)
        and (consequent not in antecedent or any(holds[:at]))
    }
    after = free & {
        places[-1]
        for places in oracle.placements(days, len(whole), **gaps)
        if places[-2] == min(ends)
        and all(one <= set(sequence[at]) for one, at in zip(antecedent, places, strict=False))
    }
    sold, sold_after = (sum(holds[at] for at in one) for one in (free, after))
    if not (sold and 0 < len(after) < len(free)):
        return 0, 0, 0
    return 1, sold_after / sold, len(after) / len(free)


def random_rules(seed):
    random = np.random.default_rng(seed)
    sequences, days = oracle.random_sequences(random)
    sequences, days = [*sequences, [["a"], ["b"]]], [*days, [1, 3]]
    gaps = oracle.random_gaps(random)
    if any(type(one) is type(gaps.get("min_gap")) for one in map(gaps.get, ("max_gap", "window"))):
        gaps.pop("min_gap", None)
    data = oracle.timed(sequences, days)
    return bk.mine_sequence_rules(data, min_count=1, max_length=4, **gaps), sequences, days, gaps


@pytest.mark.parametrize("seed", range(60))
def test_votes_equal_brute_force(seed):
    rules, sequences, days, gaps = random_rules(seed)
    rules = rules.take(np.random.default_rng(seed).permutation(len(rules))[:40])
    if not len(rules):
        assert not rules.significant()
        return
    voters = Voters(rules.origin.source, rules.origin)
    for by_place, naive in ((False, naive_votes), (True, naive_vote_on_place)):
        votes = voters.votes(rules.wholes, voters.no_calendar, by_place=by_place)
        for rule, vote in zip(rules, votes, strict=True):
            whole = [*rule.antecedent, rule.consequent]
            each = [naive(*one, whole, gaps) for one in zip(sequences, days, strict=True)]
            found = vote.cast, vote.in_order, vote.expected
            assert found[: 2 + by_place] == pytest.approx(np.sum(each, axis=0))


@pytest.mark.parametrize("seed", range(12))
def test_votes_are_exactly_even_over_all_shuffles(seed):
    random = np.random.default_rng(seed)
    events = list(map(list, ["a", "b", *random.choice(["a", "b", "c", "ab", "bc"], 4)]))
    orders, days = list(map(list, permutations(events))), np.cumsum(random.integers(1, 5, 6))
    gaps = [{}, {"max_gap": 1}, {"min_gap": "2d", "max_gap": "7d"}, {"window": "8d"}][seed % 4]
    data = oracle.timed(orders, [days] * len(orders))
    rules = bk.mine_sequence_rules(data, min_count=1, max_length=4, **gaps)
    voters = Voters(data, rules.origin)
    votes = voters.votes(rules.wholes, voters.no_calendar)
    assert votes["cast"].any() and votes["in_order"] == pytest.approx(votes["expected"])
    votes = voters.votes(rules.wholes, voters.no_calendar, by_place=True)
    excess = votes["in_order"] - votes["expected"]
    is_repeat = np.array([rule.consequent in rule.antecedent for rule in rules])
    assert excess[~is_repeat] == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("seed", SEEDS)
def test_tails_are_no_smaller_than_the_exact_ones(seed):
    random = np.random.default_rng(seed)
    chances = random.beta(*random.choice([0.1, 1, 9], 2), random.integers(1, 60))
    exact = np.ones(1)
    for chance in chances:
        exact = np.convolve(exact, [1 - chance, chance])
    sums = len(chances), chances.sum(), (chances * (1 - chances)).sum()
    counts = np.arange(len(exact), dtype=float)
    found = np.exp(log_trials_p(counts, *(np.full(len(exact), float(one)) for one in sums)))
    assert (found >= np.minimum(exact[::-1].cumsum()[::-1], 0.2) * (1 - 1e-9)).all()


@pytest.mark.parametrize(("forward", "backward"), [(4, 0), (5, 0), (9, 2), (30, 11)])
def test_single_purchases_get_the_exact_sign_test(forward, backward):
    rules = bk.mine_sequence_rules([["a", "b"]] * forward + [["b", "a"]] * backward, min_count=1)
    total = forward + backward
    p = sum(math.comb(total, k) for k in range(forward, total + 1)) / 2**total
    assert spelled(rules.significant(p, "none")) == {("a", "b")}
    assert not rules.significant(p * 0.99, "none")
    assert rules.significant(min(p * 8, 1)) and not rules.significant(p * 7.9)


@pytest.fixture(scope="module")
def orders():
    return bk.read_sequences(bk.datasets.orders())


@pytest.mark.parametrize(
    "options",
    [{}, {"max_gap": "60d"}, {"min_count": 30, "max_length": 3, "include": planted.NEXT[1]}],
)
def test_only_what_is_planted_is_found(orders, options):
    kept = bk.mine_sequence_rules(orders, **options).significant()
    assert spelled(kept) == {planted.NEXT}
    assert "fell to the calendar" in kept.summary() and "fell to a simpler" in kept.summary()


@pytest.mark.parametrize("options", [{}, {"max_gap": 1}, {"window": "40d", "min_gap": "5d"}])
def test_shuffled_events_give_nothing(options):
    data = shop(0, {"a": lambda day, earlier: 0.9 if "u" in [[], *earlier][-1] else 0.1}, 500)
    mined = [
        bk.mine_sequence_rules(one, min_count=5, max_length=3, **options)
        for one in (data, *(shuffled(data, seed) for seed in SEEDS))
    ]
    assert ("u", "a") in spelled(mined[0].significant(correction="fdr")) or "window" in options
    for correction in ("search", "holm", "fdr"):
        assert sum(bool(rules.significant(correction=correction)) for rules in mined[1:]) <= 1


DULL = {
    "launch": {"a": lambda day, _: 0.5 * (day > 170)},
    "withdrawal": {"a": lambda day, _: 0.5 * (day < 170)},
    "seasons": {
        "a": lambda day, _: 0.8 if 60 < day < 120 else 0.02,
        "b": lambda day, _: 0.8 if 100 < day < 180 else 0.02,
    },
    "trend": {"a": lambda day, _: day / 500, "b": lambda day, _: 0.7 - day / 600},
    "first orders": {
        "a": lambda _, earlier: 0.02 if earlier else 0.7,
        "b": lambda _, earlier: 0.4 if earlier else 0.02,
    },
}


@pytest.mark.parametrize("cause", DULL)
def test_dull_causes_do_not_pass_for_order(cause):
    false = 0
    for seed in SEEDS:
        data = shop(seed, DULL[cause], 600, late_joiners=seed % 2)
        gaps = {"max_gap": "90d"} if seed % 4 > 1 else {}
        kept = bk.mine_sequence_rules(data, min_count=5, max_length=3, **gaps).significant()
        false += bool(kept)
        assert gaps or "fell to" in kept.summary()
    assert false <= 1


def test_larger_first_orders_and_runs_of_purchases_are_not_order():
    def in_runs(item):
        return lambda _, earlier: 0.9 if earlier and item in earlier[-1] else 0.1

    def larger(_, earlier):
        return 0.15 if earlier else 0.5

    for rates in ({"a": in_runs("a"), "b": in_runs("b")}, dict.fromkeys("uvwab", larger)):
        mined = (bk.mine_sequence_rules(shop(seed, rates, 400, 10)) for seed in SEEDS)
        assert sum(bool(rules.significant()) for rules in mined) <= 1


def after(*items, rate=0.8, otherwise=0.03):
    def chance(_, earlier):
        recent = zip(items, earlier[-len(items) :], strict=False)
        is_due = len(earlier) >= len(items) and all(item in event for item, event in recent)
        return rate if is_due else otherwise

    return chance


def test_real_order_outlives_a_launch_and_a_first_order():
    launched = {"a": lambda day, _: 0.15 * (day > 150), "b": after("a")}
    kit = {"a": lambda _, earlier: 0 if earlier else 0.4, "b": after("a")}
    for rates in (launched, kit):
        assert spelled(bk.mine_sequence_rules(shop(0, rates)).significant()) == {("a", "b")}


def test_a_longer_rule_stays_if_it_needs_all_its_items():
    data = shop(0, {"a": after("u", "v", rate=0.9, otherwise=0.2)}, 4000)
    kept = spelled(bk.mine_sequence_rules(data, max_gap=1).significant())
    assert (
        ("u", "v", "a") in kept
        and ("w", "v", "a") not in kept
        and {rule[-1] for rule in kept} == {"a"}
    )


def test_the_result_says_why_nothing_is_left():
    rules = bk.mine_sequence_rules([["a", "b"], ["b", "a"]] * 9)
    assert "the other way round about as often" in rules.significant().summary()
    assert not rules.head(0).significant()
    with pytest.raises(bk.InputError, match="correction"):
        rules.significant(correction="holmes")
    with pytest.raises(bk.InputError, match="alpha"):
        rules.significant(0)


def test_rules_without_their_data_ask_for_it():
    data = [["a", "b"]] * 30
    rules = pickle.loads(pickle.dumps(bk.mine_sequence_rules(data)))
    with pytest.raises(bk.InputError, match="needs the rules' sequences"):
        rules.significant()
    with pytest.raises(bk.InputError, match="not mined from this data"):
        rules.significant(data=data[1:])
    assert len(kept := rules.significant(data=data)) == 1 and "no dates" in kept.summary()


@pytest.mark.parametrize("seed", range(30))
def test_evaluate_equals_brute_force(seed):
    rules, _, _, gaps = random_rules(seed)
    _, sequences, days, _ = random_rules(seed + 100)
    counts, other = oracle.all_counts(sequences, days, **gaps), oracle.timed(sequences, days)
    recounted = rules.evaluate(other).evaluate(other)
    assert not any(name.endswith("_again") for name in recounted.extra)
    for old, new in zip(rules, recounted, strict=True):
        left, right = oracle.frozen(new.antecedent), (tuple(new.consequent),)
        patterns = left + right, left, right, left[:-1] + right + left[-1:]
        found = new.count, new.antecedent_count, new.consequent_count, new.reverse_count
        assert found == tuple(counts[one] for one in patterns)
        assert (new.mined_count, new.mined_reverse_count) == (old.count, old.reverse_count)


def test_evaluated_rules_are_tested_on_the_other_data():
    rules = bk.mine_sequence_rules([["a", "b"]] * 30)
    assert "Holm" in (kept := rules.evaluate([["a", "b"]] * 5).significant()).summary() and kept
    assert not rules.evaluate([["b", "a"]] * 30).significant()
    assert not rules.evaluate([["a"]]).significant()
    with pytest.raises(bk.InputError, match="shares no item"):
        rules.evaluate([["x", "y"]])
