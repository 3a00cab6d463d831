import json
import subprocess
import sys
import threading

import pytest

from rumbo import Problem, ProblemError, search
from rumbo.parallel import search_many
from rumbo.spaces import sliding_tiles

ROADS = "from,to,km\nA,B,1\nB,New York,2\nA,New York,5\nstart,end,7\n"


def walk(start, goal=0):
    return Problem(start=start, goal=goal, successors=lambda n: [n - 1 + 0 // (n - 500), n + 1])


def test_results_come_in_order():
    arrived = []
    results = search_many(map(walk, range(200)), workers=3, on_result=lambda at, _: arrived.append(at))
    assert [result.cost for result in results] == sorted(arrived) == list(range(200))
    assert search_many([]) == []


def test_options_apply_to_each_search():
    counts = []
    results = search_many([walk(2), walk(90)], "ids", max_expansions=50, progress=counts.append, workers=1)
    assert [result.status for result in results] == ["solved", "limit"]
    assert counts[0].expanded == results[0].stats.expanded


def test_built_in_spaces_share_their_code_between_threads():
    boards = [sliding_tiles(board) for board in search(sliding_tiles([7, 2, 4, 5, 0, 6, 8, 3, 1])).path]
    assert [result.cost for result in search_many(boards, workers=4)] == list(range(26, -1, -1))


def test_an_exception_stops_the_others_or_takes_its_place():
    endless = Problem(start=0, goal=-1, successors=lambda n: [n + 1])
    with pytest.raises(ZeroDivisionError) as caught:
        search_many([endless, walk(500)], workers=2)
    assert caught.value.__notes__ == ["in problem 1 of the batch"]
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("rumbo")]
    good, bad = search_many([walk(3), walk(500)], return_exceptions=True)
    assert good.cost == 3 and isinstance(bad, ZeroDivisionError)


@pytest.mark.parametrize(("problems", "words"), [(walk(1), "a list of problems"), ([walk(1), 7], "item 1")])
def test_bad_batches(problems, words):
    with pytest.raises(ProblemError, match=words):
        search_many(problems)


@pytest.fixture
def batch(tmp_path):
    def run(*arguments, **files):
        for name, text in files.items():
            (tmp_path / name.replace("_", ".")).write_text(text)
        command = [sys.executable, "-m", "rumbo", "batch", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        records = sorted(map(json.loads, done.stdout.splitlines()), key=lambda record: record["line"])
        return done.returncode, [record.get("cost", record["status"]) for record in records], done.stderr

    return run


@pytest.mark.parametrize(
    "pairs",
    [
        "A,New York\nA,B\nstart,end\n",
        '# mine\n\nA "New York"\nA B\nstart end',
        "Trips\r\n;;\r\nid;To;From\r\n1;New York;A\r\n2;B;A\r\n3;end;start\r\n",
    ],
)
def test_pairs_as_people_save_them(batch, pairs):
    assert batch("roads.csv", "pairs.txt", roads_csv=ROADS, pairs_txt=pairs)[:2] == (0, [3, 1, 7])


def test_a_bad_line_loses_no_other(batch):
    status, costs, told = batch("tiles", "b.txt", b_txt="1 2 0 3 4 5 6 7 8\n1 2 3\n1,0,2,3,4,5,6,7,8\n")
    assert (status, costs) == (2, [2, "error", 1])
    assert "b.txt, line 2: the board has 3 cells" in told


def test_cells_and_scenarios(batch):
    maze = "type octile\nheight 2\nwidth 4\nmap\n.@..\n....\n"
    scenarios = "version 1\n0\tm.map\t4\t2\t0\t0\t0\t1\t1\nnonsense\n0\tm.map\t4\t2\t0\t1\t3\t1\t3\n"
    assert batch("m.scen", m_map=maze, m_scen=scenarios)[:2] == (2, [1, "error", 3])
    assert batch("m.map", "q.txt", "--goal", "1,3", q_txt="0,0 1,0\n(1, 1)\n")[:2] == (0, [1, 2])


MINE = """from rumbo import Problem
def moves(n):
    return [n - 1 + 0 // (n - 50)]
problem = Problem(start=3, goal=0, successors=moves)
"""


def test_a_users_file_on_a_cluster(batch, dask):
    arguments = "mine.py", "q.txt", "--cluster", dask.scheduler.address
    status, costs, told = batch(*arguments, mine_py=MINE, q_txt="4\n50\n9\t7\n")
    assert (status, costs) == (4, [4, "crashed", 2])
    assert "in moves" in told


def test_resuming(batch, tmp_path):
    arguments, log = ("roads.csv", "pairs.txt", "-o", "out.jsonl"), tmp_path / "out.jsonl"
    assert batch(*arguments, "--workers", "1", roads_csv=ROADS, pairs_txt="A,B\nB,A\nA,New York\n")[0] == 1
    first, second, _ = log.read_text().splitlines(keepends=True)
    marked = first.replace('"cost": 1', '"cost": 111')
    log.write_text(marked + second[:50])
    status, _, told = batch(*arguments)
    assert status == 1 and "resuming: 1 of 3" in told
    finished = log.read_text()
    records = sorted(map(json.loads, finished.splitlines()), key=lambda record: record["line"])
    assert [record["cost"] for record in records] == [111, None, 3]
    for more, changes in [(["-s", "bfs"], {}), ([], {"roads_csv": ROADS + "B,A,1\n"})]:
        status, _, told = batch(*arguments, *more, **changes)
        assert status == 2 and "cannot be resumed" in told and log.read_text() == finished
    assert batch(*arguments, roads_csv=ROADS, pairs_txt="A,B\n")[0] == 2
    assert batch("roads.csv", "pairs.txt", "-o", "roads.csv")[0] == 2
    assert (tmp_path / "roads.csv").read_text() == ROADS
