"""Compiles into the cache in another process, while this one goes on searching.

A thread would not do. It would share the GIL with the search, LLVM would crash if the program ended under it, and
a fork would inherit its locks. The other process is never waited for. It ends by itself, usually within a second,
so even a short run leaves optimised code for the next.
"""

import atexit
import marshal
import os
import sys
from collections.abc import Sequence
from typing import Any

from rumbo.core.cache import cache_folder, is_stored, remember

# The job is read before anything else is imported, so that writing it never holds the search up.
_START = """import marshal, sys
path, job = marshal.loads(sys.stdin.buffer.read())
sys.path += path
from rumbo.engine.native.background import serve
serve(*job)"""
_MOST_AT_ONCE = 4
_processes: dict[str, Any] = {}


def start(name: str, witness: str, sources: Sequence[str], exports: Sequence[str], optimised: bool) -> bool:
    """Begin to compile what is to be stored as `name`. Gives False if no other process can do that.

    `witness` is a name that is in the cache already, which shows that the cache can be written.
    """
    import subprocess

    if name in _processes or not _is_python(sys.executable) or not is_stored(witness):
        return False
    job = name, witness, list(sources), list(exports), optimised
    try:
        process = _processes[name] = subprocess.Popen(
            [sys.executable, "-S", "-P", "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=os.path.dirname(sys.executable),  # so that the user's folder can be deleted meanwhile
            env={**os.environ, "RUMBO_CACHE": os.path.abspath(cache_folder() or ""), "PYTHONPATH": ""},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        with process.stdin as pipe:  # type: ignore[union-attr]
            pipe.write(marshal.dumps((_import_path(), job)))
    except OSError:
        return False
    return True


def is_compiling(name: str) -> bool:
    return name in _processes and _processes[name].poll() is None


def has_room() -> bool:
    return sum(map(is_compiling, list(_processes))) < _MOST_AT_ONCE


def serve(name: str, witness: str, sources: list[str], exports: list[str], optimised: bool) -> None:
    """What the other process does."""
    if hasattr(os, "nice"):
        os.nice(5)
    from rumbo.engine.native.llvm.compiler import compile_source

    code = compile_source(sources, exports, optimised)
    if is_stored(witness):  # A cache that was cleared or deleted meanwhile stays so.
        remember(name, code)


def _is_python(executable: str | None) -> bool:
    """A frozen or embedding program has itself as `sys.executable`, and must not be started again."""
    return not hasattr(sys, "frozen") and os.path.basename(executable or "").lower().startswith("python")


def _import_path() -> list[str]:
    own = os.path.dirname(os.path.dirname(sys.modules["rumbo"].__file__ or ""))
    return [os.path.abspath(folder) for folder in (own, *sys.path) if isinstance(folder, str)]


@atexit.register
def _let_go() -> None:
    for process in _processes.values():
        process.returncode = 0  # Otherwise `subprocess` warns that it is still running.
