"""Makes standard output and standard error behave alike on every platform."""

import errno
import io
import os
import sys
from typing import Any


def prepare_streams() -> None:
    """Files and pipes get UTF-8, as Rumbo and Python read it, and a terminal gets what it can show."""
    if sys.platform == "win32" and isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        pipe = _WindowsPipe(sys.stdout.fileno(), "w", closefd=False)
        unbuffered = sys.stdout.write_through  # as under `python -u`
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(pipe), sys.stdout.encoding, line_buffering=unbuffered)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            keeps_encoding = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if keeps_encoding else "utf-8", errors="backslashreplace")


class _WindowsPipe(io.FileIO):
    """Windows reports a closed pipe as an invalid argument, which only the writer can tell from other errors."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
            raise
