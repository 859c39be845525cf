from itertools import pairwise

import numpy as np
import pytest

import basketry as bk
from tests.browser import NASTY, overlaps


@pytest.fixture(scope="module")
def shop():
    return bk.datasets.shop(2_000)


@pytest.fixture(scope="module")
def rules(shop):
    return bk.mine_rules(shop, top=300)


def test_item_frequency_gives_shares_in_order():
    figure = bk.plot.item_frequency([["a", "b"], ["b"], ["b", "c"], ["c"]], top=2)
    assert figure.layout.yaxis.ticktext == ("b", "c")
    assert figure.data[0].x == (0.75, 0.5)
    assert "2 of 3 items" in figure.layout.title.text


def test_scatter_draws_any_measures(rules):
    (dots,) = bk.plot.scatter(rules, "leverage", "jaccard", "phi").data
    drawn = sorted(zip(dots.x, dots.y, strict=True))
    assert drawn == sorted(zip(rules["leverage"], rules["jaccard"], strict=True))
    assert np.allclose(np.corrcoef(dots.marker.color, np.sort(rules["phi"])), 1)


def test_scatter_keeps_the_best_and_says_so(rules):
    figure = bk.plot.scatter(rules, y="lift", top=10, by="lift")
    assert sorted(figure.data[0].y) == sorted(rules["lift"])[-10:]
    assert "The best 10 of 300 rules, by lift" in figure.layout.title.text


def test_scatter_owns_up_to_infinities():
    rules = bk.mine_rules([["a", "b"], ["a", "b"], ["b"], ["c"]], min_count=1)
    figure = bk.plot.scatter(rules, y="conviction")
    assert list(figure.data[0].y) == [1.5]
    assert "not drawn: 1" in figure.layout.title.text
    assert bk.plot.scatter(rules, color="conviction").data[0].marker.color.max() == 1


def test_matrix_puts_each_rule_in_its_cell(rules):
    figure = bk.plot.matrix(few := rules.head(15))
    down, across = figure.layout.yaxis.ticktext, figure.layout.xaxis.ticktext
    tiles = figure.data[1]
    assert np.isfinite(tiles.z).sum() == 15
    for rule in few:
        row, column = down.index(" + ".join(rule.antecedent)), across.index(*rule.consequent)
        assert f"Count: {rule.count}<br>" in tiles.hovertext[row][column]


def test_matrix_groups_many_antecedents(rules):
    figure = bk.plot.matrix(rules, rows=8, columns=6)
    assert figure.data[1].z.shape == (8, 6)
    assert "rarest item" in figure.layout.yaxis.title.text
    assert "of 300 rules" in figure.layout.title.text


def test_a_grouped_row_does_not_pass_for_its_one_item():
    data = [["a", "b", "z"]] * 3 + [["a"], ["a"], ["b"], ["c", "z"]] + [["d"]] * 9
    rules = bk.mine_rules(data, min_count=1, consequent="z")
    assert set(bk.plot.matrix(rules, rows=3).layout.yaxis.ticktext) == {"a", "b + …", "c"}


def test_survey_adds_up_the_lengths():
    counts = bk.survey([list("abcdefgh")] * 2 + [["a"]] * 2, min_counts=[2, 4])
    lines = {
        line.name: dict(zip(line.x, line.y, strict=True)) for line in bk.plot.survey(counts).data
    }
    assert lines["All"] == {1: 1, 0.5: 255}
    assert lines["2 items"] == {0.5: 28}
    assert lines["6 items or more"] == {0.5: 28 + 8 + 1}


def test_landscape_covers_just_the_possible_tables():
    surface, plane = bk.plot.landscape("interest", antecedent_support=0.4, threshold=0.1).data
    prior, confidence = surface.x, surface.y
    assert np.allclose(surface.z, confidence - prior)
    assert np.allclose(prior.min(axis=0), 0.4 * confidence[0])
    assert np.allclose(prior.max(axis=0), 0.4 * confidence[0] + 0.6)
    assert np.unique(plane.z) == [0.1]


def test_landscape_names_its_height_and_explains_its_floor():
    layout = bk.plot.landscape("information_gain").layout
    assert layout.scene.zaxis.title.text == "Information gain"
    for axis in layout.scene.xaxis, layout.scene.yaxis:
        assert f"{axis.title.text}: the share" in layout.annotations[0].text


@pytest.mark.parametrize("measure", ["conviction", "fisher_p", "chi2", "odds_ratio"])
def test_landscape_leaves_out_infinities(measure):
    heights = bk.plot.landscape(measure).data[0].z
    assert not np.isinf(heights).any()
    assert np.isfinite(heights).mean() > 0.9


@pytest.mark.parametrize("name", ["scatter", "graph", "matrix"])
def test_an_empty_result_says_why(name):
    empty = bk.mine_rules([["a", "b"], ["c"], ["d"]], min_support=0.9)
    assert "1/3" in getattr(bk.plot, name)(empty).layout.annotations[0].text


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda rules: bk.plot.scatter(rules, "lfit"), "Did you mean 'lift'"),
        (lambda rules: bk.plot.scatter(rules, top=0), "top is a whole number"),
        (lambda rules: bk.plot.graph(rules, by="antecedent"), "no numeric column"),
        (lambda rules: bk.plot.graph([["a"]]), "Mine them first"),
        (lambda rules: bk.plot.matrix(bk.mine_itemsets([["a"]])), "mine_rules"),
        (lambda rules: bk.plot.survey(rules), "basketry.survey"),
        (lambda rules: bk.plot.landscape("lift", antecedent_support=30), "For 30%"),
        (lambda rules: bk.plot.landscape("lift", antecedent_support=1), "away from 0 and 1"),
    ],
)
def test_refusals(rules, call, words):
    with pytest.raises(bk.InputError, match=words):
        call(rules)


def test_names_stay_text_and_labels_stay_apart(visit, tmp_path, rules):
    data = bk.read([pair for pair in pairwise(NASTY) for _ in range(2)])
    nasty = bk.mine_rules(data)
    figures = {
        "bars": bk.plot.item_frequency(data),
        "matrix": bk.plot.matrix(nasty),
        "graph": bk.plot.graph(nasty),
        "dots": bk.plot.scatter(nasty.filter(antecedent_has=NASTY[0])),
        "shop": bk.plot.graph(rules),
    }
    parts = (
        figure.to_html(full_html=False, include_plotlyjs=name == "bars", div_id=name)
        for name, figure in figures.items()
    )
    (path := tmp_path / "figures.html").write_text("<meta charset=utf-8>" + "".join(parts), "utf-8")
    page = visit(path)
    assert sorted(page.locator("#bars .ytick text").all_text_contents()) == sorted(NASTY)
    assert set(page.locator("#matrix .xtick text").all_text_contents()) == set(NASTY)
    assert NASTY[0] in page.locator("#graph .textpoint").all_text_contents()
    page.locator("#dots .point").hover(force=True)
    assert page.locator("#dots .hovertext").text_content().startswith(f"{NASTY[0]}→ {NASTY[1]}")
    assert overlaps(page.locator("#shop .textpoint")) == []
