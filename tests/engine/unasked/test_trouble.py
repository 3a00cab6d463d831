"""What cannot be compiled, or stops being right in machine code, goes on interpreted and says why."""

import os
import random
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest

from rumbo import AndOr, CompileError, Game, Problem, Search, best_move, plan, search, solutions
from rumbo.engine import policy, switch
from rumbo.engine.native import linker, loader
from rumbo.lowering import reuse
from rumbo.lowering.emit.unit import Unit
from rumbo.paths.run import set_order


def onward(n):
    return [m for m in (n + 1, n + 3) if m <= 300]


@pytest.mark.parametrize("part", ["successors", "heuristic", "key", "is_goal"])
def test_a_function_with_a_side_effect_is_called_as_often_as_ever(part, switch_at, capsys):
    parts = {
        "successors": onward,
        "heuristic": lambda n: 0,
        "key": lambda n: n,
        "is_goal": lambda n: n == 300,
    }
    plain = parts[part]

    def noisy(n):
        print(n, random.random())
        return plain(n)

    def run(**options):
        random.seed(1)
        return search(Problem(start=0, **{**parts, part: noisy}), **options), capsys.readouterr()

    expected, printed = run(compile=False)
    switch_at(20)
    result, printed_now = run()
    assert (result.path, printed_now) == (expected.path, printed) and not result.stats.compiled
    assert f"test_trouble.py, line {noisy.__code__.co_firstlineno + 1}" in result.stats.why_interpreted
    assert expected.stats.why_interpreted is None


def test_a_defaultdict_gains_the_keys_that_python_would_add(switch_at):
    def run(**options):
        tolls = defaultdict(int, {3: 5})
        search(Problem(start=0, goal=300, successors=onward, cost=lambda n, m: 1 + tolls[m]), **options)
        return dict(tolls)

    expected = run(compile=False)
    switch_at(20)
    assert run() == expected


