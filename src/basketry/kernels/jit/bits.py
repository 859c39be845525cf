"""Single instructions on 64-bit words."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

ONE = np.uint64(1)
GOLDEN = np.uint64(0x9E3779B97F4A7C15)
"""2^64 over the golden ratio. The high bits of a word's product with it make a hash."""


def _popcount(_: Any, word: Any) -> Any:
    """The number of set bits."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), generate


def _lowest_bit(_: Any, word: Any) -> Any:
    """The position of the lowest set bit, or 64 if there is none."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(types.boolean, False))

    return types.int64(types.uint64), generate


def _highest_bit(_: Any, word: Any) -> Any:
    """The position of the highest set bit, or -1 if there is none."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        zeros = builder.ctlz(arguments[0], context.get_constant(types.boolean, False))
        return builder.sub(zeros.type(63), zeros)

    return types.int64(types.uint64), generate


highest_bit = intrinsic(_highest_bit)
popcount = intrinsic(_popcount)
lowest_bit = intrinsic(_lowest_bit)
