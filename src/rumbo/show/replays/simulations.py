"""The replay of a Monte Carlo tree search: a step for each simulation."""

from collections import defaultdict
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.text import label
from rumbo.games.trace import RELATIONS, Simulation, Visit
from rumbo.show.pictures.game_trees import GameSearch
from rumbo.show.replays.script import Card, Script
from rumbo.show.text.visits import called, heading_of, mover_of, moves_to
from rumbo.show.words import figure

_LEGEND = {"current": "now", "partly": "estimated", "closed": "proven", "solution": "best play"}


def simulations_script(thing: Any) -> Script:
    search = GameSearch(thing)
    script = Script(search.title, _LEGEND, ["node", "simulations", "value"])
    moves = " ".join(map(label, search.trace.line)) or "no move"
    script.outcome, script.solution = f"Best play: {moves}.", list(search.best)
    lines: dict[int, list[tuple[Visit, int, Simulation]]] = defaultdict(list)
    for visit in search.trace:  # Parents come first, so each line runs from the root down.
        for count, simulation in enumerate(visit.history, 1):
            lines[simulation.number].append((visit, count, simulation))
    for number in sorted(lines):
        last, _, ending = lines[number][-1]
        script.step(last)
        proven = []
        for visit, count, simulation in lines[number]:
            if count == 1:
                card = Card("partly", heading_of(visit), mover_of(visit), state=search.name(visit))
                script.add(visit, visit.parent, card, "round" if visit.role == "min" else "square")
            if simulation.bound == "exact" and script.cards[visit].status != "closed":
                proven.append(called(visit))
            value = f"{RELATIONS[simulation.bound]} {figure(simulation.value)}"
            status = "closed" if simulation.bound == "exact" else "partly"
            script.redraw(
                visit,
                status=status,
                figures=f"n = {count}",
                value=value,
                cells=[called(visit), str(count), value],
            )
        script.say(f"Simulation {number}", " ".join(map(label, moves_to(last))))
        script.say("", search.name(last))
        script.say("Score" if ending.bound == "exact" else "Playout", figure(ending.score))
        script.say("Proven", *reversed(proven))
    if not lines:
        raise ProblemError("the search made no simulation, so there is nothing to replay")
    return script
