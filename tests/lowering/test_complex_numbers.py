"""Complex numbers follow the Python that is running, whose rules for them changed in 3.14."""

import itertools
import math

import pytest

from tests.lowering.agreement import define
from tests.lowering.exactness import refusals


@pytest.mark.parametrize("operator", "+-*/")
def test_a_real_beside_a_complex_number(operator):
    both_ways = f"r {operator} z, z {operator} r, z {operator} int(r), int(r) {operator} z, z {operator} z"
    # A packed state does not keep the sign of a zero, so the numbers come and go in other forms.
    source = f"""def f(x):
    parts = [0.0, -0.0, 0.1, -3.0, 7.0, math.inf]
    r, z = parts[x[0]], complex(parts[x[1]], parts[x[2]])
    found = [part for each in ({both_ways}) for part in (each.real, each.imag)]
    return [None if math.isnan(part) else (part, math.copysign(1.0, part)) for part in found]
"""
    function = define(source, math=math)
    assert refusals(function, list(itertools.product(range(5), repeat=3))) == []
    for refusal in refusals(function, list(itertools.product(range(5), [2, 5], [0, 3, 5]))):
        assert "finite numbers" in refusal.message


def test_sums_round_as_pythons_do():
    function = define("""def f(x):
    tenths = [complex(x, x / 3)] * 10
    return sum(tenths), sum(tenths, 1e16), sum([1e16j, x * 1j, x, 1, -1e16j]), sum([x, 1e16, -1e16, x * 1j, x, x])
""")
    assert refusals(function, [0.1, 0.7, -0.3, 1.0, 0.0]) == []
