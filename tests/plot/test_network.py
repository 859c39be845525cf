from collections import Counter
from itertools import combinations

import numpy as np
import pytest

import basketry as bk
from basketry.plot.network import network_of
from basketry.plot.network.choosing import label_reach
from basketry.plot.parts.ranking import rank


def dense(names):
    """Rows in which every item goes with every other."""
    random = np.random.default_rng(0)
    held = random.random((300, len(names))) < random.random((300, 1))
    return [np.array(names)[row].tolist() for row in held]


RESULTS = {
    "sparse": lambda: bk.mine_rules(bk.datasets.shop(2_000)),
    "dense": lambda: bk.mine_rules(dense([f"item {n}" for n in range(25)])),
    "long": lambda: bk.mine_rules(dense([f"HAND WARMER NO. {n} IN A BOX " * 2 for n in range(20)])),
    "chinese": lambda: bk.mine_rules(dense([f"全脂牛奶{'和面包' * n}" for n in range(15)])),
    "triples": lambda: bk.mine_hyperedges(bk.datasets.shop(2_000), min_count=20, min_length=3),
}


@pytest.mark.parametrize("frame", [(720, 520), (330, 520)])
@pytest.mark.parametrize("kind", RESULTS)
def test_networks_are_legible(kind, frame):
    ranking = rank(RESULTS[kind](), None, 1_000)
    network = network_of(ranking, *frame)
    boxes = [(dot.label_at, label_reach(dot.label)) for dot in network.dots]
    boxes += [(dot.at, dot.radius * (1 + 1j)) for dot in network.dots]
    for (one, reach), (other, its_reach) in combinations(boxes, 2):
        gap, needed = one - other, reach + its_reach
        assert abs(gap.real) >= needed.real or abs(gap.imag) >= needed.imag
    for centre, reach in boxes:
        assert reach.real <= centre.real <= network.frame.real - reach.real
        assert reach.imag <= centre.imag <= network.frame.imag - reach.imag
    links_of = Counter(item for link in network.links for item in ranking.items[link.row])
    assert max(links_of.values()) <= 6
    assert 2 <= len(network.links) < 1.5 * len(network.dots)


def test_an_arrow_points_at_the_consequent():
    rules = bk.mine_rules([["a", "b", "c"]] * 2 + [["a"], ["b"]], min_count=2, consequent="c")
    ranking = rank(rules.filter(min_length=3), None, 10)
    network = network_of(ranking, 600, 400)
    ((tip, _, _),) = network.links[0].arrows
    assert len(network.links[0].lines) == 3
    assert min(network.dots, key=lambda dot: abs(dot.at - tip)).label == ["c"]


def test_communities_share_a_colour():
    rules = bk.mine_rules([["a", "b", "c"], ["x", "y", "z"]] * 3)
    colours = {dot.label[0]: dot.colour for dot in network_of(rank(rules, None, 99), 600, 400).dots}
    assert colours["a"] == colours["b"] == colours["c"] != colours["x"] == colours["z"]


def test_a_graph_is_reproducible_and_can_show_every_row():
    rules = RESULTS["sparse"]().head(12)
    assert bk.plot.graph(rules).to_json() == bk.plot.graph(rules).to_json()
    assert "12 of 12 rules" in bk.plot.graph(rules, thin=False).layout.title.text
