"""Puts object code into this process's memory."""

import mmap
import sys
from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from rumbo.engine.native.c_library import pinned_addresses

_linked: list[
    Any
] = []  # Code is unloaded when its last reference goes, and a thread may still be running it.
_numbers = count()


def link(code: bytes, symbols: Sequence[str]) -> list[int]:
    """The address of each symbol."""
    builder = llvm.JITLibraryBuilder().add_object_img(code).add_current_process()
    for function, address in pinned_addresses().items():
        builder.import_symbol(function, address)
    for symbol in symbols:
        builder.export_symbol(symbol)
    _linked.append(library := builder.link(_linker(), f"rumbo{next(_numbers)}"))
    return [library[symbol] for symbol in symbols]


def check_machine() -> None:
    """Raise OSError or RuntimeError if code cannot be loaded here, before any search depends on it."""
    if sys.platform == "linux":
        # SELinux and systemd can forbid a process to run what it wrote, and LLVM would then abort the process.
        anything = mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC
        mmap.mmap(-1, mmap.PAGESIZE, flags=mmap.MAP_PRIVATE, prot=anything).close()
    _linker()


def target() -> tuple[str, ...]:
    """The version of LLVM, and the processor that it makes code for."""
    features = llvm.get_host_cpu_features().flatten()
    return llvmlite.__version__, llvm.get_process_triple(), llvm.get_host_cpu_name(), features


@cache
def _linker() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    # llvmlite has no JITLink on Windows.
    return llvm.create_lljit_compiler(use_jit_link=sys.platform != "win32", suppress_errors=True)
