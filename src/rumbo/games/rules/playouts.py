"""Random play from a position, as one function that is both interpreted and lowered.

Lowered whole, it keeps the state unpacked from one move to the next.
"""

from collections.abc import Callable
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.engine.parts import inline
from rumbo.games.trace import FINISHED, HORIZON, OPEN

Function = Callable[..., Any]
LUCK_BITS = 31
MODULUS = (1 << LUCK_BITS) - 1
STRETCH = 64
"""A playout pauses after so many moves, for the clock to be seen and scratch memory to be freed."""


@inline
def next_luck(luck: int) -> int:
    """Park and Miller's generator. Its products fit in 64 bits, so both engines draw the same numbers."""
    return luck * 48271 % MODULUS


def _drawn(outcomes: Any, luck: int) -> Any:
    left = luck / MODULUS
    for move, probability in outcomes:
        left -= probability
        if left < 0:
            return move
    return outcomes[-1][0]  # The probabilities were rounded down.


def playing(
    is_over: Function | None, outcomes: Function | None, moves: Function, play: Function, policy: Any
) -> Function:
    """The function that `Rules.playout` describes. `outcomes`, `moves` and `policy` give sequences."""

    def playout(state: Any, luck: int, most: int) -> tuple[Any, int, int, int]:
        made = 0
        for _ in range(STRETCH):
            if is_over is not None and is_over(state):
                return state, luck, made, FINISHED
            if outcomes is not None and (possible := outcomes(state)):
                luck = next_luck(luck)
                move = _drawn(possible, luck)
            else:
                choices = moves(state)
                if not choices:
                    return state, luck, made, FINISHED
                if made == most:
                    return state, luck, made, HORIZON
                luck, made = next_luck(luck), made + 1
                if policy is not None and (favoured := policy(state)):
                    move = favoured[luck * len(favoured) >> LUCK_BITS]
                    if move not in choices:
                        raise ProblemError(
                            f"the policy gave {move!r} for {state!r}, which is not one of its moves"
                        )
                else:
                    move = choices[luck * len(choices) >> LUCK_BITS]
            # There is one call for both kinds of move, since `play` need not compile for either kind alone.
            state = play(state, move)
        return state, luck, made, OPEN

    return playout