def test_games_and_plans_with_side_effects(switch_at):
    def run(**options):
        calls = []

        def key(n):
            calls.append(n)
            return n

        game = Game(
            start=30, moves=lambda n: [1, 2][:n], play=lambda n, m: n - m, mover_score=lambda n: -1, key=key
        )
        halves = AndOr(start=99, options=lambda n: [("cut", 1, [n // 2, n - n // 2])], is_solved={1}, key=key)
        results = best_move(game, **options), plan(halves, **options)
        return calls, [result.stats.why_interpreted is not None for result in results]

    expected, _ = run(compile=False)
    switch_at(4)
    assert run() == (expected, [True, True])


def test_an_integer_that_grows_too_wide(switch_at):
    problem = Problem(start=1, successors=lambda n: [3 * n], is_goal=lambda n: n.bit_length() > 400)
    switch_at(5)
    result = search(problem)
    assert result.path == [3**n for n in range(254)] and not result.stats.compiled
    assert "190 bits" in result.stats.why_interpreted


def test_an_error_that_a_depth_first_search_would_never_meet(switch_at):
    def moves(n):
        yield n + 1
        yield n + 1 // (n - 50)

    problem = Problem(start=0, goal=100, successors=moves, heuristic=lambda n: 100 - n)
    switch_at(5)
    assert search(problem, "idastar").cost == search(problem, "idastar", compile=False).cost == 100
    with pytest.raises(CompileError, match="a later one raises"):
        search(problem, "idastar", compile=True)
    with pytest.raises(ZeroDivisionError):
        search(problem, "bfs")


def test_a_link_that_fails(switch_at, monkeypatch):
    switch_at(5)
    monkeypatch.setattr(loader, "_libraries", {})
    monkeypatch.setattr(linker, "link", lambda *_: 1 / 0)
    result = search(Problem(start=0, goal=77, successors=lambda n: [n + 1, n + 11]))
    assert result.cost == 7 and "ZeroDivisionError" in result.stats.why_interpreted


def miscompile(monkeypatch, right, wrong):
    """As if the compiler had a fault."""
    source = Unit.source
    monkeypatch.setattr(reuse, "_recent", {})
    monkeypatch.setattr(Unit, "source", lambda unit: source(unit).replace(right, wrong))


@pytest.mark.parametrize("limit", [8, 12345], ids=["before the switch", "long after it"])
def test_a_fault_of_the_compiler_is_never_an_answer(limit, switch_at, monkeypatch):
    # The wrong code gives a dead end at the limit, and so a false "unsolvable".
    problem = Problem(start=0, goal=12400, successors=lambda n: [n + 1] if n + 987654 != limit else [])
    switch_at(20)
    miscompile(monkeypatch, "987654", "0")
    result = search(problem)
    assert result.cost == 12400 and not result.stats.compiled and result.stats.why_interpreted
    with pytest.raises(CompileError, match="disagrees with Python"):
        search(problem, compile=True)


def test_a_wrong_estimate_is_noticed_in_the_middle_of_a_search(switch_at, monkeypatch):
    problem = Problem(start=0, goal=-1, successors=lambda n: [n + 1], heuristic=lambda n: 987654 * (n > 5000))
    miscompile(monkeypatch, "987654", "7")
    with pytest.raises(CompileError, match=r"Python gives \[987654\], and compiled code \[7\]"):
        search(problem, compile=True, max_expansions=30_000_000)


@pytest.mark.parametrize("strategy", ["dfs", "museum", "astar", "idastar", None])
def test_data_that_the_user_changes_between_solutions_is_seen(strategy, switch_at):
    def run(**options):
        banned = [-1]

        def climb(n):
            return [(m, 1 + m % 3, m - n) for m in (n + 1, n + 2) if m <= 24 and m not in banned]

        problem = Problem(start=0, goal=24, edges=climb, heuristic=lambda n: (24 - n) // 2)
        found, compiled = [], []
        for result in islice(solutions(problem, strategy, **options), 6):
            found.append((result.path, result.cost, result.stats.generated))
            compiled.append(result.stats.compiled)
            if len(found) == 2:
                banned.append(23)
        return found, compiled

    expected, _ = run(compile=False)
    switch_at(3)
    assert run() == (expected, [True] * 2 + [False] * 4)


@pytest.mark.parametrize("strategy", ["bfs", "ucs", "astar", "idastar", "bidirectional"])
@pytest.mark.parametrize("place", [5, 100, 101, 200], ids=["behind", "at", "just after", "ahead"])
def test_data_that_changes_while_a_search_is_paused_is_seen(strategy, place, switch_at):
    def run(**options):
        wall = [-1]
        problem = Problem(
            start=0,
            goal=500,
            successors=lambda n: [n + 1] if n != wall[0] else [],
            predecessors=lambda n: [n - 1] if n - 1 != wall[0] else [],
            cost=lambda n, m: 2,
            heuristic=lambda n: 1000 - 2 * n,
        )
        running = Search(problem, strategy, **options)
        compiled = running.run(max_expansions=100).stats.compiled
        wall[0] = place
        result = running.run(max_expansions=5000)
        return compiled, (result.status, result.path, result.cost, result.stats.expanded)

    _, expected = run(compile=False)
    switch_at(5)
    assert run() == (True, expected)


def swaps(left):
    return [left - {item} | {(item * 7 + 3) % 23} for item in left]


SETS = Problem(start=frozenset({1, 5, 9}), goal=frozenset({7, 11, 22}), successors=swaps)


def test_moves_in_the_order_of_a_set_go_over_at_a_fixed_count(switch_at, monkeypatch):
    expected, answers = search(SETS, compile=False), []
    for steps in (0, 9, 100, 10**9):
        switch_at(steps)
        monkeypatch.setattr(set_order, "_WITH_SETS_IN_STATES", 500)
        result = search(SETS)
        assert result.stats.compiled and (result.status, result.cost) == (expected.status, expected.cost)
        answers.append((result.path, result.stats.generated))
    assert answers == answers[:1] * 4


@pytest.mark.parametrize("options", [{"strategy": "dfs"}, {"max_expansions": 400}])
def test_moves_in_the_order_of_a_set_stay_interpreted_where_that_matters(options, monkeypatch):
    monkeypatch.setattr(set_order, "_WITH_SETS_IN_STATES", 500)
    result, expected = search(SETS, **options), search(SETS, **options, compile=False)
    assert (result.status, result.path, result.stats.generated) == (
        expected.status,
        expected.path,
        expected.stats.generated,
    )
    assert "order of a set" in result.stats.why_interpreted
    with pytest.raises(CompileError, match="order of a set"):
        search(SETS, "dfs", compile=True)


def test_large_data_waits_until_copying_it_would_pay(switch_at, monkeypatch):
    tolls = [[1] * 1000 for _ in range(1000)]
    switch_at(5)
    # Neither an earlier run nor a pause of the machine may make the copy seem worth its time.
    monkeypatch.setattr(policy.Account, "was_compiled_before", lambda account: False)
    monkeypatch.setattr(policy.Account, "note_interpreted", lambda account, seconds, steps: None)
    result = search(Problem(start=0, goal=30, successors=onward, cost=lambda n, m: tolls[n][m]))
    assert (result.cost, result.stats.compiled, result.stats.why_interpreted) == (10, False, None)


def test_the_policy_learns_which_searches_are_too_short_to_gain():
    for seconds, at_once in ((0.0002, False), (0.02, True)):
        account = policy.Account()
        while account.spent < policy.SECONDS_TO_LOAD:
            account.note_interpreted(seconds, 100)
        account.note_ended(100)
        for _ in range(3):
            account.note_compiled(0.002)
        assert (account.patience() == 0) == at_once
        assert at_once or account.patience() > seconds


LONG = """
import os, sys
from rumbo import Problem, search
problem = Problem(start=0, goal=2_000_003, successors=lambda n: [n + 1, 2 * n] if n < 3_000_000 else [])
print(search(problem).cost, flush=True)
if hasattr(os, "fork") and os.fork() == 0:
    print(search(problem).cost)
"""


def test_a_process_can_fork_and_end_while_its_code_is_being_optimised(tmp_path):
    settings = {**os.environ, "RUMBO_CACHE": str(tmp_path), "RUMBO_DEBUG": ""}
    ended = subprocess.run(
        [sys.executable, "-W", "error", "-c", LONG], env=settings, capture_output=True, text=True
    )
    assert (ended.returncode, ended.stderr) == (0, "")
    assert set(ended.stdout.split()) == {str((2_000_003).bit_length() + (2_000_003).bit_count() - 1)}


def test_a_short_time_limit_is_not_spent_on_compiling():
    def endless(n):
        return [n + 1, n + 5]

    result = search(Problem(start=0, goal=-1, successors=endless), max_seconds=0.1)
    assert (result.reason, result.stats.compiled, result.stats.why_interpreted) == (
        "max_seconds",
        False,
        None,
    )
    assert search(
        Problem(start=0, goal=-1, successors=endless), max_seconds=60, max_expansions=10**6
    ).stats.compiled


@pytest.mark.parametrize(
    "stage", [(reuse, "infer"), (linker, "link"), (switch, "compiled_engine")], ids=lambda s: s[1]
)
def test_a_search_goes_on_after_ctrl_c_in_the_middle_of_compiling(stage, switch_at, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    problem = Problem(start=0, goal=299, successors=lambda n: [m for m in (n + 2, n + 7) if m < 300])
    switch_at(30)
    monkeypatch.setattr(loader, "_libraries", {})
    monkeypatch.setattr(reuse, "_recent", {})
    running = Search(problem)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(*stage, interrupt)
        running.run()
    result = running.run()
    assert result.stats.compiled and result.path == search(problem, compile=False).path


def test_threads_that_go_over_at_once(switch_at):
    def problem(step):
        return Problem(start=0, goal=600, successors=lambda n: [n + 1, n + step] if n < 600 else [])

    switch_at(30)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(search, map(problem, range(2, 10))))
    assert [(result.cost, result.stats.compiled) for result in results] == [
        (sum(divmod(600, step)), True) for step in range(2, 10)
    ]


def test_the_command_says_once_why_a_long_search_is_interpreted(tmp_path):
    (tmp_path / "noisy.py").write_text(
        "import random\nfrom rumbo import Problem\n"
        "problem = Problem(start=0, goal=-1, successors=lambda n: [n + random.choice([1, 2])])"
    )
    # Every search counts as long here, and reports after each slice, so that the clock decides nothing.
    script = (
        "from rumbo.cli import main, progress; from rumbo.engine import driver, policy\n"
        "progress._LONG = driver._REPORT_EVERY = policy.SECONDS_TO_LOAD = 0; main()"
    )
    arguments = [sys.executable, "-c", script, "solve", tmp_path / "noisy.py", "--max-expansions", "100000"]
    [line] = subprocess.run(arguments, capture_output=True, text=True).stderr.splitlines()
    assert "noisy.py, line 3" in line and "choice" in line
