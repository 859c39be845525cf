import pickle

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import basketry as bk
from basketry.analysis.recommender import regression
from basketry.kernels.arrays import Rows
from basketry.kernels.recommender.regression import ALWAYS_TRIED, ONE_ROUND, STEADYING
from basketry.mining.framework.resources import Resources


def random_flags(seed, baskets, items):
    random = np.random.default_rng(seed)
    tastes = random.random((6, items)) ** 4 * np.linspace(0.9, 0.2, items)
    return random.random((baskets, items)) < tastes[random.integers(6, size=baskets)]


def lists_of(flags):
    return [[f"i{item}" for item in np.flatnonzero(row)] for row in flags]


def ridge(flags, weights, item, partners, penalty):
    """The intercept, then the weights, straight from the baskets."""
    design = np.c_[np.ones(len(flags)), flags[:, partners]]
    penalties = np.r_[0, penalty + STEADYING * (weights @ flags[:, partners])]
    solution = np.linalg.solve(
        design.T * weights @ design + np.diag(penalties), design.T * weights @ flags[:, item]
    )
    return solution, flags[:, item] - design @ solution


@pytest.mark.parametrize("seed", range(12))
def test_partners_and_weights_equal_a_plain_regression(seed):
    random = np.random.default_rng(seed)
    items = int(random.integers(2, ALWAYS_TRIED))
    flags = random_flags(seed, 400, items)
    rows = Rows(np.r_[0, flags.sum(1).cumsum()], flags.nonzero()[1].astype(np.int32))
    weights = random.random(len(flags)) + 0.1
    counts, penalties = random.integers(0, items, items), np.array([8.0, 1.0, 90.0])
    gram = regression.gram_of(rows, weights, items, Resources())
    fit = regression.regress(gram, counts, penalties, Resources())

    totals = weights @ flags
    spread = totals * (1 - totals / weights.sum()) + penalties[0]
    for item, count in enumerate(counts):
        span = slice(*fit.partners.offsets[item : item + 2])
        partners, chosen = fit.partners.items[span], 0
        assert len({item, *partners}) == count + 1
        for wanted in [count // 2, count] if count > ONE_ROUND else [count]:
            _, residuals = ridge(flags, weights, item, partners[:chosen], penalties[0])
            gains = (weights * residuals @ flags) ** 2 / spread
            best = np.sort(np.delete(gains, [item, *partners[:chosen]]))[::-1][: wanted - chosen]
            assert gains[partners[chosen:wanted]] == pytest.approx(best, abs=1e-4)
            chosen = wanted
        for trial, penalty in enumerate(penalties):
            expected, _ = ridge(flags, weights, item, partners, penalty)
            found = [fit.bases[trial, item], *fit.weights[trial, span]]
            assert found == pytest.approx(expected, abs=1e-4)


def by_hand(model, basket, k, exclude=()):
    rows = [(row.given, row.item, round(row.weight * 1e6)) for row in model]
    bases = {item: weight for given, item, weight in rows if given is None}
    order = [*bases, *sorted({given for given, _, _ in rows} - {None, *bases})]
    found = []
    for item in (item for item in bases if item not in {*basket, *exclude}):
        parts = [(w, given) for given, to, w in rows if to == item and given in basket]
        gain = sum(weight for weight, _ in parts)
        parts.sort(key=lambda part: (-part[0], order.index(part[1])))
        because = [g for w, g in parts[:3] if w > 0 and 4 * w >= parts[0][0]]
        score = bases[item] + gain
        found.append((item, score / 1e6, because * (10 * gain >= score)))
    return sorted(found, key=lambda one: -one[1])[:k]


@pytest.mark.parametrize("seed", range(8))
def test_recommendations_equal_adding_up_the_weights_by_hand(seed):
    baskets = lists_of(random_flags(seed, [20, 500][seed % 2], 18))
    model = bk.recommender([[*basket, "POSTAGE"][: 5 + seed] for basket in baskets])
    asked = [*baskets[:15], [], ["unheard of"], ["POSTAGE"], [f"i{n}" for n in range(18)]]
    k, exclude = [1, 3, 5, 100][seed % 4], ["i0", "i2"][: seed % 3]
    found = [[] for _ in asked]
    for row in model.recommend(asked, k, exclude=exclude):
        found[row.basket].append((row.item, row.score, row.because))
        assert row.rank == len(found[row.basket])
    assert found == [by_hand(model, basket, k, exclude) for basket in asked]


@pytest.fixture(scope="module")
def shop():
    past, future = bk.datasets.shop().split(0.8)
    return bk.recommender(past), past, future


def test_what_is_planted_is_offered_with_its_reason(shop):
    model, past, future = shop
    (best,) = model.recommend([["gin", "bread"]], k=1)
    assert (best.item, best.because[0]) == ("tonic water", "gin")
    ours, popular = model.hit_rate(future)
    assert (ours.method, popular.method) == ("recommender", "popular")
    assert ours.hit_rate > 1.3 * popular.hit_rate
    assert ours.hit_rate > next(iter(bk.mine_rules(past).hit_rate(future))).hit_rate
    assert "best-sellers" in model.summary() and "no clear gain" not in model.summary()


def test_noise_gives_best_sellers_and_claims_no_gain():
    claims = 0
    for seed in range(10):
        flags = np.random.default_rng(seed).random((4000, 60)) < 0.4 / np.arange(1, 61)
        past, future = bk.read(lists_of(flags)).split(0.5)
        ours, popular = (model := bk.recommender(past)).hit_rate(future)
        assert ours.hit_rate > 0.95 * popular.hit_rate
        claims += "no clear gain" not in model.summary()
    assert claims <= 1


def test_threads_and_the_order_of_items_in_baskets_change_nothing():
    baskets = lists_of(random_flags(0, 150, 200))
    expected = bk.recommender(baskets, threads=1).to_arrow()
    assert bk.recommender([basket[::-1] for basket in baskets], threads=3).to_arrow() == expected


def test_a_weight_counts_as_so_many_baskets():
    lines = {"order": [1, 1, 2, 2, 3], "item": [*"abacb"], "times": [9, 9, 2, 2, 4]}
    weighed = bk.recommender(bk.read(lines, transaction="order", item="item", weight="times"))
    repeated = bk.recommender([["a", "b"]] * 9 + [["a", "c"]] * 2 + [["b"]] * 4)
    assert weighed.to_arrow() == repeated.to_arrow()


def test_fees_are_reasons_but_never_offers_and_excluded_items_are_neither():
    baskets = [["Gift box", "POSTAGE", "Secret"]] * 50 + [["Tea", "Jam"]] * 60
    model = bk.recommender(baskets, exclude="Secret")
    assert "POSTAGE" in model.summary()
    assert {row.item for row in model.recommend([["Gift box"]], k=9)} == {"Tea", "Jam"}
    assert next(iter(model.recommend([["POSTAGE"]]))).because == ["POSTAGE"]
    assert "Secret" not in {name for row in model for name in row}


def test_best_sellers_are_held_to_the_same_exclusions(shop):
    model, past, future = shop
    barred = list(past.item_counts())[1:]
    for one in (model, bk.mine_rules(past)):
        ours, popular = one.hit_rate(future, exclude=barred)
        assert ours.hits == popular.hits


def test_one_huge_basket_is_left_out():
    model = bk.recommender([[1, 2]] * 30 + [list(range(30_000))])
    assert "Left out 1 basket" in model.summary()
    assert next(iter(model.recommend([[1]]))).item == 2


@pytest.mark.parametrize("baskets", [[["a"]], [["a"], ["b"], ["b"], []], [[b"x", b"y"]] * 300])
def test_the_least_data_still_gives_the_commonest_item(baskets):
    (first,) = bk.recommender(baskets).recommend([[]], k=1)
    assert first.item == next(iter(bk.read(baskets).item_counts()))


def test_bad_input_is_refused(shop):
    model, past, _ = shop
    for call, words in [
        (lambda: bk.recommender([["a"]], exclude="a"), "no items"),
        (lambda: bk.recommender(past, exclude="gim"), "gin"),
        (lambda: model.recommend([["gin"]], exclude="tonik water"), "tonic water"),
        (lambda: model.recommend([["gin"]], k=0), "k"),
        (lambda: model.recommend([[1]]), "text"),
        (lambda: model.hit_rate([["x", "y"]]), "shares no item"),
    ]:
        with pytest.raises(bk.InputError, match=words):
            call()
    with pytest.raises(bk.TooManyResults, match="max_memory"):
        bk.recommender(past, max_memory=1000)
    assert "did you mean 'gin'" in model.recommend([["gim"]]).summary()


@pytest.mark.parametrize("item", [str, int, lambda n: b"\xff%d" % n])
def test_a_saved_or_pickled_one_recommends_the_same(item, tmp_path):
    baskets = [list(map(item, np.flatnonzero(row).tolist())) for row in random_flags(1, 300, 40)]
    model = bk.recommender(baskets)
    expected = list(model.recommend(baskets))
    model.save(tmp_path / "model.parquet")
    for again in (
        bk.Recommender.load(tmp_path / "model.parquet"),
        pickle.loads(pickle.dumps(model)),
    ):
        assert again.origin.source is None
        assert list(again.recommend(baskets)) == expected
        assert again.summary() == model.summary()


@pytest.mark.parametrize(
    ("column", "value", "words"),
    [("weight", float("nan"), "impossible"), ("item", None, "null"), ("given", None, "twice")],
)
def test_a_damaged_file_is_refused(shop, tmp_path, column, value, words):
    shop[0].save(path := tmp_path / "model.parquet")
    table, metadata = pq.read_table(path), pq.read_metadata(path).metadata
    cells = table.to_pydict()
    cells[column][0] = value
    pq.write_table(pa.table(cells).replace_schema_metadata(metadata), path)
    with pytest.raises(bk.InputError, match=words):
        bk.Recommender.load(path)
