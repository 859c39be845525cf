"""Matching sequence rules, and recommending with them."""

import json
import pickle
from collections import Counter, defaultdict

import numpy as np
import pytest

import basketry as bk
from basketry.datasets import planted
from basketry.results.recommending.next_event import scoring
from basketry.results.sequences.matches import matches
from benchmarks.next_event import markov_hit_rates
from tests.mining import sequence_oracle as oracle
from tests.results.test_sequence_judging import random_rules


@pytest.mark.parametrize("seed", range(25))
def test_matches_equal_brute_force(seed):
    rules, _, _, gaps = random_rules(seed)
    _, sequences, days, _ = random_rules(seed + 100)
    other, rules = oracle.timed(sequences, days), rules.head(60)
    patterns = bk.mine_sequences(rules.origin.source, min_count=1, max_length=3, **gaps).head(60)

    def holders(pattern):
        pairs = enumerate(zip(sequences, days, strict=True))
        return [at for at, one in pairs if oracle.ends(*one, pattern, **gaps)]

    assert list(map(tuple, rules.matches(other))) == [
        (row, at, at in holders([*rule.antecedent, rule.consequent]))
        for row, rule in enumerate(rules)
        for at in holders(rule.antecedent)
    ]
    expected = [(row, at) for row, one in enumerate(patterns) for at in holders(one.sequence)]
    assert list(map(tuple, matches(patterns, other, None))) == expected


def test_matches_keep_to_the_budget():
    data = [list("abcdefgh")] * 5000
    with pytest.raises(bk.TooManyResults, match="matches would not fit"):
        bk.mine_sequence_rules(data).matches(data, max_memory="2MB")


def naive_rates(rules, sequences, days, gaps, fill):
    """By antecedent and item."""

    def record(pattern, item):
        following = [
            sequence[end + 1]
            for sequence, own in zip(sequences, days, strict=True)
            for end in (oracle.ends(sequence, own, pattern, **gaps) if pattern else range(len(own)))
            if end + 1 < len(sequence)
        ]
        count = sum(item in event for event in following)
        return count, count / (len(following) + 10)

    rates = defaultdict(float)
    for rule in rules:
        count, rate = record(rule.antecedent, *rule.consequent)
        rates[oracle.frozen(rule.antecedent), *rule.consequent] = (
            0.75 * rate / (1 + 2 / max(count, 1) ** 0.5)
        )
    items = "abcde" * fill
    step = {a: {b: record([[a]], b)[1] for b in items} for a in items}
    for a in items:
        rates[(), a] = record([], a)[1] / 100
        for b in items:
            indirect = sum(step[a][c] * step[c][b] for c in items) / max(sum(step[a].values()), 1)
            rates[((a,),), b] = max(rates[((a,),), b], 0.75 * step[a][b] + 0.25 * indirect)
    return rates


@pytest.mark.parametrize("fill", [False, True])
@pytest.mark.parametrize("seed", range(20))
def test_recommendations_equal_brute_force(seed, fill, monkeypatch):
    monkeypatch.setattr(scoring, "_OFFERS_AT_ONCE", 20)
    rules, sequences, days, gaps = random_rules(seed)
    rules = rules.take(np.random.default_rng(seed).permutation(len(rules))[:40])
    rates = naive_rates(rules, sequences, days, gaps, fill)
    _, histories, times, _ = random_rules(seed + 100)
    found = list(rules.recommend(oracle.timed(histories, times), 3, fill=fill, exclude="b"))
    for at, (history, own) in enumerate(zip(histories, times, strict=True)):
        scores, held = {}, Counter(item for event in history for item in event)
        for (pattern, item), rate in sorted(rates.items(), key=lambda pair: pair[1]):
            applies = not pattern or len(own) - 1 in oracle.ends(history, own, pattern, **gaps)
            if rate and applies and item != "b":
                habit = 4 * min(held[item], 4) + 2 * (item in [[], *history][-1]) + (not pattern)
                scores[item] = min(rate * rules._model.factors[habit], 1)
        rows = [row for row in found if row.basket == at]
        assert [row.score for row in rows] == pytest.approx(sorted(scores.values())[::-1][:3])
        assert [row.rank for row in rows] == list(range(1, len(rows) + 1))
        for row in rows:
            assert row.score == pytest.approx(scores[row.item])
            assert rates[oracle.frozen(row.because), row.item]


def walks(seed, returns):
    """Pages lead to a few others, and visitors either shun or favour those that they have seen."""
    random, chances = (
        np.random.default_rng(seed),
        np.random.default_rng(0).dirichlet([0.3] * 30, 30),
    )
    made = []
    for _ in range(1500):
        pages = [int(random.integers(30))]
        for _ in range(random.integers(1, 12)):
            weights = chances[pages[-1]].copy()
            weights[pages] *= returns
            pages.append(int(random.choice(30, p=weights / weights.sum())))
        made.append([[page] for page in pages])
    return made


