"""512-bit vectors, which LLVM lowers to what the processor has, and other ways into memory.

Each operation is defined in NumPy, which says what it means, and then in LLVM. The operators
`&`, `|`, `^`, `+`, `<<` and `>>` work lane by lane.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from basketry.kernels.arrays import Lanes
from basketry.kernels.jit.compiling import inlined

BITS = 512
LANES = BITS // 32
"""The lanes in a vector of item codes or cells."""
STREAM_AHEAD = 512
"""How many items early a loop that reads all of them prefetches one."""
_INT32, _INT64 = ir.IntType(32), ir.IntType(64)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.vector = ir.VectorType(ir.IntType(dtype.bitwidth), BITS // dtype.bitwidth)
        super().__init__(f"Lanes({dtype})")


register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))


class _Call:
    """One use of an operation, while LLVM code is generated for it."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.context, self.builder, self.values = context, builder, values
        self.types, self.result = signature.args, signature.return_type

    def cast(self, argument: int, to: Any = types.int64) -> Any:
        return self.context.cast(self.builder, self.values[argument], self.types[argument], to)

    def array(self) -> Any:
        return self.context.make_array(self.types[0])(self.context, self.builder, self.values[0])

    def address(self, size: Any, pointee: Any) -> Any:
        """A pointer to `size` elements of argument 0, from the index in argument 1."""
        array, start = self.array(), self.cast(1)
        if self.context.enable_boundscheck:
            for edge in (start, self.builder.add(start, size)):
                with self.builder.if_then(self.builder.icmp_unsigned(">", edge, array.nitems)):
                    self.context.call_conv.return_user_exc(self.builder, IndexError)
        return self.builder.bitcast(self.builder.gep(array.data, [start]), pointee.as_pointer())

    def lanes_address(self) -> Any:
        vector = _LanesType(self.types[0].dtype).vector
        return self.address(_INT64(vector.count), vector)

    def shuffle(self, first: Any, second: Any, picks: list[int]) -> Any:
        mask = ir.Constant(ir.VectorType(_INT32, len(picks)), picks)
        return self.builder.shuffle_vector(first, second, mask)

    def broadcast(self, argument: int, kind: _LanesType) -> Any:
        scalar = self.cast(argument, kind.dtype)
        one = self.builder.insert_element(kind.vector(None), scalar, _INT32(0))
        return self.shuffle(one, one, [0] * kind.vector.count)

    def llvm(self, name: str, result: Any) -> Any:
        """Call an LLVM intrinsic on the arguments, which are vectors of one type."""
        vector = self.types[0].vector
        signature = ir.FunctionType(result, [vector] * len(self.values))
        full_name = f"llvm.{name}.v{vector.count}{vector.element}"
        function = self.builder.module.declare_intrinsic(full_name, fnty=signature)
        return self.builder.call(function, self.values)


def _compiles(function: Callable[..., Any], result: Callable[..., Any]) -> Callable[[Any], None]:
    """Register the decorated code generator, and the result's type, for `function`."""

    def register(generate: Callable[[_Call], Any]) -> None:
        type_callable(function)(lambda _: result)
        lower_builtin(function, types.VarArg(types.Any))(lambda *use: generate(_Call(*use)))

    return register


