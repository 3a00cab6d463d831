"""While another process compiles an AND/OR problem's functions, the search compiles its loop on a stand-in."""

import pytest

from rumbo import AndOr, plan
from rumbo.engine.native import kernel
from rumbo.lowering.program import Program


@pytest.mark.parametrize(("strategy", "options"), [(None, {}), ("dfs", {}), (None, {"max_depth": 900})])
def test_the_rehearsed_loop_is_the_one_that_runs(strategy, options, switch_at, monkeypatch):
    switch_at(50)
    monkeypatch.setattr(Program, "order", lambda program: True)
    monkeypatch.setattr(kernel, "_kernels", {})
    chain = AndOr(start=300, options=lambda n: [("on", 2, [n - 1])], is_solved=lambda n: n == 0)
    result = plan(chain, strategy, **options)
    assert (result.cost, result.stats.compiled, result.stats.why_interpreted) == (600, True, None)
    assert [method.__name__ for method, _ in kernel._kernels].count("advance") == 1


def test_a_search_over_partial_plans_only_waits(switch_at, monkeypatch):
    switch_at(50)
    monkeypatch.setattr(Program, "order", lambda program: True)
    chain = AndOr(start=300, options=lambda n: [("on", 2, [n - 1])], is_solved=lambda n: n == 0)
    result = plan(chain, "ucs")
    assert (result.cost, result.stats.compiled) == (600, True)
