"""Every public name loads, and the heavy libraries wait until they are needed."""

import subprocess
import sys

import pytest

import rumbo
import rumbo.spaces


def test_a_plain_search_loads_nothing_heavy():
    script = """
import sys
from rumbo import Problem, search
from rumbo.spaces import sliding_tiles
search(Problem(start=0, goal=9, successors=lambda n: [n + 1]))
search(sliding_tiles("1 2 0 3 4 5 6 7 8"))
print(*{"numpy", "numba", "llvmlite", "rich", "click", "psutil"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


@pytest.mark.parametrize("package", [rumbo, rumbo.spaces])
def test_every_public_name_loads(package):
    for name in package.__all__:
        loaded = getattr(package, name)
        assert isinstance(loaded, dict) if name.isupper() else loaded.__name__.endswith(name)
