"""Status 1 says that there is proven to be no solution, so nothing else may end the command with it.

Python ends with 1 after an uncaught exception, Click after a closed pipe, and C libraries such as Graphviz and
OpenBLAS call exit(1) when they run out of memory.
"""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from rumbo.cli.output import CRASHED

_ENDED_EARLY = b"error: a library ended the process before there was an answer\n"


@contextmanager
def others_exit_as_crashed() -> Iterator[None]:
    """Within it, `os._exit` and C's `exit` give the status of a crash."""
    process, exit_now, watching = os.getpid(), os._exit, True

    def crash(_: object = None) -> None:
        if watching and os.getpid() == process:  # a forked worker has statuses of its own
            try:
                os.write(2, _ENDED_EARLY)
            finally:
                exit_now(CRASHED)

    def exit_as_crashed(status: int) -> NoReturn:
        crash()
        exit_now(status)

    # The handler must be gone before Python shuts down, and only glibc is known to let one be taken back.
    libc: Any = ctypes.CDLL(None) if sys.platform == "linux" else None
    is_glibc = hasattr(libc, "gnu_get_libc_version")
    handler = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(crash)
    if is_glibc:
        libc.__cxa_atexit(handler, None, handler)  # the last argument is the name to take it back by
    os._exit = exit_as_crashed
    try:
        yield
    finally:
        os._exit, watching = exit_now, False
        if is_glibc:
            libc.__cxa_finalize(handler)
