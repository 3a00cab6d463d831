"""LLVM optimises a module and turns it into object code for this processor."""

import sys
from collections.abc import Sequence
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from rumbo.core.collector import collector_paused
from rumbo.native.llvm.module import Module


def compile_source(sources: Sequence[str], exports: Sequence[str], prefix: str) -> bytes:
    """Object code in which each exported routine is a C function named `prefix + name`."""
    with collector_paused():
        text = Module(sources, exports, prefix).text()
    machine = _machine()
    # A context of its own gives back all of the module's memory, and shares nothing with Numba's.
    with llvm.create_context() as context, llvm.parse_assembly(text, context) as module:
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
        with builder, builder.getModulePassManager() as passes:
            passes.run(module, builder)
        return bytes(machine.emit_object(module))


@cache
def _machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.initialize_native_asmparser()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    # Windows has an older linker, which may put the code and its constants far apart.
    model = "jitdefault" if sys.platform == "win32" else "small"
    features = llvm.get_host_cpu_features().flatten()
    return target.create_target_machine(
        llvm.get_host_cpu_name(), features, opt=3, reloc="pic", codemodel=model, jit=True
    )
