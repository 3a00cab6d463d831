"""A round trip through its cities."""

import cmath
from itertools import pairwise
from typing import Any

from rumbo.core.text import label
from rumbo.show import style
from rumbo.show.pictures import labels
from rumbo.show.pictures.diagram import Diagram
from rumbo.show.run import Run
from rumbo.show.words import clipped, figure

_LETTER = 3.4  # half its width, in points


def tour_diagram(run: Run) -> Diagram:
    problem = run.problem
    visits = [stop.city for stop in run.path]
    cities = list(dict.fromkeys([*visits, *problem.cities]))
    places = _scaled(problem.coordinates) if problem.coordinates else _ring(cities)
    names = {city: f"c{at}" for at, city in enumerate(cities)}
    diagram = Diagram("nop2", splines="line", outputorder="edgesfirst")
    pulls = dict.fromkeys(cities, 0j)  # a name stands on the side away from its city's two legs
    for at, (here, there) in enumerate(pairwise(visits)):
        way = _unit(places[there] - places[here])
        pulls[here] += way
        pulls[there] -= way
        diagram.edge(
            names[here], names[there], color=style.PATH, penwidth=1.8, dir="none" if at else "forward"
        )
        if not problem.coordinates:
            middle = (places[here] + places[there]) / 2
            _write(diagram, f"leg{at}", figure(problem.distance(here, there)), middle, -middle, style.FAINT)
    for city, name in names.items():
        shape, size = ("box", 0.13) if city == cities[0] else ("circle", 0.08)
        dot = {"style": "filled", "fixedsize": "true", "color": style.INK, "fillcolor": style.INK}
        diagram.node(name, pos=_position(places[city]), shape=shape, width=size, height=size, **dot)
        _write(diagram, f"name_{name}", clipped(label(city), 24), places[city], -pulls[city], style.INK)
    notes = ["The square is home."]
    if not problem.coordinates:
        notes.append("The cities have no positions, so they stand in a ring.")
    diagram.caption(run.title, notes)
    return diagram


def _write(diagram: Diagram, name: str, words: str, beside: complex, towards: complex, colour: str) -> None:
    way = _unit(towards)
    middle = beside + complex(way.real * (7 + _LETTER * len(words)), way.imag * 12)
    diagram.node(
        name, pos=_position(middle), label=labels.text(words, 10, colour), shape="plain", style="solid"
    )


def _scaled(coordinates: dict[Any, tuple[float, float]]) -> dict[Any, complex]:
    xs, ys = zip(*coordinates.values(), strict=True)
    side = max(560, 130 * len(xs) ** 0.5)  # points
    scale = side / (max(max(xs) - min(xs), max(ys) - min(ys)) or 1)
    return {city: complex(x - min(xs), y - min(ys)) * scale for city, (x, y) in coordinates.items()}


def _ring(cities: list[Any]) -> dict[Any, complex]:
    radius, turn = max(100, 8 * len(cities)), cmath.tau / len(cities)
    return {city: cmath.rect(radius, cmath.pi / 2 - at * turn) for at, city in enumerate(cities)}


def _unit(way: complex) -> complex:
    return way / abs(way) if abs(way) > 1e-6 else 1j


def _position(point: complex) -> str:
    return f"{point.real:.1f},{point.imag:.1f}"
