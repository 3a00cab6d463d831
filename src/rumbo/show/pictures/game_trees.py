"""The tree that a game search saw, with its backed-up values and cut-offs."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.text import label
from rumbo.games.trace import GameTrace, Visit, probability_text
from rumbo.show import style
from rumbo.show.pictures import labels
from rumbo.show.pictures.diagram import Diagram
from rumbo.show.pictures.folding import Folding, tree_diagram
from rumbo.show.text.visits import mover_of, role_of, value_of, window_of
from rumbo.show.words import clipped, figure, headline, namer

_LOOKS = {
    "MAX": {**style.NODES["closed"], "style": "filled"},
    "MIN": {**style.NODES["closed"], "fillcolor": style.OPEN, "color": style.OPEN_LINE},
    "CHANCE": {
        **style.NODES["closed"],
        "fillcolor": style.SOLVED,
        "color": style.FAINT,
        "style": "filled,diagonals",
    },
    "a player": {**style.NODES["closed"], "style": "filled"},
    "leaf": {"style": "filled"},
    "cut off": style.NODES["pruned"],
    "best play": style.NODES["solution"],
}


@dataclass(eq=False, slots=True)
class _Cut:
    """A move that was never tried."""

    parent: Visit
    move: Any
    depth: int


class GameSearch:
    """One traced game search, with what its picture and its replay have in common."""

    def __init__(self, thing: Any):
        trace = thing if isinstance(thing, GameTrace) else thing.trace
        if trace is None:
            raise ProblemError("a game tree is drawn from the trace: search with trace=True")
        self.trace: GameTrace = trace
        self.title = f"value {figure(trace.root.value)}" if thing is trace else headline(thing)
        self.best = [trace.root]
        for move in trace.line:
            followers = [child for child in self.best[-1].children if child.move == move]
            if not followers:
                break
            self.best.append(followers[-1])

    def name(self, visit: Visit) -> str:
        """The position as its game writes it. A tree that is written out has only numbers, which say nothing."""
        game = self.trace.game
        return "" if game is not None and game.is_listed else namer(game)(visit.state)


class GameTree(GameSearch):
    def __init__(self, thing: Any, room: int, pruned: bool = True):
        super().__init__(thing)
        self.nodes: list[Visit | _Cut] = list(self._walk(pruned and self.trace.root.simulations is None))
        # Near the root first, where the choice is made.
        wanted = sorted(self.nodes, key=attrgetter("depth"))
        self.folding: Folding[Any] = Folding(self.nodes, attrgetter("parent"), room, self.best, wanted)
        self.names = {node: f"n{at}" for at, node in enumerate(self.folding.shown)}

    def _walk(self, pruned: bool) -> Iterator[Visit | _Cut]:
        waiting: list[Visit | _Cut] = [self.trace.root]
        while waiting:
            yield (node := waiting.pop())
            if isinstance(node, Visit):
                cuts = [_Cut(node, move, node.depth + 1) for move in node.cut if pruned]
                waiting += reversed([*node.children, *cuts])

    def diagram(self) -> Diagram:
        diagram = tree_diagram(node.depth for node in self.names)
        for node, name in self.names.items():
            is_best = node in self.best
            look = _LOOKS[_role(node)] | (style.NODES["solution"] if is_best else {})
            diagram.node(name, label=self._label(node), id=name, **look)
            marked = "solution" if is_best else "pruned" if isinstance(node, _Cut) else ""
            self.folding.draw_edge(diagram, self.names, node, style.EDGES.get(marked, {}))
        self.folding.draw_folds(diagram, self.names)
        return diagram

    def captioned(self) -> Diagram:
        diagram = self.diagram()
        used = {"best play", *map(_role, self.names)}
        whose = "each player" if isinstance(self.trace.root.value, tuple) else "MAX"
        key = f"Each node has the move that led to it, and its value for {whose}."
        windows = [] if self.trace.root.window is None else ["[α, β] is the window on arrival."]
        if self.trace.root.simulations is not None:
            windows.append("n counts the simulations, and ≈ marks their mean. Any other value is proven.")
        looks = {name: look for name, look in _LOOKS.items() if name in used}
        diagram.caption(self.title, [key, *windows, *self.folding.notes()], looks)
        return diagram

    def _label(self, node: Visit | _Cut) -> labels.Markup:
        move = None if node.parent is None else labels.text(clipped(label(node.move), 16), 10, style.FAINT)
        if isinstance(node, _Cut):
            return labels.stacked(move, labels.text("× cut", 8, style.WHY), padding=0)
        role, state = role_of(node), self.name(node)
        window = window_of(node.window) if node.role is not None else ""
        if node.simulations is not None:
            window = f"n = {node.simulations}"
        odds = None if node.probability is None else f"p = {probability_text(node.probability)}"
        return labels.stacked(
            move,
            labels.text(odds, 9, style.FAINT) if odds else None,
            labels.text(role, 8, bold=True) if role else None,
            labels.state(state, 10) if state else None,
            labels.text(window, 9, style.FAINT) if window else None,
            labels.text(value_of(node) or "?", 13, bold=True),
            padding=0,
        )


def _role(node: Visit | _Cut) -> str:
    if isinstance(node, _Cut):
        return "cut off"
    return "a player" if node.mover and node.player is not None else mover_of(node) or "leaf"
