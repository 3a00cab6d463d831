"""Ready-made problems: puzzles, graphs, grids, tours and games."""

from importlib import import_module
from typing import Any

_HOMES = {
    "tiles": "sliding_tiles",
    "graph": "Graph read_graph",
    "grid": "Grid Scenario read_grid read_scenarios",
    "tsp": "read_tsp",
    "connect4": "connect_four",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'rumbo.spaces' has no attribute {name!r}")
    return getattr(import_module(f"rumbo.spaces.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
