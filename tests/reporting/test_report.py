"""What a report says, and what it keeps to itself."""

import html
import re

import pytest

import basketry as bk
from basketry.common.notes import worded
from basketry.results.files.notes import from_sentences


@pytest.fixture
def words(tmp_path):
    def write(result, **options):
        page = bk.report(result, tmp_path / "report.html", **options).read_text("utf-8")
        body = page[page.index("<body>") :].split("<script")[0]
        return " ".join(html.unescape(re.sub("<[^>]*>", "", body)).split())

    return write


def baskets(times):
    return ([["butter", "milk"]] * 3 + [["butter"]] + [["milk"]] * 2 + [["tea"]] * 14) * times


def test_a_finding_is_in_plain_words(words):
    text = words(bk.mine_rules(baskets(100)), unit="orders")
    assert "2 rules from 2,000 orders of 3 different items." in text
    assert "Of 400 orders with butter, 75% also hold milk, against 25% of all orders." in text
    assert "with milk," not in text
    assert "Could be chance" not in text


def test_a_weak_finding_is_marked(words):
    assert "Could be chance" in words(bk.mine_rules(baskets(1)))


def test_near_certainty_is_not_rounded_up(words):
    rules = bk.mine_rules([["a", "b"]] * 999 + [["a"]] + [["c"]] * 9_000, consequent="b")
    assert "99.9% also hold b" in words(rules)


def test_items_that_avoid_each_other_are_no_finding(words):
    rules = bk.mine_rules([["a"], ["a"], ["b"], ["b"], ["a", "b"]], min_count=1)
    assert "also hold" not in words(rules)


def test_a_cut_is_stated(words):
    rules = bk.mine_rules(bk.datasets.shop(2_000), min_count=3)
    assert "This page holds the best 10,000 by leverage, with each" in words(rules)
    assert "This page holds the best 25 by lift." in words(rules, top=25, by="lift")
    assert re.search(r"holds the best [34],\d\d\d by", words(rules.with_measures()))


def test_nothing_private_is_mailed(tmp_path):
    lines = [
        f"secret-order-{n},{item}" for n in range(30) for item in ("tea", "Jam", "secret-pill")
    ]
    lines += ["secret-order-0,jam", "secret-order-31,secret-rarity", "secret-order-32,"]
    rows = ["Kept for secret-client", "order,item", *lines]
    (source := tmp_path / "secret-name.csv").write_text("\n".join(rows))
    data = bk.read(source, transaction="order", item="item")
    rules = bk.mine_rules(data, min_count=5, exclude="secret-pill")
    rules.save(tmp_path / "rules.parquet")
    assert "secret-client" in rules.summary()
    for result in rules, bk.Rules.load(tmp_path / "rules.parquet"):
        page = bk.report(result, tmp_path / "report.html").read_text("utf-8")
        assert "Set aside the title" in page
        assert "Dropped 1 line" in page
        assert "secret" not in page
        assert tmp_path.name not in page


def test_items_beyond_the_cut_are_not_mailed(tmp_path):
    rules = bk.mine_rules([["a", "b"]] * 5 + [["rare-one", "rare-two"], ["c"]])
    assert "rare-" not in bk.report(rules, tmp_path / "report.html", top=2).read_text("utf-8")


def test_refusals_leave_files_alone(tmp_path):
    rules = bk.mine_rules(baskets(1))
    for name, result, cause in [
        ("orders.csv", rules, "ends in .html"),
        ("old.html", bk.survey(baskets(1)), "no report"),
    ]:
        (path := tmp_path / name).write_text("kept")
        with pytest.raises(bk.InputError, match=cause):
            bk.report(result, path)
        assert path.read_text() == "kept"
    with pytest.raises(bk.InputError, match="Cannot write"):
        bk.report(rules, tmp_path / "absent" / "report.html")


def test_a_fact_in_two_columns_is_one_finding_and_not_the_first(words, tmp_path):
    rows = ["1,First,yes"] * 80 + ["1,First,no"] * 20 + ["3,Third,yes"] * 30 + ["3,Third,no"] * 170
    (source := tmp_path / "ship.csv").write_text("\n".join(["pclass,class,lived", *rows]))
    text = words(bk.mine_rules(bk.read(source, layout="table")))
    assert text.count("also hold") == 2
    assert "100% also hold" not in text
    assert "class=First ↔ pclass=1" in text
    assert "class=Third ↔ pclass=3" in text
    assert "from 300 rows" in text
    assert "basket" not in text
    assert "'pclass', 'class', 'lived'" in text


def test_a_bundle_is_a_finding_if_nothing_else_is(words):
    text = words(bk.mine_rules([["a", "b", "c"]] * 50 + [["d"]] * 50))
    assert "100% also hold" in text
    assert "Never found apart a ↔ b ↔ c" in text


def test_a_search_for_the_best_does_not_pass_for_all_rules(words):
    assert "The best 5 rules from" in words(bk.mine_rules(bk.datasets.shop(500), top=5))
    assert "The best" not in words(bk.mine_rules(baskets(100)))


def test_recounted_rules_name_only_the_data_that_their_figures_are_from(words):
    text = words(bk.mine_rules(baskets(100)).evaluate(baskets(3)).evaluate(baskets(2)))
    assert "2 rules, recounted on 40 baskets" in text
    assert text.count("Recounted on") == 1


def test_a_note_is_not_cut_at_an_ellipsis():
    note = from_sentences("Took 'a', ... for the header. Advice.")
    assert worded(note, with_advice=False) == "Took 'a', ... for the header."


def test_chance_is_spoken_of_only_after_a_test(words):
    rules = bk.mine_rules(baskets(100)).with_measures()
    assert "that have a lift above 1 and improve on every simpler rule." in words(rules)
    assert (
        "chance" not in (words(rules).partition("How this was made")[2] + rules.summary()).lower()
    )
