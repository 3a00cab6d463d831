"""One search dominates another if every state that it expands, the other expands too."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import cache
from itertools import permutations
from typing import Any

from rumbo.analysis.contenders import Contender
from rumbo.core.freeze import freeze
from rumbo.engine.engine import Engine
from rumbo.engine.parts import outside
from rumbo.paths.depth_first.moves import LazyMoves
from rumbo.paths.problem import Problem
from rumbo.paths.run.setup import Setup
from rumbo.paths.search import Search
from rumbo.paths.space.base import Space

_UNLIMITED = {"compile": False, "max_seconds": None, "workers": None, "executor": None, "progress": None}


def dominance(problems: list[Problem], contenders: list[Contender]) -> list[tuple[str, str]]:
    """The pairs of which the first dominates the second on every problem. Each search is run again."""
    pairs = list(permutations([contender.name for contender in contenders], 2))
    for problem in problems:
        if pairs:
            expanded = {one.name: expanded_states(problem, one) for one in contenders}
            pairs = [(a, b) for a, b in pairs if expanded[a] <= expanded[b]]
    return pairs


def expanded_states(problem: Problem, contender: Contender) -> set[Any]:
    search = _NotingSearch(
        contender.version_of(problem), contender.strategy, **{**contender.options, **_UNLIMITED}
    )
    search.run()
    space = search.noting
    return {(problem.key if callable(problem.key) else freeze)(space.decode(s)) for s in space.noted.values()}


class _NotingSearch(Search):
    def _setup(self, engine: Engine, space: Space) -> Setup:
        setup = super()._setup(engine, space)
        self.noting: Any = _noting(setup.space, {})
        return replace(setup, space=self.noting)


def _noting(space: Space, noted: dict[Any, Any]) -> Space:
    changed: Any = copy(space)
    if not hasattr(space, "noted"):
        changed.__class__ = _noting_kind(changed.__class__)
    changed.noted = noted
    return changed


@cache
def _noting_kind(kind: Any) -> Any:
    class Noting(kind):
        @outside
        def edges(self, state: Any) -> Iterator[tuple[Any, Any, Any]]:
            self.noted[freeze(self.key(state))] = state
            return super().edges(state)

        def moves(self, *_: Any, **__: Any) -> LazyMoves:
            return LazyMoves(self)

        def backwards(self) -> Space:
            return _noting(super().backwards(), self.noted)

    return Noting
