import math
import pickle
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import datetime
from itertools import combinations

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

import basketry as bk
from basketry.cli.app import app
from basketry.datasets import planted
from basketry.judging.strata import StratifiedTest

GOODS = [f"g{n:02}" for n in range(30)]


def shop(seed, size=3000, goods=GOODS, scale=1.0, **shares):
    """Independent items, in baskets whose appetites differ."""
    random, names = np.random.default_rng(seed), np.array([*goods, *shares])
    chances = np.r_[np.linspace(0.04, 0.15, len(goods)), list(shares.values())]
    appetites = scale * random.choice([0.5, 1, 2], (size, 1))
    held = random.random((size, len(names))) < chances * appetites
    return [set(names[row].tolist()) for row in held]


def tied(baskets, antecedent, consequent, chance, seed=0):
    random = np.random.default_rng(seed)
    return [
        b | {consequent} if antecedent <= b and random.random() < chance else b for b in baskets
    ]


def labelled(baskets, **columns):
    return bk.read(baskets).with_columns(row_columns={k: pa.array(v) for k, v in columns.items()})


def grouped(name="store", **groups):
    labels = [label for label, baskets in groups.items() for _ in baskets]
    return labelled([one for baskets in groups.values() for one in baskets], **{name: labels})


def changes(found):
    return {(" ".join(row.antecedent), " ".join(row.consequent)): row.change for row in found}


@pytest.fixture(scope="module")
def halves():
    return shop(1, old=0.1), tied(shop(2, fresh=0.1), {"g20"}, "g03", 0.7)


@pytest.fixture(scope="module")
def found(halves):
    return bk.compare(*halves)


# The naive twin, for baskets of under 32 items. A record is (items, side, customer).


def log_tail(a, b, c, d, expected, variance):
    short = np.array([b, c] if a >= expected else [a, d], float)
    return StratifiedTest(short, short + abs(a - expected), np.full(2, variance)).log_lower.min()


def moments(a, b, c, d):
    n = max(a + b + c + d, 2)
    return (a + b) * (a + c) / n, (a + b) * (c + d) * (a + c) * (b + d) / (n * n * (n - 1))


def cells(records, y):
    tally = Counter((side, y in items) for items, side, _ in records)
    return [tally[side, held] for side in (1, 0) for held in (True, False)]


def stratified(records, y):
    """The excess, its log p, the design effect, and both sides' standardised (share, size)."""
    strata, by_customer, apart = defaultdict(list), Counter(), 0
    for record in records:
        strata[len(record[0])].append(record)
    sums = np.zeros(9)
    for stratum in strata.values():
        (a, b, c, d), n = cells(stratum, y), len(stratum)
        if a + b and c + d:
            weight = (a + b) * (c + d) / n
            sums += [a, b, c, d, *moments(a, b, c, d), weight, a * (c + d) / n, c * (a + b) / n]
        for items, side, customer in stratum:
            residual = (side - (a + b) / n) * ((y in items) - (a + c) / n)
            by_customer[customer] += residual
            apart += residual**2
    a, b, c, d, expected, _, weight, own, other = sums
    effect = max(sum(one**2 for one in by_customer.values()) / apart, 1) if apart else 1
    worth = weight * (a + b + c + d) / max((a + b) * (c + d), 1)
    sides = [(own / (weight or 1), (a + b) * worth), (other / (weight or 1), (c + d) * worth)]
    return a - expected, log_tail(*sums[:6]), effect, sides


def wilson(share, size, z):
    return (share * size + z * z / 2 + z * math.sqrt(size * share * (1 - share) + z * z / 4)) / (
        size + z * z
    )


def beyond(own, base, level, strict):
    (excess, _, effect, sides), (base_excess, base_p, base_effect, base_sides) = own, base
    way = 1 if excess > 0 else -1
    ((share, size), (other, other_size)), (upper, lower) = sides[::way], base_sides[::way]
    high = wilson(upper[0], upper[1] / base_effect, 1.5)
    low = min(wilson(lower[0], lower[1] / base_effect, -1.5), high)
    share = max(min(share * low / high, 1 - (1 - share) * (1 - low) / max(1 - high, 1e-12)), 0)
    table = share * size, (1 - share) * size, other * other_size, (1 - other) * other_size
    needed = strict if base_excess * way > 0 and base_p / base_effect <= level else level
    return share > other and log_tail(*table, *moments(*table)) / effect <= needed


