"""A round trip through its cities."""

import math
from itertools import pairwise
from typing import Any

from rumbo.core.text import label
from rumbo.show import labels, style
from rumbo.show.diagram import Diagram
from rumbo.show.run import Run
from rumbo.show.words import clipped, figure

_MOST_PRICES = 30


def tour_diagram(run: Run) -> Diagram:
    problem = run.problem
    visits = [stop.city for stop in run.path]
    cities = list(dict.fromkeys([*visits, *problem.cities]))
    places = problem.coordinates or _ring(cities)
    xs, ys = zip(*places.values(), strict=True)
    side = max(420, 110 * len(cities) ** 0.5)  # points
    scale = side / (max(max(xs) - min(xs), max(ys) - min(ys)) or 1)
    diagram = Diagram("nop2", splines="line", outputorder="edgesfirst", forcelabels="true")
    names = {city: f"c{at}" for at, city in enumerate(cities)}
    for city, name in names.items():
        x, y = places[city]
        is_home = city == cities[0]
        diagram.node(
            name,
            pos=f"{(x - min(xs)) * scale:.1f},{(y - min(ys)) * scale:.1f}",
            xlabel=labels.text(clipped(label(city), 24), 11, bold=is_home),
            shape="box" if is_home else "circle",
            style="filled",
            fixedsize="true",
            **dict.fromkeys(("width", "height"), 0.15 if is_home else 0.09),
            **dict.fromkeys(("color", "fillcolor"), style.INK),
        )
    priced = not problem.coordinates and len(cities) <= _MOST_PRICES
    for at, (here, there) in enumerate(pairwise(visits)):
        price = labels.text(figure(problem.distance(here, there)), 9, style.FAINT) if priced else None
        look = {"color": style.PATH, "penwidth": 1.8, "dir": "forward" if at == 0 else "none"}
        diagram.edge(names[here], names[there], xlabel=price, **look)
    notes = [
        "The square is home.",
        *["The cities have no positions, so they stand in a ring."] * (not problem.coordinates),
    ]
    diagram.caption(run.title, [" ".join(notes)])
    return diagram


def _ring(cities: list[Any]) -> dict[Any, tuple[float, float]]:
    turn = math.tau / len(cities)
    return {city: (math.sin(at * turn), math.cos(at * turn)) for at, city in enumerate(cities)}
