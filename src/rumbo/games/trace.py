"""The tree that a game search saw: its windows, backed-up values and cut-offs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from rumbo.core.pickles import pickled_in
from rumbo.core.plain import plain
from rumbo.core.shown import Shown
from rumbo.core.text import label, number
from rumbo.core.types import State
from rumbo.games.rules.base import CHANCE, Rules

# What a loop finds a position to be. From FINISHED on, it is a leaf.
OPEN, NOISY, FINISHED, HORIZON, REPEAT, TABLE, BOUNDS = range(7)
_WHY = (None, None, "finished", "horizon", "repeat", "table", "bounds")
RELATIONS = {"exact": "=", "lower": "≥", "upper": "≤", "mean": "≈"}
_MOST_INDENT = 40


def value_text(value: Any) -> str:
    """A score, or one for each of many players."""
    return f"({', '.join(map(number, value))})" if isinstance(value, tuple) else number(value)


def probability_text(probability: Any) -> str:
    return f"{probability:.4g}" if isinstance(probability, float) else str(probability)


@pickled_in("rumbo.stored")
class Simulation(NamedTuple):
    """What one simulation of a Monte Carlo search brought to a position, and the position's value after it."""

    number: int
    score: Any
    value: Any
    bound: str


@pickled_in("rumbo.stored")
@dataclass(eq=False)
class Visit:
    """One look at a position. Values and windows are for player 0."""

    state: Any
    move: Any = None
    """The move that led here."""
    parent: "Visit | None" = field(default=None, repr=False)
    depth: int = 0
    order: int = 0
    """Its number among the visits, from 0."""
    player: int | None = None
    """The mover's place among the players: of two, 0 is MAX and 1 is MIN. None at a leaf, and for chance."""
    window: tuple[Any, Any] | None = None
    """(α, β) on arrival. A test of one value has α = β. Minimax and SSS* have none."""
    windows: list[tuple[Any, Any]] = field(default_factory=list, repr=False)
    """Alpha-beta's (α, β) after each child."""
    value: Any = None
    """None where SSS* began a position and never solved it."""
    bound: Literal["exact", "lower", "upper", "mean"] = "exact"
    why: str | None = None
    """What makes it a leaf: "finished", "horizon", "repeat"; or an answer from the "table" or "bounds".

    A leaf of a Monte Carlo tree is "proven", or was valued by a "playout".
    """
    children: list["Visit"] = field(default_factory=list, repr=False)
    """In the order of visiting. A move that is tested and then searched again comes twice."""
    cut: list[Any] = field(default_factory=list)
    """The moves that were never tried."""
    ended: int | None = None
    """How many visits had begun when its value was known."""
    mover: str | None = None
    """It is "chance" where chance moves. Among three players or more, it names the one who moves."""
    probability: Any = None
    """That of the move, if chance made it."""
    simulations: int | None = None
    """How many passed through it, in Monte Carlo tree search. The value is their mean, unless it is proven."""
    history: Sequence[Simulation] = field(default=(), repr=False)
    """Each of those simulations."""

    @property
    def role(self) -> str | None:
        """Who moves here: "max", "min", "chance" or one of many players. None at a leaf."""
        return self.mover or (None if self.player is None else ("max", "min")[self.player])

    def __str__(self) -> str:
        words = ["root" if self.parent is None else f"{label(self.move)}:"]
        if self.probability is not None:
            words.append(f"(p={probability_text(self.probability)})")
        if self.role is not None:
            words.append(self.role)
            if self.window:
                words.append(f"[{number(self.window[0])}, {number(self.window[1])}]")
        if self.value is not None:
            words.append(f"{RELATIONS[self.bound]} {value_text(self.value)}")
        if self.simulations is not None:
            words.append(f"n={self.simulations}")
        if self.why not in (None, "finished"):
            words.append(f"({self.why})")
        if self.cut:
            words.append(f"cut: {', '.join(map(label, self.cut))}")
        return " ".join(words)


