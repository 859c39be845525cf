"""The note on fees and placeholders, wherever a result is summarised."""

import pytest

import basketry as bk
from basketry.mining.eclat import output as listing
from basketry.reading.suspicions import suspicions
from tests.mining.streams import stream_itemsets

ORDERS = [["Tea", "Jam"]] * 3 + [["Tea", "POSTAGE"]] * 2 + [["Jam", "Bread"], ["NONE"]]
EXCLUDE = "'POSTAGE'. Mining with exclude=['POSTAGE'] leaves it out."


def notes(result):
    return [line for line in result.summary().splitlines() if line.startswith("What looks")]


@pytest.mark.parametrize(
    ("miner", "rows"),
    [
        (bk.mine_rules, "2 of 4 rules"),
        (bk.mine_itemsets, "2 of 5 itemsets"),
        (bk.mine_hyperedges, "1 of 2 itemsets"),
    ],
)
@pytest.mark.parametrize("opener", [bk.read, bk.scan])
def test_the_rows_that_hold_a_fee_are_counted(miner, rows, opener, tmp_path):
    (path := tmp_path / "orders.csv").write_text("".join(f"{','.join(o)}\n" for o in ORDERS))
    data = opener(path)
    assert notes(miner(data, min_count=2)) == [f"What looks like a fee is in {rows}: {EXCLUDE}"]
    assert not notes(miner(data, min_count=2, exclude=["POSTAGE"]))


def test_utility_suggests_mining_without_them():
    values = {"Tea": 1, "Jam": 1, "Bread": 1, "POSTAGE": 5, "NONE": 0}
    asked = {"item_weights": values, "top": 2, "redundant": True, "min_length": 1, "min_count": 1}
    assert notes(bk.mine_utility_itemsets(ORDERS, **asked)) == [
        "What looks like a fee is in 2 of 2 itemsets: 'POSTAGE'. "
        "Mining with exclude=['POSTAGE'] leaves it out."
    ]
    assert not notes(bk.mine_utility_itemsets(ORDERS, exclude="POSTAGE", **asked))


def test_the_note_follows_the_rows(tmp_path):
    rules = bk.mine_rules(ORDERS, min_count=1)
    assert not notes(rules.filter(contains="Jam"))
    rules.filter(consequent_has="Tea").save(tmp_path / "rules.parquet")
    assert notes(bk.Rules.load(tmp_path / "rules.parquet")) == [
        f"What looks like a fee is in 1 of 2 rules: {EXCLUDE}"
    ]


def test_a_fee_that_was_asked_for_gets_no_note():
    assert not notes(bk.mine_rules(ORDERS, min_count=1, include="POSTAGE"))


def test_the_three_in_most_rows_are_named():
    sets = bk.mine_itemsets([["Tip", "NONE", "Postage"], ["?"], ["Tea"]], min_count=1)
    assert notes(sets) == [
        "What looks like a fee or a placeholder is in 8 of 9 itemsets: "
        "'NONE', 'Postage', 'Tip' and 1 more. "
        "Mining with exclude=['NONE', 'Postage', 'Tip'] leaves those named out."
    ]


def test_a_stream_remembers_the_fees_of_earlier_batches(monkeypatch):
    monkeypatch.setattr(listing, "BATCH_ROWS", 64)
    data = [[f"Item {number}" for number in range(10)]] * 2 + [["POSTAGE"]] * 3
    batches = list(stream_itemsets(data, min_count=1))
    assert len(batches) > 1
    assert batches[-1].summarized(1024).notes == [
        f"What looks like a fee is in the itemsets: {EXCLUDE}"
    ]
    assert notes(bk.Itemsets.concat(batches)) == [
        f"What looks like a fee is in 1 of 1,024 itemsets: {EXCLUDE}"
    ]


def test_the_report_gives_the_fact_alone(tmp_path):
    page = bk.report(bk.mine_rules(ORDERS, min_count=2), tmp_path / "page.html").read_text("utf-8")
    assert "<li>What looks like a fee is in 2 of 4 rules: &#39;POSTAGE&#39;.</li>" in page


def test_they_are_suspected_before_mining():
    assert list(suspicions(bk.read([*ORDERS, ["Discount"]]))) == [
        "2 items look like fees: 'POSTAGE', 'Discount'. "
        "Mining with exclude leaves items out, as in exclude=['POSTAGE', 'Discount'].",
        "1 item looks like a placeholder: 'NONE'. "
        "Reading with missing leaves items out, as in missing=['NONE'].",
    ]
