"""How kernels are compiled.

Kernels never allocate: their Python callers hand them every array. That lets them run without
reference counting, which is faster to compile and to run. So a kernel or step cannot return a
bare array (a tuple of views is fine), or assign one slice to another.

A kernel returns only numbers, or a plain tuple of them. To return a named tuple Numba runs Python
code, and crashes if Ctrl-C arrives there.
"""

import contextlib
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar, cast

import llvmlite.binding
import numba
from numba.core import codegen, compiler
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, type_callable

from basketry.kernels.jit.caching import KernelCache
from basketry.kernels.jit.pipeline import Pipeline

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    dispatcher = numba.njit(nogil=True, pipeline_class=Pipeline, **_OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # With no writable folder or no sources, run uncached.
        dispatcher._cache = KernelCache(function)
    return cast(Function, dispatcher)


def step(function: Function) -> Function:
    """Let kernels call a function."""
    return _register(function, forceinline=False)


def inlined(function: Function) -> Function:
    """A step in a hot loop, where a call would cost more than the work."""
    return _register(function, forceinline=True)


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


def _register(function: Function, forceinline: bool) -> Function:
    @cache
    def compiled(*types: Any) -> Any:
        options = {
            **_OPTIONS,
            "nopython": True,
            "no_cpython_wrapper": True,
            "forceinline": forceinline,
        }
        flags = cpu_target.options.parse_as_flags(compiler.Flags(), options)
        flags.no_compile = True
        contexts = cpu_target.typing_context, cpu_target.target_context
        library = _Unoptimized(cpu_target.target_context.codegen(), function.__name__)
        return compiler.compile_extra(
            *contexts, function, types, None, flags, {}, library, Pipeline
        )

    @wraps(function)
    def result_type(*types: Any) -> Any:
        return compiled(*types).signature.return_type

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        callee = compiled(*signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, signature, arguments)

    type_callable(function)(lambda _: result_type)
    lower_builtin(function, numba.types.VarArg(numba.types.Any))(call)
    return function
