"""A cache that is damaged, unwritable or shared never gives a wrong answer."""

import os
import subprocess
import sys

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
