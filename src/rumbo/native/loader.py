"""From low-level source to the addresses of its routines, through the cache on disk."""

import hashlib
import mmap
import sys
import threading
from collections.abc import Sequence
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from rumbo.core.cache import recall, remember
from rumbo.native.c_library import pinned_addresses

_lock = threading.Lock()
_libraries: dict[str, Any] = {}  # a library's code is unloaded when its last reference goes
may_compile = ContextVar("may_compile", default=True)


class NotCached(Exception):
    """The code would have to be compiled, and `may_compile` is off."""


def load(sources: Sequence[str], exports: Sequence[str]) -> dict[str, int]:
    """The address of each exported routine, for `ctypes` or the `call` intrinsic."""
    name = _name(sources, exports)
    with _lock:
        if name not in _libraries:
            _libraries[name] = _link(name, _object_code(name, sources, exports), exports)
    return {export: _libraries[name][name + export] for export in exports}


def check_machine() -> None:
    """Raise OSError or RuntimeError if code cannot be loaded here, before any search depends on it."""
    if sys.platform == "linux":
        # SELinux and systemd can forbid a process to run what it wrote, and LLVM would then abort the process.
        anything = mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC
        mmap.mmap(-1, mmap.PAGESIZE, flags=mmap.MAP_PRIVATE, prot=anything).close()
    load(["def probe() -> int:\n    return 0"], ["probe"])


def _name(sources: Sequence[str], exports: Sequence[str]) -> str:
    return (
        "r" + hashlib.blake2b(repr((_toolchain(), *sources, *exports)).encode(), digest_size=16).hexdigest()
    )


def _object_code(name: str, sources: Sequence[str], exports: Sequence[str]) -> bytes:
    if (stored := recall(f"code/{name}")) is not None:
        return bytes(stored)
    if not may_compile.get():
        raise NotCached
    from rumbo.native.llvm.compiler import compile_source

    code = compile_source(sources, exports, prefix=name)
    remember(f"code/{name}", code)
    return code


def _link(name: str, code: bytes, exports: Sequence[str]) -> Any:
    builder = llvm.JITLibraryBuilder().add_object_img(code).add_current_process()
    for function, address in pinned_addresses().items():
        builder.import_symbol(function, address)
    for export in exports:
        builder.export_symbol(name + export)
    return builder.link(_linker(), name)


@cache
def _linker() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    # llvmlite has no JITLink on Windows.
    return llvm.create_lljit_compiler(use_jit_link=sys.platform != "win32", suppress_errors=True)


@cache
def _toolchain() -> str:
    """All that object code depends on beside its source."""
    ours = [file.read_bytes() for file in sorted(Path(__file__).with_name("llvm").glob("*.py*"))]
    processor = llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    return hashlib.blake2b(repr((ours, processor, llvmlite.__version__)).encode()).hexdigest()
