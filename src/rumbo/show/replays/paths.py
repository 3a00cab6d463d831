"""What the replay page holds of a search for a path: columns of integers, which assets/search.js reads."""

import base64
from collections import Counter
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from rumbo.core.text import label
from rumbo.paths.node import Node
from rumbo.show import style
from rumbo.show.pictures.graphs import StateGraph
from rumbo.show.pictures.pictures import chosen, is_listed, kinds_of
from rumbo.show.replays.packing import (
    NONE,
    Data,
    Numbering,
    checked_length,
    differences,
    live_svg,
    packed,
    page_text,
)
from rumbo.show.replays.script import Card, Script
from rumbo.show.run import Run
from rumbo.show.timeline import f_of
from rumbo.show.words import counted, failure, figure, one_line, verdict

if TYPE_CHECKING:
    from rumbo.show.pictures.terrain import Terrain

_MOST_REFUSED = 20_000  # past this, refused successors are counted and not named


def path_replays(runs: list[Run], kind: str | None, room: int, pruned: bool) -> list[Data]:
    for run in runs:
        checked_length(len(run.timeline.steps), run.title)
    terrains: dict[int, Terrain] = {}  # one for each problem, so that its searches are seen at one scale
    recordings = []
    for run in runs:
        kinds = _views_of(run.problem, kind)
        if not run.timeline.steps:
            recordings.append(_without_steps(run).data(room))
            continue
        recording, views = _Replay(run), []
        for one in kinds:
            if one == "map":
                if id(run.problem) not in terrains:
                    terrains[id(run.problem)] = _terrain(run.problem, runs)
                views.append(recording.map_view(terrains[id(run.problem)]))
            elif one == "graph":
                views.append(recording.graph_view(room))
            else:
                views.append({"kind": "tree", "room": room, "refused": pruned})
        recordings.append({**recording.data(), "views": views})
    return recordings


def _without_steps(run: Run) -> Script:
    """A search that ended before it took a node still has a start to show, and an outcome."""
    script = Script(run.title, {"current": "the start"}, ["state"])
    script.outcome = _outcome(run)
    start = "?" if run.problem is None else run.name(run.problem.start)
    script.step(start)
    script.add(start, None, Card("open", state=start, cells=[start]))
    script.say("No node was taken. The start is", start)
    return script


def _outcome(run: Run) -> str:
    if run.result is None:
        return "The trace ends here."
    if not run.path:
        return failure(run.result, "path")
    names = [run.name(state) for state in run.path[:50]]
    route = " → ".join(map(one_line, names))
    is_short = len(run.path) <= 50 and len(route) <= 120 and not any("\n" in name for name in names)
    stopped = f"; stopped by {run.result.reason}" if run.result.reason else ""
    return f"Solved: {route if is_short else counted(len(run.path) - 1, 'move')}; {verdict(run.result)}{stopped}."


def _views_of(problem: Any, first: str | None) -> list[str]:
    kinds = [kind for kind in kinds_of(problem) if kind in ("map", "tree", "graph")]
    first = chosen(first, kinds)
    has_graph = is_listed(problem) and kinds[0] != "map"
    return [first, *(kind for kind in kinds if kind != first and (kind != "graph" or has_graph))]


def _terrain(problem: Any, runs: list[Run]) -> "Terrain":
    from rumbo.show.pictures.maps import reached
    from rumbo.show.pictures.terrain import terrain_of

    return terrain_of(problem, [state for run in runs if run.problem is problem for state in reached(run)])


