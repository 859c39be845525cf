import re

import numpy as np
import pandas as pd
import pytest

import basketry as bk

OTHER_BINS = [4, 3, {"age": [30]}, None]


@pytest.fixture(scope="module")
def people():
    random = np.random.default_rng(0)
    age = random.integers(1, 80, 400)
    table = {
        "age": np.where(random.random(400) < 0.1, np.nan, age),
        "Fare": np.round(age * random.random(400) - 5, 2),
        "children": random.poisson(0.7, 400),
        "class": np.where(age + random.integers(30, size=400) > 55, "first", "third"),
    }
    return pd.DataFrame(table)


def mine(data):
    return bk.mine_rules(data, min_count=8, min_confidence=0.3)


@pytest.fixture(scope="module")
def rules(people):
    return mine(bk.read(people[:250], layout="table", bins=4))


def holds(row, item):
    column, text = item.split("=")
    if found := re.fullmatch(r"[\[(](.*), (.*)([\])])", text):
        low, high, value = float(found[1]), float(found[2]), row[column]
        return low <= value < high or (found[3] == "]" and value == high)
    return row[column] == (text if column == "class" else float(text))


def as_mined(frame, rules):
    """Each row's items, by what the names of the mined ones say."""
    names = rules.origin.names.to_pylist()
    return [[name for name in names if holds(row, name)] for row in frame.to_dict("records")]


def check_counts(evaluated, baskets):
    rows = evaluated.to_arrow().to_pylist()
    wanted = [{*row["antecedent"], *row["consequent"]} for row in rows]
    counts = [sum(items <= set(basket) for basket in baskets) for items in wanted]
    assert [row["count"] for row in rows] == counts
    assert np.median(counts) > 2


@pytest.mark.parametrize("bins", OTHER_BINS, ids=str)
@pytest.mark.parametrize("reader", [bk.read, bk.scan])
def test_other_data_is_cut_at_the_mined_edges(people, rules, tmp_path, reader, bins):
    people[250:].to_csv(tmp_path / "later.csv", index=False)
    later = reader(tmp_path / "later.csv", layout="table", bins=bins)
    baskets = as_mined(people[250:], rules)
    rules.save(tmp_path / "rules.parquet")
    for result in (rules, bk.Rules.load(tmp_path / "rules.parquet")):
        check_counts(result.evaluate(later), baskets)
        assert result.matches(later).to_arrow() == result.matches(baskets).to_arrow()
        assert result.recommend(later).to_arrow() == result.recommend(baskets).to_arrow()


@pytest.mark.parametrize("bins", OTHER_BINS[1:], ids=str)
def test_hit_rate(people, rules, bins):
    def rates(bins):
        return rules.hit_rate(bk.read(people[:250], layout="table", bins=bins), 2).to_arrow()

    assert rates(bins) == rates(4)


def test_the_parts_of_a_split(people, rules):
    first, second = bk.read(people, layout="table", bins=5).split(0.6, seed=1)
    for result in (rules, mine(first)):
        check_counts(result.evaluate(second), as_mined(people.iloc[list(second.ids)], result))


def test_ready_made_ranges_that_differ_are_refused(rules):
    with pytest.raises(bk.InputError, match=r"the range 'age=\[3, 77\)'"):
        rules.evaluate([["age=[3, 77)", "class=first"]])
