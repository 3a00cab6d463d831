"""A small game tree, written out whole."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.exercises.dice import Dice
from rumbo.exercises.literals import key, letters, on_paper, spelled
from rumbo.exercises.sheet import too_large
from rumbo.games.game import Game
from rumbo.games.trees import game_tree
from rumbo.show.words import figure

MOST_NODES = 150
_PLAYERS = ("MAX", "MIN")


@dataclass(eq=False)
class Branch:
    """A node of the tree: a leaf with its score, or a position with its player, 0 for MAX and 1 for MIN."""

    move: str = ""
    player: int | None = None
    score: Any = None
    children: list["Branch"] = field(default_factory=list)
    name: str = ""
    """What the sheet calls it. No other node of the tree has the same."""

    def __iter__(self) -> Iterator["Branch"]:
        """Yield the nodes of the subtree, parents first and from left to right."""
        yield self
        for child in self.children:
            yield from child

    @property
    def leaves(self) -> list["Branch"]:
        return [node for node in self if not node.children]

    def game(self) -> Game:
        return game_tree(self.source())

    def source(self, indent: str = "") -> str:
        """The exercise's own file."""
        if not self.children:
            return spelled(self.score)
        turn = "min" if self.player else "max"
        if not any(child.children for child in self.children):
            return f"{turn}({', '.join(f'{key(child.move)}: {child.source()}' for child in self.children)})"
        deeper = indent + "    "
        lines = ",\n".join(f"{deeper}{key(child.move)}: {child.source(deeper)}" for child in self.children)
        return f"{turn}(\n{lines}\n{indent})"


def named(root: Branch) -> Branch:
    """Name each node by its move if no two moves are alike, and otherwise by all the moves that lead to it."""
    moves = [node.move for node in root][1:]
    are_unique = len({*moves, "root"}) == len(moves) + 1
    between = "" if all(len(move) == 1 for move in moves) else "."
    root.name = "root"
    for node in root:
        for child in node.children:
            child.name = child.move if are_unique or node is root else node.name + between + child.move
    return root


def random_tree(dice: Dice, size: int) -> Branch:
    """A tree of `size` leaves, all at one depth and with different scores. Each position has two to four moves."""
    depth = 2 if size < 10 else 3 if size < 24 else 4
    root = _grown(dice, size, depth, 0)
    for leaf, score in zip(root.leaves, dice.shuffled(range(1, size + size // 2 + 3)), strict=False):
        leaf.score = score
    levels, names = [root], letters()
    for node in levels:
        levels += node.children
        for child in node.children:
            child.move = next(names)
    return named(root)


def _grown(dice: Dice, leaves: int, depth: int, player: int) -> Branch:
    if depth == 0:
        return Branch()
    least, most = 2 ** (depth - 1), 4 ** (depth - 1)
    shares = [least] * dice.choice(
        [moves for moves in (2, 3, 4) if moves * least <= leaves <= moves * most][:2]
    )
    while sum(shares) < leaves:
        shares[dice.choice([at for at, share in enumerate(shares) if share < most])] += 1
    return Branch(player=player, children=[_grown(dice, share, depth - 1, 1 - player) for share in shares])


def branches_of(game: Any) -> Branch:
    """Write out a teacher's own tree."""
    if not isinstance(game, Game) or not game.is_listed:
        raise ProblemError(
            f"an exercise in a game needs a written-out tree, such as a .tree file, not {brief(game)}"
        )
    if game.chance is not None or tuple(game.players) != _PLAYERS:
        raise ProblemError("an exercise takes a tree of MAX and MIN, with no chance and no other player")
    assert game.turn and game.score
    root = Branch()
    waiting = [(root, game.start)]
    for node, state in waiting:
        moves = list(islice(game.moves(state), MOST_NODES))
        if len(waiting) + len(moves) > MOST_NODES:
            raise too_large(MOST_NODES, "nodes")
        if moves:
            node.player = _PLAYERS.index(game.turn(state))
        else:
            score = on_paper(game.score(state))
            node.score = score if isinstance(score, int) else float(figure(score))
        node.children = [Branch(str(move)) for move in moves]
        waiting += zip(node.children, (game.play(state, move) for move in moves), strict=True)
    if not root.children:
        raise ProblemError("the tree is a single leaf, which leaves nothing to search")
    return named(root)