def presence(records, x, y):
    """With so few items, basket size is not allowed for here."""
    table = cells([(items, int(items.issuperset(x)), None) for items, _, _ in records], y)
    test = StratifiedTest(*np.array([table[0], *moments(*table)])[:, None])
    return table[0] and 1 + bool(x and test.log_upper[0] <= math.log(0.01))


def naive(records, min_count):
    items, passed = sorted(set().union(*(one[0] for one in records))), {}
    for y in items:
        for x in (x for k in range(3) for x in combinations(sorted(set(items) - {y}), k)):
            holders = [one for one in records if one[0].issuperset(x)]
            a, b, c, d = table = cells(holders, y)
            space = 2 ** len(x) * len(items) * math.comb(len(items) - 1, len(x))
            level, plain = math.log(0.05 / 4 / space), log_tail(*table, *moments(*table))
            if max(a, c) >= min_count and plain <= level:
                excess, log_p, effect, _ = own = stratified(holders, y)
                log_p = max(plain, log_p) / effect
                if log_p <= level and (excess > 0) == (a * d > b * c):
                    now, then = (presence([r for r in records if r[1] == n], x, y) for n in (1, 0))
                    change = "new" if now > then else "stronger"
                    change = change if excess > 0 else "gone" if now < then else "weaker"
                    row = (a, a + b, c, c + d, change, pytest.approx(2 * math.exp(log_p), 1e-6, 0))
                    passed[x, y] = own, level, row
    shared = math.log(0.05 / max(sum(bool(x) for x, _ in passed), 1))
    for (x, y), (own, level, row) in passed.items():
        bases = [[one for one in records if not one[0].issuperset(x)]] if x else []
        bases += [[one for one in records if one[0] & set(x) == set(x) - {z}] for z in x]
        if all(beyond(own, stratified(base, y), shared, level) for base in bases):
            yield (x, y), row


@pytest.mark.parametrize("seed", range(12))
def test_it_equals_a_naive_twin(seed):
    random = np.random.default_rng(seed)
    sides = []
    for side in range(2):
        shares = dict(zip("abcde", random.choice([0, 0.1, 0.3, 0.3, 0.3, 0.45], 5), strict=True))
        baskets = shop(2 * seed + side, random.integers(900, 2000), GOODS[:4], **shares)
        for length in (1, 2):
            y, *x = random.choice(list("abcde"), length + 1, replace=False).tolist()
            baskets = tied(baskets, set(x), y, 0.9)
        sides += [(basket, side) for basket in baskets if basket]
    customers = random.integers(0, 2000, len(sides)).tolist()
    weights = random.integers(1, 2 + seed % 2, len(sides))
    known = [one if one % 5 else None for one in customers]
    data = labelled([one[0] for one in sides], side=[one[1] for one in sides], customer=known)
    records = [
        (*sides[at], known[at] or (at, copy))
        for at in range(len(sides))
        for copy in range(weights[at])
    ]
    found = bk.compare(
        replace(data, weights=weights), by="side", groups=[0, 1], min_count=5, max_length=3
    )
    rows = {
        (tuple(row.antecedent), *row.consequent): (
            *(row.count, row.antecedent_count, row.other_count, row.other_antecedent_count),
            *(row.change, row.p),
        )
        for row in found
    }
    assert rows
    assert rows == dict(naive(records, 5))


@pytest.mark.parametrize("options", [{}, {"min_count": 4}])
def test_a_random_split_gives_nothing(options):
    data = bk.datasets.shop(3000)
    assert sum(bool(len(bk.compare(*data.split(0.5, n), **options))) for n in range(20)) <= 1


