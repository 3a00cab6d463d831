"""The headline benchmark compares like with like: its hand-written loops find the costs that Rumbo finds."""

from importlib import import_module

import pytest

from benchmarks.scripts import by_hand
from rumbo import Problem, search

SMALL_SIZES = {
    "jugs": 5,
    "padlock": 432,
    "racetrack": 10,
    "cave": 20,
    "errands": 5,
    "workshop": 1,
    "night_watch": 20,
    "shunting": 41,
    "electric_car": 10,
    "hashed_doors": 20,
    "rewriting": 10,
}


@pytest.mark.parametrize(("program", "size"), SMALL_SIZES.items())
def test_the_hand_written_loop_finds_a_best_path(program, size):
    for parts in import_module(f"benchmarks.scripts.programs.{program}").searches(size):
        cost, path = by_hand.solve(**parts)
        result = search(Problem(**parts), compile=False)
        if result.path:
            assert cost == result.cost
            assert path[0] == parts["start"]
            assert parts["is_goal"](path[-1])
        else:
            assert path is None
