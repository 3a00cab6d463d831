"""help() names every option of the public functions, and says what it means."""

import inspect
import pydoc
import re
from dataclasses import fields

import pytest

import rumbo
from rumbo.paths.keywords import SearchOptions
from rumbo.paths.options import Options

LINE = rumbo.Problem(start=0, goal=1, successors={0: [1]})
FUNCTIONS = [
    "search", "solutions", "Search", "best_paths", "distances", "maximize", "count_solutions", "search_many",
    "plan", "Planner", "best_move", "compare", "pattern_database",
]  # fmt: skip


def test_the_typed_options_are_those_that_a_search_takes():
    assert set(SearchOptions.__annotations__) == {field.name for field in fields(Options)}
    parameters = inspect.signature(rumbo.search).parameters
    assert rumbo.search(LINE, **{name: parameters[name].default for name in SearchOptions.__annotations__})


@pytest.mark.parametrize("name", FUNCTIONS)
def test_help_explains_each_option(name):
    function = getattr(rumbo, name)
    text = pydoc.render_doc(function, renderer=pydoc.plaintext)
    parameters = inspect.signature(function).parameters
    assert "max_seconds" in parameters
    for parameter in parameters.values():
        assert parameter.kind != parameter.VAR_KEYWORD
        if parameter.name in SearchOptions.__annotations__:
            explained = rf"^[ |]+{parameter.name}: \w+( \S+){{3}}|`{parameter.name}` \w+"
            assert re.search(explained, text, re.MULTILINE), parameter.name
