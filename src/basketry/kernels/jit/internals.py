"""All use of Numba's private modules. It buys speed, and changes nothing that a kernel means."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from typing import Any

import llvmlite.binding
import numba
from numba.core import codegen, compiler, ir, typed_passes, types
from numba.core.caching import FunctionCache
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, type_callable

from basketry.common.garbage import without_collection
from basketry.kernels.jit.caching import CACHE_ERRORS, announce_compiling, fingerprint

_OPTIONS = {"_nrt": False, "no_cfunc_wrapper": True}


def compile_kernel(function: Any, **options: Any) -> Any:
    dispatcher = numba.njit(pipeline_class=Pipeline, **options, **_OPTIONS)(function)
    with suppress(RuntimeError):  # With no writable folder or no sources, run uncached.
        dispatcher._cache = _Cache(function)
    return dispatcher


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba's cache, made to notice edited steps, to survive races and to load fast."""

    _cache_file: Any

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._sources = fingerprint()  # Now, since files may be edited before the first call.

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import all that it can compile, SciPy included. Kernels need none of it.
        with suppress(*CACHE_ERRORS):
            if (loaded := self._load_overload(signature, context)) is not None:
                return loaded
        announce_compiling()
        return None

    def save_overload(self, signature: Any, data: Any) -> None:
        with suppress(*CACHE_ERRORS):
            super().save_overload(signature, data)

    def _index_key(self, signature: Any, codegen: Any) -> str:
        key = repr((self._sources, str(signature), codegen.magic_tuple()))
        # Numba numbers a function's files through one index, which two processes can both
        # rewrite. With an index of its own for each variant, they can only write the same thing.
        name = f"{self._impl.filename_base}.{hashlib.sha256(key.encode()).hexdigest()[:16]}"
        self._cache_file = type(self._cache_file)(self._cache_path, name, self._sources)
        return key


class _Unoptimized(codegen.JITCodeLibrary):  # type: ignore[misc]
    """LLVM code that is only ever linked into kernels.

    Numba would optimise each step and generate its machine code, and then do both again in every
    caller up to the kernel. Leaving it all to the kernel halves the time to compile.
    """

    def _optimize_functions(self, module: Any) -> None:
        """Just enough to make the code small, since each caller copies it."""
        module.data_layout = self._codegen._data_layout
        passes = llvmlite.binding.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, self._codegen._pass_builder())

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def register_step(function: Any, **options: Any) -> None:
    @cache
    def compiled(*kinds: Any) -> Any:
        chosen = {**options, **_OPTIONS, "nopython": True, "no_cpython_wrapper": True}
        flags = cpu_target.options.parse_as_flags(compiler.Flags(), chosen)
        flags.no_compile = True
        contexts = cpu_target.typing_context, cpu_target.target_context
        library = _Unoptimized(cpu_target.target_context.codegen(), function.__name__)
        return compiler.compile_extra(
            *contexts, function, kinds, None, flags, {}, library, Pipeline
        )

    @wraps(function)
    def result_type(*kinds: Any) -> Any:
        return compiled(*kinds).signature.return_type

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        callee = compiled(*signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, signature, arguments)

    type_callable(function)(lambda _: result_type)
    lower_builtin(function, types.VarArg(types.Any))(call)


@register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndices(FunctionPass):  # type: ignore[misc]
    """A computed index never counts from the end, so spare it three instructions for that.

    A literal such as `[-1]`, a slice and a pair of indices keep their meaning. The bounds-checked
    tests fail on any other negative index, so kernels mean the same without this pass.
    """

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
    """Numba's own passes, and one more."""

    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_UnsignedIndices, typed_passes.NopythonRewrites)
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
