"""A grid or a road map, with the explored area and the path."""

from typing import Any

from PIL import Image, ImageDraw

from rumbo.show import style
from rumbo.show.pictures import labels
from rumbo.show.pictures.diagram import BACKDROP, Diagram, polyline
from rumbo.show.pictures.terrain import RULED_CELL, SIDE, Terrain, png_of, terrain_of
from rumbo.show.run import Run
from rumbo.show.words import clipped

_LARGEST_CELL = 56  # pixels
_MOST_MARKED = 200  # goals
_COVERED = "#f3c4ba"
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
    zoom = zoom_for(terrain)
    image = (_roads if terrain.plan is None else _cells)(run, terrain, zoom)
    diagram = framed(image, terrain, zoom, run.path, landmarks(run))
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
    if run.path and _size_of(run) > 1:
        looks["covered by the unit"] = {"fillcolor": _COVERED}
    diagram.caption(run.title, [ends, *terrain.notes], looks)
    return diagram


def zoom_for(terrain: Terrain) -> int:
    if terrain.plan is not None and terrain.plan.pitch > 1:
        return 1
    return max(1, min(_LARGEST_CELL, round(SIDE / max(terrain.ink.size))))


def framed(image: Any, terrain: Terrain, zoom: int, path: list[Any], ends: list[tuple[str, Any]]) -> Diagram:
    """The painted map with the path and its lettered ends, which stay sharp at any size."""
    width, height = (side * _POINTS for side in image.size)
    plan = terrain.plan

    def located(pixels: Any) -> Any:
        return (pixels + 0.5) * zoom * _POINTS * (1, -1) + (0, height)

    diagram = Diagram("nop2")
    diagram.backdrop = png_of(image)
    frame = {"shape": "box", "style": "solid", "fixedsize": "true"}
    diagram.node(
        "backdrop",
        pos=f"{width / 2},{height / 2}",
        image=BACKDROP,
        imagescale="both",
        width=width / 72,
        height=height / 72,
        color=style.LINE if plan is None or plan.outside is None else style.PAPER,
        **frame,
    )
    for at, (title, corner, size) in enumerate(plan.panels if plan else ()):
        (x, y), (wide, high) = located(corner + size / 2 - 0.5), size * zoom * _POINTS
        diagram.node(f"layer{at}", pos=f"{x},{y}", width=wide / 72, height=high / 72, **frame)
        words = labels.text(title, 9, style.FAINT)
        diagram.node(f"title{at}", pos=f"{x},{y + high / 2 + 7}", label=words, shape="plain", style="solid")
    diagram.node("pen", pos=f"{width / 2},{height / 2}", shape="point", style="invis")
    for number, stroke in enumerate(map(located, plan.strokes(path) if plan else [terrain.place(path)])):
        for at in range(0, len(stroke) - 1, _LONGEST_STRETCH):
            stretch = polyline(stroke[at : at + _LONGEST_STRETCH + 1])
            diagram.edge("backdrop", "pen", pos=stretch, color=style.PATH, penwidth=2.5)
        if plan and plan.panels and len(stroke):  # A path may pass through a layer at a single point.
            for end, (x, y) in enumerate(stroke[[0, -1]]):
                dot = {"shape": "point", "width": 0.07, "color": style.PATH, "fillcolor": style.PATH}
                diagram.node(f"stop{number}_{end}", pos=f"{x},{y}", **dot)
    for at, (letter, state) in enumerate(ends[-_MOST_MARKED:]):
        ((x, y),) = located(plan.points([state]) if plan else terrain.place([state]))
        disc = {"shape": "circle", "style": "filled", "fixedsize": "true", "width": 0.22, "penwidth": 1.5}
        diagram.node(
            f"end{at}", pos=f"{x},{y}", label=labels.text(letter, 10, bold=True), color=style.PATH, **disc
        )
    return diagram


def ruled(image: Any, terrain: Terrain, zoom: int) -> Any:
    """A grid's coloured cells with the walls on them, enlarged, and with lines between them if there is room."""
    image.paste(style.WALL, mask=terrain.ink)
    size = [side * zoom for side in image.size]
    image = image.resize(size, Image.Resampling.NEAREST)
    if zoom >= RULED_CELL:
        pen = ImageDraw.Draw(image, "RGBA")
        for at in range(zoom, max(image.size), zoom):
            pen.line([at, 0, at, image.height], style.LINE + "50")
            pen.line([0, at, image.width, at], style.LINE + "50")
    if terrain.plan is not None and terrain.plan.panels:
        image.paste(style.PAPER, mask=Image.fromarray(terrain.plan.outside).resize(size))
    return image


def _closed_and_open(run: Run) -> list[list[Any]]:
    return [
        [state for state, status in run.statuses.items() if status in statuses]
        for statuses in (("closed", "partly"), ("open",))
    ]


def _roads(run: Run, terrain: Terrain, zoom: int) -> Any:
    closed, waiting = map(terrain.place, _closed_and_open(run))
    image = Image.new("RGB", terrain.ink.size, style.PAPER)
    image.paste(style.WALL, mask=terrain.ink)
    _dots(ImageDraw.Draw(image), closed, terrain.spot, style.EXPLORED)
    _dots(ImageDraw.Draw(image), waiting, terrain.spot, style.OPEN_LINE)
    return image.resize([side * zoom for side in image.size])


def _cells(run: Run, terrain: Terrain, zoom: int) -> Any:
    plan: Any = terrain.plan
    closed, waiting = _closed_and_open(run)
    is_ruled = zoom * plan.pitch >= RULED_CELL
    image = Image.new("RGB", terrain.ink.size, style.PAPER)
    image.paste(style.EXPLORED, mask=Image.fromarray(plan.pixels_of(closed)))
    image.paste(style.OPEN if is_ruled else style.OPEN_LINE, mask=Image.fromarray(plan.pixels_of(waiting)))
    if run.path and _size_of(run) > 1:
        from rumbo.spaces.grid.sketch import cells_along

        covered = plan.covered(cells_along(run.problem.unit, run.path), _size_of(run))
        image.paste(_COVERED, mask=Image.fromarray(covered))
    image = ruled(image, terrain, zoom)
    if is_ruled:
        _dots(
            ImageDraw.Draw(image),
            (plan.points(waiting) + 0.5) * zoom,
            zoom * plan.pitch // 4,
            style.OPEN_LINE,
        )
    return image


def _size_of(run: Run) -> int:
    return run.problem.unit.size if hasattr(run.problem, "unit") else 1


def _dots(pen: Any, points: Any, radius: int, colour: str) -> None:
    for point in points.tolist():
        pen.circle(point, radius, colour)
