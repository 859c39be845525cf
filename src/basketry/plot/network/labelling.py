"""The side of each dot on which its label is easiest to read."""

import numpy as np

from basketry.kernels.arrays import Floats
from basketry.plot.network.geometry import Points, clipped, pierces, within

# Below, above, beside, then the corners, in order of preference.
_CORNERS = np.array([0.6 + 1j, 1 + 0.6j])
_SIDES = np.r_[1j, -1j, 1, -1, _CORNERS, -_CORNERS, _CORNERS.conj(), -_CORNERS.conj()]


def place_labels(
    dots: Points, radii: Floats, reach: Points, links: Points, frame: complex
) -> Points:
    """The centres of labels for the first dots. Each starts below its own, where it has room."""
    gaps = (radii + 1) * (1 + 1j)
    spans = (reach + gaps[: len(reach)])[:, None]
    choices = dots[: len(reach), None] + _SIDES.real * spans.real + 1j * _SIDES.imag * spans.imag
    labels: Points = choices[:, 0].copy()
    for label in [*range(len(labels))] * 2:
        tries, own = choices[label, :, None], reach[label]
        hits = within(tries - np.r_[labels, dots], own + np.r_[reach + 4, gaps + 3 + 3j])
        hits[:, [label, len(labels) + label]] = False
        outside = clipped(choices[label], own, frame - own) != choices[label]
        crossed = pierces(links[:, 0], links[:, 1], tries, own).sum(axis=1)
        labels[label] = choices[label, (100 * (hits.sum(axis=1) + outside) + crossed).argmin()]
    return labels
