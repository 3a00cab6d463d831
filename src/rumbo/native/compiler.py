"""Numba turns low-level Python source into object code that runs without Numba.

The source is a module of routines. Each annotates its parameters and result with `int`, `float`, `bool`,
`None` or a `tuple[...]` of these, and may call any other and the `intrinsics`. A variable keeps one type.
The docstring "Rare." keeps a routine, and the code that calls it, out of the hot path's registers.
Nothing is allocated, counted or raised. All use of Numba's private API is in this file.
"""

import math
import typing
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import types
from numba.core import cgutils, codegen, compiler, typed_passes, untyped_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import PassManager
from numba.core.registry import cpu_target

from rumbo.core.collector import collector_paused
from rumbo.native.intrinsics import INTRINSICS, operation

_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, None: types.void}


def compile_source(source: str, exports: Sequence[str], prefix: str) -> bytes:
    """Object code in which each exported routine is a C function named `prefix + name`."""
    routines: dict[str, Any] = {}
    namespace = {"__name__": "rumbo_compiled", "math": math, "inf": math.inf, "nan": math.nan, **INTRINSICS}
    exec(compile(source, "<rumbo compiled source>", "exec", dont_inherit=True), namespace, routines)
    signatures = {name: _signature(routine) for name, routine in routines.items()}
    namespace.update({name: _by_name(prefix + name, signature) for name, signature in signatures.items()})
    with global_compiler_lock, _hurried(), collector_paused():
        library = _ObjectLibrary({prefix + name for name in exports})
        for name, routine in routines.items():
            _add_routine(library, prefix + name, routine, signatures[name])
        library.finalize()
    return library.object_code


@contextmanager
def _hurried() -> Iterator[None]:
    """Numba resolves each `a + b` anew, on every pass over a routine. Remembering takes off a third."""
    context = cpu_target.typing_context
    resolve, known = context.resolve_function_type, {}

    def remembered(function: Any, arguments: Any, keywords: Any) -> Any:
        if keywords:
            return resolve(function, arguments, keywords)
        key = function, *arguments
        if key not in known:
            known[key] = resolve(function, arguments, keywords)
        return known[key]

    context.resolve_function_type = remembered
    try:
        yield
    finally:
        del context.resolve_function_type


def _signature(routine: Callable[..., Any]) -> Any:
    def kind(annotation: Any) -> Any:
        if parts := typing.get_args(annotation):
            return types.Tuple([kind(part) for part in parts])
        return _SCALARS[annotation]

    kinds = {name: kind(annotation) for name, annotation in routine.__annotations__.items()}
    return kinds.pop("return")(*kinds.values())


def _declare(module: Any, symbol: str, signature: Any) -> Any:
    value_type = cpu_target.target_context.get_value_type
    shape = ir.FunctionType(value_type(signature.return_type), [value_type(kind) for kind in signature.args])
    return cgutils.get_or_insert_function(module, shape, symbol)


def _by_name(symbol: str, signature: Any) -> Any:
    """Routines call each other by symbol, so each is optimised once and any may recurse."""
    return operation(
        signature,
        lambda _, builder, *values: builder.call(_declare(builder.module, symbol, signature), values),
    )


def _add_routine(library: Any, symbol: str, routine: Callable[..., Any], signature: Any) -> None:
    flags: Any = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = True
    flags.nrt = False
    flags.error_model = "numpy"
    context = cpu_target.target_context
    arguments, returned = signature.args, signature.return_type
    described = compiler.compile_extra(
        cpu_target.typing_context, context, routine, arguments, returned, flags, {}, library, _ShortPipeline
    ).fndesc
    # Numba's own convention returns a status; this is the same routine as a C function.
    module = library.create_ir_module(symbol)
    outer = _declare(module, symbol, signature)
    if routine.__doc__ == "Rare.":
        outer.attributes.add("cold")
        outer.attributes.add("noinline")
    builder = ir.IRBuilder(outer.append_basic_block())
    inner = context.declare_function(module, described)
    builder.ret(context.call_conv.call_function(builder, inner, returned, arguments, outer.args)[1])
    library.add_ir_module(module)


class _ShortPipeline(compiler.CompilerBase):
    """Numba's passes without the rewrites and SSA, which this source has no use for."""

    def define_pipelines(self) -> list[Any]:
        passes = PassManager("rumbo")
        for step in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            typed_passes.NopythonTypeInference,
            typed_passes.IRLegalization,
            typed_passes.AnnotateTypes,
            typed_passes.NativeLowering,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(step, step.__name__)
        passes.finalize()
        return [passes]


class _ObjectLibrary(codegen.CPUCodeLibrary):
    """Optimises all the routines together, once, and keeps the object code instead of loading it."""

    object_code: bytes

    def __init__(self, exported: set[str]):
        super().__init__(cpu_target.target_context.codegen(), "rumbo")
        self._exported = exported

    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._final_module.data_layout

    def _optimize_final_module(self) -> None:
        for item in (*self._final_module.functions, *self._final_module.global_variables):
            if not item.is_declaration and item.name not in self._exported:
                item.linkage = "internal"
        self._machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
            llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten(), opt=3, reloc="pic", jit=True,
            codemodel="small",
        )  # fmt: skip
        builder = llvm.create_pass_builder(self._machine, llvm.create_pipeline_tuning_options(speed_level=3))
        builder.getModulePassManager().run(self._final_module, builder)

    def _finalize_final_module(self) -> None:
        self.object_code = self._machine.emit_object(self._final_module)
