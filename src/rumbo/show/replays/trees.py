"""A game search or an AND/OR search as events in its tree, and what the replay page holds of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from rumbo.show.pictures.diagram import Diagram
from rumbo.show.pictures.folding import Folding
from rumbo.show.replays.packing import NONE, Data, Numbering, checked_length, fold_births, live_svg, packed
from rumbo.show.words import clipped

_LONGEST_SAYING = 300


@dataclass(slots=True)
class Event:
    node: Any
    said: list[tuple[str, str]]
    """The lines that describe the event, each a heading and a text.

    Every event has the same number of lines, and one with no text is not shown.
    """
    born: Sequence[Any] = ()
    finished: list[Any] = field(default_factory=list)
    pruned: Sequence[Any] = ()


@dataclass
class Script:
    events: list[Event]
    outcome: str
    solution: Sequence[Any]
    waiting: str
    """The status of a node that is not yet finished."""
    legend: dict[str, str]
    headers: list[str]
    row: Callable[[Any], list[str]]
    """Gives a node's cells in the table of the path from the root."""
    ending: Callable[[Any], str] = lambda _: "closed"


class Tree(Protocol):
    title: str
    nodes: list[Any]
    names: dict[Any, str]
    folding: Folding[Any]

    def diagram(self) -> Diagram: ...
    def captioned(self) -> Diagram: ...
    def script(self) -> Script: ...


def tree_replay(tree: Tree) -> Data:
    """The data from which assets/scripted.js replays the tree."""
    script, nodes, texts = tree.script(), tree.nodes, Numbering()
    events = script.events
    checked_length(len(events), tree.title)
    numbers = {node: at for at, node in enumerate(nodes)}
    born, finished = dict.fromkeys(nodes, len(events) - 1), {}
    cut = {node for event in events for node in event.pruned}
    for at, event in reversed(list(enumerate(events))):
        born.update(dict.fromkeys([*event.born, *event.pruned], at))
        finished.update(dict.fromkeys([*event.finished, *event.pruned], at))
    cells = list(zip(*map(script.row, nodes), strict=True))[: len(script.headers)]
    lines = range(len(events[0].said))
    view = {
        "kind": "tree",
        "svg": live_svg(tree.diagram()),
        "shown": [numbers[node] for node in tree.names],
        "folds": fold_births(tree.folding, tree.names, born),
        "notes": tree.folding.notes(),
    }
    return {
        "scripted": True,
        "title": tree.title,
        "legend": {"current": "now", **script.legend},
        **{name: getattr(script, name) for name in ("outcome", "waiting", "headers")},
        "nodes": packed(
            parent=(numbers.get(node.parent, NONE) for node in nodes),
            born=born.values(),
            finished=(finished.get(node, NONE) for node in nodes),
            ending=(texts["pruned" if node in cut else script.ending(node)] for node in nodes),
            **{f"cell{at}": map(texts.__getitem__, column) for at, column in enumerate(cells)},
        ),
        "steps": packed(
            node=(numbers[event.node] for event in events),
            **{f"lead{at}": [texts[event.said[at][0]] for event in events] for at in lines},
            **{
                f"text{at}": [texts[clipped(event.said[at][1], _LONGEST_SAYING)] for event in events]
                for at in lines
            },
        ),
        "lines": len(lines),
        "solution": [numbers[node] for node in script.solution],
        "texts": list(texts),
        "views": [view],
    }
