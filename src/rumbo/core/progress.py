"""The live bar on standard error."""

import sys
from typing import Any

_AFTER = 0.5  # seconds of work before anything is shown


class Bar:
    """A progress function that shows the stats' counts, on a terminal or in a notebook."""

    leaves_data_alone = True

    def __init__(self, title: str = "searching") -> None:
        self.title = title
        self._live: Any = None

    def __call__(self, stats: Any) -> None:
        if stats.seconds < _AFTER or not (sys.stderr.isatty() or "ipykernel" in sys.modules):
            return
        if self._live is None:
            self._start()
        noun = "expanded" if hasattr(stats, "expanded") else "visited"
        count = getattr(stats, noun)
        text = f"{count:,} {noun}, {count / stats.seconds:,.0f} a second, {stats.seconds:.0f} s"
        self._live.update(self._task, description=text, refresh=True)

    def _start(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn

        columns = (
            TextColumn(self.title, markup=False),
            BarColumn(bar_width=20),
            TextColumn("{task.description}"),
        )
        self._live = Progress(
            *columns, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
        )
        self._task = self._live.add_task("", total=None)
        self._live.start()

    def close(self) -> None:
        if self._live is not None:
            self._live.stop()
            self._live = None
