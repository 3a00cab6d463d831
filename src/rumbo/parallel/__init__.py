"""Splits work into short tasks, for threads or for any `concurrent.futures.Executor`."""

from importlib import import_module
from typing import Any

_HOMES = {
    "Crew": "crew",
    "Site": "site",
    "WorkersLost": "crew",
    "count_solutions": "counting",
    "search_many": "batch",
    "split_procedure": "splitting",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
