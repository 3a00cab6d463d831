"""Limits, progress, Ctrl-C and memory."""

import gc
import os
import random
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
import weakref
from dataclasses import replace

import pytest

import rumbo
from rumbo import Problem, Search, search
from rumbo.core.system import control_groups, memory
from rumbo.spaces import sliding_tiles

ENDLESS = Problem(start=0, goal=-1, successors=lambda n: [n + 1])
HARD = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3"
MEDIUM = "3 14 9 11 5 4 8 2 13 12 6 7 10 1 15 0"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses signals and ulimit")


def same(a, b):
    return a.path == b.path and replace(a.stats, seconds=0) == replace(b.stats, seconds=0)


@pytest.mark.parametrize("compile", [False, True])
def test_each_limit_stops_and_the_search_goes_on(compile):
    calls = []
    problem = sliding_tiles(HARD, heuristic="manhattan")
    running = Search(problem, "astar", compile=compile, progress=calls.append)
    assert running.run(max_expansions=1000).stats.expanded == 1000
    timed = running.run(max_seconds=0.05)
    assert (timed.reason, timed.stats.seconds >= 0.05, 41 <= timed.bound <= 57) == ("max_seconds", True, True)
    assert running.run(max_memory=20_000_000).reason == "max_memory"
    assert calls and [stats.expanded for stats in calls] == sorted(stats.expanded for stats in calls)


def test_anytime_search_returns_the_best_so_far_at_a_limit():
    result = search(
        sliding_tiles(HARD, heuristic="manhattan"), "astar:5,anytime", compile=False, max_expansions=30_000
    )
    assert (result.status, result.reason, result.optimal) == ("solved", "max_expansions", False)
    assert 41 <= result.bound <= 57 <= result.cost


@on_linux
@pytest.mark.parametrize(
    ("strategy", "compile", "board"),
    [("astar", False, "8 0 6 5 4 7 2 3 1"), ("idastar", False, "8 0 6 5 4 7 2 3 1"), ("astar", True, MEDIUM)],
)
def test_search_goes_on_after_real_interrupts(strategy, compile, board):
    problem = sliding_tiles(board, heuristic="manhattan")
    expected = search(problem, strategy, compile=compile)
    for seed in range(8):
        running = Search(problem, strategy, compile=compile)
        timer = threading.Timer(
            random.Random(seed).random() * expected.stats.seconds, os.kill, (os.getpid(), 2)
        )
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            running.run()
            for _ in range(3000):
                time.sleep(0.01)
        timer.join()
        assert same(running.run(), expected)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize("strategy", ["astar", "idastar", "museum", "bidirectional"])
def test_search_goes_on_after_an_interrupt_at_any_line(strategy):
    from rumbo.examples.towns import problem

    expected = search(problem, strategy, compile=False)
    for seed in range(150):
        left = random.Random(seed).randrange(1, 25 * expected.stats.generated + 400)

        def count_down(frame, event, _):
            nonlocal left
            left -= event == "line"
            if left == 0:
                raise KeyboardInterrupt
            return count_down

        running, tracer = Search(problem, strategy, compile=False), sys.gettrace()
        try:
            sys.settrace(count_down)
            running.run()
        except KeyboardInterrupt:
            pass
        finally:
            sys.settrace(tracer)
        assert same(running.run(), expected), seed


@on_linux
def test_interrupt_breaks_into_a_call_that_never_ends():
    def moves(n):
        if n == 20:
            os.kill(os.getpid(), signal.SIGINT)
        time.sleep(0.01 if n < 20 else 3600)
        return [n + 1]

    with pytest.raises(KeyboardInterrupt):
        search(ENDLESS.replace(successors=moves))


@on_linux
@pytest.mark.parametrize("compile", [False, True])
def test_endless_space_ends_under_ulimit(compile):
    script = f"""
import resource, psutil, rumbo
from rumbo.spaces import sliding_tiles
running = rumbo.Search(sliding_tiles({HARD!r}), "bfs", compile={compile})
room = psutil.Process().memory_info().vms + 150_000_000
resource.setrlimit(resource.RLIMIT_AS, (room, room))
result = running.run()
print(result.status, result.reason)"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "limit max_memory\n"


@pytest.mark.parametrize(
    ("line", "folder", "files"),
    [
        (
            "0::/jobs/one",
            "jobs",
            {"memory.max": "9000", "memory.current": "5000", "memory.stat": "inactive_file 7"},
        ),
        (
            "4:memory:/",
            "memory",
            {
                "memory.limit_in_bytes": "9000",
                "memory.usage_in_bytes": "5000",
                "memory.stat": "total_inactive_file 7",
            },
        ),
    ],
)
def test_container_limits_the_default_memory(tmp_path, monkeypatch, line, folder, files):
    (tmp_path / folder).mkdir()
    for name, text in files.items():
        (tmp_path / folder / name).write_text(text)
    (tmp_path / "own").write_text(line)
    monkeypatch.setattr(control_groups, "_MOUNT", tmp_path)
    monkeypatch.setattr(control_groups, "_OWN_GROUPS", tmp_path / "own")
    assert memory.headroom() == 4007
    assert search(ENDLESS).reason == "max_memory"


@pytest.mark.parametrize("strategy", ["dfs", "dfs:ordered", "museum", "bnb:depth_first", "ids", "smastar:40"])
def test_depth_first_memory_follows_the_depth(strategy, woven_at_once):
    problem = Problem(
        start=1, goal=0, successors=lambda n: [2 * n, 2 * n + 1] * (n < 2**20), heuristic=lambda n: 1
    )
    running = Search(problem, strategy, prune="cycles", compile=False)
    running.run(max_expansions=6000)
    tracemalloc.start()
    assert running.run(max_expansions=6000).status == "limit"
    grown = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert grown < 100_000


@pytest.mark.parametrize("strategy", ["astar", "idastar", "bidirectional", "smastar:50", "climb"])
@pytest.mark.parametrize("own", [False, True])
def test_memory_comes_back_without_the_collector(strategy, own):
    problem = sliding_tiles(HARD, heuristic="manhattan")
    running = Search(problem.replace() if own else problem, strategy, compile=False)
    result = running.run(max_expansions=2000)
    loop = weakref.ref(running.procedure.loop)
    gc.disable()
    del running
    freed = loop() is None
    gc.enable()
    assert freed and not result


def test_own_agenda():
    class Alternating:
        def __init__(self):
            self.nodes, self.end = [], 0

        def add(self, nodes):
            self.nodes += nodes

        def take(self):
            self.end = -1 - self.end
            return self.nodes.pop(self.end)

    class Forgetful(Alternating):
        def take(self):
            return self.nodes.pop() if self.nodes and self.nodes[-1].depth < 2 else None

    tree = Problem(start=1, goal=6, successors=lambda n: [2 * n, 2 * n + 1])
    for agenda in (Alternating, Alternating()):
        result = rumbo.search(tree, agenda, trace=True)
        assert [step.node.state for step in result.trace] == [1, 2, 5, 3, 7, 4, 9, 10, 21, 11, 23, 6]
    assert search(tree, Forgetful).status == "gave_up"
