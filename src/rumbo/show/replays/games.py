"""The replay of a game search: a step for each visit, and one for each value that is backed up."""

from operator import attrgetter
from typing import Any

from rumbo.core.text import label
from rumbo.games.trace import Visit
from rumbo.show.pictures.game_trees import GameSearch
from rumbo.show.replays.script import Card, Script
from rumbo.show.text.visits import called, cut_reason, heading_of, role_of, value_of, window_of
from rumbo.show.words import figure

_LEGEND = {
    "current": "now",
    "partly": "being searched",
    "closed": "valued",
    "pruned": "cut off",
    "solution": "best play",
}


class GameReplay:
    """With `pruned`, the moves that were cut off are drawn too."""

    def __init__(self, thing: Any, pruned: bool):
        self.search, self.pruned = GameSearch(thing), pruned
        trace = self.search.trace
        headers = ["node"] if trace.root.window is None else ["node", "[α, β] on arrival", "now"]
        self.script = Script(self.search.title, _LEGEND, headers)
        self.script.outcome, self.script.solution = _outcome(thing, self.search), list(self.search.best)
        self.windows = {visit: iter(visit.windows) for visit in trace if visit.windows}
        visits = sorted(trace, key=attrgetter("order"))
        back_ups = _back_ups(visits)
        for count, visit in enumerate(visits, 1):
            self._arrive(visit)
            for valued in back_ups.get(count, ()):
                self._back_up(valued)

    def _arrive(self, visit: Visit) -> None:
        script, is_leaf = self.script, visit.role is None
        state, window = self.search.name(visit), window_of(visit.window)
        card = Card(
            "closed" if is_leaf else "partly",
            heading=heading_of(visit),
            role=role_of(visit),
            state=state,
            figures="" if is_leaf else window,
            value=value_of(visit) if is_leaf else "",
            cells=[called(visit), window, window],
        )
        script.step(visit)
        script.add(visit, visit.parent, card, "round" if visit.role == "min" else "square")
        script.say("Visit", called(visit))
        script.say("", state)
        if is_leaf:
            script.say("Score", value_of(visit))
            self._narrow(visit.parent)

    def _back_up(self, visit: Visit) -> None:
        script = self.script
        script.step(visit)
        script.redraw(visit, status="closed", value=value_of(visit))
        script.say("Back up", f"{called(visit)} {value_of(visit)}")
        script.say("", script.cards[visit].state)
        script.say("Cut off", *map(label, visit.cut))
        self._cut(visit)
        self._purge_under(visit)
        script.say("Because", cut_reason(visit))
        self._narrow(visit.parent)

    def _narrow(self, visit: Visit | None) -> None:
        """Show what the value of a child has done to this position's window."""
        if visit not in self.windows or (window := next(self.windows[visit], None)) is None:
            return
        card, written = self.script.cards[visit], window_of(window)
        if written != card.figures:
            self.script.redraw(visit, figures=written, cells=[*card.cells[:2], written])
            change = f"β = {figure(window[1])}" if visit.player else f"α = {figure(window[0])}"
            self.script.say("Now", f"{change} at {called(visit)}")

    def _cut(self, visit: Visit) -> None:
        if self.pruned:
            for at, move in enumerate(visit.cut):
                self.script.add((visit, at), visit, Card("pruned", heading=label(move), why="× cut"))

    def _purge_under(self, solved: Visit) -> None:
        """SSS* gives up the positions that it began under a solved one, with the moves that they have left."""
        purged = [child for child in solved.children if child.value is None]
        for visit in purged:
            purged += [child for child in visit.children if child.value is None]
            self.script.redraw(visit, status="closed", value=value_of(visit), why="purged")
            self.script.say("Cut off", *(f"{label(move)} under {label(visit.move)}" for move in visit.cut))
            self._cut(visit)
        self.script.say("Purged", *map(called, purged))


def _back_ups(visits: list[Visit]) -> dict[int, list[Visit]]:
    """For each count of visits begun, the positions whose values became known just then, children first."""
    lasts = {visit: visit.order for visit in visits}  # the last visit at or under each
    for visit in reversed(visits):
        if visit.parent is not None:
            lasts[visit.parent] = max(lasts[visit.parent], lasts[visit])
    back_ups: dict[int, list[Visit]] = {}
    for visit in sorted(visits, key=lambda visit: (lasts[visit], -visit.depth)):
        if visit.role is not None and visit.value is not None:
            # SSS* may solve a position long after its last visit. A trace from release 0.1.0 does not say when.
            back_ups.setdefault(visit.ended or lasts[visit] + 1, []).append(visit)
    return back_ups


def _outcome(thing: Any, search: GameSearch) -> str:
    trace = search.trace
    outcome = f"Best play: {' '.join(map(label, trace.line)) or 'no move'}; value {figure(trace.root.value)}"
    if thing is not trace and not thing.exact:
        outcome += f" at depth {thing.depth}"
    if thing is not trace and thing.reason:
        outcome += f", where {thing.reason} stopped the search"
    return outcome + "."
