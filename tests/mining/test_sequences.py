from datetime import timedelta
from fractions import Fraction

import numpy as np
import pytest

import basketry as bk
from basketry.data.sequences.gaps import Gaps
from basketry.data.sequences.index import SequenceIndex
from basketry.data.sequences.searcher import Found, Searcher
from basketry.mining.framework.resources import Resources
from basketry.mining.sequences import kinds
from basketry.mining.sequences.miner import sequence_rule_run, sequence_run
from basketry.mining.sequences.prefixspan import PrefixSpan
from basketry.options.sequences import SequenceOptions, SequenceRuleOptions
from tests.mining import sequence_oracle as oracle
from tests.mining.sequence_oracle import alphabetical, frozen, length_of, parsed


def listed(patterns):
    return [(frozen(row.sequence), row.count) for row in patterns]


def counts_of(texts, **options):
    def text(events):
        return "".join(f"({''.join(one)})" if one[1:] else one[0] for one in events)

    found, levelwise = (
        {
            text(row.sequence): row.count
            for row in bk.mine_sequences(parsed(*texts), **options, algorithm=one)
        }
        for one in ("auto", "gsp")
    )
    assert found == levelwise
    return found


def test_the_small_cases():
    assert counts_of(["(ab)c", "abc"], min_count=2) == dict.fromkeys(["a", "b", "c", "ac", "bc"], 2)
    assert counts_of(["(ab)c", "abc"], min_count=2, kind="closed") == {"ac": 2, "bc": 2}
    assert counts_of(["aaa", "aa"], min_count=2) == {"a": 2, "aa": 2}
    assert counts_of(["axxab", "ab"], min_count=2, max_gap=1)["ab"] == 2
    assert set(counts_of(["abc", "abc"], min_count=2, max_gap=1)) == {*"abc", "ab", "bc", "abc"}
    for options in ({}, {"min_count": 1}):
        rule = next(iter(bk.mine_sequence_rules(parsed("ab", "ab", "ba", "a"), **options)))
        assert (rule.antecedent, rule.consequent) == ([["a"]], ["b"])
        assert (rule.count, rule.confidence, rule.reverse_count) == (2, 0.5, 1)


def random_job(seed, shortest):
    random = np.random.default_rng(seed)
    sequences, days = oracle.random_sequences(random)
    items = sorted({item for sequence in sequences for event in sequence for item in event})
    random.shuffle(items)
    gaps = oracle.random_gaps(random) if seed % 2 else {}
    extras = {
        "min_length": (least := int(random.integers(shortest, 4))),
        "max_length": least + int(random.integers(3)),
        "include": items[:1],
        "exclude": items[1:2],
        "top": int(random.integers(1, 12)),
    }
    options = {name: one for name, one in extras.items() if random.random() < 0.25}
    options["min_count"] = int(random.integers(1, 4))
    counts = oracle.all_counts(sequences, days, options.get("exclude", ()), **gaps)
    return random, oracle.timed(sequences, days), options | gaps, counts


def passes(pattern, count, options):
    return (
        count >= (options["min_count"] or 1)
        and options.get("min_length", 1) <= length_of(pattern) <= options.get("max_length", 99)
        and set(options.get("include", ())) <= {item for event in pattern for item in event}
    )


@pytest.fixture(params=["from a list", "by BIDE"])
def judged(request, monkeypatch):
    if request.param == "by BIDE":
        monkeypatch.setattr(kinds, "if_few", lambda *_: None)


@pytest.mark.parametrize("seeds", range(0, 400, 100))
def test_patterns_equal_brute_force(seeds, judged):
    for seed in range(seeds, seeds + 100):
        _, data, options, counts = random_job(seed, 1)
        frequent = {one: count for one, count in counts.items() if count >= options["min_count"]}
        for kind in ["frequent"] if "max_gap" in options else ["frequent", "closed", "maximal"]:
            rows = [row for row in oracle.of_kind(frequent, kind).items() if passes(*row, options)]
            rows.sort(key=lambda row: (-row[1], length_of(row[0]), alphabetical(row[0])))
            for algorithm in ("auto", "gsp"):
                found = bk.mine_sequences(data, kind=kind, algorithm=algorithm, **options)
                if "top" in options:
                    assert listed(found) == rows[: options["top"]], (seed, kind, algorithm)
                else:
                    assert sorted(listed(found)) == sorted(rows), (seed, kind, algorithm)


