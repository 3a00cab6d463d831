"""How fast this machine searches a problem, and what a stored node costs: measured by short runs."""

import tracemalloc
from dataclasses import dataclass
from typing import Any

from rumbo.core.status import Stats
from rumbo.core.system import memory
from rumbo.paths.problem import Problem
from rumbo.paths.search import Search

_TRIAL = 0.3  # seconds
_MOST_REPEATS = 20
_WEIGHED = 5000  # expansions, interpreted
_ENOUGH_FOR_THE_PROCESS = 200_000  # nodes, whose room shows above the noise in the size of the process


@dataclass(frozen=True)
class Rates:
    states_per_second: float
    """New states that breadth-first search reaches."""
    nodes_per_second: float
    """Nodes that the depth-first loop visits."""
    bytes_per_state: float
    compiled: bool


def measure(problem: Problem, compiled: bool, prune: str) -> Rates:
    search = Search(problem, "bfs", compile=compiled)
    before = memory.resident()
    stored = _stored(search.run(max_seconds=_TRIAL).stats)
    grown = memory.resident() - before
    del search
    shows = compiled and stored > _ENOUGH_FOR_THE_PROCESS and grown > 8 * stored
    broad, deep = (
        _best(problem, "bfs", compile=compiled),
        _best(problem, "ids", compile=compiled, prune=prune),
    )
    return Rates(
        _stored(broad) / broad.seconds,
        max(1, deep.tested) / deep.seconds,
        grown / stored if shows else _traced_bytes(problem, compiled),
        compiled,
    )


def _best(problem: Problem, strategy: str, **options: Any) -> Stats:
    """The stats of the fastest run. A search that ends at once is repeated, since its first run mostly warms up."""
    runs: list[Stats] = []
    while len(runs) < _MOST_REPEATS and sum(run.seconds for run in runs) < _TRIAL:
        runs.append(Search(problem, strategy, **options).run(max_seconds=_TRIAL).stats)
    return max(runs, key=lambda run: run.generated / run.seconds)


def _traced_bytes(problem: Problem, compiled: bool) -> float:
    search = Search(problem, "bfs", compile=compiled)
    tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        before = tracemalloc.get_traced_memory()[0]
        search.run(max_expansions=_WEIGHED, max_seconds=2 * _TRIAL)
        return max(0, tracemalloc.get_traced_memory()[0] - before) / _stored(search.stats())
    finally:
        if not tracing:
            tracemalloc.stop()


def _stored(stats: Stats) -> int:
    return max(1, stats.tested + stats.peak_agenda - 1)
