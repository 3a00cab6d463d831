"""Imports point one way, wherever they stand and however they are written."""

import ast
import re
from importlib.util import resolve_name
from pathlib import Path

import pytest

import rumbo

SOURCE = Path(rumbo.__file__).parent
ROOT = "rumbo"
# A package imports only from itself and from the rows above its own. ROOT is the files directly in `rumbo`.
LAYERS = [
    ["core"],
    ["engine", "files", "workers"],
    ["lowering"],
    ["paths", "games"],
    ["andor", "heuristics", "parallel"],
    ["spaces"],
    ["show"],
    ["analysis", "examples", "exercises"],
    ["cli"],
    [ROOT],
]
LEVEL = {package: level for level, packages in enumerate(LAYERS) for package in packages}
MOST_FILES = 22


def package_of(module):
    """The package directly under `rumbo` that holds the module."""
    name = [*module.split("."), ""][1]
    return name if name and (SOURCE / name).is_dir() else ROOT


def public_homes():
    """For each name of `rumbo`, the module that it comes from."""
    stub = ast.parse((SOURCE / "__init__.pyi").read_text(encoding="utf-8"))
    return {alias.name: f"rumbo.{node.module or alias.name}" for node in stub.body for alias in node.names}


def imported(source, package):
    """Every module that the source imports: at its top, in a function, for type checking, or by a string."""
    nodes = list(ast.walk(ast.parse(source)))
    imports_by_string = re.search(r"\b(import_module|__import__)\b", source)
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            if module == "rumbo":
                yield from (public_homes().get(alias.name, f"rumbo.{alias.name}") for alias in node.names)
            else:
                yield module
        elif imports_by_string and isinstance(node, ast.Constant):
            yield from re.findall(r"\Arumbo(?:\.\w+)+(?=\.?\Z)", str(node.value))


def forbidden(source, module, package):
    own = package_of(module)
    for other in imported(source, package):
        top = other.partition(".")[0]
        if top == "llvmlite":
            allowed = module.startswith("rumbo.engine.native")
        elif top == "rumbo":
            allowed = package_of(other) == own or LEVEL[package_of(other)] < LEVEL[own]
        else:
            allowed = True
        if not allowed:
            yield f"{module} imports {other}"


def test_imports_point_one_way():
    wrong = []
    for path in [*SOURCE.rglob("*.py"), *SOURCE.rglob("*.pyi")]:
        parts = path.relative_to(SOURCE.parent).with_suffix("").parts
        wrong += forbidden(path.read_text(encoding="utf-8"), ".".join(parts), ".".join(parts[:-1]))
    assert wrong == []


@pytest.mark.parametrize(
    "source",
    [
        "import rumbo.show.display",
        "def draw():\n    from rumbo.show import picture",
        "if TYPE_CHECKING:\n    from rumbo.games.game import Game",
        "from ..spaces import Grid",
        "from rumbo import compare",
        "import rumbo",
        "import_module('rumbo.parallel')",
        "import_module(f'rumbo.cli.{name}')",
        "from llvmlite import binding",
    ],
)
def test_each_way_of_importing_is_seen(source):
    assert list(forbidden(source, "rumbo.paths.search", "rumbo.paths"))


def test_the_lowering_knows_only_the_engine_and_the_core():
    for path in (SOURCE / "lowering").rglob("*.py"):
        modules = imported(path.read_text(encoding="utf-8"), "rumbo.lowering")
        assert {package_of(one) for one in modules if one.startswith("rumbo")} <= {
            "core",
            "engine",
            "lowering",
        }


def test_no_folder_is_too_long_to_read():
    sizes = {path.parent: len(list(path.parent.glob("*.py"))) for path in SOURCE.rglob("__init__.py")}
    assert {str(folder): size for folder, size in sizes.items() if size > MOST_FILES} == {}
