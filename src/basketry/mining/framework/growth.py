"""More room for a kernel, which cannot allocate."""

from typing import Any

from numpy.typing import NDArray

from basketry.kernels.arrays import pooled


def grown(array: NDArray[Any], wanted: int, in_use: int | None = None) -> NDArray[Any]:
    """The array if it has `wanted` places, or else one of twice that, with the part in use."""
    if wanted <= len(array):
        return array
    kept, larger = array[:in_use], pooled(2 * wanted, array.dtype)
    larger[: len(kept)] = kept
    return larger
