"""`rumbo solve` and `rumbo examples`, as a process."""

import json
import signal
import subprocess
import sys

import pytest

from rumbo.cli.targets import example_names

COMMAND = [sys.executable, "-m", "rumbo"]


def rumbo(*arguments):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, encoding="utf-8")


@pytest.fixture
def script(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text("""
from rumbo import Problem
print("loading")
def moves(n):
    print("thinking")
    return [n + 1, 2 * n]
problem = Problem(start=1, goal=10, successors=moves, heuristic=lambda n: 0 if n == 10 else 1)
broken = Problem(start=0, goal=1, successors=lambda n: [1 // n])
hostile = Problem(start="\\x1b[2J", goal="[red]", successors={"\\x1b[2J": ["[red]"]})
endless = Problem(start=0, goal=-1, successors=lambda n: [n + 1] if n != 9 else print("on", flush=True) or [10])
""")
    return path


def test_readable_answer():
    done = rumbo("solve", "robot")
    verdict = "solved: 4 moves, cost 41, optimal if the heuristic never overestimates"
    assert done.stdout.startswith(f"{verdict}\nf103 → f109 → f119 → f123 → h123\n")
    assert (done.returncode, done.stderr) == (0, "")


def test_json_holds_only_the_result(script):
    result = json.loads(rumbo("solve", script, "--json").stdout)
    assert (result["status"], result["path"], result["optimal"]) == ("solved", [1, 2, 4, 5, 10], True)


def test_another_goal_drops_the_heuristic(script):
    done = rumbo("solve", script, "--start", 3, "--goal", 7)
    assert "heuristic is for another goal" in done.stdout and "3 → 6 → 7" in done.stdout


def test_a_files_only_problem_needs_no_name(tmp_path):
    (tmp_path / "one.py").write_text("from rumbo.examples.towns import problem as trip")
    assert "cost 13" in rumbo("solve", tmp_path / "one.py").stdout


def test_k_cheapest():
    lines = rumbo("solve", "towns", "--all", "-k", 3, "--json").stdout.splitlines()
    assert [json.loads(line)["cost"] for line in lines] == [13, 17, 19]
    assert rumbo("solve", "towns", "-k", 0).stdout == ""


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["tiles", "--start", "0 2 1 3 4 5 6 7 8"], 1, "unsolvable"),
        (["robot", "--start", "correo", "--all"], 1, "unsolvable"),
        (["towns", "--start", "X"], 2, "no state 'X'"),
        (["robt"], 2, "did you mean robot"),
        (["towns", "--strategy", "beam:0"], 2, "width"),
        (["towns", "--undirected"], 2, "does not apply"),
        (["hanoi", "--set", "discs=many"], 2, "discs must be"),
        (["towns", "--max-expansions", 1], 3, "--max-expansions"),
        (["towns", "--strategy", "hill:by=g"], 3, "gave up"),
    ],
)
def test_exit_status(arguments, status, words):
    done = rumbo("solve", *arguments)
    assert done.returncode == status and words in (done.stderr if status == 2 else done.stdout)


def test_exception_is_not_unsolvable(script):
    done = rumbo("solve", f"{script}:broken")
    assert done.returncode == 4 and "ZeroDivisionError" in done.stderr


def test_states_stay_text(script):
    assert "\\x1b[2J → [red]" in rumbo("solve", f"{script}:hostile").stdout


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c(script):
    with subprocess.Popen(
        [*COMMAND, "solve", f"{script}:endless"], stderr=subprocess.PIPE, text=True
    ) as process:
        assert [process.stderr.readline() for _ in range(2)] == ["loading\n", "on\n"]
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130


def test_examples_are_listed_and_can_be_copied(tmp_path):
    assert [line.split()[0] for line in rumbo("examples").stdout.splitlines()] == example_names()
    (tmp_path / "copy.py").write_text(rumbo("examples", "jugs").stdout)
    assert "cost 6" in rumbo("solve", tmp_path / "copy.py").stdout
