"""What the command line shows while a search is long."""

from typing import Any, Self

from rumbo.cli.output import tell
from rumbo.core.progress import Bar

_LONG = 3  # seconds, after which compiling would have paid


class Watch(Bar):
    """A progress function for a `with` block: a bar on a terminal, and once, a word about --compile."""

    def __init__(self, suggest_compiling: bool = False):
        super().__init__()
        self.suggest_compiling = suggest_compiling

    def __call__(self, stats: Any) -> None:
        if self.suggest_compiling and stats.seconds > _LONG:
            self.suggest_compiling = False
            self.close()
            tell("This is taking a while: --compile usually runs it tens of times faster.")
        super().__call__(stats)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
