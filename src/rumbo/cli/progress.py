"""What the command line shows while a search is long."""

from typing import Any, Self

from rumbo.cli.output import tell
from rumbo.core.progress import Bar
from rumbo.core.text import visible

_LONG = 1  # seconds, after which machine code would have been noticeably faster


class Watch(Bar):
    """A progress function for a `with` block: a bar on a terminal, and once, why a long search is interpreted."""

    _has_told_why = False

    def __call__(self, stats: Any) -> None:
        if stats.why_interpreted and stats.seconds > _LONG and not self._has_told_why:
            self._has_told_why = True
            self.close()
            tell(visible(f"Not compiled, and so slower: {stats.why_interpreted}"))
        super().__call__(stats)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
