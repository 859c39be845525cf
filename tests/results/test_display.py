from dataclasses import replace

import pyarrow as pa
import pytest

import basketry as bk
from tests.results.naive import baskets, itemsets_of, rules_of


def test_the_summary_holds_settings_and_all_notes():
    rules = rules_of(baskets("ab a"))
    source = replace(rules.origin.source, notes=("Skipped a title.",))
    settings = {"min_count": 1, "top": None, "max_consequent": None}
    origin = replace(rules.origin, settings=settings, notes=("A limit.",), source=source)
    assert replace(rules, origin=origin).summary().splitlines() == [
        "2 rules from 2 transactions of 2 items",
        "min_count=1, max_consequent=None",
        "Skipped a title.",
        "A limit.",
    ]


@pytest.mark.parametrize(
    ("miner", "options", "line"),
    [
        (bk.mine_rules, {}, "top=1000, max_length=4, max_consequent=1"),
        (bk.mine_rules, {"min_count": 1}, "min_count=1, max_consequent=1"),
        (
            bk.mine_rules,
            {"min_count": 1, "redundant": False, "min_length": 1},
            "min_count=1, redundant=False, min_length=1, max_consequent=1",
        ),
        (bk.mine_itemsets, {"min_length": 2}, "top=1000, min_length=2"),
        (
            bk.mine_itemsets,
            {"exclude": list("cdefgh")},
            "top=1000, exclude=['c', 'd', 'e', 'f', 'g', '…']",
        ),
    ],
)
def test_the_settings_leave_out_defaults_that_restrict_nothing(miner, options, line):
    assert miner(baskets("2xab cdefgh"), **options).summary().splitlines()[1] == line


def test_a_survey_counts_its_thresholds():
    assert bk.survey(baskets("2xab a"), min_counts=[1, 2, 3]).summary() == (
        "Itemsets counted at 3 thresholds, from 3 transactions of 2 items"
    )


def test_a_rule_and_its_reverse_share_a_line():
    lines = repr(rules_of(baskets("4xab a z")).sort("confidence")).splitlines()
    assert lines[-2].split() == ["b", "↔", "a", "4", "66.7%", "100.0%", "80.0%", "1.20"]


def test_a_long_result_says_how_much_is_left_out():
    assert repr(itemsets_of(baskets("abcde"))).endswith("… and 21 more.")
    preview = rules_of(baskets("abcde")).preview(3)
    assert preview.left_out == 75 - 6


def test_items_stay_text():
    itemsets = itemsets_of([["<b>x</b>", "[red]y[/red]", "\x1b[2Jz", "a,b"]]).sort(
        "length", descending=False
    )
    text, page = repr(itemsets), itemsets._repr_html_()
    assert "[red]y[/red]" in text and "\\x1b[2Jz" in text and '"a,b"' in text
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    assert "<b>" not in page and "\x1b" not in text + page


def cells(result):
    return {column.header: column.cells for column in result.preview(2).columns}


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        ({"customer": 12431}, "12431"),
        ({"customer": 12431.0}, "12431"),
        ({"customer": 7.0}, "7"),
        ({"customer": 1234.5678}, "1234.5678"),
        ({"customer": 12431.0, "year": 2011}, "12431, 2011"),
    ],
)
def test_ids_are_neither_grouped_nor_rounded(keys, shown):
    rules = bk.mine_rules([[20001, 30001]] * 1500, min_count=1, antecedent=20001)
    lines = pa.table({name: [key] for name, key in (keys | {"item": 20001}).items()})
    data = bk.read(lines, transaction=list(keys), item="item")
    assert cells(rules.matches(data))["transaction"] == [shown]
    assert cells(rules.recommend(data, by="count", fill=False)) == {
        "basket": [shown],
        "rank": ["1"],
        "item": ["30001"],
        "score": ["1,500"],
        "because": ["20001"],
    }


def test_only_a_tables_figures_have_separators():
    data = [[20001, 30001]] * 1500
    rules = bk.mine_rules(data, min_count=1)
    assert cells(rules)["count"] == ["1,500"]
    assert cells(rules.sort("antecedent"))["antecedent"] == ["20001"]
    rates = rules.hit_rate(data, fill=False)
    by_year = replace(rates, table=rates.table.append_column("year", pa.array([2011, 2012])))
    assert cells(by_year)["year"] == ["2011", "2012"]
    assert cells(by_year)["hits"] == ["1,500", "1,500"]