@pickled_in("rumbo.stored")
@dataclass(eq=False, repr=False)
class GameTrace(Shown):
    """The visits of the pass that gave the answer. Iterating gives them parents first, left to right."""

    family = "game"

    root: Visit
    game: Any = None
    line: list[Any] = field(default_factory=list)
    """The moves of best play."""

    def __iter__(self) -> Iterator[Visit]:
        waiting = [self.root]
        while waiting:
            yield (visit := waiting.pop())
            waiting += reversed(visit.children)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "game": None}  # The game's functions may not pickle.

    def __len__(self) -> int:
        return sum(1 for _ in self)

    @property
    def leaves(self) -> list[Visit]:
        """The positions scored, in the order of scoring."""
        scored = (
            visit for visit in self if visit.why in ("finished", "horizon", "repeat", "proven", "playout")
        )
        return sorted(scored, key=lambda visit: visit.order)

    def __repr__(self) -> str:
        return "\n".join("  " * min(visit.depth, _MOST_INDENT) + str(visit) for visit in self)

    def to_list(self) -> list[dict[str, Any]]:
        """The visits as plain data. An infinite end of a window is None."""
        names: tuple[str, ...] = (
            "order",
            "move",
            "state",
            "depth",
            "player",
            "window",
            "value",
            "bound",
            "why",
            "cut",
        )
        names += ("mover", "probability", "simulations")
        return [
            {
                **{name: plain(getattr(visit, name)) for name in names},
                "parent": visit.parent and visit.parent.order,
            }
            for visit in self
        ]


def seat(visit: Visit, rules: Rules, side: int) -> None:
    """Note who moves."""
    if side == CHANCE:
        visit.mover = "chance"
    elif rules.many:
        name = rules.players[side]
        visit.player, visit.mover = side, f"player {name}" if isinstance(name, int) else label(name)
    else:
        visit.player = int(side < 0)


class Recorder:
    """Builds the visits as a loop goes. A score is for player 0, and a window for the side given."""

    def __init__(self, rules: Rules):
        self.rules = rules
        self.root: Visit | None = None
        self.current: Any = None
        self.visits: list[Visit] = []
        self.closed = False

    def arrive(self, state: State, move: Any) -> None:
        """Visit a child of the current position, or the root."""
        parent = self.current
        if parent is None:
            self.visits = []
        visit = self.current = Visit(self.rules.decode(state), order=len(self.visits))
        self.visits.append(visit)
        if parent is None:
            self.root = self.root if self.closed else visit
            return
        visit.move, visit.parent, visit.depth = self.rules.decode_move(move), parent, parent.depth + 1
        parent.children.append(visit)
        for at, untried in enumerate(parent.cut):
            if untried is visit.move:
                del parent.cut[at]
                break

    def window(self, side: int, alpha: Any, beta: Any) -> None:
        self.current.window = self._window(side, alpha, beta)

    def narrow(self, side: int, alpha: Any, beta: Any) -> None:
        self.current.windows.append(self._window(side, alpha, beta))

    def open(self, side: int, moves: list[Any]) -> None:
        seat(self.current, self.rules, side)
        self.current.cut = [self.rules.decode_move(move) for move in moves]

    def leave(self, score: Any, why: int, slack: int = 0) -> None:
        """Go back to the parent. `slack` is 1 if the true score may be higher, and -1 if lower."""
        visit = self.current
        visit.value, visit.why = self._score(score), _WHY[why]
        if score == slack * self.rules.top:  # A bound of infinity is exact.
            slack = 0
        visit.bound = "lower" if slack > 0 else "upper" if slack < 0 else "exact"
        visit.ended, self.current = len(self.visits), visit.parent

    def leave_with(self, reals: Any, why: int, slack: int = 0) -> None:
        """As `leave`, given the real of each player who has a score."""
        visit = self.current
        self.leave(0, why, slack)
        visit.value = self.rules.decode_reals(reals)

    def back_up(self, score: Any) -> None:
        """Go back to the parent. The children and the cut-off tell whether the score is exact."""
        visit, value = self.current, self._score(score)
        sign, hopeful = (1, "lower") if visit.player == 0 else (-1, "upper")
        last = {id(child.move): child for child in visit.children}.values()  # A re-search replaces a test.
        reaching = [child.bound for child in last if child.value == value]
        if visit.cut or any(child.bound == hopeful for child in last):
            self.leave(score, OPEN, sign)
        else:
            self.leave(score, OPEN, -sign if reaching and "exact" not in reaching else 0)

    def close(self) -> None:
        """Keep the last search of the root as the trace, whatever follows."""
        self.closed = True

    def resume(self, order: int) -> None:
        self.current = self.visits[order]

    def _window(self, side: int, alpha: Any, beta: Any) -> tuple[Any, Any]:
        return (
            (self._score(alpha), self._score(beta)) if side > 0 else (self._score(-beta), self._score(-alpha))
        )

    def _score(self, score: Any) -> Any:
        return score if abs(score) == self.rules.top else self.rules.decode_score(score)
