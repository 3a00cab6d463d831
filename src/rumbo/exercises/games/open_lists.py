"""The OPEN list of SSS* after each step, which the trace of a search does not record."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from rumbo.exercises.games.branches import Branch


class Entry(NamedTuple):
    node: Branch
    is_solved: bool
    merit: Any
    """For the player at the root, who wants it high."""


def open_lists(root: Branch) -> Iterator[tuple[Entry, list[Entry]]]:
    """Yield each entry as it is taken, with OPEN as that step leaves it."""
    places = {node: at for at, node in enumerate(root)}
    parents = {child: node for node in root for child in node.children}
    sign = -1 if root.player else 1
    waiting = [Entry(root, False, math.inf)]
    while waiting:
        taken = node, is_solved, merit = waiting.pop(0)
        if not is_solved and not node.children:
            waiting.append(Entry(node, True, min(merit, sign * node.score)))
        elif not is_solved:
            heirs = node.children if node.player == root.player else node.children[:1]
            waiting += (Entry(heir, False, merit) for heir in heirs)
        elif node is not root:
            parent = parents[node]
            if parent.player != root.player and node is not parent.children[-1]:
                waiting.append(Entry(parent.children[parent.children.index(node) + 1], False, merit))
            else:
                purged = set(parent)
                waiting = [entry for entry in waiting if entry.node not in purged]
                waiting.append(Entry(parent, True, merit))
        waiting.sort(key=lambda entry: (-entry.merit, places[entry.node]))
        yield Entry(*taken), list(waiting)
