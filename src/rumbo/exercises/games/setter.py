"""Sets exercises in minimax, alpha-beta, SCOUT and SSS*."""

from copy import deepcopy
from operator import attrgetter
from typing import Any

from rumbo.exercises.dice import Dice
from rumbo.exercises.games.branches import Branch, branches_of, random_tree
from rumbo.exercises.games.keys import KEYS, Visits
from rumbo.exercises.sheet import Exercise, Setter
from rumbo.games.result import GameResult
from rumbo.games.search import best_move
from rumbo.games.strategies import GameStrategy
from rumbo.show import style
from rumbo.show.pictures import labels
from rumbo.show.pictures.diagram import Diagram
from rumbo.show.pictures.folding import tree_diagram
from rumbo.show.text.visits import PLAYERS, value_of
from rumbo.show.words import figure

_LOOKS = {
    "visited": style.NODES["closed"],
    "never visited": style.NODES["pruned"],
    "best play": style.NODES["solution"],
}


class GameSetter(Setter[Branch]):
    sizes, usual_size, unit = range(6, 41), 12, "leaves"

    def __init__(self, strategy: GameStrategy):
        self.strategy, self.key = strategy, KEYS[strategy.name]

    def invented(self, dice: Dice, size: int, inconsistent: bool) -> Branch | None:
        root = random_tree(dice, size)
        result, visits = _solved(root, self.strategy)
        scored = _scored(visits)
        # If the first move were best, a student could stop after it and be right by luck.
        if result.move == root.children[0].move:
            return None
        if self.strategy.name == "minimax":
            return root
        if not 1 + size // 10 <= size - len(scored) <= size // 2:
            return None
        if self.strategy.name == "sss" and len(scored) == len(_scored(_solved(root, "alphabeta")[1])):
            return None
        return root

    def written_out(self, problem: Any) -> Branch:
        return branches_of(problem)

    def varied(self, model: Branch, dice: Dice) -> Branch:
        root = deepcopy(model)
        for leaf, score in zip(root.leaves, dice.shuffled(leaf.score for leaf in model.leaves), strict=True):
            leaf.score = score
        return root

    def exercise(self, model: Branch) -> Exercise:
        result, visits = _solved(model, self.strategy)
        best = [model]
        for move in result.line:
            best.append(next(child for child in best[-1].children if child.move == move))
        answers = {"Value of the root": figure(result.value), "Best move": best[1].name}
        if self.strategy.name != "minimax":
            skipped = [leaf.name for leaf in model.leaves if leaf not in _scored(visits)]
            answers["Leaves never scored"] = ", ".join(skipped) or "none"
        return Exercise(
            title=self.key.title,
            task="Find the value of this game tree. The leaves have the scores for MAX, who wants them high, while "
            f"MIN wants them low. {self.key.task}",
            rules=self.key.rules(model),
            figure=_diagram(model),
            steps=self.key.steps(model, visits),
            answers=answers,
            worked_figure=_diagram(model, visits, best),
            source=model.source() + "\n",
            ending=".tree",
        )


def _solved(root: Branch, strategy: Any) -> tuple[GameResult, Visits]:
    result = best_move(root.game(), strategy, trace=True)
    visits: Visits = {}
    for visit in sorted(result.trace or (), key=attrgetter("order")):
        siblings = visits[visit.parent].children if visit.parent else ()
        visits[visit] = next((node for node in siblings if node.move == visit.move), root)
    return result, visits


def _scored(visits: Visits) -> set[Branch]:
    return {node for node in visits.values() if not node.children}


def _diagram(root: Branch, visits: Visits | None = None, best: list[Branch] | None = None) -> Diagram:
    """The whole tree. With `visits` it is the key's picture, with the values found and the nodes left out."""
    diagram = tree_diagram([])
    diagram.attributes["nodesep"] = 0.08
    names = {node: f"n{at}" for at, node in enumerate(root)}
    last_visits = {node: visit for visit, node in (visits or {}).items()}
    for node, name in names.items():
        value, look = figure(node.score), {"color": style.INK}
        if visits is not None:
            look = _LOOKS["visited" if node in last_visits else "never visited"]
            look = look | (_LOOKS["best play"] if node in (best or ()) else {})
            if node.children and node in last_visits:
                value = value_of(last_visits[node])
        if node.player != 1:
            look = look | {"style": look.get("style", "filled").removeprefix("rounded,")}
        words = labels.stacked(
            labels.text(node.name, 11, style.FAINT),
            labels.text(PLAYERS[node.player], 9, bold=True) if node.children else None,
            labels.text(value, 13, bold=True) if value else None,
            padding=0,
        )
        diagram.node(name, label=words, margin="0.06,0.04", **look)
        for child in node.children:
            is_skipped = visits is not None and child not in last_visits
            marked = "solution" if child in (best or ()) else "pruned" if is_skipped else ""
            diagram.edge(name, names[child], **style.EDGES.get(marked, {"color": style.FAINT}))
    if visits is not None:
        diagram.caption("", looks=_LOOKS)
    return diagram
