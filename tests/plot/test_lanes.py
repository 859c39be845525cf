"""The figures that give each row a lane."""

from dataclasses import replace
from itertools import combinations, pairwise

import pytest

import basketry as bk
from tests.browser import NASTY, overlaps


@pytest.fixture(scope="module")
def orders():
    return bk.datasets.orders()


@pytest.fixture(scope="module")
def results(orders):
    past, future = orders.split(0.8)
    return {
        "changes": bk.compare(orders.where(until="2025-07-01"), orders.where(since="2025-07-01")),
        "substitutes": bk.substitutes(orders),
        "value": bk.mine_rules(orders, min_support=0.01, max_length=2).with_value(),
        "hit_rates": bk.mine_rules(past, top=50).hit_rate(future),
        "flows": bk.mine_sequence_rules(orders, top=20),
    }


def read_off(figure, trace):
    """A trace's values by the heading above each and the name beside it."""
    axis, heading, names = figure.layout.yaxis, None, {}
    for place, text in sorted(zip(axis.tickvals, axis.ticktext, strict=True)):
        if text.startswith("<b>"):
            heading = text[3:-4]
        names[place] = heading, text.replace("<br>", " ")
    return {names[y]: x for x, y in zip(trace.x, trace.y, strict=True)}


def spelled(row):
    return " → ".join(" + ".join(side) for side in (row.antecedent, row.consequent) if side)


def test_changes_run_from_the_first_side_to_the_second(results):
    figure = bk.plot.changes(found := results["changes"], names=("spring", "autumn"))
    _, before, after, _ = figure.data
    rows = {("Rules" if row.antecedent else "Items", spelled(row)): row for row in found}
    assert (before.name, after.name) == ("spring", "autumn")
    assert read_off(figure, before) == {key: row.other_confidence for key, row in rows.items()}
    assert read_off(figure, after) == {key: row.confidence for key, row in rows.items()}


def test_groups_take_turns_and_come_in_order(orders):
    found = bk.compare(orders, by="quarter", max_length=1)
    figure = bk.plot.changes(found, top=4)
    firsts = {row.group: row for row in list(found)[::-1]}
    assert list(read_off(figure, figure.data[2]).items()) == [
        ((group, spelled(row)), row.confidence) for group, row in sorted(firsts.items())
    ]


@pytest.mark.parametrize(
    ("groups", "names"),
    [
        (None, ["All the rest", "This store"]),
        ("online", ["All the rest", "online"]),
        (["online", "centre"], ["online", "centre"]),
    ],
)
def test_sides_are_named_even_after_loading(orders, tmp_path, groups, names):
    bk.compare(orders, by="store", groups=groups, max_length=1).save(path := tmp_path / "a.parquet")
    assert [dots.name for dots in bk.plot.changes(bk.Differences.load(path)).data[1:3]] == names


def test_substitutes_set_counts_against_expected_ones(results):
    figure = bk.plot.substitutes(pairs := results["substitutes"], top=4)
    headings = ["May be alternatives"] * 2 + ["Different errands or seasons"] * 2
    rows = {
        (heading, f"{row.item} + {row.other}"): row
        for heading, row in zip(headings, pairs.head(4), strict=True)
    }
    assert read_off(figure, figure.data[1]) == {k: row.expected_count for k, row in rows.items()}
    assert read_off(figure, figure.data[2]) == {k: row.count for k, row in rows.items()}
    assert f"likeness {pairs['likeness'][0]:.2f}" in figure.layout.yaxis2.ticktext[0]


def test_a_likeness_near_zero_gets_no_verdict(results):
    pair = results["substitutes"].head(1)
    table = pair.table.drop_columns("likeness").append_column("likeness", [[-0.01]])
    figure = bk.plot.substitutes(replace(pair, table=table))
    assert figure.layout.yaxis.ticktext[0] == "<b>Could be either</b>"


def test_value_shows_the_part_beyond_chance_and_no_fee(results):
    figure = bk.plot.value(rules := results["value"], top=6, thin=False)
    plain = [row for row in rules.sort("extra_revenue") if "postage" not in spelled(row)]
    rows = {(None, spelled(row)): row for row in plain[:6]}
    assert read_off(figure, figure.data[0]) == {k: row.revenue for k, row in rows.items()}
    assert read_off(figure, figure.data[1]) == {k: row.extra_revenue for k, row in rows.items()}
    assert f"Left out {len(rules) - len(plain)} with a fee" in figure.layout.title.text
    assert "do not add up" in figure.layout.title.text