class _Replay:
    def __init__(self, run: Run):
        self.run, self.timeline = run, run.timeline
        timeline = self.timeline
        names_all = timeline.refused <= _MOST_REFUSED
        self.born: dict[Node, int] = {}
        self.unnamed: Counter[int] = Counter()
        for at, step in enumerate(timeline.steps):
            for node in (*step.entered, step.node, *step.added):
                self.born.setdefault(node, at)
            for node in step.dropped:
                if names_all:
                    self.born.setdefault(node, at)
                elif node not in self.born:
                    self.unnamed[at] += 1
        self.numbers = {node: at for at, node in enumerate(self.born)}
        self.texts, self.keys = Numbering(), Numbering()
        self.states: list[Any] = []
        self.terrain: Terrain | None = None

    def state_number(self, state: Any) -> int:
        number = self.keys[self.run.key(state)]
        if number == len(self.states):
            self.states.append(state)
        return number

    def data(self) -> Data:
        run, timeline, nodes, texts = self.run, self.timeline, self.born, self.texts
        written = lru_cache(None, typed=True)(lambda value: texts[figure(value)])
        columns: dict[str, list[int]] = {
            "state": [self.state_number(node.state) for node in nodes],
            "parent": [self.numbers.get(node.parent, NONE) for node in nodes],  # type: ignore[arg-type]
            "born": list(nodes.values()),
            "joined": [timeline.joined.get(node, NONE) for node in nodes],
            "dropped": [timeline.dropped.get(node, NONE) for node in nodes],
            "why": [texts[node.why or ""] for node in nodes],
            "action": [texts["" if node.action is None else label(node.action)] for node in nodes],
            "backward": [node in timeline.from_goal for node in nodes],
        }
        figures = {"g": [written(node.g) for node in nodes]}
        if timeline.informed:
            figures |= {
                "h": [written(node.h) for node in nodes],
                "f": [written(f_of(node)) for node in nodes],
            }
        if timeline.own_values:
            figures["value"] = [texts[one_line(figure(node.value))] for node in nodes]
        steps: dict[str, list[int]] = {
            "node": [self.numbers[step.node] for step in timeline.steps],
            "partly": [step.expanded and not step.finished for step in timeline.steps],
            "bound": [written(step.bound) for step in timeline.steps],
            "unnamed": [self.unnamed[at] for at in range(len(timeline.steps))],
        }
        path = list(map(self.state_number, run.path))
        states = {"name": [texts[run.name(state)] for state in self.states]}
        if self.terrain is not None:
            states["x"], states["y"] = self.terrain.place(self.states).T.tolist()
        shown = ["open", "partly", "closed"] if any(steps["partly"]) else ["open", "closed"]
        if timeline.dropped:
            shown.append("pruned")
        if path:
            shown.append("solution")
        return {
            "title": run.title,
            "outcome": _outcome(run),
            "legend": {
                "current": "taken now",
                **{k: style.NAMES.get(k, k) for k in shown},
            },
            "nodes": packed(**columns, **figures),
            "steps": packed(**steps),
            "states": packed(**states),
            "inOrder": differences(self.numbers[node] for node in timeline.in_order),
            "columns": list(figures),
            "solution": [self.numbers[node] for node in run.solution],
            "path": path,
            "twoSided": bool(timeline.from_goal),
            "texts": list(map(page_text, texts)),
        }

    def graph_view(self, room: int) -> Data:
        graph = StateGraph(self.run, room)
        return {
            "kind": "graph",
            "svg": live_svg(graph.diagram()),
            "shown": list(map(self.state_number, graph.states.values())),
            "edges": {graph.edge_name(*edge[:2]): graph.is_used(*edge) for edge in graph.edges},
            "notes": graph.notes(),
        }

    def map_view(self, terrain: "Terrain") -> Data:
        from PIL import Image

        from rumbo.show.pictures.maps import landmarks
        from rumbo.show.pictures.terrain import png_of

        self.terrain = terrain
        ink = Image.new("LA", terrain.ink.size)
        ink.putalpha(terrain.ink)
        return {
            "kind": "map",
            "ink": base64.b64encode(png_of(ink)).decode(),
            "ends": [(letter, self.state_number(state)) for letter, state in landmarks(self.run)],
            "notes": ["S is the start and G the goal.", *terrain.notes],
            **{name: getattr(terrain, name) for name in ("cells", "spot", "longest_step")},
        }
