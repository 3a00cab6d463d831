"""Results go to standard output, and everything else to standard error."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rumbo.core.text import visible

EXIT_STATUS = {"solved": 0, "unsolvable": 1, "limit": 3, "gave_up": 3}
BAD_INPUT, CRASHED, INTERRUPTED, BROKEN_PIPE = 2, 4, 130, 141
INTERRUPT = "Ctrl-C"  # the reason of a result that it cut short


def say(text: str = "") -> None:
    print("\n".join(map(visible, text.split("\n"))))


def tell(text: str) -> None:
    print("\n".join(map(visible, text.split("\n"))), file=sys.stderr)


def say_json(data: Any) -> None:
    import json

    print(json.dumps(data, allow_nan=False), flush=True)


def option_name(reason: str) -> str:
    """A limit as the command line spells it."""
    return reason.replace("max_", "--max-").replace("budget", "--budget")


@contextmanager
def without_font_warnings() -> Iterator[None]:
    """Graphviz's own Fontconfig complains on standard error of each setting that is newer than itself."""
    kept, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)