def test_fees_are_drawn_if_there_is_nothing_else(results):
    figure = bk.plot.value(results["value"].filter(contains="postage"))
    assert "postage" in figure.layout.yaxis.ticktext[0]


def test_bundles_differ_and_money_is_not_utility(orders):
    bundles = bk.mine_utility_itemsets(orders, top=50, exclude="postage")
    figure = bk.plot.value(bundles)
    drawn = {name: x for (_, name), x in read_off(figure, figure.data[0]).items()}
    assert drawn.items() <= {" + ".join(row.items): row.utility for row in bundles}.items()
    assert max(drawn.values()) == bundles["utility"].max()
    assert all(len({*a.split(" + ")} & {*b.split(" + ")}) < 2 for a, b in combinations(drawn, 2))
    assert "utility" not in figure.to_json().lower()


def test_hit_rates_stand_beside_best_sellers(results):
    figure = bk.plot.hit_rates(rates := results["hit_rates"])
    assert figure.layout.yaxis.ticktext == ("Rules", "Best-sellers")
    assert list(figure.data[0].x) == [row.hit_rate for row in rates]


@pytest.mark.parametrize("name", ["changes", "substitutes", "value", "flows"])
def test_an_empty_result_says_why(results, name):
    figure = getattr(bk.plot, name)(results[name].filter(min_count=10**9))
    assert "kept 0 of" in figure.layout.annotations[0].text.replace("<br>", " ")


@pytest.mark.parametrize("name", ["changes", "substitutes", "hit_rates", "flows"])
@pytest.mark.parametrize("wrong", ["graph", "matrix", "value", "item_frequency"])
def test_a_refusal_names_the_right_figure(results, name, wrong):
    with pytest.raises(bk.InputError, match=f"use plot.{name}"):
        getattr(bk.plot, wrong)(results[name])


def test_other_refusals(results):
    with pytest.raises(bk.InputError, match="with_value"):
        bk.plot.value(bk.mine_rules([["a", "b"]]))
    with pytest.raises(bk.InputError, match="one for each side"):
        bk.plot.changes(results["changes"], names="ab")
    with pytest.raises(bk.InputError, match=r"use plot\.changes"):
        bk.plot.scatter(results["changes"])


def test_names_stay_text_and_fit(visit, tmp_path):
    long = ["全脂牛奶" * 20, "WIDE NAME " * 20]
    names, pairs = NASTY + long, list(map(list, pairwise(NASTY + long)))
    steps = [[one] for one in long + NASTY[:1]]
    figures = {
        "flows": bk.plot.flows(bk.mine_sequences([*pairs, steps, steps[1:] + steps[:1]]), top=30),
        "value": bk.plot.value(
            bk.mine_utility_itemsets(
                pairs * 5, item_weights=dict.fromkeys(names, 2), redundant=True
            )
        ),
        "changes": bk.plot.changes(
            bk.compare([[one] for one in names] * 99, [[NASTY[0]]] * 900), names=NASTY[:2]
        ),
    }
    parts = (
        figure.to_html(full_html=False, include_plotlyjs=name == "flows", div_id=name)
        for name, figure in figures.items()
    )
    (path := tmp_path / "figures.html").write_text("<meta charset=utf-8>" + "".join(parts), "utf-8")
    page = visit(path, width=960)
    assert page.locator("#changes .legendtext").all_text_contents() == NASTY[:2]
    for name in figures:
        labels = page.locator(f"#{name} :is(.ytick text, .y2tick text, .annotation-text, .gtitle)")
        shown = "".join(labels.all_text_contents())
        assert [one for one in NASTY if one not in shown] == [], name
        assert overlaps(labels) == []
        frame = page.locator(f"#{name}").bounding_box()
        for box in (label.bounding_box() for label in labels.all()):
            assert 0 <= box["x"] - frame["x"] <= frame["width"] - box["width"]
    place = page.locator("#flows .js-fill").first.bounding_box()
    page.mouse.move(place["x"] + place["width"] - 9, place["y"] + 9)
    assert "Count: " in page.locator("#flows .hovertext").text_content()