def load(array: NDArray[Any], start: int) -> Lanes:
    return array[start : start + BITS // 8 // array.itemsize].copy()


@_compiles(load, lambda array, start: _LanesType(array.dtype))
def _load(call: _Call) -> Any:
    return call.builder.load(call.lanes_address(), align=1)


def store(array: NDArray[Any], start: int, lanes: Lanes) -> None:
    array[start : start + len(lanes)] = lanes


@_compiles(store, lambda array, start, lanes: types.none)
def _store(call: _Call) -> None:
    call.builder.store(call.values[2], call.lanes_address(), align=1)


def splat(value: np.generic) -> Lanes:
    """`value` in every lane. Its type decides the number of lanes."""
    return np.full(BITS // 8 // value.itemsize, value)


@_compiles(splat, lambda value: _LanesType(value))
def _splat(call: _Call) -> Any:
    return call.broadcast(0, call.result)


def where_bits(bits: Any, lanes: Lanes) -> Lanes:
    """Lane i where bit i is set, and 0 elsewhere."""
    return np.where([int(bits) >> lane & 1 for lane in range(len(lanes))], lanes, 0)


@_compiles(where_bits, lambda bits, lanes: lanes)
def _where_bits(call: _Call) -> Any:
    vector = call.result.vector
    bits = call.builder.trunc(call.cast(0, types.uint64), ir.IntType(vector.count))
    flags = call.builder.bitcast(bits, ir.VectorType(ir.IntType(1), vector.count))
    return call.builder.select(flags, call.values[1], vector(None))


def at_least(lanes: Lanes, least: Any) -> int:
    """Bit i says whether lane i is `least` or more."""
    return sum(1 << lane for lane, value in enumerate(lanes) if value >= least)


@_compiles(at_least, lambda lanes, least: types.int64)
def _at_least(call: _Call) -> Any:
    kind, builder = call.types[0], call.builder
    compare = builder.icmp_signed if kind.dtype.signed else builder.icmp_unsigned
    flags = compare(">=", call.values[0], call.broadcast(1, kind))
    return builder.zext(builder.bitcast(flags, ir.IntType(kind.vector.count)), _INT64)


def popcounts(lanes: Lanes) -> Lanes:
    counts: Lanes = np.bitwise_count(lanes)
    return counts.astype(lanes.dtype)


@_compiles(popcounts, lambda lanes: lanes)
def _popcounts(call: _Call) -> Any:
    return call.llvm("ctpop", call.result.vector)


def total(lanes: Lanes) -> int:
    """The sum of the lanes, which must fit in one."""
    return int(lanes.sum())


@_compiles(total, lambda lanes: types.int64)
def _total(call: _Call) -> Any:
    summed = call.llvm("vector.reduce.add", call.types[0].vector.element)
    return call.context.cast(call.builder, summed, call.types[0].dtype, types.int64)


def minimum(first: Lanes, second: Lanes) -> Lanes:
    return np.where(first < second, first, second)


def maximum(first: Lanes, second: Lanes) -> Lanes:
    return np.where(first > second, first, second)


def _compile_extreme(function: Callable[..., Any], name: str) -> None:
    register = _compiles(function, lambda first, second: first if first.dtype.signed else None)
    register(lambda call: call.llvm(name, call.result.vector))


_compile_extreme(minimum, "smin")
_compile_extreme(maximum, "smax")


def shift_in(before: Lanes, lanes: Lanes) -> Lanes:
    """`lanes` moved up by one, behind the last lane of `before`."""
    return np.concatenate([before[-1:], lanes[:-1]])


@_compiles(shift_in, lambda before, lanes: lanes)
def _shift_in(call: _Call) -> Any:
    count = call.result.vector.count
    return call.shuffle(call.values[0], call.values[1], list(range(count - 1, 2 * count - 1)))


def widen(lanes: Lanes, half: int) -> Lanes:
    """The lower (0) or upper (1) half of unsigned 32-bit lanes, in 64 bits each."""
    return np.split(lanes, 2)[half].astype(np.uint64)


@_compiles(widen, lambda lanes, half: _LanesType(types.uint64))
def _widen(call: _Call) -> Any:
    lanes, count = call.values[0], call.result.vector.count
    low, high = (call.shuffle(lanes, lanes, list(range(at, at + count))) for at in (0, count))
    chosen = call.builder.select(call.cast(1, types.boolean), high, low)
    return call.builder.zext(chosen, call.result.vector)


def view(words: NDArray[np.uint64], start: int, size: int, dtype: type[Any]) -> NDArray[Any]:
    """A view of `size` elements of type `dtype`, beginning at words[start]."""
    array: NDArray[Any] = words[start:].view(dtype)
    return array[:size]


@_compiles(view, lambda words, start, size, dtype: types.Array(dtype.dtype, 1, "C"))
def _view(call: _Call) -> Any:
    builder, size = call.builder, call.cast(2)
    itemsize = _INT64(call.result.dtype.bitwidth // 8)
    words = builder.udiv(builder.add(builder.mul(size, itemsize), _INT64(7)), _INT64(8))
    data = call.address(words, call.context.get_data_type(call.result.dtype))
    array = call.context.make_array(call.result)(call.context, builder)
    call.context.populate_array(
        array, data=data, shape=[size], strides=[itemsize], itemsize=itemsize, meminfo=None
    )
    return array._getvalue()


def load_atomic(flags: NDArray[np.int64], index: int) -> int:
    """Read a value that another thread may write. LLVM would hoist a plain read out of its loop."""
    return int(flags[index])


@_compiles(load_atomic, lambda flags, index: types.int64)
def _load_atomic(call: _Call) -> Any:
    address = call.address(_INT64(1), _INT64)
    return call.builder.load_atomic(address, "monotonic", align=8)


def prefetch(array: NDArray[Any], index: Any) -> None:
    """Start loading array[index] into the cache. An index out of bounds does no harm."""


@_compiles(prefetch, lambda array, index: types.none)
def _prefetch(call: _Call) -> None:
    builder, to_read, keep_close, is_data = call.builder, *map(_INT32, (0, 3, 1))
    address = builder.gep(call.array().data, [call.cast(1)])
    arguments = [builder.bitcast(address, ir.IntType(8).as_pointer()), to_read, keep_close, is_data]
    kind = ir.FunctionType(ir.VoidType(), [one.type for one in arguments])
    builder.call(builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind), arguments)


@inlined
def fill(array: Any, value: int) -> None:
    """As the array's own method does, which takes four times as long to compile."""
    for position in range(len(array)):
        array[position] = value


def _compile_operator(instruction: str, *functions: Callable[..., Any]) -> None:
    def result(left: Any, right: Any) -> Any:
        return left if isinstance(left, _LanesType) else None

    def generate(*use: Any) -> Any:
        call = _Call(*use)
        is_vector = isinstance(call.types[1], _LanesType)
        right = call.values[1] if is_vector else call.broadcast(1, call.result)
        return getattr(call.builder, instruction)(call.values[0], right)

    for function in functions:
        type_callable(function)(lambda _: result)
        lower_builtin(function, _LanesType, types.Any)(generate)


_compile_operator("and_", operator.and_, operator.iand)
_compile_operator("or_", operator.or_, operator.ior)
_compile_operator("xor", operator.xor)
_compile_operator("add", operator.add, operator.iadd)
_compile_operator("shl", operator.lshift)
_compile_operator("lshr", operator.rshift)
