"""Numba's passes that kernels need, and one more: a computed index never counts from the end.

Checking each signed index for that costs three instructions at every access. A literal such as
`[-1]`, a slice and a pair of indices keep their meaning. The bounds-checked tests fail on any other
negative index.
"""

from collections.abc import Callable
from typing import Any

from numba.core import compiler, ir, typed_passes, types, untyped_passes
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass

from basketry.common.garbage import without_collection


@register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndices(FunctionPass):  # type: ignore[misc]
    _name = "basketry_unsigned_indices"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for use, signature in list(state.calltypes.items()):
            if isinstance(use, ir.SetItem) or getattr(use, "op", None) == "getitem":
                array, index, *value = signature.args
                if isinstance(array, types.Array) and isinstance(index, types.Integer):
                    del state.calltypes[use]
                    state.calltypes[use] = signature.replace(args=(array, types.uintp, *value))
        return True


class Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    """No passes for closures, generators or array expressions: a tenth less time to compile."""

    def define_pipelines(self) -> list[Any]:
        passes = PassManager("basketry")
        for one in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.GenericRewrites,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            _UnsignedIndices,
            typed_passes.IRLegalization,
            typed_passes.AnnotateTypes,
            typed_passes.NativeLowering,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(one)
        passes.finalize()
        return [passes]

    def compile_extra(self, function: Any) -> Any:
        with without_collection():
            return _with_deep_stack(super().compile_extra, function)


def _with_deep_stack(call: Callable[[Any], Any], argument: Any) -> Any:
    """CPython maps a small block of stack at each call past the last, and unmaps it on return.

    Compiling crosses such edges so often that it takes a tenth of the time. A huge frame gets a
    block with room to spare.
    """
    return call(argument)


_with_deep_stack.__code__ = _with_deep_stack.__code__.replace(co_stacksize=1 << 14)