@pytest.mark.parametrize("seeds", range(0, 400, 100))
def test_rules_equal_brute_force(seeds):
    for seed in range(seeds, seeds + 100):
        random, data, options, counts = random_job(seed, 2)
        known = data.names.to_pylist()
        extras = {
            "min_confidence": 0.5,
            "min_lift": 0.8,
            "repeats": False,
            "consequent": known[-1:],
        }
        options |= {name: one for name, one in extras.items() if random.random() < 0.3}
        if seed % 3 == 0:
            options = {"top": 5, "max_length": 4, "repeats": True, **options, "min_count": None}
        by = ["leverage", "support", "confidence"][random.integers(2 + bool(options["min_count"]))]

        rows, total = [], len(data)
        for pattern, count in counts.items():
            *before, last = pattern
            if not (before and len(last) == 1 and passes(pattern, count, options)):
                continue
            given, prior = counts[tuple(before)], counts[(last,)]
            scores = {"support": count, "confidence": Fraction(count, given)}
            scores["leverage"] = count * total - given * prior
            if (
                count / given >= options.get("min_confidence", 0)
                and count * total / (given * prior) >= options.get("min_lift", 0)
                and last[0] in options.get("consequent", known)
                and (options.get("repeats", True) or not any(last[0] in one for one in before))
            ):
                reverse = counts[(*before[:-1], last, before[-1])]
                rank = -scores[by], -count, length_of(pattern), alphabetical(pattern)
                rows.append((rank, (pattern, count, given, prior, reverse)))
        expected = [row for _, row in sorted(rows)]
        for algorithm in ("auto", "gsp") if options["min_count"] else ["auto"]:
            ranking = {"by": by} if "top" in options else {}
            found = [
                (frozen([*row.antecedent, row.consequent]), *row[2:5], row.reverse_count)
                for row in bk.mine_sequence_rules(data, algorithm=algorithm, **options, **ranking)
            ]
            if "top" in options:
                assert found == expected[: options["top"]], (seed, algorithm)
            else:
                assert sorted(found) == sorted(expected), (seed, algorithm)


def test_the_best_patterns_need_no_threshold():
    for seed in range(150):
        _, data, options, counts = random_job(seed, 1)
        options |= {"min_count": None, "top": seed % 20 + 1}
        kind = "closed" if seed % 4 == 0 else "frequent"
        rows = [row for row in oracle.of_kind(counts, kind).items() if passes(*row, options)]
        rows.sort(key=lambda row: (-row[1], length_of(row[0]), alphabetical(row[0])))
        assert listed(bk.mine_sequences(data, kind=kind, **options)) == rows[: options["top"]], seed


def test_the_index_finds_where_given_patterns_end():
    for seed in range(60):
        random = np.random.default_rng(seed)
        (sequences, days), gaps = oracle.random_sequences(random), oracle.random_gaps(random)
        data = oracle.timed(sequences, days)
        every = bk.mine_sequences(data, min_count=1, max_length=4)
        some = every.take(random.integers(len(every), size=20) if len(every) else np.arange(0))
        names = some.origin.names.to_pylist()
        code_of = np.array([names.index(name) for name in data.names.to_pylist()], np.int32)
        index = SequenceIndex(data, code_of, len(names), Gaps.of(gaps))
        (offsets, events), counts = index.ends(some.sets), index.count(some.sets)
        for at, row in enumerate(some):
            ends = [
                oracle.ends(*one, row.sequence, **gaps) for one in zip(sequences, days, strict=True)
            ]
            expected = [
                first + end
                for first, own in zip(data.offsets, ends, strict=False)
                for end in sorted(own)
            ]
            assert events[offsets[at] : offsets[at + 1]].tolist() == expected
            assert counts[at] == sum(map(bool, ends))


