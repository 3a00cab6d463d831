"""A cache that is damaged, unwritable or shared never gives a wrong answer."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import rumbo

SCRIPT = """
import ctypes, sys
from rumbo.engine.native.loader import load
address = load([f"def f(x: int) -> int:\\n    return x + {sys.argv[1]}"], ["f"])["f"]
print(ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)(address)(1), "rumbo.engine.native.llvm.compiler" in sys.modules)
"""


def run(cache, *addends):
    """Each in a process of its own, all at once. Gives the sum, and whether it had to compile."""
    settings = {"env": {**os.environ, "RUMBO_CACHE": str(cache)}, "stdout": subprocess.PIPE, "text": True}
    processes = [
        subprocess.Popen([sys.executable, "-c", SCRIPT, str(addend)], **settings) for addend in addends
    ]
    return [process.communicate()[0].strip() for process in processes]


def test_shared_then_damaged(tmp_path):
    assert [line.split()[0] for line in run(tmp_path, 1, 1, 2)] == ["2", "2", "3"]
    assert run(tmp_path, 1, 2) == ["2 False", "3 False"]
    first, second = (tmp_path / "code").iterdir()
    second.write_bytes(first.read_bytes())
    first.write_bytes(first.read_bytes()[:-9])
    assert run(tmp_path, 1, 2) == ["2 True", "3 True"]
    assert run(tmp_path, 1, 2) == ["2 False", "3 False"]


def test_unwritable(tmp_path):
    (tmp_path / "file").touch()
    assert run(tmp_path / "file" / "cache", 1) == ["2 True"]


SEARCH = """
import sys, time
from rumbo import Problem, search
from rumbo.engine.native import loader
problem = Problem(start=1, goal=40_001, successors=lambda n: [n + 1, 2 * n] if n < 50_000 else [])
answers = {search(problem, compile=True).cost}
wove, deadline = "rumbo.engine.weave.statements" in sys.modules, time.time() + 60
was_optimised = all(library.optimised for library in loader._libraries.values())
while not all(library.optimised for library in loader._libraries.values()) and time.time() < deadline:
    answers.add(search(problem, compile=True).cost)
print(*answers, wove, was_optimised, time.time() < deadline)
"""


def test_quick_code_gives_way_to_optimised_code_and_the_next_run_begins_with_that(tmp_path):
    settings = {**os.environ, "RUMBO_CACHE": str(tmp_path), "RUMBO_DEBUG": ""}
    steps = str((40_001).bit_length() + (40_001).bit_count() - 2)
    runs = [
        subprocess.check_output([sys.executable, "-c", SEARCH], env=settings, text=True) for _ in range(2)
    ]
    assert [printed.split() for printed in runs] == [
        [steps, "True", "False", "True"],
        [steps, "False", "True", "True"],
    ]


def test_a_stored_weave_is_dropped_when_a_source_file_changes(tmp_path):
    copy = shutil.copytree(Path(rumbo.__file__).parent, tmp_path / "rumbo")
    settings = {
        **os.environ,
        "RUMBO_CACHE": str(tmp_path / "cache"),
        "RUMBO_DEBUG": "quick",
        "PYTHONPATH": str(tmp_path),
    }
    script = SEARCH.replace("+ 60", "+ 0")

    def wove():
        return subprocess.check_output([sys.executable, "-c", script], env=settings, text=True).split()[1]

    assert [wove(), wove()] == ["True", "False"]
    with (copy / "core" / "status.py").open("a") as file:
        file.write("\n")
    assert wove() == "True"


FIRST_RUN = """
import sys
from rumbo import Problem, search
shift = int(sys.argv[1])
def moves(state):
    n, m = state
    return [(n + 1, m), (2 * n, n << shift)] if n < 60_000 else []
problem = Problem(start=(1, 0), is_goal=lambda state: state[0] == 50_001, successors=moves)
result, expected = search(problem), search(problem, compile=False)
print(result.stats.compiled, result.path == expected.path, result.stats.generated == expected.stats.generated)
"""


@pytest.mark.parametrize("shift", ["0", "45"], ids=["one word", "two words"])
def test_a_first_run_whose_loop_is_compiled_before_the_size_of_its_states_is_known(shift, tmp_path):
    settings = {**os.environ, "RUMBO_CACHE": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", FIRST_RUN, shift], env=settings, text=True)
    assert printed.split() == ["True"] * 3