@pytest.mark.parametrize("seed", range(3))
def test_larger_baskets_are_no_change(seed):
    found = bk.compare(shop(seed, 8000), shop(seed + 9, 8000, scale=2))
    assert not len(found)
    assert "basket size may explain" in found.summary()


def test_what_was_planted_is_found_in_the_direction_of_time(halves, found):
    seen = changes(found)
    assert (seen["", "fresh"], seen["", "old"], seen["g20", "g03"]) == ("new", "gone", "new")
    assert set(seen) <= {("", "fresh"), ("", "old"), ("", "g03"), ("g20", "g03"), ("g03", "g20")}
    back = changes(bk.compare(*halves[::-1]))
    assert (back["", "fresh"], back["", "old"], back["g20", "g03"]) == ("gone", "new", "gone")


def test_a_rule_that_both_sides_have_is_stronger_or_weaker():
    sides = [tied(shop(n, 6000), {"g20"}, "g03", chance) for n, chance in enumerate([0.3, 0.9])]
    assert changes(bk.compare(*sides))["g20", "g03"] == "stronger"
    assert changes(bk.compare(*sides[::-1]))["g20", "g03"] == "weaker"


def test_the_changes_in_the_synthetic_shop_are_found():
    orders = bk.datasets.orders()
    found = bk.compare(orders.where(until=planted.MIDYEAR), orders.where(since=planted.MIDYEAR))
    assert changes(found) == {
        ("", planted.LAUNCHED): "new",
        ("", planted.MORE_POPULAR): "stronger",
        planted.NEW_RULE: "new",
        planted.NEW_RULE[::-1]: "new",
    }
    found = bk.compare(orders, by="store").filter(group=planted.STORE)
    assert changes(found)[planted.STORE_RULE] == "new"


def test_categories_can_be_compared():
    orders = bk.datasets.orders()
    sides = orders.where(until=planted.MIDYEAR), orders.where(since=planted.MIDYEAR)
    level, categories = next(iter(orders.catalogue.levels.items()))
    grown = ("", f"{level}={categories[planted.LAUNCHED]}")
    assert changes(bk.compare(*sides, level=level))[grown] == "stronger"
    found = bk.compare(*sides, level="all", min_support=0.01)
    assert {grown, planted.NEW_RULE} <= set(changes(found))
    assert planted.NEW_RULE in changes(bk.compare(*sides, across=level))


def test_a_rule_that_one_side_lacks_is_found():
    apart = [b - {"y"} if "x" in b else b for b in shop(1, x=0.1, y=0.1)]
    together = tied(shop(2, x=0.1, y=0.03), {"x"}, "y", 0.6)
    assert changes(bk.compare(apart, together))["x", "y"] == "new"
    assert changes(bk.compare(together, apart, min_support=0.02))["x", "y"] == "gone"


@pytest.mark.parametrize("how", ["added", "thinned"])
def test_a_popular_item_is_one_row(how):
    before, after = (tied(shop(n, 20000, jam=0.1), {"g25"}, "jam", 0.6, n) for n in (11, 12))
    chosen = np.random.default_rng(5).random(len(after))
    if how == "added":
        after = [b | {"jam"} if r < 0.2 else b for b, r in zip(after, chosen, strict=True)]
    else:
        after = [b - {"jam"} if r < 0.6 else b for b, r in zip(after, chosen, strict=True)]
    found = bk.compare(before, after).filter(consequent_has="jam")
    assert changes(found) == {("", "jam"): "stronger" if how == "added" else "weaker"}


def test_longer_rules_that_only_follow_are_kept_on_request():
    sides = shop(1, 20000, x=0.2, y=0.1), tied(shop(2, 20000, x=0.2, y=0.1), {"x"}, "y", 0.7)
    options = {"min_count": 50, "consequent": "y", "min_length": 2}
    assert list(changes(bk.compare(*sides, **options))) == [("x", "y")]
    assert ("g29 x", "y") in changes(bk.compare(*sides, **options, redundant=True))


