"""How many paths, and how many states, lie at each depth: counted while they are few, then estimated."""

import math
import random
from statistics import linear_regression
from time import perf_counter
from typing import Any

from rumbo.analysis.survey import edges_of
from rumbo.paths.space.base import Space

_SAMPLE = 2000  # paths at each depth
_CHILDREN = 20_000  # at most about so many of their children
_SMALLEST_SAMPLE = 10
_MARKS = 4093

# Its last state, that state's key, the path before it, and a bit for each key.
Path = tuple[Any, Any, Any, int]


def paths_by_depth(
    space: Space, depth: int, loop_free: bool, seconds: float, chance: random.Random
) -> tuple[list[float], int]:
    """The size of each level of the tree, and how many of those are exact. It ends early where the tree does.

    This is Knuth's estimate with many probes at once: a level's size is the last one's, times the mean
    number of children in a random sample of it. Drawing each sample from all the children of the last
    keeps the variance low where most paths die out.
    """
    level: list[Path] = [_longer(None, start, space.key(start)) for start in space.starts()]
    sizes, exact, room = [float(len(level))], 1, _SAMPLE
    met = {path[1] for path in level}  # spares a new state the walk along its path
    deadline = perf_counter() + seconds
    while len(sizes) <= depth:
        began = perf_counter()
        sample = level if len(level) <= room else chance.sample(level, room)
        counted = exact == len(sizes) and sample is level
        level = [
            _longer(path, child, key)
            for path in sample
            for child, _, _ in edges_of(space, path[0])
            if (key := space.key(child)) not in met or not (loop_free and _holds(path, key))
        ]
        if not level:
            return sizes, exact + counted
        met.update(path[1] for path in level)
        branching = len(level) / len(sample)
        sizes.append(float(len(level)) if counted else sizes[-1] * branching)
        exact += counted
        affordable = len(sample) * (deadline - began) / (depth - len(sizes) + 2) / (perf_counter() - began)
        room = int(max(_SMALLEST_SAMPLE, min(_SAMPLE, _CHILDREN / branching, affordable)))
    return sizes, exact


def _longer(path: Path | None, state: Any, key: Any) -> Path:
    return state, key, path, (path[3] if path else 0) | 1 << hash(key) % _MARKS


def _holds(path: Path | None, key: Any) -> bool:
    mark = 1 << hash(key) % _MARKS
    while path is not None and path[3] & mark:
        if path[1] == key:
            return True
        path = path[2]
    return False


def states_by_depth(counted: list[int], paths: list[float], repeats: bool) -> list[float]:
    """The states at each depth: the counted levels, and then their trend, which `paths` bounds from above."""
    if not repeats or len(counted) < 4:
        return [*counted, *paths[len(counted) :]]
    trend = _trend(counted)
    return [*counted, *(min(paths[depth], trend(depth)) for depth in range(len(counted), len(paths)))]


def _trend(counted: list[int]) -> Any:
    """Growth by a constant factor, or by a power of the depth as on a map: whichever fits better.

    It is fitted to the later levels two at a time, since odd and even ones often differ.
    """
    last = len(counted) - 1
    depths = range(max(1, min(last // 2, last - 2)), last + 1)
    logs = [math.log(counted[depth - 1] * counted[depth]) / 2 for depth in depths]
    fits = []
    for scale in (float, math.log):
        places = [scale(depth - 0.5) for depth in depths]
        slope, intercept = linear_regression(places, logs)
        error = sum((slope * x + intercept - y) ** 2 for x, y in zip(places, logs, strict=True))
        fits.append((error, slope, scale))
    _, slope, scale = min(fits, key=lambda fit: fit[0])
    return lambda depth: math.exp(min(700, logs[-1] + slope * (scale(depth) - scale(last - 0.5))))
