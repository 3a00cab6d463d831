import json
import subprocess
import sys

import pytest

MINE = """from rumbo import Problem
def timid(n):
    print("thinking")
    return (6 - n) // 2
def bold(n):
    return 6 - n
problem = Problem(start=0, goal=6, successors=lambda n: [m for m in (n + 1, n + 2) if m < 7], heuristic=timid)
"""


@pytest.fixture
def rumbo(tmp_path):
    (tmp_path / "mine.py").write_text(MINE)

    def run(*arguments):
        done = subprocess.run(
            [sys.executable, "-m", "rumbo", *arguments], cwd=tmp_path, capture_output=True, text=True
        )
        return done.returncode, done.stdout, done.stderr

    return run


def test_check(rumbo):
    status, out, _ = rumbo("check", "mine.py", "--against", "bold", "--json")
    assert (status, json.loads(out)["dominated"]["holds"]) == (0, True)
    status, out, _ = rumbo("check", "mine.py", "--heuristic", "bold")
    assert status == 1 and "h is 2 at 4, but 4 → 6 costs 1" in out
    status, _, told = rumbo("check", "mine.py", "--heuristic", "rash")
    assert status == 2 and "no heuristic 'rash'" in told


def test_compare(rumbo):
    status, out, _ = rumbo(
        "compare", "mine.py", "-s", "beam:2,by=f,bfs", "--heuristic", "timid,bold", "--json"
    )
    runs = [(run["strategy"], run["heuristic"]) for run in json.loads(out)["runs"]]
    assert (status, runs) == (0, [("beam:width=2,by=f", "timid"), ("beam:width=2,by=f", "bold"), ("bfs", "")])
    assert len(rumbo("compare", "towns", "robot", "-s", "bfs,ucs", "--csv")[1].splitlines()) == 5
    assert rumbo("compare", "towns", "--plot", "towns.doc")[0] == 2


def test_compare_by_depth(rumbo):
    status, out, _ = rumbo("compare", "tiles", "--depths", "2:6:2", "-s", "astar", "--heuristic", "manhattan")
    assert status == 0 and [line.split()[0] for line in out.splitlines()[2:5]] == ["2", "4", "6"]


def test_estimate(rumbo):
    status, out, _ = rumbo("estimate", "mine.py", "--json")
    assert status == 0 and json.loads(out)["levels"][-1]["total_nodes"] == 33