def test_one_customers_habit_is_no_change():
    baskets = shop(1, 1000) + tied(shop(2, 150), set(), "tea", 1) + shop(3, 850)
    customers = [0 if 1000 <= n < 1150 else n + 1 for n in range(2000)]
    store = ["a"] * 1000 + ["b"] * 1000
    assert ("", "tea") in changes(bk.compare(labelled(baskets, store=store), by="store"))
    data = labelled(baskets, store=store, customer=customers)
    assert not len(found := bk.compare(data, by="store"))
    assert "repeat orders" in found.summary()
    assert changes(bk.compare(data, by="customer", groups=0))["", "tea"] == "new"


def test_each_group_is_set_against_the_rest_or_a_chosen_one():
    data = grouped(a=shop(1), b=shop(2, 500, tea=0.3), c=shop(3))
    found = bk.compare(data, by="store")
    seen = {(row.group, row.change) for row in found}
    assert seen == {("b", "new"), ("a", "gone"), ("c", "gone")}
    assert list(bk.compare(data, by="store", groups="b")) == list(found.head(1))
    (row,) = bk.compare(data, by="store", groups=["b", "c"])
    assert (row.group, row.change, row.other_antecedent_count) == ("c", "gone", 500)
    assert not len(bk.compare(data, by="store", groups=["a", "c"]))


def test_periods_are_new_or_gone_since_earlier_ones():
    parts = [shop(1, old=0.2), shop(2, fresh=0.2), shop(3, fresh=0.2)]
    times = [datetime(2020 + n, 1, 1) for n, part in enumerate(parts) for _ in part]
    found = bk.compare(labelled([b for part in parts for b in part], time=times), by="year")
    assert {(row.group, *row.consequent, row.change) for row in found} == {
        *((2020, "old", "stronger"), (2021, "old", "gone"), (2022, "old", "gone")),
        *((2020, "fresh", "weaker"), (2021, "fresh", "new"), (2022, "fresh", "stronger")),
    }


def test_a_tables_numbers_are_cut_alike():
    random = np.random.default_rng(0)
    young, old = (
        bk.read(
            pa.table({"age": random.normal(mean, 9, 900), "sex": ["m", "f"] * 450}),
            layout="table",
            bins=2,
        )
        for mean in (30, 40)
    )
    found = bk.compare(young, old)
    assert sorted(found["change"]) == ["stronger", "weaker"]
    assert {row.consequent[0] for row in found} <= set(young.item_counts())


def test_fees_and_renamed_items_come_last():
    before = shop(1, **{"Red Mug": 0.2})
    after = shop(2, tea=0.08, Postage=0.3, **{"Large Red Mug": 0.2})
    found = bk.compare(before, after)
    assert [row.consequent for row in found][:2] == [["tea"], ["Postage"]]
    assert "renamed, such as 'Red Mug' and 'Large Red Mug'" in found.summary()


def test_the_miners_options_choose_what_is_tested(halves, found):
    assert list(bk.compare(*halves, top=2)) == list(found.head(2))
    assert (bk.compare(*halves, max_length=1)["length"] == 1).all()
    assert (bk.compare(*halves, min_length=2)["length"] == 2).all()
    assert set(changes(bk.compare(*halves, exclude=["g03", "old"]))) == {("", "fresh")}
    assert ("", "fresh") in changes(bk.compare(*halves, min_confidence=0.6))
    assert "meets the thresholds" in bk.compare(*halves, min_support=0.9).summary()
    assert list(bk.compare(*halves, threads=1)) == list(found)


