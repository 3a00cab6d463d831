"""Every Python example in the docs and the docstrings runs, and gives what it shows."""

import ast
import doctest
import importlib
import re
import sys
import types
from itertools import groupby
from pathlib import Path

import pytest

import rumbo
from rumbo.paths.strategy_names import STRATEGIES, as_strategy

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SOURCE = Path(rumbo.__file__).parent
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module = types.ModuleType("docs_page")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    text = page.read_text(encoding="utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", text, re.S | re.M)
    for number, (_, alike) in enumerate(groupby(blocks, lambda block: ">>>" in block)):
        block = "\n".join(alike)
        file = tmp_path / f"block_{number}.py"  # compiling reads a function's source
        file.write_text(block, encoding="utf-8")
        if ">>>" in block:
            test = doctest.DocTestParser().get_doctest(block, {}, page.name, str(page), 0)
            test.globs = vars(module)
            assert doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed == 0
        else:
            exec(compile(block, file, "exec"), vars(module))
    for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+)", re.sub(r"(?s)```.*?```|`[^`]*`", "", text)):
        assert (page.parent / target).exists(), target


def test_docstrings():
    """They are read from the source, since doctest passes over a class whose `__module__` is its public one."""
    for path in SOURCE.rglob("*.py"):
        text = path.read_text(encoding="utf-8")
        if ">>> " not in text:
            continue
        name = ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__")
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                names = dict(vars(importlib.import_module(name)))
                test = doctest.DocTestParser().get_doctest(
                    ast.get_docstring(node) or "", names, name, str(path), 0
                )
                assert doctest.DocTestRunner(optionflags=FLAGS).run(test).failed == 0


def test_the_table_of_strategies_states_their_properties():
    text = (
        (ROOT / "docs/strategies.md")
        .read_text(encoding="utf-8")
        .partition("## Guarantees")[2]
        .partition("\n## ")[0]
    )
    rows = [
        [cell.strip(" `") for cell in line.split("|")[1:-1]]
        for line in text.splitlines()
        if line.startswith("| `")
    ]
    for name, *stated in rows:
        assert stated == list(vars(as_strategy(name).properties).values()), name
    assert {as_strategy(name).name for name, *_ in rows} == set(STRATEGIES)


def test_the_reference_names_every_public_name():
    text = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert [name for name in (*rumbo.__all__, *rumbo.spaces.__all__) if f"{name}`" not in text] == []
