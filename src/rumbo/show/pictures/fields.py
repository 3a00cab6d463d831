"""A field on its grid: a colour for each cell's cost, and an arrow for its next step."""

from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from rumbo.show import style
from rumbo.show.pictures.diagram import Diagram
from rumbo.show.pictures.grid_plans import Plan
from rumbo.show.pictures.maps import framed, ruled, zoom_for
from rumbo.show.pictures.terrain import grid_terrain
from rumbo.show.words import figure
from rumbo.spaces.grid.arrays import costs_of
from rumbo.spaces.grid.field import Field

_NEAR, _HALFWAY, _FAR = "#fff1a8", "#86cdbb", "#4f7fc9"
_SMALLEST_ARROW = 14  # pixels


def field_diagram(field: Field, start: Any = None) -> Diagram:
    """With a start, its path is drawn too."""
    terrain = grid_terrain(field.cells, costs_of(field.cells), None)
    plan: Any = terrain.plan
    zoom, reaches = zoom_for(terrain), np.isfinite(field.costs)
    highest = float(field.costs[reaches].max(initial=0))
    shades = (np.where(reaches, field.costs, 0) / (highest or 1) * 255).astype(np.uint8)
    # A pixel that stands for several cells has the mean of those that reach a goal.
    share = plan.spread(reaches * np.uint8(255))
    pixels = np.minimum(plan.spread(shades) * 255.0 / np.maximum(share, 1), 255).astype(np.uint8)
    image = Image.new("RGB", terrain.ink.size, style.PAPER)
    image.paste(
        ImageOps.colorize(Image.fromarray(pixels), _NEAR, _FAR, _HALFWAY), mask=Image.fromarray(share > 0)
    )
    image = ruled(image, terrain, zoom)
    notes, looks = [], {"cost 0": {"fillcolor": _NEAR}, f"cost {figure(highest)}": {"fillcolor": _FAR}}
    if zoom * plan.pitch >= _SMALLEST_ARROW and plan.shrink * plan.depth == 1:
        _arrows(ImageDraw.Draw(image), field, plan, zoom)
        notes.append("An arrow is a cell's next step.")
        if field.cells.is_volume:
            notes.append("A ring leads forward to the next layer, and a dot back.")
    if reaches.sum() < field.cells.open_count:
        looks["reaches no goal"] = {}
    path = [] if start is None else field.path(start) or []
    ends = [("G", goal) for goal in field.goals] + ([] if start is None else [("S", start)])
    diagram = framed(image, terrain, zoom, path, ends)
    goals = (
        f"G, at {field.goals[0]}" if len(field.goals) == 1 else f"the nearest of {len(field.goals):,} goals"
    )
    diagram.caption(f"The cost to {goals}", [" ".join(notes + terrain.notes)], looks)
    return diagram


def _arrows(pen: Any, field: Field, plan: Plan, zoom: int) -> None:
    cells = np.argwhere(np.isfinite(field.costs))
    size = zoom * plan.pitch
    for cell, centre in zip(cells.tolist(), (plan.points(cells) + 0.5) * zoom, strict=True):
        words = (field.action(cell) or "").split("-")
        way = np.array([("right" in words) - ("left" in words), ("down" in words) - ("up" in words)], float)
        if field.cells.hexagonal and way.all():
            way *= (1, 3**0.5) if field.cells.hexagonal.endswith("r") else (3**0.5, 1)
        if way.any():
            ahead = way / np.hypot(*way) * 0.3 * size
            aside, tip = ahead[::-1] * (0.5, -0.5), centre + ahead
            for tail in (centre - ahead, tip - 0.7 * ahead + aside, tip - 0.7 * ahead - aside):
                pen.line([*tail, *tip], style.INK, 1 + size // 32)
        if words[0] in ("forward", "back"):
            pen.circle(
                centre.tolist(), size / 7, style.PAPER if words[0] == "forward" else style.INK, style.INK
            )
