"""One search for a path, with what its pictures have in common."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.freeze import freeze
from rumbo.paths.node import Node
from rumbo.paths.result import Result
from rumbo.paths.trace import Trace
from rumbo.show.timeline import Timeline
from rumbo.show.words import counted, headline, namer

_STRENGTH = {"pruned": 0, "open": 1, "partly": 2, "closed": 3}


class Run:
    def __init__(self, thing: Result | Trace):
        self.result = thing if isinstance(thing, Result) else None
        self.trace = thing.trace if isinstance(thing, Result) else thing
        self.problem: Any = self.result.problem if self.result is not None else None
        self.path: list[Any] = (self.result.path if self.result is not None else None) or []
        self.name = namer(self.problem)
        self.title = headline(thing) if isinstance(thing, Result) else counted(len(thing), "step")

    @cached_property
    def timeline(self) -> Timeline:
        if self.trace is None:
            raise ProblemError("this is drawn from the trace: search with trace=True")
        return Timeline(self.trace)

    def key(self, state: Any) -> Hashable:
        """The state's key, which is equal for states that count as one."""
        key = getattr(self.problem, "key", None)
        if key is not None:
            return key[state] if isinstance(key, Mapping) else key(state)
        return state if self.problem is not None else freeze(state)

    @cached_property
    def solution(self) -> list[Node]:
        """The nodes of the path that was found. After a search from both ends, they come from both trees."""
        if not self.path or self.result is None:
            return []
        keys = list(map(self.key, self.path))
        timeline = self.timeline
        ahead = self._following(keys)
        behind = self._following(keys[::-1]) if any(step.backward for step in timeline.steps) else {}

        def fit(node: Node) -> tuple[int, bool, bool, int]:
            return node.depth, node.g == self.result.cost, node in timeline.taken, timeline.joined[node]  # type: ignore[union-attr]

        ends = [max(side, key=fit) for side in (ahead, behind) if side]
        if not behind and ends and ends[0].depth < len(keys) - 1:  # a node of a grid may jump many cells
            ends = [node for node in timeline.taken if self.key(node.state) == keys[-1]][-1:] or ends
        return [node for end in ends for node in end.lineage()]

    def _following(self, keys: list[Hashable]) -> dict[Node, None]:
        """The nodes whose path is a beginning of the path with these keys."""
        found: dict[Node, None] = {}
        for node in self.timeline.joined:
            follows = node.depth < len(keys) and (node.parent is None or node.parent in found)
            if follows and self.key(node.state) == keys[node.depth]:
                found[node] = None
        return found

    @cached_property
    def statuses(self) -> dict[Hashable, str]:
        """For the key of each state that was reached, the most advanced status of any of its nodes."""
        found: dict[Hashable, str] = {}
        if self.trace is not None:
            for node in self.timeline.joined:
                key, status = self.key(node.state), self.timeline.status(node)
                if _STRENGTH[status] >= _STRENGTH[found.get(key, "pruned")]:
                    found[key] = status
        return found
