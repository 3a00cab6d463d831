"""The graph that `prepare`, `matrix` and `reach` work on."""

import os
from pathlib import Path

from rumbo.cli.options import Target
from rumbo.cli.output import tell
from rumbo.cli.readers.graph import read
from rumbo.core.errors import ProblemError, brief
from rumbo.spaces.graph import Graph


def read_map(target: Target, command: str, takes_start: bool = False) -> Graph:
    """Read the graph, and say how it was read. Only a command that `takes_start` asks a single query."""
    if target.goal is not None or (target.start is not None and not takes_start):
        raise ProblemError(
            f"--{'start' if target.goal is None else 'goal'} does not apply to rumbo {command}"
        )
    if not os.path.exists(target.name) or target.name.lower().endswith(".py"):
        raise ProblemError(f"rumbo {command} takes a graph's file, and {brief(target.name)} is none")
    graph = read(Path(target.name), target, for_one_query=takes_start)
    tell(f"{Path(target.name).name}: {graph.description}")
    return graph
