"""Compiles into the cache in another process, while this one goes on searching.

A thread would not do. It would share the GIL with the search, LLVM would crash if the program ended under it, and
a fork would inherit its locks. The other process is never waited for. It ends by itself, usually within a second,
so even a short run leaves optimised code for the next.
"""

import atexit
import gc
import marshal
import os
import sys
import threading
import time
from collections.abc import Hashable
from contextlib import suppress
from typing import Any

from rumbo.core.cache import cache_folder
from rumbo.engine.parts import BUILDING

# A job that is already waiting is read first, since the search is held up until a long one has been read.
_START = """import marshal, sys
job = marshal.load(sys.stdin.buffer) if sys.argv[1] == "late" else None
sys.path += sys.argv[2:]
from rumbo.engine.native.background import serve
serve(job)"""
_SECONDS_TO_STAND_BY = 3
_MOST_AT_ONCE = 4
_processes: dict[Hashable, Any] = {}
_standing_by: list[Any] = []


def stand_by() -> None:
    """Start a process now, so that it has loaded LLVM by the time that it is given a job."""
    with BUILDING:
        if not _standing_by and (process := _spawn(early=True)) is not None:
            _standing_by.append(process)


def is_standing_by() -> bool:
    return bool(_standing_by)


def dismiss() -> None:
    """No job came for the process that was standing by."""
    if not _standing_by:
        return
    with BUILDING:
        while _standing_by:
            with _standing_by.pop() as process:  # which closes its pipe, and waits for its end
                process.kill()


def start(name: Hashable, job: tuple[Any, ...]) -> bool:
    """Have another process call `loader.compile_into_cache(*job)`. Gives False if none can, or one already has."""
    if name in _processes or not has_room():
        return False
    process = _standing_by.pop() if _standing_by else _spawn(early=False)
    if process is None:
        return False
    _processes[name] = process
    with suppress(OSError), process.stdin as pipe:  # If it has died, the code is compiled here in the end.
        pipe.write(marshal.dumps(job))
    return True


def is_compiling(name: Hashable) -> bool:
    return name in _processes and _processes[name].poll() is None


def wait_for(name: Hashable, seconds: float) -> None:
    deadline = time.perf_counter() + seconds
    while is_compiling(name) and time.perf_counter() < deadline:
        time.sleep(0.0005)


def has_room() -> bool:
    return sum(map(is_compiling, list(_processes))) < _MOST_AT_ONCE


def serve(job: Any) -> None:
    """What the other process does. With no job, it gets ready and then waits for one, which a search is waiting on."""
    gc.disable()
    if job is not None and hasattr(os, "nice"):
        os.nice(5)
    from rumbo.engine.native import loader
    from rumbo.engine.native.llvm import compiler

    if job is None:
        compiler.machine_for(optimised=False)
        giving_up = threading.Timer(_SECONDS_TO_STAND_BY, os._exit, [0])
        giving_up.start()
        job = marshal.load(sys.stdin.buffer)
        giving_up.cancel()
    loader.compile_into_cache(*job)
    os._exit(0)  # Tidying up would only keep the search waiting.


def _spawn(early: bool) -> Any:
    import subprocess

    if not _is_python(sys.executable):
        return None
    try:
        return subprocess.Popen(
            [sys.executable, "-S", "-P", "-c", _START, "early" if early else "late", *_import_path()],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=os.path.dirname(sys.executable),  # so that the user's folder can be deleted meanwhile
            env={**os.environ, "RUMBO_CACHE": os.path.abspath(cache_folder() or ""), "PYTHONPATH": ""},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (OSError, ValueError):
        return None


def _is_python(executable: str | None) -> bool:
    """A frozen or embedding program has itself as `sys.executable`, and must not be started again."""
    return not hasattr(sys, "frozen") and os.path.basename(executable or "").lower().startswith("python")


def _import_path() -> list[str]:
    own = os.path.dirname(os.path.dirname(sys.modules["rumbo"].__file__ or ""))
    return [os.path.abspath(folder) for folder in (own, *sys.path) if isinstance(folder, str)]


@atexit.register
def _let_go() -> None:
    dismiss()
    for process in _processes.values():
        process.returncode = 0  # Otherwise `subprocess` warns that it is still running.


def _leave_to_parent() -> None:
    """The process that stands by takes one job, and that from the process that started it."""
    while _standing_by:
        _processes[object()] = _standing_by.pop()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_to_parent)
