import pytest

import basketry as bk

ROWS = [("f", 1, "yes"), ("f", 1, "yes"), ("m", 0, "no"), ("m", 1, "yes"), ("m", 0, "no")]


@pytest.fixture
def people():
    records = [dict(zip(["sex", "survived", "alive"], row, strict=True)) for row in ROWS]
    return bk.read(records, layout="table")


def test_a_column_stands_for_all_its_values(people):
    rules = bk.mine_rules(people, min_count=1, consequent="survived", exclude=["alive"])
    expected = {("sex=f", "survived=1"), ("sex=m", "survived=0"), ("sex=m", "survived=1")}
    assert {(*rule.antecedent, *rule.consequent) for rule in rules} == expected
    derived = bk.mine_itemsets(people, min_count=1).rules(
        0, antecedent="sex", consequent="survived"
    )
    assert {(*rule.antecedent, *rule.consequent) for rule in derived} == expected


def test_an_item_wins_over_a_column_of_its_name():
    assert [row.items for row in bk.mine_itemsets([["a", "a=1"]], exclude="a")] == [["a=1"]]


@pytest.mark.parametrize("options", [{"include": "sex"}, {"exclude": "se"}])
def test_a_column_cannot_be_included_or_abbreviated(people, options):
    with pytest.raises(bk.InputError, match="'sex=f'"):
        bk.mine_itemsets(people, **options)
