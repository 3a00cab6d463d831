"""A search that began in a kept loop goes over to machine code as any other does."""

import pytest

from rumbo import Problem, Search, search
from rumbo.paths.kept import loop, shapes


def counting_to(goal):
    return Problem(start=0, goal=goal, successors=lambda n: [(n + 1) % 5003, n * 2 % 5003])


@pytest.mark.parametrize("goal", [5001, -1])
def test_it_goes_over_with_the_same_answer_and_counts(goal, switch_at, monkeypatch):
    switch_at(500)
    monkeypatch.setattr(shapes, "SEARCHES_BEFORE_KEEPING", 1)
    monkeypatch.setattr(shapes, "_shapes", {})
    monkeypatch.setattr(loop, "_begins_interpreted", lambda problem, options: True)
    for _ in range(3):
        assert search(counting_to(5)).cost == 4
    (shape,) = shapes._shapes.values()
    assert len(shape.idle) == 1
    result, expected = search(counting_to(goal)), Search(counting_to(goal), compile=False).run()
    assert result.stats.compiled and not shape.idle
    assert (result.status, result.path) == (expected.status, expected.path)
    assert (result.stats.tested, result.stats.generated) == (expected.stats.tested, expected.stats.generated)
