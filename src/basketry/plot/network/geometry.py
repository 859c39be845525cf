"""A point is a complex number of pixels. A box is a centre, and a `reach` from it to a corner."""

import numpy as np
from numpy.typing import NDArray

from basketry.kernels.arrays import Flags, Floats

Points = NDArray[np.complex128]


def clipped(points: Points, low: complex, high: complex) -> Points:
    x, y = points.real.clip(low.real, high.real), points.imag.clip(low.imag, high.imag)
    return np.asarray(x + 1j * y)


def within(points: Points, reach: Points) -> Flags:
    """Whether points lie in boxes around 0."""
    return (abs(points.real) < reach.real) & (abs(points.imag) < reach.imag)


def separates(start: Points, stop: Points, one: Points, other: Points) -> Flags:
    """Whether two points lie on either side of a line."""
    return _cross(stop - start, one - start) * _cross(stop - start, other - start) < 0


def pierces(start: Points, stop: Points, centre: Points, reach: Points) -> Flags:
    """Whether a link runs through a box: neither an axis nor the link's normal separates them."""
    half, offset = (stop - start) / 2, centre - (start + stop) / 2
    span = abs(half.real) + 1j * abs(half.imag)
    near: Flags = abs(_cross(half, offset)) < span.real * reach.imag + span.imag * reach.real
    return near & within(offset, span + reach)


def _cross(left: Points, right: Points) -> Floats:
    return left.real * right.imag - left.imag * right.real
