"""LLVM optimises a module and turns it into object code for this processor."""

import sys
from collections.abc import Sequence
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from rumbo.core.system.collector import collector_paused
from rumbo.engine.native.llvm.module import Module


def compile_source(sources: Sequence[str], exports: Sequence[str], optimised: bool) -> bytes:
    """Object code in which each exported routine is a C function, with `rumbo_` before its name."""
    with collector_paused():
        text = Module(sources, exports, optimised).text()
    machine = machine_for(optimised)
    # A context of its own gives back all of the module's memory, and shares nothing with Numba's.
    with llvm.create_context() as context, llvm.parse_assembly(text, context) as module:
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
        with builder, builder.getModulePassManager() if optimised else _quick_passes() as passes:
            passes.run(module, builder)
        return bytes(machine.emit_object(module))


def _quick_passes() -> Any:
    """These take a twentieth of the time that LLVM's lowest level does, and give nine tenths of its speed."""
    passes = llvm.create_new_module_pass_manager()
    if not hasattr(passes, "add_sroa_pass"):  # Before version 0.45, llvmlite offers only whole levels.
        builder = llvm.create_pass_builder(
            machine_for(False), llvm.create_pipeline_tuning_options(speed_level=1)
        )
        return builder.getModulePassManager()
    passes.add_always_inliner_pass()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    return passes


@cache
def machine_for(optimised: bool) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.initialize_native_asmparser()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    # Windows has an older linker, which may put the code and its constants far apart.
    model = "jitdefault" if sys.platform == "win32" else "small"
    features = llvm.get_host_cpu_features().flatten()
    return target.create_target_machine(
        llvm.get_host_cpu_name(), features, opt=3 if optimised else 1, reloc="pic", codemodel=model, jit=True
    )