@pytest.mark.parametrize(
    ("groups", "why"),
    [
        ({"a": shop(1, 500), "b": [{"g01"}]}, "too few transactions"),
        ({"a": shop(1, 500)}, "has 1 value"),
        ({"a": shop(1, 500), "b": shop(2, 500)}, "more than chance"),
    ],
)
def test_an_empty_result_says_why(groups, why, tmp_path):
    found = bk.compare(grouped(**groups), by="store")
    assert not len(found)
    found.sort("p", "group").save(tmp_path / "none.parquet")
    assert why in repr(bk.Differences.load(tmp_path / "none.parquet"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Say what to compare"),
        ({"by": "stor"}, "Did you mean 'store'"),
        ({"by": "size"}, "like size"),
        ({"by": "store", "groups": ["north", "suoth"]}, "Did you mean 'south'"),
        ({"by": "store", "groups": ["north", "north"]}, "twice"),
        ({"by": "store", "groups": [1, 2, 3]}, "one group or two"),
        ({"by": "store", "other": [["g01"]]}, "do not apply"),
        ({"by": "store", "exclude": "tea"}, "no item 'tea'"),
        ({"by": "store", "alpha": 0}, "above 0"),
        ({"other": [["tea"]]}, "share no item"),
    ],
)
def test_mistakes_are_refused(options, message):
    with pytest.raises(bk.InputError, match=message):
        bk.compare(grouped(north=shop(1, 50), south=shop(2, 50)), **options)


def test_the_result_converts_filters_and_sorts(found):
    columns = "group antecedent consequent count antecedent_count confidence other_count"
    columns += " other_antecedent_count other_confidence p change"
    assert list(found.to_pandas()) == found.to_polars().columns == columns.split()
    assert "fresh" in repr(found) and "fresh" in found._repr_html_()
    assert list(found.sort("p")["p"]) == sorted(found["p"])
    assert list(found.sort("change", descending=True)["change"]) == sorted(found["change"])[::-1]
    assert set(changes(found.filter(change=["new", "gone"], group="second", max_length=1))) == {
        ("", "fresh"),
        ("", "old"),
    }
    assert len(found.filter(min_length=2, antecedent_has="g20")) == 1
    with pytest.raises(bk.InputError, match="no change 'newer'"):
        found.filter(change="newer")


def test_the_result_saves_and_loads(found, tmp_path):
    for kind in ("csv", "jsonl", "xlsx", "parquet"):
        found.save(path := tmp_path / f"changes.{kind}")
    for again in (bk.Differences.load(path), pickle.loads(pickle.dumps(found))):
        assert list(again) == list(found)
        assert again.summary() == found.summary()
    with pytest.raises(bk.InputError, match="holds differences"):
        bk.Rules.load(path)
    table = pq.read_table(path).replace_schema_metadata(pq.read_metadata(path).metadata)
    pq.write_table(table.set_column(6, "other_count", pa.array([10**6] * len(table))), path)
    with pytest.raises(bk.InputError, match="impossible counts"):
        bk.Differences.load(path)


@pytest.fixture
def files(halves, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = ["order,item,half"]
    for name, baskets in zip("ab", halves, strict=True):
        (tmp_path / f"{name}.csv").write_text("".join(",".join(sorted(b)) + "\n" for b in baskets))
        lines += [f"{name}{n},{item},{name}" for n, basket in enumerate(baskets) for item in basket]
    (tmp_path / "lines.csv").write_text("\n".join(lines))


@pytest.mark.usefixtures("files")
def test_a_scan_gives_the_same():
    scanned = bk.compare(bk.scan("a.csv"), bk.scan("b.csv"))
    assert list(scanned) == list(bk.compare("a.csv", "b.csv")) != []


@pytest.mark.usefixtures("files")
def test_the_command():
    def run(line, code=0):
        done = CliRunner().invoke(app, line.split())
        assert done.exit_code == code, done.output
        return done.stdout + done.stderr

    run("compare a.csv b.csv -o changes.parquet")
    assert list(bk.Differences.load("changes.parquet")) == list(bk.compare("a.csv", "b.csv"))
    assert "fresh" in run("show changes.parquet --format table --sort p --max-p 0.001")
    assert "gone" not in run("compare a.csv b.csv --change new --format csv")
    by_half = "compare lines.csv --transaction order --item item --by half --groups a --groups b"
    assert "fresh" in run(by_half)
    assert "fresh" in run(f"{by_half} --scan --keep half")
    assert "two files" in run("compare a.csv", 1)
    assert "applies to rules" in run("show changes.parquet --significant", 1)
    assert "Wrote a report" in run("show changes.parquet -o page.html")
