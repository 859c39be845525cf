"""The shapes of a network, in pixels from the top left.

A row of two items is one line. A longer row is a joint, with a line to each of its items.
"""

from collections import Counter
from itertools import chain, cycle, islice
from typing import Any, NamedTuple

import numpy as np

from basketry.common.extras import require
from basketry.plot.network.choosing import JOINT, choose, label_reach, node_reach
from basketry.plot.network.labelling import place_labels
from basketry.plot.network.placing import place
from basketry.plot.parts.ranking import Ranking
from basketry.plot.parts.theme import GROUPS

_BETWEEN_GROUPS = "#9aa5b1"


class Dot(NamedTuple):
    item: int
    at: complex
    radius: float
    colour: str
    label: list[str]
    label_at: complex
    rows: int
    """How many of the ranked rows hold the item."""


class Link(NamedTuple):
    row: int
    lines: list[tuple[complex, complex]]
    arrows: list[tuple[complex, complex, complex]]
    """The corners of each arrowhead."""
    middle: complex
    width: float
    colour: str


class Network(NamedTuple):
    frame: complex
    dots: list[Dot]
    links: list[Link]
    halos: dict[str, list[tuple[complex, complex]]]
    """By colour, the lines inside communities, from centre to centre."""


def network_of(ranking: Ranking, width: int, height: int, thin: bool = True) -> Network:
    """As many rows as stay legible in a frame, which gets lower if they are few."""
    rows, labels, area = choose(ranking, width * height, thin)
    frame = complex(width, round(min(height, 120 + area / width)))
    if not rows:
        return Network(frame, [], [], {})
    node_of = {item: node for node, item in enumerate(labels)}
    graph, spokes = _graph({row: [node_of[item] for item in ranking.items[row]] for row in rows})
    joints = len(graph) - len(labels)
    reach = np.array(list(map(label_reach, labels.values())))
    boxes = np.array([*map(node_reach, labels.values()), *[JOINT] * joints])
    headroom = 2j * np.median(reach.imag)  # Lets the top dots have their labels above them.
    at = place(graph, boxes, frame - headroom) + headroom
    at[: len(labels)] -= 1j * reach.imag  # A dot sits at the top of its box.
    uses = Counter(chain(*ranking.items))
    sizes = np.sqrt([uses[item] for item in labels])
    radii = np.r_[4.5 + 5.5 * sizes / sizes.max(), [0] * joints]
    label_at = place_labels(at, radii, reach, at[np.array(graph.edges)], frame)
    colours = _colours(graph)
    dots = [
        Dot(item, at[node], radii[node], colours[node], labels[item], label_at[node], uses[item])
        for item, node in node_of.items()
    ]
    network = Network(frame, dots, [], {})
    for position, row in enumerate(sorted(rows)):
        hub, members = spokes[row]
        colour, *others = {colours[node] for node in (hub, *members)}
        if not others:
            network.halos.setdefault(colour, []).extend((at[hub], at[end]) for end in members)
        targets = [node_of[item] for item in chain(*ranking.sides[row][1:])]
        lines, arrows = [], []
        for end in members:
            way = np.sign(at[end] - at[hub])
            tip = at[end] - way * (radii[end] + 2)
            lines.append((at[hub], tip - way * 8 * (end in targets)))
            arrows += [(tip, tip - way * (9 + 4j), tip - way * (9 - 4j))] * (end in targets)
        middle = at[hub] if len(lines) > 1 else sum(lines[0]) / 2
        stroke = 2.8 - 1.7 * position / len(rows), _BETWEEN_GROUPS if others else colour
        network.links.append(Link(row, lines, arrows, middle, *stroke))
    return network


def _graph(rows: dict[int, list[int]]) -> tuple[Any, dict[int, tuple[int, list[int]]]]:
    """The items and then the joints, and for each row the node that its lines start and end at."""
    graph, spokes = require("networkx", "viz").empty_graph(max(chain(*rows.values())) + 1), {}
    for row, nodes in rows.items():
        hub, members = spokes[row] = (
            (nodes[0], nodes[1:]) if len(nodes) == 2 else (len(graph), nodes)
        )
        graph.add_edges_from((hub, member) for member in members)
    return graph, spokes


def _colours(graph: Any) -> dict[int, str]:
    """Each node's colour: that of its community, and never that of an adjoining one."""
    nx = require("networkx", "viz")
    colours: dict[int, str] = {}
    turns = cycle(GROUPS)
    for members in sorted(nx.community.louvain_communities(graph, seed=0), key=len, reverse=True):
        taken = {colours.get(node) for node in nx.node_boundary(graph, members)}
        free = (colour for colour in islice(turns, len(GROUPS)) if colour not in taken)
        colours |= dict.fromkeys(members, next(free, GROUPS[0]))
    return colours