@pytest.mark.parametrize("returns", [0.01, 10])
def test_habits_are_learned_and_beat_a_markov_chain(returns):
    training, held_out = walks(1, returns), walks(2, returns)
    rules = bk.mine_sequence_rules(training)
    chain = markov_hit_rates(training, held_out, only_new=False)[0]
    for one in (rules, pickle.loads(pickle.dumps(rules))):
        ours, markov, popular = (row.hit_rate for row in one.hit_rate(held_out, 1))
        assert ours > markov + 0.02 and markov > popular
        assert markov == pytest.approx(chain, abs=0.01)
    found = rules.recommend([one[:-1] for one in held_out], 1)
    hits = sum([row.item] == held_out[row.basket][-1] for row in found)
    assert hits == next(iter(rules.hit_rate(held_out, 1))).hits


def test_nothing_is_foreseen_in_noise():
    training, held_out = np.random.default_rng(0).integers(20, size=(2, 2000, 6)).tolist()
    rates = [row.hit_rate for row in bk.mine_sequence_rules(training).hit_rate(held_out)]
    assert rates == pytest.approx([0.25] * 3, abs=0.035)


def test_every_customer_is_served_and_ink_follows_a_printer():
    orders = bk.datasets.orders()
    rules, customers = bk.mine_sequence_rules(orders), bk.read_sequences(orders)
    found = list(rules.recommend(orders, 2))
    assert Counter(row.basket for row in found) == dict.fromkeys(customers.keys.to_pylist(), 2)
    assert planted.FEE not in {row.item for row in rules.head(0).recommend(orders, 50)}
    printer, ink = planted.NEXT
    best, stranger, nobody = rules.recommend([[[printer]], [["zither"]], []], 1)
    assert (best.item, best.because) == (ink, [[printer]]) and 0.5 < best.score < 0.9
    assert stranger.because == nobody.because == []
    assert "1 of 2 histories" in rules.recommend([[[printer]], []], fill=False).summary()


def test_mining_limits_what_is_offered():
    rules = bk.mine_sequence_rules([list("abcd")] * 9, consequent=["c", "d"], exclude="b")
    assert {row.item for row in rules.recommend([["a"]])} == {"c", "d"}


def test_kept_values_do_not_give_one_customer_away():
    data = [list("abc")] * 9 + [["c", "a"] * 20, ["secret", "b"] * 20]
    rules = bk.mine_sequence_rules(data, min_count=1, max_length=2)
    assert "secret" not in json.dumps(rules.lasting_values())
    loaded = pickle.loads(pickle.dumps(rules))
    assert next(iter(rules.recommend([["c"]]))).item == "a"
    assert {(row.item, *row.because) for row in loaded.recommend([["c"]])} == {("b",), ("c",)}


@pytest.mark.parametrize("items", ["abcd", [1, 2, 3, 4], [b"\xff", b"b", b"c", b"d"]])
def test_loaded_rules_recommend_alike_even_when_filtered(items, tmp_path):
    a, b, c, d = items
    data = [[a, b, c]] * 9 + [[d, b, a]] * 7
    rules = bk.mine_sequence_rules(data)
    rules.save(tmp_path / "rules.parquet")
    histories = [[a, b], [d, b], [c]]
    for loaded in (
        pickle.loads(pickle.dumps(rules)),
        bk.SequenceRules.load(tmp_path / "rules.parquet"),
    ):
        assert list(loaded.recommend(histories)) == list(rules.recommend(histories))
        few = [
            one.filter(consequent_has=c).recommend(histories, fill=False) for one in (loaded, rules)
        ]
        assert list(few[0]) == list(few[1]) and {row.item for row in few[0]} == {c}


@pytest.mark.parametrize(
    "damage",
    [
        {"items": None},
        {"items": ["c", "b", "a"]},
        {"items": [1, 2, 3]},
        {"factors": [1]},
        {"usual": []},
        {"usual": [[2], [1, 99], [1], [1]]},
        {"usual": [[2], [0, 3], [1], [1]]},
        {"usual": [[3], [1, 3], [1], [1]]},
        {"by_rules": [[2], [1, 3], [5], [1]]},
    ],
)
def test_damaged_values_are_refused(damage):
    rules = bk.mine_sequence_rules([list("abc")] * 9)
    broken = rules.described(source=None, kept_values=rules.lasting_values() | damage)
    with pytest.raises(bk.InputError, match="damaged"):
        broken.recommend([["a"]])


def test_bad_calls_are_refused():
    data = [list("abc")] * 9
    rules = bk.mine_sequence_rules(data)
    for call, message in [
        (lambda: rules.recommend(data, 0), "k"),
        (lambda: rules.recommend(data, exclude="z"), "z"),
        (lambda: rules.recommend([[1, 2]]), "text"),
        (lambda: rules.hit_rate([["a"]]), "two or more events"),
        (lambda: rules.evaluate(data).hit_rate(data), "give the answers away"),
        (lambda: rules.described(source=None).recommend(data), "evaluate"),
    ]:
        with pytest.raises(bk.InputError, match=message):
            call()


def test_data_with_no_steps_recommends_nothing():
    rules = bk.mine_sequence_rules([["a"], ["b"]])
    assert not rules.recommend([["a"]]) and not pickle.loads(pickle.dumps(rules)).recommend([["a"]])
