"""The travelling salesman: the cheapest round trip through some cities."""

from rumbo.spaces.tsp.problem import TourProblem, read_tsp
from rumbo.spaces.tsp.space import Stop

__all__ = ["Stop", "TourProblem", "read_tsp"]
