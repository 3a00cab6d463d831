"""The ground of a map: a grid's walls or a graph's roads as pixels, and where each state lies."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

SIDE = 1200  # pixels
_LEAST_WINDOW = 64  # cells
_STEEPEST_INK = 110  # of 255, which is a wall


@dataclass
class Terrain:
    ink: Any
    """A Pillow image of one band: how much each pixel is covered."""
    place: Callable[[Sequence[Any]], Any]
    """From states to an array of their (x, y) in it."""
    spot: int = 0
    """The radius of the dot for a state. A grid has none: each pixel is a cell."""
    cells: bool = False
    wraps: bool = False
    notes: list[str] = field(default_factory=list)


def terrain_of(problem: Any, reached: Sequence[Any]) -> Terrain:
    """The map, or its part around the `reached` states if they are a small part of it."""
    return _grid(problem.grid, reached) if hasattr(problem, "grid") else _roads(problem.graph, reached)


def png_of(image: Any) -> bytes:
    file = BytesIO()
    image.save(file, "png", compress_level=3)
    return file.getvalue()


def _window(points: Any, low: Any, high: Any, least: float) -> tuple[Any, Any]:
    near, far = points.min(axis=0), points.max(axis=0)
    side = max(1.3 * (far - near).max(), least)
    if 2 * side > (high - low).max():
        return low, high
    corner = np.maximum(low, np.minimum((near + far - side) / 2, high - side))
    return corner, np.minimum(high, corner + side)


def _grid(grid: Any, reached: Sequence[Any]) -> Terrain:
    whole = np.array(grid.costs.shape)
    low, high = _window(np.array(reached), whole * 0, whole, _LEAST_WINDOW)
    (top, left), (bottom, right) = np.floor(low).astype(int), np.ceil(high).astype(int)
    costs = grid.costs[top:bottom, left:right]
    free = np.isfinite(costs)
    ink = np.where(free, 0, 255).astype(np.uint8)
    notes = []
    if free.any() and (spread := np.ptp(costs[free])):
        ink[free] = (costs[free] - costs[free].min()) / spread * _STEEPEST_INK
        notes.append("Greyer cells cost more.")
    if costs.shape != grid.costs.shape:
        span = f"rows {top} to {bottom - 1} and columns {left} to {right - 1}"
        notes.append(f"Shown: {span}, of {whole[0]:,} × {whole[1]:,}.")
    shrink = -(-max(costs.shape) // (2 * SIDE))
    image = Image.fromarray(ink).reduce(shrink)

    def place(cells: Sequence[Any]) -> Any:
        return (np.array(cells, dtype=int).reshape(-1, 2)[:, ::-1] - (left, top)) // shrink

    return Terrain(image, place, cells=True, wraps=bool(grid.wrap), notes=notes)


def _roads(graph: Any, reached: Sequence[Any]) -> Terrain:
    xs, ys = (np.asarray(axis, dtype=float) for axis in graph.coordinates)
    points = np.column_stack([xs * graph.aspect, -ys])
    least, most = points.min(axis=0), points.max(axis=0)
    extent = (most - least).max() or 1.0
    around = 10 * extent / len(points) ** 0.5  # about a hundred nodes
    low, high = _window(points[graph.numbers(reached)], least, most, around)
    inside = ((low <= points) & (points <= high)).all(axis=1)
    margin = SIDE // 30
    scale = (SIDE - 2 * margin) / ((high - low).max() or 1.0)
    pixels = (points - low) * scale + margin
    size = ((high - low) * scale + 2 * margin).astype(int)

    tails, heads = np.asarray(graph.arcs.tails()), np.asarray(graph.arcs.heads)
    wanted = (inside[tails] | inside[heads]) & (graph.directed | (tails < heads))
    spacing = (size.prod() / inside.sum()) ** 0.5
    image = Image.new("L", tuple(2 * size))  # twice the size, to smooth the lines
    line = ImageDraw.Draw(image).line
    width = 4 if spacing > 20 else 2 if spacing > 6 else 1
    for ends in (2 * np.hstack([pixels[tails[wanted]], pixels[heads[wanted]]])).tolist():
        line(ends, 150, width)
    notes = [] if inside.all() else [f"Shown: {inside.sum():,} of the {len(points):,} nodes."]
    spot = int(np.clip(spacing / 6, 1, 10))
    return Terrain(image.reduce(2), lambda nodes: pixels[graph.numbers(nodes)].astype(int), spot, notes=notes)
