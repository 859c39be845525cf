import pytest

import basketry as bk
from tests.mining.levels import Shop
from tests.mining.oracle import make
from tests.spark.frames import frame_of, miners, rows_in

pytestmark = [pytest.mark.xdist_group("spark"), pytest.mark.filterwarnings("ignore:No category")]
MASTER = "local[2]"
SHOP = Shop(make(1, 200, 7, 0.4), 2, "all")


@pytest.mark.parametrize(
    ("miner", "options"),
    [
        ("mine_itemsets", {"level": "all", "include": "category=a"}),
        ("mine_itemsets", {"level": "all", "kind": "closed", "max_length": 3}),
        ("mine_rules", {"level": "category"}),
        ("mine_rules", {"across": "category", "min_length": 1}),
        ("mine_rules", {"level": "all", "across": "category", "exclude": "department"}),
        ("mine_rules", {"level": "all", "across": "category", "max_consequent": 2}),
    ],
)
def test_levels_equal_those_in_memory(spark, miner, options):
    frame, options = frame_of(spark, SHOP.plain), {"min_count": 5, **options}
    found = getattr(miners(), miner)(
        frame, item="items", categories=SHOP.categories, shards=3, **options
    )
    assert rows_in(found) == rows_in(getattr(bk, miner)(SHOP.data, **options)) != []


def test_groups_take_levels_and_a_frame_of_categories(spark):
    frame = frame_of(spark, SHOP.plain).selectExpr("'north' as store", "items")
    table, options = spark.createDataFrame(SHOP.categories), {"level": "all", "across": "category"}
    found = miners().mine_rules(frame, item="items", per="store", categories=table, **options)
    assert rows_in(found.drop("store")) == rows_in(bk.mine_rules(SHOP.data, **options)) != []


def test_items_with_no_category_are_named(spark):
    with pytest.warns(UserWarning, match="No category is given for 6 items"):
        miners().mine_rules(
            frame_of(spark, SHOP.plain), item="items", categories={0: "a"}, min_count=5
        )


@pytest.mark.parametrize("option", ["level", "across"])
def test_categories_are_needed(spark, option):
    with pytest.raises(bk.InputError, match="needs categories"):
        miners().mine_rules(frame_of(spark, SHOP.plain), item="items", min_count=5, **{option: "a"})
