"""`maximize` on a deep path that sets a record at every step."""

import pytest

from rumbo import maximize


def climb(top, **options):
    """The way goes up to `top`, and then a little way down, so the best state is left behind."""
    return maximize(
        start=0,
        successors=lambda n: [n + 1] if n < top + 5 else [],
        value=lambda n: top - abs(top - n),
        **options,
    )


@pytest.mark.parametrize("compile", [False, True])
def test_the_last_record_is_told(compile):
    best = climb(3000, compile=compile)
    assert (best.value, best.optimal, best.path) == (3000, True, list(range(3001)))


@pytest.mark.parametrize("compile", [False, True])
@pytest.mark.parametrize(("expansions", "state"), [(10, 10), (1500, 1500), (3003, 3000)])
def test_a_limit_gives_the_best_so_far(compile, expansions, state):
    best = climb(3000, compile=compile, max_expansions=expansions)
    assert (best.value, best.optimal, best.path) == (state, False, list(range(state + 1)))


def test_the_functions_are_not_called_along_the_path_of_every_record():
    calls = []
    maximize(
        start=0,
        successors=lambda n: [n + 1] * (n < 3000),
        value=lambda n: calls.append(n) or n,
        compile=False,
    )
    assert len(calls) < 3100
