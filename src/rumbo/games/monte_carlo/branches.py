"""Reading a Monte Carlo tree from Python: the move to make, the trace, and what is kept for the next search."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from heapq import heappop, heappush
from typing import Any

from rumbo.games.monte_carlo.loop import MonteCarloLoop
from rumbo.games.monte_carlo.tree import INFINITY, ROOT, Tree
from rumbo.games.rules.base import CHANCE
from rumbo.games.trace import Simulation, Visit, seat

# Copying the tree is Python's work, so the nodes that are kept are few beside the simulations.
_LEAST_KEPT, _SIMULATIONS_A_KEPT_NODE = 300, 2000


@dataclass
class Branch:
    """A copy of one edge, in terms that hold in either engine."""

    tree: Any
    edge: int
    visits: int
    means: list[Any]
    lows: list[Any]
    highs: list[Any]
    solved: bool
    kept: list["Branch"] = field(default_factory=list)
    """Its children, once it is cut from the tree."""

    @classmethod
    def of(cls, tree: Tree, edge: int) -> "Branch":
        own = slice(edge * tree.width, (edge + 1) * tree.width)
        reals = tree.means[own], tree.lows[own], tree.highs[own]
        return cls(tree, edge, tree.visits[edge], *reals, bool(tree.solved[edge]))

    @property
    def move(self) -> Any:
        return self.tree.rules.decode_move(self.tree.moves[self.edge])

    @property
    def side(self) -> int:
        return int(self.tree.spans[self.tree.nodes[self.edge]][2])

    @property
    def children(self) -> list["Branch"]:
        first, end, _ = self.tree.spans[self.tree.nodes[self.edge]]
        return [Branch.of(self.tree, edge) for edge in range(first, end)]

    @property
    def value(self) -> Any:
        rules = self.tree.rules
        if self.solved:
            return rules.decode_reals(self.lows)
        return tuple(map(float, self.means)) if rules.many else self.means[0] + 0.0

    def merit(self, side: int) -> Any:
        return self.tree.rules.merit(self.means, 0, side)

    def guarantee(self, side: int) -> Any:
        return self.lows[side] if self.tree.rules.many else self.lows[0] if side > 0 else -self.highs[0]

    def hope(self, side: int) -> Any:
        return self.highs[side] if self.tree.rules.many else -self.guarantee(-side)


def pooled(branches: Sequence[Branch]) -> Branch:
    """One edge as the trees of several threads have it. Its children are those of the tree that knows it best."""
    best = max(branches, key=lambda branch: (branch.solved, branch.visits))
    visits = sum(branch.visits for branch in branches)
    if len(branches) == 1 or best.solved or not visits:
        return replace(best, visits=visits)
    seats = range(len(best.means))
    lows = [max(branch.lows[at] for branch in branches) for at in seats]
    highs = [min(branch.highs[at] for branch in branches) for at in seats]
    means = [sum(branch.visits * branch.means[at] for branch in branches) / visits for at in seats]
    means = [float(min(max(mean, low), high)) for mean, low, high in zip(means, lows, highs, strict=True)]
    return replace(best, visits=visits, means=means, lows=lows, highs=highs, solved=lows == highs)


def best_of(parent: Branch, children: list[Branch], side: int) -> Branch:
    """The most visited move that is still in question, unless another is proven to give as much as it seems to."""

    def surety(child: Branch) -> Any:
        sure = child.guarantee(side)
        if parent.tree.rules.many:
            return sure, child.solved  # The first of equals, since the others' scores depend on which it is.
        # A quick win is proven with few simulations, and a long defence takes many.
        return sure, -child.visits if sure > 0 else child.visits

    surest = max(children, key=surety)
    sure = surest.guarantee(side)
    unsettled = [child for child in children if not child.solved and child.hope(side) > sure]
    if parent.solved or not unsettled:
        return surest
    # A move keeps its visits after it is refuted, so one that is proven to give less than another seems to is out.
    seeming = max((child.merit(side) for child in unsettled if child.visits), default=-INFINITY)
    likeliest = max(
        unsettled,
        key=lambda child: (
            child.hope(side) > seeming or child.merit(side) == seeming,
            child.visits,
            child.merit(side),
        ),
    )
    if sure > -INFINITY and (not likeliest.visits or likeliest.merit(side) <= sure):
        return surest
    return likeliest


def line_from(branch: Branch) -> list[Any]:
    """The branch's move and the best replies, as far as the tree has them and up to a move of chance."""
    line = [branch.move]
    while (children := branch.children) and branch.side != CHANCE:
        branch = best_of(branch, children, branch.side)
        if not branch.visits:
            break
        line.append(branch.move)
    return line


