"""Costs of every type are checked, also once their type is known and takes the quick way."""

import math

import numpy as np
import pytest

from rumbo import Problem, ProblemError, search


def chain(*costs):
    return Problem(start=0, goal=len(costs), edges=lambda n: [(n + 1, costs[n])])


@pytest.mark.parametrize(
    ("kind", "plain"), [(np.uint8, int), (np.int64, int), (np.float32, float), (np.bool_, int), (bool, int)]
)
def test_the_total_is_a_python_number(kind, plain):
    costs = [kind(200), kind(0), kind(100)]
    total = search(chain(*costs)).cost
    assert (total, type(total)) == (sum(map(plain, costs)), plain)


@pytest.mark.parametrize(("bad", "message"), [(-1, "negative"), (math.nan, "NaN")])
def test_a_bad_cost_after_good_ones(bad, message):
    with pytest.raises(ProblemError, match=message):
        search(chain(*np.array([1.0, 2.0, bad])))
    with pytest.raises(ProblemError, match=f"from 'B' to 'C' is {message}"):
        Problem(start="A", goal="B", edges={"A": {"B": 1}, "B": {"A": 2.0, "C": bad}})


def test_an_infinite_cost_after_finite_ones_is_no_edge():
    assert search(chain(*np.array([1.0, 2.0, math.inf]))).status == "unsolvable"


def test_a_mapping_is_checked_once_for_each_role():
    problem = Problem(start="A", goal="B", edges={"A": {"B": 3}, "B": {}})
    assert problem.replace(start="B").edges is problem.edges
    with pytest.raises(ProblemError, match="seems to hold a cost"):
        problem.replace(successors=problem.edges)
