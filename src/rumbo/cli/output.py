"""Results go to standard output, and everything else to standard error."""

import json
import sys
from typing import Any

from rumbo.core.text import visible

EXIT_STATUS = {"solved": 0, "unsolvable": 1, "limit": 3, "gave_up": 3}
BAD_INPUT, CRASHED, INTERRUPTED, BROKEN_PIPE = 2, 4, 130, 141


def say(text: str = "") -> None:
    print("\n".join(map(visible, text.split("\n"))))


def tell(text: str) -> None:
    print("\n".join(map(visible, text.split("\n"))), file=sys.stderr)


def say_json(data: Any) -> None:
    print(json.dumps(data, allow_nan=False), flush=True)


def option_name(reason: str) -> str:
    """A limit as the command line spells it."""
    return reason.replace("max_", "--max-")
