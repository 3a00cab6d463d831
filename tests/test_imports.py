"""Imports point one way, and the heavy ones wait until they are needed."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import rumbo
import rumbo.spaces

SOURCE = Path(rumbo.__file__).parent
LAYERS = [
    ["core"],
    ["paths", "games"],
    ["andor"],
    ["heuristics"],
    ["spaces"],
    ["show", "analysis", "examples"],
    ["cli"],
]
LEVEL = {package: level for level, packages in enumerate(LAYERS) for package in packages}
ON_DEMAND = {"native", "parallel"}


def imports(path):
    """(module, whether it is imported as soon as the file is)"""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.name, node in tree.body) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module, node in tree.body


def test_imports_point_one_way():
    wrong = []
    for path in SOURCE.glob("*/**/*.py"):
        own = path.relative_to(SOURCE).parts[0]
        for module, at_once in imports(path):
            top, package, *_ = [*module.split("."), None]
            if top in ("numba", "llvmlite"):
                allowed = own == "native"
            elif top != "rumbo" or package in (None, own):
                allowed = True
            elif package in ON_DEMAND:
                allowed = not at_once or own == "cli"
            else:
                allowed = LEVEL[package] <= LEVEL.get(own, LEVEL["spaces"])
            wrong += [f"{path.relative_to(SOURCE)} imports {module}"] * (not allowed)
    assert wrong == []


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
    assert all(getattr(package, name).__name__.endswith(name) for name in package.__all__)
