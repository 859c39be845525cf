"""Places for the nodes of a network, at which no two of their boxes overlap."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from basketry.common.extras import require
from basketry.kernels.arrays import Floats
from basketry.plot.network.geometry import Points, clipped, pierces, separates, within

_LINK = 85  # The length at which a link looks best.
_STRIDES = (70, 70, 50, 50, 30, 20, 10)
_TRIES = 80


def place(graph: Any, reach: Points, frame: complex) -> Points:
    """The centre of each node's box. Nodes are numbered from 0.

    Kamada and Kawai's layout knows nothing of labels, so each node then tries other places, in ever
    shorter strides.
    """
    nx = require("networkx", "viz")
    centres = np.zeros(len(reach), complex)
    islands = sorted(map(sorted, nx.connected_components(graph)), key=len, reverse=True)
    for nodes, corner, size in _plots(islands, reach.real * reach.imag, 0j, frame):
        spots = nx.kamada_kawai_layout(graph.subgraph(nodes), weight=None)
        shape = np.array([complex(*spots[node]) for node in nodes])
        centres[nodes] = corner + size / 2 + _fitted(shape, size)
    ends = np.array(graph.edges)
    random = np.random.default_rng(0)
    for stride in _STRIDES:
        for node in graph:
            steps = random.normal(0, stride, (_TRIES, 2)) @ [1, 1j]
            anywhere = random.random((_TRIES // 2, 2)) @ [frame.real, frame.imag * 1j]
            tries = np.r_[centres[node], centres[node] + steps, anywhere]
            tries = clipped(tries, reach[node], frame - reach[node])
            centres[node] = tries[_ugliness(node, tries, centres, reach, ends).argmin()]
    corners = np.r_[centres - reach, centres + reach]
    return centres + frame / 2 - complex(_middle(corners.real), _middle(corners.imag))


def _plots(
    islands: list[list[int]], areas: Floats, corner: complex, size: complex
) -> Iterator[tuple[list[int], complex, complex]]:
    """Cut a rectangle into one for each island, in proportion to the area of its boxes."""
    if len(islands) == 1:
        yield islands[0], corner, size
        return
    shares = np.cumsum([areas[nodes].sum() for nodes in islands])
    shares /= shares[-1]
    cut = int(abs(shares[:-1] - 0.5).argmin())
    along = size.real if size.real > 1.3 * size.imag else size.imag * 1j
    first = along * shares[cut]
    yield from _plots(islands[: cut + 1], areas, corner, size - along + first)
    yield from _plots(islands[cut + 1 :], areas, corner + first, size - first)


def _fitted(shape: Points, size: complex) -> Points:
    """Turn a shape to lie along a rectangle centred on 0, and stretch it over most of that."""
    shape = shape * np.exp(-0.5j * np.angle((shape**2).sum()))
    shape *= 1j if size.imag > size.real else 1
    x, y = ((part - _middle(part)) / max(np.ptp(part), 0.5) for part in (shape.real, shape.imag))
    return np.asarray(x * max(size.real - 110, 50) + 1j * y * max(size.imag - 60, 40))


def _middle(values: Floats) -> float:
    return float(values.min() + values.max()) / 2


def _ugliness(node: int, tries: Points, centres: Points, reach: Points, ends: Any) -> Floats:
    """What it would cost to move a node to each of several places."""
    own = (ends == node).any(axis=1)
    partners = ends[own].sum(axis=1) - node
    others = np.arange(len(centres)) != node
    here, there = tries[:, None, None], centres[partners][:, None]
    starts, stops = centres[ends[~own].T]
    gaps = here - centres[others]
    strangers = others & (np.arange(len(centres)) != partners[:, None])
    costs = (
        1000 * within(gaps, reach[node] + reach[others]),
        1.5 * np.exp(-((abs(gaps) / _LINK) ** 2)),
        (abs(here - there) / _LINK - 1) ** 2,
        5 * (separates(here, there, starts, stops) & separates(starts, stops, here, there)),
        3 * (pierces(here, there, centres, reach) & strangers),
        3 * pierces(starts, stops, here, reach[node]),
    )
    return np.asarray(sum(cost.sum(axis=(1, 2)) for cost in costs))
