"""Installations and versions of Python other than the usual one. `.ci/platforms` tries other systems."""

import compileall
import concurrent.futures
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import rumbo
from rumbo import Problem, RumboError, search
from rumbo.cli.streams import _WindowsPipe
from rumbo.parallel import search_many
from rumbo.show import picture
from rumbo.spaces import read_graph


def python(*arguments, typed=None, **environment):
    done = subprocess.run(
        [sys.executable, *arguments], input=typed, capture_output=True, env={**os.environ, **environment}
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def test_redirected_output_is_utf8_in_any_locale():
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": ""}
    assert "almacén".encode() in python("-m", "rumbo", "examples", "robot", **ascii_only)
    assert b"almac\xe9n" in python("-m", "rumbo", "examples", "robot", PYTHONIOENCODING="cp1252")


@pytest.mark.skipif(not hasattr(os, "eventfd"), reason="needs Linux")
def test_a_write_that_is_invalid_counts_as_a_closed_pipe():
    # An event counter refuses a short write with the error that Windows gives for a closed pipe.
    with _WindowsPipe(os.eventfd(0), "w") as pipe, pytest.raises(BrokenPipeError):
        pipe.write(b"x")


def test_without_graphviz_only_dot_and_pictures_are_lost(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    result = search(Problem(start="a", goal="b", edges={"a": {"b": 1}}), trace=True)
    assert "<table" in result._repr_html_()
    with pytest.raises(RumboError, match=r"drawing a picture needs Graphviz.*pip install pygraphviz"):
        picture(result).svg()
    (tmp_path / "g.dot").write_text("digraph { a -> b }")
    with pytest.raises(RumboError, match="reading DOT needs Graphviz"):
        read_graph(tmp_path / "g.dot")


# Each of these jobs would move to machine code by itself. With no patience, small ones do.
LONG_JOBS = """
import sys
from rumbo.engine import policy
policy.SECONDS_TO_LOAD = policy.SECONDS_TO_COMPILE_A_LOOP = policy.SECONDS_TO_SET_UP = 1e-5
from rumbo import CompileError, Problem, best_move, search
from rumbo.spaces import Graph, Grid, connect_four, sliding_tiles

counting = Problem(start=0, goal=60_000, successors=lambda n: [n + 1])
print(search(counting).cost)
print(search(sliding_tiles("7 2 4 5 0 6 8 3 1"), "idastar").cost)
print(best_move(connect_four("121212"), max_depth=4).move)
road = Graph.from_edges((n, n + 1, 2) for n in range(3000))
print(search(road.problem(0, 3000)).cost, road.prepare().costs([(5, 2000)])[0], int(road.matrix([0], [9])[0, 0]))
field = Grid.from_text("\\n".join(["." * 40] * 40))
print(search(field.problem((0, 0), (39, 39))).cost, search(field.prepare().problem((0, 0), (0, 39))).cost)
try:
    search(counting, compile=True)
except CompileError:
    print("refused")
"""
ANSWERS = b"60000 26 1 6000 3990 18 78 39 refused".split()


def test_an_installation_of_pyc_files_alone_goes_on_interpreted(tmp_path):
    copy = shutil.copytree(
        Path(rumbo.__file__).parent, tmp_path / "rumbo", ignore=shutil.ignore_patterns("*.pyc")
    )
    compileall.compile_dir(copy, legacy=True, quiet=1)
    for source in copy.rglob("*.py"):
        source.unlink()
    assert python("-c", LONG_JOBS, PYTHONPATH=str(tmp_path)).split() == ANSWERS


def test_a_machine_that_cannot_load_llvm_goes_on_interpreted():
    assert python("-c", "import sys; sys.modules['llvmlite'] = None" + LONG_JOBS).split() == ANSWERS


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_a_process_that_may_not_run_what_it_wrote_goes_on_interpreted():
    # This is PR_SET_MDWE, which systemd's MemoryDenyWriteExecute sets.
    forbid = "import ctypes; assert ctypes.CDLL(None).prctl(65, 1, 0, 0, 0) == 0"
    if subprocess.run([sys.executable, "-c", forbid], capture_output=True).returncode:
        pytest.skip("needs Linux 6.3")
    assert python("-c", forbid + LONG_JOBS).split() == ANSWERS


@pytest.mark.skipif(sys.version_info < (3, 13), reason="an older prompt keeps no source")
def test_functions_typed_at_the_prompt_compile():
    typed = b"""from rumbo import Problem, search
def onward(n):
    return [n + 1, 2 * n]

result = search(Problem(start=1, successors=onward, is_goal=lambda n: n == 10), compile=True)
print(result.cost, result.stats.compiled)
"""
    assert python("-i", "-q", typed=typed).split() == [b"4", b"True"]


@pytest.mark.skipif(sys.version_info < (3, 14), reason="needs InterpreterPoolExecutor")
def test_a_pool_of_interpreters_is_refused_before_any_work():
    problem = Problem(start=0, goal=5, successors=lambda n: [n + 1])
    with concurrent.futures.InterpreterPoolExecutor(2) as executor:
        with pytest.raises(RumboError, match="use a ProcessPoolExecutor"):
            search_many([problem], executor=executor)
        with pytest.raises(RumboError, match="use a ProcessPoolExecutor"):
            search(problem, "ids", executor=executor)
