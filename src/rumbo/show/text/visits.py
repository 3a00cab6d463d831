"""The visits of a game search, in words and as a table."""

from operator import attrgetter
from typing import Any

from rumbo.core.text import label
from rumbo.games.result import GameResult
from rumbo.games.trace import RELATIONS, GameTrace, Visit, probability_text
from rumbo.show.text.tables import Table
from rumbo.show.words import figure, headline, rest_of

PLAYERS = {0: "MAX", 1: "MIN", None: ""}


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
            " ".join(map(label, moves_to(visit))) or "root",
            mover_of(visit) or visit.why or "",
            window_of(visit.window) if visit.simulations is None else str(visit.simulations),
            value_of(visit),
            list(map(label, visit.cut)),
        ]
        for visit in visits[:most_rows]
    ]
    headers = ["visit", "moves", "node", "window", "value", "cut off"]
    if trace.root.simulations is not None:
        headers[3], headers[5] = "simulations", "untried"
    if any(visit.probability is not None for visit in visits):
        headers.insert(2, "probability")
        for row, visit in zip(rows, visits, strict=False):
            row.insert(2, "" if visit.probability is None else probability_text(visit.probability))
    return Table(headers, rows, ["visit", "value"], rest_of(len(visits), len(rows), "visit"))


def moves_to(visit: Visit) -> list[Any]:
    moves = []
    while visit.parent is not None:
        moves.append(visit.move)
        visit = visit.parent
    return moves[::-1]


def called(visit: Visit) -> str:
    move = "the root" if visit.parent is None else label(visit.move)
    return move if visit.role is None else f"{move} ({mover_of(visit)})"


def heading_of(visit: Visit) -> str:
    """The move that led here, with its probability if chance made it."""
    if visit.parent is None:
        return ""
    odds = "" if visit.probability is None else f" (p={probability_text(visit.probability)})"
    return label(visit.move) + odds


def mover_of(visit: Visit) -> str:
    """MAX, MIN, CHANCE or the name of one of many players. It is empty at a leaf."""
    return "CHANCE" if visit.player is None and visit.mover else visit.mover or PLAYERS[visit.player]


def role_of(visit: Visit) -> str:
    """Whose turn it is; or what makes it a leaf, unless that is simply the end of the game."""
    return mover_of(visit) or ("" if visit.why == "finished" else visit.why or "")


def value_of(visit: Visit) -> str:
    """The value, or the bound on it. For a position that SSS* never solved, the bound that its children give."""
    if visit.value is None:
        best, bound = (min, "upper") if visit.player == 1 else (max, "lower")
        known = [
            one.value for one in visit.children if one.value is not None and one.bound in ("exact", bound)
        ]
        return f"{RELATIONS[bound]} {figure(best(known))}" if known else ""
    is_plain = visit.bound == "exact" and visit.role is None
    return figure(visit.value) if is_plain else f"{RELATIONS[visit.bound]} {figure(visit.value)}"


def window_of(window: tuple[Any, Any] | None) -> str:
    return "" if window is None else f"[{figure(window[0])}, {figure(window[1])}]"


def cut_reason(visit: Visit) -> str:
    """The comparison that let the search leave this position's other moves, such as "4 ≤ α = 6"."""
    if not visit.cut or visit.window is None or visit.value is None:
        return ""
    (alpha, beta), value = visit.window, visit.value
    if alpha == beta and visit.mover is None:
        relation = "=" if value == alpha else "<" if value < alpha else ">"
        return f"{figure(value)} {relation} {figure(alpha)}, which settles the test"
    if visit.mover == "chance":
        end = f"≥ β = {figure(beta)}" if value >= beta else f"≤ α = {figure(alpha)}"
        return f"whatever the other moves give, the mean is {end}"
    if visit.player == 0 and value >= beta:
        return f"{figure(value)} ≥ β = {figure(beta)}"
    if visit.player == 1 and value <= alpha:
        return f"{figure(value)} ≤ α = {figure(alpha)}"
    return ""
