"""The options of a search as a caller sees them: each with its type and its meaning, for editors and help()."""

import inspect
import linecache
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Literal, Protocol, TypedDict, get_args

from rumbo.core.types import Cost
from rumbo.core.workers import AnyExecutor
from rumbo.engine.driver import Progress
from rumbo.engine.parts import Function
from rumbo.paths.node import Node
from rumbo.paths.options import Options
from rumbo.paths.strategy import Strategy


class UsersAgenda(Protocol):
    def add(self, nodes: list[Node], /) -> object: ...
    def take(self) -> Node | None: ...


StrategyLike = Strategy | type[Strategy] | str | UsersAgenda


class LimitOptions(TypedDict, total=False):
    max_expansions: int | None
    """Stop with the status "limit" after expanding so many nodes."""
    max_seconds: float | None
    """Stop with the status "limit" after searching for so long."""
    max_memory: int | None
    """Stop with the status "limit" once the process has grown by so many bytes. By default, most of what is free."""


class RunOptions(LimitOptions, total=False):
    max_cost: Cost
    """Consider only the paths that cost at most this."""
    compile: bool | None
    """By default a long search goes over to machine code. True insists, or raises CompileError. False forbids it."""
    progress: Progress
    """True shows a bar on a terminal. A function is called with the stats about ten times a second."""


class SerialOptions(RunOptions, total=False):
    max_depth: int | None
    """Consider only the paths of at most so many steps."""
    budget: Sequence[Cost | None] | None
    """With tuple costs, consider only the paths whose totals are at most these. None is no bound on that item."""
    prune: Literal["paths", "cycles", "none"] | None
    """Drop a path to a state reached before ("paths"), only one that returns to itself ("cycles"), or "none"."""
    ties: Literal["newest", "oldest"] | Callable[[Node], Any] | None
    """Which node goes first among equal values: the "newest", the "oldest", or the lowest by a function of it."""
    children: Literal["given", "reversed", "sorted"] | Callable[[Any], Any]
    """The order of successors: as "given", "reversed", "sorted", or sorted by a function of the state."""
    goal_test: Literal["taken", "generated"]
    """Test a node when it is "taken", or as soon as it is "generated", which may miss the cheapest path."""
    trace: bool
    """Record every step in the result's `trace`. A traced search is interpreted."""


class SearchOptions(SerialOptions, total=False):
    workers: int | None
    """Split the search among so many threads, or so many workers of the executor."""
    executor: AnyExecutor | None
    """Split it over this `concurrent.futures.Executor` or Dask client."""


def lists_options(function: Function) -> Function:
    """Spell out the function's `**options: Unpack[...]` in the signature and the docstring that help() shows."""
    signature = inspect.signature(function)
    *parameters, rest = signature.parameters.values()
    [options] = get_args(rest.annotation)
    lines = [inspect.cleandoc(function.__doc__ or ""), "", "Options:"]
    for name, annotation in options.__annotations__.items():
        default = getattr(Options, name)
        parameters.append(inspect.Parameter(name, rest.KEYWORD_ONLY, default=default, annotation=annotation))
        lines.append(f"    {name}: {_meaning(name)}")
    function.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    function.__doc__ = "\n".join(lines).strip()
    return function


@cache
def _meaning(option: str) -> str:
    """Editors read the docstring under an option, but Python does not keep it, so it is taken from this file."""
    source = "".join(linecache.getlines(__file__))  # It is empty in an installation of .pyc files alone.
    after_name = source.partition(f"\n    {option}: ")[2]
    return after_name.partition('"""')[2].partition('"""\n')[0]