def larger(seed, most):
    random = np.random.default_rng(seed)
    chances = 1 / np.arange(1, 91) / (1 / np.arange(1, 91)).sum()
    sizes = (random.integers(1, most + 1, random.integers(40 // most)) for _ in range(300))
    return bk.read_sequences(
        [[random.choice(90, n, p=chances).tolist() for n in one] for one in sizes]
    )


@pytest.mark.parametrize("most", [1, 3])
@pytest.mark.parametrize("options", [{}, {"kind": "closed"}, {"kind": "maximal"}, {"max_gap": 4}])
def test_threads_batches_and_levels_agree_on_larger_data(most, options, judged):
    data, options = larger(most, most), {"min_count": 9, **options}
    expected = bk.mine_sequences(data, threads=1, **options)
    assert len(expected) > 500
    assert bk.mine_sequences(data, threads=5, **options).to_arrow().equals(expected.to_arrow())
    batches = sequence_run(data, SequenceOptions(**options)).batches()
    assert [row for batch in batches for row in listed(batch)] == listed(expected)
    levelwise = bk.mine_sequences(data, algorithm="gsp", **options)
    assert listed(levelwise) == listed(expected.sort("length", descending=False))


@pytest.mark.parametrize("most", [1, 3])
@pytest.mark.parametrize("kind", ["frequent", "closed"])
def test_work_that_is_shared_at_every_chance_keeps_its_order(most, kind):
    plan = sequence_run(larger(0, most), SequenceOptions(min_count=25, kind=kind)).query.plan()
    search = PrefixSpan(plan, Resources(1))
    expected = Found.joined(list(search.batches(lambda found: found)))
    first = Searcher(plan.index.database, lambda: search._goal)
    first.take(first, *first.tasks(1))
    waiting, parts = [first], []
    while waiting:
        searcher = waiting.pop()
        while not searcher.advance(2):
            if searcher.share_with(idle := first.fork()):
                waiting.append(idle)
        parts.append(searcher.drain())
    found = Found.joined(parts)
    assert len(parts) > 20
    assert all(map(np.array_equal, [*found.rows, *found[1:3]], [*expected.rows, *expected[1:3]]))


def test_rules_stream_as_they_come_whole():
    run = sequence_rule_run(larger(0, 2), SequenceRuleOptions(min_count=20, min_confidence=0.3))
    assert [row for batch in run.batches() for row in batch] == list(run.whole())


@pytest.mark.parametrize(
    "events", [[[n] for n in range(60)], [list(range(60))], [[0]] * 60, [[0, 1, 2]] * 20]
)
def test_equal_sequences_have_one_closed_pattern_and_finish(events):
    for kind in ("closed", "maximal"):
        assert listed(bk.mine_sequences([events] * 2, min_count=2, kind=kind)) == [
            (frozen(events), 2)
        ]


def test_ties_do_not_stall_the_search_for_the_best():
    same = [[[n] for n in range(900)]] * 2
    assert set(bk.mine_sequences(same, min_length=6)["length"]) == {6}
    others = [[[n + 900 * one] for n in range(900)] for one in range(5)]
    assert set(bk.mine_sequence_rules(others)["length"]) == {2}


def test_too_many_are_refused_with_a_threshold_that_fits():
    data = larger(0, 1)
    with pytest.raises(bk.TooManyResults, match="fits") as refusal:
        bk.mine_sequences(data, min_count=1, max_memory="1MB")
    assert len(bk.mine_sequences(data, min_count=refusal.value.min_count, max_memory="1MB"))


@pytest.mark.parametrize(
    ("mine", "texts", "options", "words"),
    [
        (bk.mine_sequences, ["a", "b", "c"], {"min_support": 0.5}, "best support is 1/3"),
        (bk.mine_sequences, [], {}, "no sequences"),
        (bk.mine_sequences, ["ab"], {"min_length": 3}, "min_length"),
        (bk.mine_sequences, ["ab"], {"kind": "closed", "max_length": 1}, "more than 1"),
        (bk.mine_sequence_rules, ["(ab)", "c"], {}, "two events"),
        (bk.mine_sequence_rules, ["aa", "bb"], {}, "repeats=True"),
        (bk.mine_sequence_rules, ["ab", "a"], {"min_confidence": 0.9}, "min_confidence=0.5"),
        (bk.mine_sequence_rules, ["ab", "a"], {"min_count": 2}, "min_count=1"),
    ],
)
def test_an_empty_result_says_why(mine, texts, options, words):
    result = mine(parsed(*texts), **options)
    assert len(result) == 0 == len(result.to_arrow()) and words in result.summary()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"max_gap": "30d"}, "no dates"),
        ({"window": timedelta(hours=36)}, "36h"),
        ({"max_gap": "2m"}, "units"),
        ({"max_gap": 0}, "max_gap"),
        ({"max_gap": 1.5}, "max_gap"),
        ({"min_gap": timedelta(-1)}, "steps"),
        ({"min_gap": 3, "window": 2}, "No event can follow"),
        ({"kind": "closed", "max_gap": 2, "min_count": 1}, "rarer"),
        ({"kind": "closed", "window": 2}, "min_support"),
        ({"kind": "maximal"}, "min_support"),
        ({"algorithm": "gsp"}, "min_support"),
        ({"trace": print}, "gsp"),
        ({"include": "z"}, "no item"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(bk.InputError, match=words):
        bk.mine_sequences(parsed("ab"), **options)


def test_measures_that_ignore_order_are_refused():
    rules = bk.mine_sequence_rules(parsed("ab", "ba"))
    assert "conviction" in rules.with_measures().to_arrow().column_names
    for call in (lambda: rules.with_measures("fisher_p"), lambda: rules.sort("odds_ratio")):
        with pytest.raises(bk.InputError):
            call()


def test_gsp_traces_its_steps():
    lines = []
    bk.mine_sequences(parsed("(ab)c", "(ab)c"), min_count=2, algorithm="gsp", trace=lines.append)
    assert "Length 2: 12 candidates joined, 0 pruned, 12 counted, 3 frequent" in lines
    assert "  (a, b) → c: 2" in lines
