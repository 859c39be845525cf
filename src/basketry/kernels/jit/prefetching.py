"""Asking for memory ahead of its use."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

STREAM_AHEAD = 512
"""How many items early a loop that reads all of them asks for one."""


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start loading array[index] into the cache. An index out of bounds does no harm."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        to_read, keep_close, is_data = map(ir.IntType(32), (0, 3, 1))
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[is_data.type] * 3])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        builder.call(function, [address, to_read, keep_close, is_data])
        return context.get_dummy_value()

    return types.void(array, types.int64), generate


prefetch = intrinsic(_prefetch)
