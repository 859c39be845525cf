"""Which rows a network can show and stay legible."""

from collections.abc import Iterator
from itertools import combinations, islice
from typing import NamedTuple

from basketry.common.extras import require
from basketry.plot.parts.ranking import Ranking
from basketry.plot.parts.text import ems, wrapped

LABEL_SIZE = 12
JOINT = 9 + 9j

_FULL = 0.34  # The share of a frame that dots and labels may cover.
_DOT = 13
_MOST_LINKS = 6
_MOST_UNTHINNED = 50
_PATIENCE = 500  # How many rows to consider for thinning.


class Choice(NamedTuple):
    rows: list[int]
    labels: dict[int, list[str]]
    area: float
    """The square pixels that these need."""


def choose(ranking: Ranking, room: float, thin: bool) -> Choice:
    """The first rows that fit in so many square pixels."""
    linking = (row for row, items in enumerate(ranking.items) if len(items) > 1)
    chosen = Choice([], {}, 0)
    for row in _untangled(ranking) if thin else islice(linking, _MOST_UNTHINNED):
        new = {
            item: wrapped(ranking.names[item], 10)
            for item in ranking.items[row]
            if item not in chosen.labels
        }
        boxes = [JOINT, *map(node_reach, new.values())]
        area = chosen.area + sum(4 * box.real * box.imag for box in boxes) / _FULL
        if area > room:
            break
        chosen = Choice([*chosen.rows, row], chosen.labels | new, area)
    return chosen


def label_reach(label: list[str]) -> complex:
    return complex(max(map(ems, label)), 1.3 * len(label)) * LABEL_SIZE / 2 + (2 + 1j)


def node_reach(label: list[str]) -> complex:
    """A box with room for a dot and, under it, its label."""
    reach = label_reach(label)
    return complex(max(reach.real + 3, 32), reach.imag + _DOT)


def _untangled(ranking: Ranking) -> Iterator[int]:
    """Varied rows, such that no item has many and the only loops are triangles."""
    nx = require("networkx", "viz")
    drawn, islands = nx.Graph(), nx.utils.UnionFind()
    for row in islice(ranking.varied(fatigue=1.3), _PATIENCE):
        items = ranking.items[row]
        drawn.add_nodes_from(items)
        busiest = max(len(drawn[item]) for item in items)
        joins = len({islands[item] for item in items}) == len(items)
        closes = len(items) == 2 and busiest < 3 and nx.common_neighbors(drawn, *items)
        if busiest < _MOST_LINKS and (joins or closes):
            islands.union(*items)
            drawn.add_edges_from(combinations(items, 2))
            yield row
