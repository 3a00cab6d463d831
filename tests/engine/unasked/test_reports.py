"""All of a problem's refusals are reported together, before any compiling, each at the user's own line."""

import functools
import inspect
import random
import time

import pytest

from rumbo import CompileError, Problem, ProblemError, search
from rumbo.lowering.program import Program


def moves(board):
    print(board)  # refused
    noise = random.random()  # refused
    more = [board[0] + noise]
    if time.time() > 0:  # refused
        with open("log") as log:  # refused
            print(log, "passed over, since it rests on a refusal")
    board[0] += 1  # refused
    return [more, board[:]]


def estimate(board):
    for row in range(3):
        print(row)  # refused
    return input()  # refused


def marked_lines(*functions):
    sources = map(inspect.getsourcelines, functions)
    return {
        first + at
        for lines, first in sources
        for at, line in enumerate(lines)
        if line.endswith("# refused\n")
    }


def test_all_refusals_come_together_before_any_compiling(monkeypatch):
    monkeypatch.setattr(Program, "load", None)
    with pytest.raises(CompileError) as caught:
        search(Problem(start=[0], goal=[9], key=tuple, successors=moves, heuristic=estimate), compile=True)
    error = caught.value
    assert {(each.file, each.line) for each in error.refusals} == {
        (__file__, n) for n in marked_lines(moves, estimate)
    }
    assert all(f"line {line}: cannot compile" in str(error) for line in marked_lines(moves, estimate))
    assert error.line == min(marked_lines(moves))


def toll(board, after):
    return random.random()  # refused


def test_a_refusal_in_the_moves_does_not_hide_one_in_the_cost():
    with pytest.raises(CompileError) as caught:
        search(Problem(start=[0], goal=[9], key=tuple, successors=moves, cost=toll), compile=True)
    assert [each.line for each in caught.value.refusals] == sorted(marked_lines(moves, toll))


def nested(extra, state):
    return [(state, extra)]


@pytest.mark.parametrize("successors", [lambda state: [(state,)], functools.partial(nested, None)])
def test_an_error_about_the_states_names_the_users_function(successors):
    with pytest.raises(CompileError) as caught:
        search(
            Problem(start=None, is_goal=lambda state: False, successors=successors, key=repr), compile=True
        )
    assert {each.file for each in caught.value.refusals} == {__file__}


@pytest.mark.parametrize("compile", [False, True])
def test_an_action_before_the_cost_gets_a_hint(compile):
    with pytest.raises(ProblemError, match="swap"):
        search(Problem(start=0, goal=3, edges=lambda n: [(n + 1, "East", 1)]), compile=compile)
    with pytest.raises(ProblemError, match="swap"):
        Problem(start=0, goal=1, edges={0: [(1, "East", 1)]})
