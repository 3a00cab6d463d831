"""The tree that a game search saw, with its backed-up values and cut-offs."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.text import label
from rumbo.games.result import GameResult
from rumbo.games.trace import GameTrace, Visit
from rumbo.show import style
from rumbo.show.pictures import labels
from rumbo.show.pictures.diagram import Diagram
from rumbo.show.pictures.folding import Folding, tree_diagram
from rumbo.show.replays.trees import Event, Script
from rumbo.show.text.tables import Table
from rumbo.show.words import clipped, figure, headline, namer, rest_of

_RELATIONS = {"exact": "=", "lower": "≥", "upper": "≤"}
_PLAYERS = {0: "MAX", 1: "MIN", None: ""}
_LOOKS = {
    "MAX": {**style.NODES["closed"], "style": "filled"},
    "MIN": {**style.NODES["closed"], "fillcolor": style.OPEN, "color": style.OPEN_LINE},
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


def game_table(thing: GameResult | GameTrace, most_rows: int | None = None) -> Table:
    if isinstance(thing, GameTrace):
        return _visits_table(thing, most_rows)
    row = [label(thing.move), figure(thing.value), list(map(label, thing.line))]
    return Table(["move", "value", "line"], [row], ["value"], [headline(thing)])


def _visits_table(trace: GameTrace, most_rows: int | None = None) -> Table:
    visits = sorted(trace, key=attrgetter("order"))
    rows = [
        [
            str(visit.order + 1),
            " ".join(label(one.move) for one in _line_to(visit)[1:]) or "root",
            _PLAYERS[visit.player] or visit.why or "",
            _window(visit.window),
            _value(visit),
            list(map(label, visit.cut)),
        ]
        for visit in visits[:most_rows]
    ]
    headers = ["visit", "moves", "node", "window", "value", "cut off"]
    return Table(headers, rows, ["visit", "value"], rest_of(len(visits), len(rows), "visit"))


class GameTree:
    def __init__(self, thing: Any, room: int, pruned: bool = True):
        trace = thing if isinstance(thing, GameTrace) else thing.trace
        if trace is None:
            raise ProblemError("a game tree is drawn from the trace: search with trace=True")
        self.trace: GameTrace = trace
        self.title = f"value {figure(trace.root.value)}" if thing is trace else headline(thing)
        has_numbers_for_states = trace.game is not None and trace.game.is_listed
        self.name = None if has_numbers_for_states else namer(trace.game)
        self.nodes: list[Visit | _Cut] = list(self._walk(pruned))
        self.best = [trace.root]
        for move in trace.line:
            followers = [child for child in self.best[-1].children if child.move == move]
            if not followers:
                break
            self.best.append(followers[-1])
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
        key = "Each node has the move that led to it, and its value for MAX."
        windows = [] if self.trace.root.window is None else ["[α, β] is the window on arrival."]
        looks = {name: look for name, look in _LOOKS.items() if name in used}
        diagram.caption(self.title, [key, *windows, *self.folding.notes()], looks)
        return diagram

    def _label(self, node: Visit | _Cut) -> labels.Markup:
        move = None if node.parent is None else labels.text(clipped(label(node.move), 16), 10, style.FAINT)
        if isinstance(node, _Cut):
            return labels.stacked(move, labels.text("× cut", 8, style.WHY), padding=0)
        role = _PLAYERS[node.player] or ("" if node.why == "finished" else node.why or "")
        window = _window(node.window) if node.player is not None else ""
        return labels.stacked(
            move,
            labels.text(role, 8, bold=True) if role else None,
            labels.state(self.name(node.state), 10) if self.name else None,
            labels.text(window, 9, style.FAINT) if window else None,
            labels.text(_value(node) or "?", 13, style.LATER, bold=True),
            padding=0,
        )

    def script(self) -> Script:
        """A step for each visit, and one for each value backed up."""
        cuts: dict[Visit, list[_Cut]] = {}
        for node in self.nodes:
            if isinstance(node, _Cut):
                cuts.setdefault(node.parent, []).append(node)
        visits = sorted(self.trace, key=attrgetter("order"))
        lasts = {visit: visit for visit in visits}  # the last visit at or under each
        for visit in reversed(visits):
            if visit.parent is not None and lasts[visit].order > lasts[visit.parent].order:
                lasts[visit.parent] = lasts[visit]
        events = []
        for visit in visits:
            is_leaf = visit.player is None
            said = [("Visit", _called(visit)), ("Score", _value(visit) if is_leaf else "")]
            events.append(Event(visit, said, [visit], [visit] if is_leaf else []))
            above = visit.parent if is_leaf else visit
            while above is not None and lasts[above] is visit:
                if above.value is not None:
                    said = [
                        ("Back up", f"{_called(above)} {_value(above)}"),
                        ("Cut off", ", ".join(map(label, above.cut))),
                    ]
                    events.append(Event(above, said, finished=[above], pruned=cuts.get(above, [])))
                above = above.parent
        moves = " ".join(map(label, self.trace.line)) or "no move"
        windowed = self.trace.root.window is not None
        return Script(
            events,
            outcome=f"Best play: {moves}; value {figure(self.trace.root.value)}.",
            solution=self.best,
            waiting="partly",
            legend={
                "partly": "being searched",
                "closed": "valued",
                "pruned": "cut off",
                "solution": "best play",
            },
            headers=["node", "[α, β] on arrival"] if windowed else ["node"],
            row=lambda node: [_called(node), _window(node.window)] if isinstance(node, Visit) else ["", ""],
        )


def _line_to(visit: Visit) -> list[Visit]:
    line = [visit]
    while line[-1].parent is not None:
        line.append(line[-1].parent)
    return line[::-1]


def _role(node: Visit | _Cut) -> str:
    return "cut off" if isinstance(node, _Cut) else _PLAYERS[node.player] or "leaf"


def _called(visit: Visit) -> str:
    move = "the root" if visit.parent is None else label(visit.move)
    return move if visit.player is None else f"{move} ({_PLAYERS[visit.player]})"


def _value(visit: Visit) -> str:
    if visit.value is None:
        return ""
    is_plain = visit.bound == "exact" and visit.player is None
    return figure(visit.value) if is_plain else f"{_RELATIONS[visit.bound]} {figure(visit.value)}"


def _window(window: tuple[Any, Any] | None) -> str:
    return "" if window is None else f"[{figure(window[0])}, {figure(window[1])}]"