def visits_of(root: Branch, log: dict[int, list[Simulation]]) -> Visit:
    """The tree as a trace, parents first. It must be an interpreted one."""
    tree, rules = root.tree, root.tree.rules
    visits: list[Visit] = []
    waiting: list[tuple[Branch, Any, Visit | None]] = [(root, tree.states[1], None)]
    while waiting:
        branch, state, parent = waiting.pop()
        visit = Visit(rules.decode(state), parent=parent, order=len(visits), simulations=branch.visits)
        visits.append(visit)
        visit.history = log.get(branch.edge, [])
        visit.value, visit.bound = branch.value, "exact" if branch.solved else "mean"
        if parent is not None:
            visit.move, visit.depth = branch.move, parent.depth + 1
            visit.probability = tree.probabilities[branch.edge] if parent.mover == "chance" else None
            parent.children.append(visit)
        if children := branch.children:
            seat(visit, rules, branch.side)
            visit.cut = [child.move for child in children if not child.visits]
            tried = [child for child in reversed(children) if child.visits]
            waiting += [(child, rules.play(state, tree.moves[child.edge]), visit) for child in tried]
        else:
            visit.why = "proven" if branch.solved else "playout"
    return visits[0]


class KeptTree:
    """Carries the most visited part of one search's tree to the next search of the same game."""

    def __init__(self) -> None:
        self.roots: list[Branch] = []
        """One for each thread. They are in the last search's trees, until `follow` cuts them out."""

    def follow(self, moves: Sequence[int]) -> None:
        """Keep what lies below these moves, each given by its number among the moves of its position."""
        self.roots = [kept for root in self.roots if (kept := _cut_out(root, moves)) is not None]


def _cut_out(branch: Branch, moves: Sequence[int]) -> Branch | None:
    plies, alternates = 0, branch.tree.rules.alternates
    for number in moves:
        if not (children := branch.children):
            return None
        plies += branch.side != CHANCE
        branch = children[number]
    room = max(_LEAST_KEPT, branch.visits // _SIMULATIONS_A_KEPT_NODE)
    found, waiting = [branch], [(0, branch.edge, branch)]
    while waiting and room:
        parent = heappop(waiting)[-1]
        parent.kept = parent.children
        found += parent.kept
        for child in parent.kept:
            if child.visits > 1:
                heappush(waiting, (-child.visits, child.edge, child))
        room -= 1
    for each in found:
        each.tree = None
        if alternates and plies % 2:  # Player 0 is now the other one.
            each.means, each.lows, each.highs = [-each.means[0]], [-each.highs[0]], [-each.lows[0]]
    return branch


def graft(loop: MonteCarloLoop, kept: Branch) -> None:
    """Give a tree that has only its root all that was kept."""
    tree, rules = loop.tree, loop.rules
    inner, waiting = [], [(ROOT, kept, 0)]
    tree.visits[ROOT] = kept.visits
    for at, mean in enumerate(kept.means):
        tree.means[at] = mean
    while waiting:
        edge, branch, ply = waiting.pop()
        inner.append(edge)
        node = tree.nodes[edge]
        first, _, side = tree.spans[node]
        for child, known in enumerate(branch.kept, first):
            if known.visits:
                _restore(tree, child, known)
            if known.kept:
                child_ply = ply if side == CHANCE else ply + 1
                loop.expand(child, rules.play(tree.states[node], tree.moves[child]), child_ply)
                waiting.append((child, known, child_ply))
    for edge in reversed(inner):
        tree.prove(edge)


def _restore(tree: Tree, edge: int, known: Branch) -> None:
    tree.visits[edge], tree.doubts[edge], tree.solved[edge] = (
        known.visits,
        known.visits**-0.5,
        int(known.solved),
    )
    for at, reals in enumerate(zip(known.means, known.lows, known.highs, strict=True), edge * tree.width):
        tree.means[at], tree.lows[at], tree.highs[at] = reals
        tree.note_score(reals[0])
