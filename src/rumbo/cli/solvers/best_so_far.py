"""A search that has an answer long before it has a proof, as one for a tour does, shows that answer as it goes."""

import math
import textwrap
from dataclasses import replace
from functools import cache
from typing import Any

from rumbo.cli.output import INTERRUPT, tell
from rumbo.cli.progress import Watch
from rumbo.core.text import label, number
from rumbo.paths.result import Result
from rumbo.paths.run.findings import KnowsSolution
from rumbo.paths.search import Search, search
from rumbo.paths.space.base import Route

_EVERY = 1  # seconds, before the first report and between two
_WIDTH = 300
_IN_HASTE = 0.1  # seconds


def search_showing_best(problem: Any, strategy: Any, options: dict[str, Any], watch: Watch) -> Result:
    """As `search`, but Ctrl-C gives the best answer so far, with the reason INTERRUPT."""
    running: Search | None = None
    shown_cost, shown_at = math.inf, 0.0

    @cache
    def first_answer() -> Route | None:
        """The one that the space has before any search. It may lie outside a limit on cost or depth."""
        assert running is not None
        space, is_bounded = running.procedure.setup.space, bool(options.keys() & {"max_cost", "max_depth"})
        return space.known_solution() if isinstance(space, KnowsSolution) and not is_bounded else None

    def report(stats: Any) -> None:
        nonlocal shown_cost, shown_at
        if running is not None and stats.seconds >= shown_at + _EVERY:
            best = running.findings.best or first_answer()
            if best is not None and best.costs[-1] < shown_cost:
                shown_cost, shown_at = best.costs[-1], stats.seconds
                route = textwrap.shorten(" → ".join(map(label, best.states)), _WIDTH, placeholder=" …")
                watch.close()
                tell(f"best so far, which Ctrl-C prints in full: cost {number(shown_cost)}: {route}")
        watch(stats)

    try:
        running = Search(problem, strategy, **{**options, "progress": report})
        return running.run()
    except KeyboardInterrupt:
        if running is not None:
            result = running.run(max_seconds=0)
        else:  # the first tour was still being improved, and a short limit gives a plainer one
            hurried: dict[str, Any] = {**options, "max_seconds": _IN_HASTE, "progress": None}
            result = search(problem, strategy, **hurried)
        if not result:
            raise
        return replace(result, reason=INTERRUPT)
