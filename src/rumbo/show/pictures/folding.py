"""Which nodes of a big tree are drawn, and what stands for the rest."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Generic, TypeVar

from rumbo.show import style
from rumbo.show.pictures import labels
from rumbo.show.pictures.diagram import Diagram
from rumbo.show.words import counted

T = TypeVar("T", bound=Hashable)
_WIDEST_ROW = 30


def tree_diagram(depths: Iterable[int], roots: Sequence[str] = ()) -> Diagram:
    """An empty diagram for a tree with nodes at these depths. One too wide for a page grows sideways."""
    sideways = max(Counter(depths).values(), default=0) > _WIDEST_ROW
    diagram = Diagram(
        ordering="out", nodesep=0.12, ranksep=0.32, splines="line", rankdir="LR" if sideways else "TB"
    )
    diagram.attributes["outputorder"] = "edgesfirst"  # a straight edge may pass behind a tall neighbour
    diagram.node("edge", tailport="e" if sideways else "s", headport="w" if sideways else "n")
    if len(roots) > 1:  # or Graphviz would put them in an order of its own
        diagram.node("above", shape="point", style="invis", width=0, height=0)
        for root in roots:
            diagram.edge("above", root, style="invis")
    return diagram


class Folding(Generic[T]):
    """Chooses at most `room` nodes to show: those of `line`, and then those that come first in `wanted`.

    `nodes` must have each parent before its children. If `line` needs over half the room, its middle is hidden.
    """

    def __init__(
        self,
        nodes: Sequence[T],
        parent: Callable[[T], T | None],
        room: int,
        line: Sequence[T] = (),
        wanted: Iterable[T] | None = None,
    ):
        self.parent = parent
        if len(nodes) > room and len(line) > max(2, room // 2):
            ends = max(1, room // 4)
            line = [*line[:ends], *line[-ends:]]
        kept = set(line[:room])
        for node in chain(wanted or (), nodes):
            if len(kept) >= room:
                break
            if parent(node) is None or parent(node) in kept:
                kept.add(node)
        self.shown = [node for node in nodes if node in kept]
        self.left_out = len(nodes) - len(kept)
        self.under: dict[T, T | None] = {}  # for a hidden node, the nearest above it that is shown
        # For a shown node whose parent is hidden: the nearest shown node above it, and how many hidden ones lie
        # between.
        self.gaps: dict[T, tuple[T | None, int]] = {}
        hidden_above: dict[T | None, int] = {}
        for node in nodes:
            above = parent(node)
            anchor = above if above is None or above in kept else self.under[above]
            if node not in kept:
                self.under[node], hidden_above[node] = anchor, hidden_above.get(above, 0) + 1
            elif above in hidden_above:
                self.gaps[node] = anchor, hidden_above[above]
        self.folded = Counter(self.under.values())

    def draw_edge(self, diagram: Diagram, names: Mapping[T, str], node: T, look: style.Look) -> None:
        """Draw the edge to a node from the nearest shown node above it.

        `names` are the nodes' names in the diagram.
        """
        above, skipped = self.gaps.get(node, (self.parent(node), 0))
        if skipped:
            words = labels.text(f" … {counted(skipped, 'node')} … ", 9, style.FAINT)
            look = {**look, "style": "dashed", "label": words}
        if above is not None:
            diagram.edge(names[above], names[node], id=f"to-{names[node]}", **look)

    def draw_folds(self, diagram: Diagram, names: Mapping[T, str]) -> None:
        """Draw a marker under each shown node that has hidden nodes below it."""
        for anchor, count in self.folded.items():
            above = "top" if anchor is None else names[anchor]
            marks = {"id": f"fold-{above}", "class": "fold"}
            words = labels.text(f"+{count:,}", 10, style.FAINT)
            diagram.node(f"under_{above}", label=words, shape="folder", style="filled", height=0.25, **marks)
            if anchor is not None:
                diagram.edge(above, f"under_{above}", style="dashed", **{**marks, "id": f"to-fold-{above}"})

    def notes(self) -> list[str]:
        if not self.left_out:
            return []
        total = len(self.shown) + self.left_out
        return [f"{self.left_out:,} of {total:,} nodes are left out: +N stands for N of them."]
