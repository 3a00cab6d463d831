"""A grid or a road map, with the explored area and the path."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from rumbo.show import style
from rumbo.show.pictures import labels
from rumbo.show.pictures.diagram import BACKDROP, Diagram, polyline
from rumbo.show.pictures.terrain import SIDE, Terrain, png_of, terrain_of
from rumbo.show.run import Run
from rumbo.show.words import clipped

_LARGEST_CELL, _RULED_CELL = 56, 12  # pixels
_POINTS = 0.5  # to a pixel
_LONGEST_STRETCH = 200  # steps; Graphviz reads no string over 16 kB


def landmarks(run: Run) -> list[tuple[str, Any]]:
    """S for each start, and G for each goal."""
    goals = run.problem.goals or run.path[-1:]
    return [*(("G", goal) for goal in goals), *(("S", start) for start in run.problem.starts)]


def reached(run: Run) -> list[Any]:
    return [*run.statuses, *run.path, *(state for _, state in landmarks(run))]


def map_diagram(run: Run) -> Diagram:
    terrain = terrain_of(run.problem, reached(run))
    zoom = max(1, min(_LARGEST_CELL, round(SIDE / max(terrain.ink.size))))
    image = _painted(run, terrain, zoom)
    width, height = (side * _POINTS for side in image.size)

    def located(states: Sequence[Any]) -> Any:
        return (terrain.place(states) + 0.5) * zoom * _POINTS * (1, -1) + (0, height)

    diagram = Diagram("nop2")
    diagram.backdrop = png_of(image)
    frame = {
        "shape": "box",
        "style": "solid",
        "fixedsize": "true",
        "width": width / 72,
        "height": height / 72,
    }
    diagram.node("backdrop", pos=f"{width / 2},{height / 2}", image=BACKDROP, imagescale="both", **frame)
    diagram.node("pen", pos=f"{width / 2},{height / 2}", shape="point", style="invis")
    for stretch in _stretches(located(run.path), 1.5 * zoom * _POINTS if terrain.wraps else np.inf):
        diagram.edge("backdrop", "pen", pos=polyline(stretch), color=style.PATH, penwidth=2.5)
    for at, (letter, state) in enumerate(landmarks(run)):
        ((x, y),) = located([state])
        disc = {"shape": "circle", "style": "filled", "fixedsize": "true", "width": 0.22, "penwidth": 1.5}
        diagram.node(
            f"end{at}", pos=f"{x},{y}", label=labels.text(letter, 10, bold=True), color=style.PATH, **disc
        )
    ends = "   ".join(
        f"{letter} is {clipped(run.name(state), 30)}." for letter, state in landmarks(run)[::-1][:4]
    )
    looks = {
        "closed": {"fillcolor": style.EXPLORED},
        "open": {"fillcolor": style.OPEN_LINE, "fontcolor": style.PAPER},
    }
    looks = (looks if run.trace is not None else {}) | (
        {"solution": style.NODES["solution"]} if run.path else {}
    )
    diagram.caption(run.title, [ends, *terrain.notes], looks)
    return diagram


def _stretches(points: Any, longest_step: float) -> Iterator[Any]:
    """The path in pieces, with a gap where it goes round the edge of a grid that wraps."""
    leaps = np.flatnonzero(np.hypot(*np.diff(points, axis=0).T) > longest_step) + 1
    for stretch in np.split(points, leaps):
        for at in range(0, len(stretch) - 1, _LONGEST_STRETCH):
            yield stretch[at : at + _LONGEST_STRETCH + 1]


def _painted(run: Run, terrain: Terrain, zoom: int) -> Any:
    closed, waiting = (
        terrain.place([state for state, status in run.statuses.items() if status in statuses])
        for statuses in (("closed", "partly"), ("open",))
    )
    image = Image.new("RGB", terrain.ink.size, style.PAPER)
    if not terrain.cells:
        image.paste(style.WALL, mask=terrain.ink)
        _dots(ImageDraw.Draw(image), closed, terrain.spot, style.EXPLORED)
        _dots(ImageDraw.Draw(image), waiting, terrain.spot, style.OPEN_LINE)
        return image.resize([side * zoom for side in image.size])
    is_ruled = zoom >= _RULED_CELL
    ImageDraw.Draw(image).point(closed.ravel().tolist(), style.EXPLORED)
    ImageDraw.Draw(image).point(waiting.ravel().tolist(), style.OPEN if is_ruled else style.OPEN_LINE)
    image.paste(style.WALL, mask=terrain.ink)
    image = image.resize([side * zoom for side in image.size], Image.Resampling.NEAREST)
    if is_ruled:
        pen = ImageDraw.Draw(image, "RGBA")
        for at in range(zoom, max(image.size), zoom):
            pen.line([at, 0, at, image.height], style.LINE + "50")
            pen.line([0, at, image.width, at], style.LINE + "50")
        _dots(pen, (waiting + 0.5) * zoom, zoom // 4, style.OPEN_LINE)
    return image


def _dots(pen: Any, points: Any, radius: int, colour: str) -> None:
    for point in points.tolist():
        pen.circle(point, radius, colour)
