"""The ground of a map: a grid's walls or a graph's roads as pixels, and where each state lies."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image, ImageDraw

if TYPE_CHECKING:
    from rumbo.show.pictures.grid_plans import Plan

SIDE = 1200  # pixels
RULED_CELL = 12  # pixels, from which on cells have outlines
_LEAST_WINDOW = 64  # cells
_STEEPEST_INK, _OUTLINE_INK, _GAP_INK = 110, 70, 30  # of 255, which is a wall


@dataclass
class Terrain:
    ink: Any
    """A Pillow image of one band: how much each pixel is covered."""
    place: Callable[[Sequence[Any]], Any]
    """From states to an array of their (x, y) in it."""
    spot: int = 0
    """The radius of the dot for a state. Squares have none: each pixel is a cell."""
    cells: bool = False
    longest_step: float | None = None
    """A path has a gap where it leaps more pixels than this: round an edge, or to another layer."""
    notes: list[str] = field(default_factory=list)
    plan: "Plan | None" = None
    """For a grid, where its cells lie."""


def terrain_of(problem: Any, reached: Sequence[Any]) -> Terrain:
    """The map, or its part around the `reached` states if they are a small part of it."""
    if not hasattr(problem, "grid"):
        return _roads(problem.graph, reached)
    terrain = grid_terrain(problem.grid.cells, problem.grid.costs, reached)
    if getattr(problem, "unit", None) is not None and problem.unit.any_angle:
        terrain.longest_step = None
    return terrain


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


def grid_terrain(cells: Any, costs: Any, reached: Sequence[Any] | None) -> Terrain:
    """With `reached` None, the whole grid."""
    from rumbo.show.pictures.grid_plans import plan_of

    high = np.array(cells.shape)
    low = 0 * high
    if reached is not None:
        low, high = _window(np.array(reached), low, high, _LEAST_WINDOW ** (2 / len(high)))
    plan = plan_of(cells, np.floor(low).astype(int), np.ceil(high).astype(int))
    costs = costs[plan.window]
    free = np.isfinite(costs)
    ink = np.where(free, np.uint8(0), np.uint8(255))
    notes = []
    if free.any() and (spread := np.ptp(costs[free])):
        ink[free] = (costs[free] - costs[free].min()) / spread * _STEEPEST_INK
        notes.append("Greyer cells cost more.")
    pixels, spot = plan.spread(ink), 0
    if plan.pitch > 1:  # hexagons, whose states are dots in a replay
        spot = plan.pitch // 3
        if plan.pitch >= RULED_CELL:
            pixels = np.maximum(pixels, plan.edges * np.uint8(_OUTLINE_INK))  # type: ignore[attr-defined]
    elif plan.outside is not None:
        pixels[plan.outside] = _GAP_INK
    longest_step = 1.5 * plan.pitch if cells.wrap or cells.is_volume else None
    return Terrain(
        Image.fromarray(pixels), plan.place, spot, plan.pitch == 1, longest_step, notes + plan.notes, plan
    )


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
