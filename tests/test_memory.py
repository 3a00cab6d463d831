"""A kept result holds its answer, and every way of searching ends cleanly when memory runs out."""

import gc
import pickle
import subprocess
import sys
import tracemalloc

import pytest

from rumbo import AndOr, Game, Problem, best_move, best_paths, distances, maximize, plan, search
from rumbo.core.system import memory, room
from rumbo.lowering.workspace import Workspace
from rumbo.paths.best_first import nodes
from rumbo.paths.many import reached


def ring(n):
    return [(n + 1) % 50, (n + 7) % 50]


def halves(n):
    return [("split", 1, [n // 2, n // 3])]


RING = Problem(start=0, goal=-1, successors=ring, heuristic=lambda n: abs(n - 20))
HALVES = AndOr(start=20, options=halves, is_solved=lambda n: n == 0)
NIM = Game(
    start=5,
    moves=lambda n: [1, 2] if n > 1 else [],
    play=lambda n, m: n - m,
    turn=lambda n: n % 2,
    score=lambda n: n,
)


def workspaces():
    return sum(type(one) is Workspace for one in gc.get_objects())


@pytest.mark.parametrize(
    ("run", "read"),
    [
        (lambda **given: search(RING, **given), lambda found: found.closest.path),
        (lambda **given: search(RING, "bfs", **given), lambda found: found.closest.path),
        (lambda **given: search(RING, "bnb", max_expansions=9, **given), lambda found: found.closest.path),
        (lambda **given: distances(RING, **given), lambda found: (dict(found), found.path(15))),
        (lambda **given: plan(HALVES, **given), lambda found: (found.labels, found.tree.to_dict())),
        (lambda **given: best_paths(RING, **given), lambda found: (found.count, list(found))),
        (lambda **given: best_move(NIM, **given), lambda found: found.line),
        (lambda **given: maximize(start=0, successors=ring, value=abs, **given), lambda found: found.value),
    ],
    ids=["astar", "bfs", "bnb", "distances", "plan", "best_paths", "best_move", "maximize"],
)
def test_a_kept_result_holds_no_workspace(run, read):
    gc.collect()
    before, found = workspaces(), run(compile=True)
    gc.collect()
    assert workspaces() == before
    assert read(found) == read(run(compile=False))
    gc.collect()
    assert workspaces() == before


@pytest.mark.parametrize("strategy", ["astar", "bfs", "ucs"])
def test_a_kept_result_holds_no_nodes(strategy, woven_at_once):
    tree = Problem(start=1, goal=0, successors=lambda n: [2 * n, 2 * n + 1])
    search(tree, strategy, max_expansions=10_000, compile=False)
    tracemalloc.start()
    try:
        found = search(tree, strategy, max_expansions=10_000, compile=False)
        gc.collect()
        assert tracemalloc.get_traced_memory()[0] < 100_000
    finally:
        tracemalloc.stop()
    assert found.closest.state == 1


@pytest.mark.parametrize("options", [{}, {"max_depth": 6}, {"max_expansions": 20}, {"compile": True}])
def test_distances_read_without_a_table(monkeypatch, options):
    problem = Problem(start=0, edges=lambda n: [((n + 1) % 50, 1), ((n + 7) % 50, 9)])
    roomy = distances(problem, **options)
    expected = dict(roomy)
    monkeypatch.setattr(reached, "has_room", lambda size: False)
    monkeypatch.setattr(reached, "_CHUNK", 7)
    cramped = distances(problem, **options)
    assert len(cramped) == len(expected)
    assert [cramped.get(n) for n in range(50, -1, -1)] == [expected.get(n) for n in range(50, -1, -1)]
    assert list(cramped.items()) == list(expected.items())
    assert list(cramped.values()) == sorted(expected.values())
    assert cramped.path(8) == roomy.path(8)


def test_what_would_not_fit_is_not_begun(monkeypatch):
    """Without `ulimit` there is no MemoryError, and the system would kill the process."""
    unsolved, planned = search(RING), plan(HALVES)
    monkeypatch.setattr(room, "_TRIFLE", 0)
    monkeypatch.setattr(nodes, "_LONG_ROUTE", 2)
    monkeypatch.setattr(memory, "headroom", lambda: 100)
    assert pickle.loads(pickle.dumps(unsolved)).closest is None
    assert (planned.to_dict()["labels"], planned.explored) == (None, None)
    assert best_paths(RING.replace(goal=20)).reason == "max_memory"
    assert search(RING.replace(goal=20)).reason == "max_memory"


CAPPED = """
import pickle, resource, psutil
from rumbo import *
from rumbo.analysis import check, estimate
from rumbo.heuristics import pattern_database
from rumbo.parallel import search_many
def up(s):
    return [(s[0] + 1, s[1]), (s[0], s[1] + 1)]
plane = Problem(start=(0, 0), goal=(-1, 0), successors=up, heuristic=lambda s: 0)
line = Problem(start=0, goal=-1, successors=lambda n: [n + 1], heuristic=lambda n: 1 / (n + 1))
tasks = AndOr(start=0, options=lambda n: [("a", 1, [n + 1, n + 2])], is_solved=lambda n: False)
{warm}
cap = psutil.Process().memory_info().vms + ({megabytes} << 20)
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
{job}
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
@pytest.mark.parametrize(
    "job",
    [
        "r = search(line); pickle.dumps(r); assert r.to_dict()['reason'] == 'max_memory'",
        "d = distances(plane); assert len(d) > 10_000 and d[2, 1] == 3 and d.reason == 'max_memory'",
        "d = distances(plane, compile=True); assert len(d) > 10**6 and d[2, 1] == 3 and len(d.path((5, 0))) == 6",
        "r = plan(tasks, 'dfs'); r.explored; assert r.to_dict()['reason'] == 'max_memory'",
        "assert check(plane, max_states=10**9).consistent.proven is False",
        "assert estimate(plane, max_states=10**9).branching == 2",
        "h = pattern_database(plane, tuple, reversible=True); assert not h.complete and h((0, 0)) == 1",
        "r = search_many([plane] * 30, compile=True, workers=1, max_expansions=5); assert r[-1].closest.g == 0",
    ],
)
def test_under_a_cap(job):
    compiled = "compile=True" in job
    warm = "distances(plane, compile=True, max_expansions=1); search(plane, compile=True, max_expansions=1)"
    script = CAPPED.format(job=job, warm=warm if compiled else "", megabytes=450 if compiled else 80)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
