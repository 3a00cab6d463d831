"""For each strategy for games, its rules in words and its table of steps."""

from collections.abc import Callable
from typing import NamedTuple

from rumbo.exercises.games.branches import Branch
from rumbo.exercises.games.open_lists import Entry, open_lists
from rumbo.games.trace import Visit
from rumbo.show.text.tables import Cell, Table
from rumbo.show.text.visits import PLAYERS, cut_reason, value_of, window_of
from rumbo.show.words import figure

Visits = dict[Visit, Branch]  # in the order of visiting
_LEFT_TO_RIGHT = (
    "Go depth first, and try the moves from left to right. Of equally good moves, the leftmost is best."
)


class Key(NamedTuple):
    title: str
    task: str
    rules: Callable[[Branch], list[str]]
    steps: Callable[[Branch, Visits], Table]


def _numbered(headers: list[str], rows: list[list[Cell]]) -> Table:
    return Table(["step", *headers], [[str(at), *row] for at, row in enumerate(rows, 1)], ["step"])


def _cut_off(visit: Visit, node: Branch) -> list[str]:
    return [child.name for child in node.children if child.move in visit.cut]


def _minimax_rules(root: Branch) -> list[str]:
    return [
        _LEFT_TO_RIGHT,
        "A MAX node takes the highest of its children's values, and a MIN node the lowest.",
    ]


def _minimax_steps(root: Branch, visits: Visits) -> Table:
    rows: list[list[Cell]] = []

    def back_up(visit: Visit) -> None:
        for child in visit.children:
            back_up(child)
        if visit.children:
            values = [figure(child.value) for child in visit.children]
            rows.append([visits[visit].name, PLAYERS[visit.player], values, figure(visit.value)])

    back_up(next(iter(visits)))
    return _numbered(["node", "player", "values of its children", "value"], rows)


def _alpha_beta_rules(root: Branch) -> list[str]:
    return [
        _LEFT_TO_RIGHT,
        "The root begins with [α, β] = [-∞, ∞], and every other node with its parent's [α, β] of that moment.",
        "After each child, a MAX node raises α to the child's value if that is higher, and a MIN node lowers β to it "
        "if that is lower.",
        "As soon as α ≥ β, the node's other children are cut off. So a tie cuts too.",
        "A node's value is that of the best child that it tried, even if this lies outside [α, β]. Write ≤ or ≥ "
        "before a value that is only a bound.",
    ]


def _alpha_beta_steps(root: Branch, visits: Visits) -> Table:
    rows: list[list[Cell]] = []
    for visit, node in visits.items():
        cut = f"{', '.join(_cut_off(visit, node))}, since {cut_reason(visit)}" if visit.cut else ""
        rows.append(
            [node.name, window_of(visit.window), list(map(window_of, visit.windows)), value_of(visit), cut]
        )
    return _numbered(["node", "[α, β] on arrival", "[α, β] after each child", "value", "cut off"], rows)


def _scout_rules(root: Branch) -> list[str]:
    return [
        _LEFT_TO_RIGHT,
        "To evaluate a node, evaluate its first child, whose value becomes v. Then test each other child: under MAX "
        "for > v, and under MIN for < v. If the answer is yes, evaluate that child too, and its value becomes v. "
        "A tie is a no.",
        "To test a node, put the same question to its children. A test for > v is a yes at the first yes under MAX, "
        "and a no at the first no under MIN. For < v it is the other way round. The other children are then cut off.",
        "A leaf answers with its score. Begin by evaluating the root.",
    ]


def _scout_steps(root: Branch, visits: Visits) -> Table:
    askers: dict[Visit | None, int | None] = {}  # for a test, the player who put the question
    rows: list[list[Cell]] = []
    for visit, node in visits.items():
        assert visit.window is not None
        task, result = "evaluate", figure(visit.value)
        if visit.parent is not None and visit.window[0] == visit.window[1]:
            asker = askers[visit] = askers.get(visit.parent, visit.parent.player)
            limit = visit.window[0]
            task = f"test {'<' if asker else '>'} {figure(limit)}"
            result = "yes" if (visit.value < limit if asker else visit.value > limit) else "no"
        rows.append([node.name, task, result, _cut_off(visit, node)])
    return _numbered(["node", "evaluate or test", "result", "cut off"], rows)


def _sss_rules(root: Branch) -> list[str]:
    mover, other = PLAYERS[root.player], PLAYERS[int(not root.player)]
    first, best, worse = ("-∞", "lowest", "higher") if root.player else ("∞", "highest", "lower")
    return [
        f"OPEN holds entries (node, L or S, merit), for live or solved. It begins with (root, L, {first}).",
        f"At each step take the entry of the {best} merit, and among equals the leftmost in the tree. "
        "The entries that replace it keep its merit, unless a rule says otherwise.",
        f"A live leaf becomes solved, with the {worse} of its merit and its score.",
        f"A live {mover} node is replaced by all its children, and a live {other} node by its first child, all live.",
        f"A solved child of {other} is replaced by its next sibling, live; or if it has none, by its parent, solved.",
        f"A solved child of {mover} is replaced by its parent, solved, and all entries under that parent are purged.",
        "Stop when you take the root, solved. Its merit is the value, and the child that solved it is the best move.",
    ]


def _sss_steps(root: Branch, visits: Visits) -> Table:
    def written(entry: Entry) -> str:
        merit = -entry.merit if root.player else entry.merit
        return f"({entry.node.name}, {'S' if entry.is_solved else 'L'}, {figure(merit)})"

    rows: list[list[Cell]] = [[written(taken), list(map(written, left))] for taken, left in open_lists(root)]
    return _numbered(["taken", "OPEN afterwards"], rows)


_EACH_VISIT = "Fill in a row for each visit to a node or a leaf, in the order of arriving."
KEYS = {
    "minimax": Key(
        "Minimax",
        "Fill in a row for each node that is no leaf, in the order in which their values become known.",
        _minimax_rules,
        _minimax_steps,
    ),
    "alphabeta": Key("Alpha-beta", _EACH_VISIT, _alpha_beta_rules, _alpha_beta_steps),
    "scout": Key("SCOUT", _EACH_VISIT, _scout_rules, _scout_steps),
    "sss": Key("SSS*", "Fill in a row for each step.", _sss_rules, _sss_steps),
}
