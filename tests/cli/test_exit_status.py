"""Status 1 is a proof that there is no solution, however else the command ends."""

import os
import platform
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "rumbo"]
PROBLEM = """import ctypes, os, sys
from rumbo import Problem
def moves(n):
    {}
problem = Problem(start=0, goal=1, successors=moves)
"""
GLIBC = pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="C's exit is watched only in glibc")


@pytest.mark.parametrize(
    ("body", "status", "told"),
    [
        ("return []", 1, ""),
        ("return [1]", 0, ""),
        ("sys.exit(1)", 4, "SystemExit"),
        ("os._exit(1)", 4, "ended the process"),
        ("raise GeneratorExit", 4, "GeneratorExit"),
        ("sys.stderr.close(); raise ValueError", 4, ""),
        pytest.param("ctypes.CDLL(None).exit(1)", 4, "ended the process", marks=GLIBC),
        pytest.param("ctypes.CDLL(None).exit(0)", 4, "ended the process", marks=GLIBC),
        ("return []\nraise MemoryError", 3, "no more memory"),
    ],
)
def test_how_a_search_ends(tmp_path, body, status, told):
    (tmp_path / "mine.py").write_text(PROBLEM.format(body))
    done = subprocess.run([*COMMAND, "solve", tmp_path / "mine.py"], capture_output=True, text=True)
    assert done.returncode == status
    assert told in done.stderr
    assert ("ended the process" in done.stderr) == (told == "ended the process")


def test_a_broken_installation(tmp_path):
    (tmp_path / "click.py").write_text("raise ImportError('half installed')")
    path = os.pathsep.join([str(tmp_path), *sys.path])
    done = subprocess.run(COMMAND, capture_output=True, text=True, env={**os.environ, "PYTHONPATH": path})
    assert done.returncode == 4
    assert "half installed" in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="a closed pipe is another error there")
def test_help_that_nobody_reads():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed:
        assert subprocess.run([*COMMAND, "--help"], stdout=closed).returncode == 141
