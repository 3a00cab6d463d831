"""Other processes: a ProcessPoolExecutor, and a Dask scheduler with two workers on loopback."""

import os
import signal
import threading
import time
import traceback
from concurrent.futures import Executor, ThreadPoolExecutor

import pytest

from rumbo import Problem, ProblemError, RumboError, Search, search, solutions
from rumbo.parallel import WorkersLost, search_many
from rumbo.paths.depth_first.split import scheduler
from rumbo.spaces import sliding_tiles
from rumbo.workers.pool import WorkerPool


def binary_tree(goal, visit=lambda n: None):
    return Problem(start=0, goal=goal, successors=lambda n: visit(n) or [2 * n + 1, 2 * n + 2])


@pytest.fixture
def short_tasks(monkeypatch):
    monkeypatch.setattr(scheduler, "_FAR", (0, 0.002, 0.002))
    monkeypatch.setattr(scheduler, "_HANDLING", 0)


def test_lambdas_and_built_in_spaces(executor, short_tasks):
    problem = binary_tree(5000)
    assert search(problem, "ids", executor=executor).path == search(problem, "ids").path
    tiles = sliding_tiles([7, 2, 4, 5, 0, 6, 8, 3, 1], heuristic="manhattan")
    split = search(tiles, "idastar", executor=executor, compile=True)
    assert (split.cost, split.optimal, split.stats.compiled) == (26, True, True)
    results = search_many([problem, tiles], executor=executor, compile=False)
    assert [(result.cost, result.problem) for result in results] == [(12, problem), (26, tiles)]


def test_moves_that_come_in_another_order_in_each_process(processes, short_tasks):
    letters = frozenset("abcdefg")
    words = Problem(
        start="", successors=lambda w: {w + c for c in letters - set(w)}, is_goal=lambda w: len(w) == 7
    )
    found = [result.path[-1] for result in solutions(words, "museum", executor=processes)]
    assert len(found) == len(set(found)) == 5040


def test_each_process_compiles_a_closure_and_widens_its_own_packing(processes, short_tasks):
    def moves(state):
        a, b = state
        return [(a + 1, b), (a, b + 1)] if a + b < 18 else [(far, -b)] if (a, b) == (1, 17) else []

    far = 10**15
    problem = Problem(start=(0, 0), successors=moves, is_goal=lambda state: state[0] > 100)
    split = search(problem, "museum", executor=processes, compile=True)
    assert split.stats.compiled
    assert split.path == [(0, 0), *((1, b) for b in range(18)), (far, -17)]


class Table:
    """Leaves a line in a file each time that it is unpickled."""

    def __init__(self, log):
        self.log = log

    def __setstate__(self, state):
        vars(self).update(state)
        with open(self.log, "a") as file:
            print(os.getpid(), file=file)


class Plain(Executor):
    """An executor that Rumbo knows nothing about."""

    def __init__(self, inner):
        self.submit = inner.submit


@pytest.mark.parametrize("wrap", [lambda executor: executor, Plain])
def test_shared_data_reaches_each_worker_once(executor, wrap, tmp_path):
    table = Table(tmp_path / "arrivals")
    problems = [binary_tree(goal, lambda n: table and None) for goal in range(300, 340)]
    results = search_many(problems, executor=wrap(executor))
    assert [result.path[-1] for result in results] == list(range(300, 340))
    arrivals = table.log.read_text().split()
    assert 1 <= len(arrivals) == len(set(arrivals))


class Fussy(Exception):
    def __init__(self, one, two):
        super().__init__(f"{one} and {two}")


def test_an_exception_comes_back_with_its_traceback(executor):
    def fragile(n):
        if n == 9:
            raise KeyError("nine")

    def fussy(n):
        raise Fussy(1, 2)

    with pytest.raises(KeyError, match="nine") as caught:
        search(binary_tree(-1, fragile), "ids", executor=executor)
    assert "in fragile" in "".join(traceback.format_exception(caught.value))
    with pytest.raises(RumboError, match=r"(?s)in fussy.*1 and 2"):
        search_many([binary_tree(-1, fussy)], executor=executor)


def test_what_cannot_travel_is_refused(processes):
    class Town:
        pass

    here, there, lock = Town(), Town(), threading.Lock()
    with pytest.raises(ProblemError, match="copy of the state"):
        search(Problem(start=here, goal=there, successors={here: [there]}), "ids", executor=processes)
    with pytest.raises(ProblemError, match="must pickle"):
        search(binary_tree(3, lambda n: lock and None), "ids", executor=processes)


@pytest.mark.parametrize("batch", [False, True])
def test_ctrl_c_leaves_no_task_running(executor, batch, tmp_path):
    pulse, parent = tmp_path / "pulse", os.getpid()

    def visit(n):
        if n % 512 == 511:
            with open(pulse, "a") as file:
                file.write(".")

    def interrupt():
        while not (pulse.exists() and pulse.stat().st_size > 20):
            time.sleep(0.01)
        os.kill(parent, signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        if batch:
            search_many([binary_tree(-1, visit)] * 6, "ids", executor=executor)
        else:
            search(binary_tree(-1, visit), "ids", executor=executor)
    so_far = pulse.stat().st_size
    time.sleep(0.2)
    assert pulse.stat().st_size == so_far


def test_ctrl_c_while_a_task_is_submitted_does_not_lose_it():
    class Interrupted(ThreadPoolExecutor):
        def submit(self, *call):
            future = super().submit(*call)
            signal.raise_signal(signal.SIGINT)
            return future

    with Interrupted(1) as executor, WorkerPool(None, executor=executor) as pool:
        with pytest.raises(KeyboardInterrupt):
            pool.start("tag", lambda context: None)
        assert pool.busy == 1


def test_a_limit_and_then_the_rest(executor):
    split = Search(binary_tree(4000), "ids", executor=executor)
    assert split.run(max_expansions=1000).stats.expanded == 1000
    assert split.run().cost == 11


def test_a_worker_dies_in_mid_search(dask, short_tasks, tmp_path):
    once = tmp_path / "died"

    def visit(n):
        if n == 700 and not once.exists():
            once.touch()
            os._exit(1)

    assert (
        search(binary_tree(4000, visit), "ids", executor=dask).path == search(binary_tree(4000), "ids").path
    )
    assert once.exists()


def test_a_lost_scheduler_keeps_the_finished_results(doomed_dask):
    client, scheduler = doomed_dask
    problems = [binary_tree(5), binary_tree(-1, lambda n: time.sleep(0.01))]
    with pytest.raises(WorkersLost, match="scheduler was lost") as caught:
        search_many(
            problems,
            "ids",
            executor=client.get_executor(),
            on_result=lambda *_: scheduler.kill(),
            max_seconds=5,
        )
    assert [result and result.cost for result in caught.value.results] == [2, None]
