"""A diagram as TikZ, so that a LaTeX document needs no other file. Graphviz lays it out and lists what to draw."""

import json
import re
from collections.abc import Iterator
from typing import Any

from rumbo.exercises.writing.layout import SCALE
from rumbo.show import escape, style
from rumbo.show.pictures.diagram import Diagram

_LAYERS = ("_draw_", "_hdraw_", "_tdraw_", "_ldraw_")
_BOLD = 1  # among Graphviz's flags for a font


def tikz(diagram: Diagram, width: float, height: float) -> str:
    """The picture, made smaller if it needs more than so many points."""
    graph = json.loads(diagram.render("json"), strict=False)
    left, bottom, right, top = map(float, graph["bb"].split(","))
    # The numbers are scaled here, since TeX cannot hold a length of over 16,383 points.
    scale = min(SCALE, width / (right - left), height / (top - bottom))
    layers = [
        part.get(layer, [])
        for part in (*graph.get("edges", ()), *graph.get("objects", ()))
        for layer in _LAYERS
    ]
    lines = [line for layer in (*layers, graph.get("_ldraw_", [])) for line in _Pen(scale).drawn(layer)]
    return "\n".join(
        [r"\begin{tikzpicture}[x=1pt,y=1pt,inner sep=0pt,font=\sffamily]", *lines, r"\end{tikzpicture}"]
    )


class _Pen:
    """Follows the drawing operations of Graphviz's xdot format."""

    def __init__(self, scale: float):
        self.scale = scale
        self.colour, self.fill = style.INK, style.PAPER
        self.thickness, self.dashes = 1.0, "solid"
        self.size, self.is_bold = 10.0, False

    def drawn(self, operations: list[dict[str, Any]]) -> Iterator[str]:
        for operation in operations:
            match operation:
                case {"op": "c", "color": colour}:
                    self.colour = colour
                case {"op": "C", "color": colour} | {"op": "C", "stops": [{"color": colour}, *_]}:
                    self.fill = colour
                case {"op": "S", "style": "solid" | "dashed" | "dotted" as dashes}:
                    self.dashes = dashes
                case {"op": "S", "style": text} if found := re.fullmatch(r"setlinewidth\((.+)\)", text):
                    self.thickness = float(found[1])
                case {"op": "F", "size": size}:
                    self.size = size
                case {"op": "t", "fontchar": flags}:
                    self.is_bold = bool(flags & _BOLD)
                case {"op": "T", "text": text} if text.strip():
                    yield self._text(operation)
                case {"op": "P" | "p" | "B" | "b" | "L"}:
                    yield self._path(operation["op"], [self._point(*point) for point in operation["points"]])

    def _point(self, x: float, y: float) -> str:
        return f"({x * self.scale:.1f},{y * self.scale:.1f})"

    def _text(self, operation: dict[str, Any]) -> str:
        # TeX's letters are narrower than those that Graphviz measured, so the text is centred in their place.
        x, y = operation["pt"]
        middle = x + operation["width"] * {"l": 0.5, "c": 0, "r": -0.5}[operation["align"]]
        # Graphviz passes on the doubled backslashes of the label as they are.
        words = escape.latex(operation["text"].strip(" ").replace("\\\\", "\\"))
        if self.is_bold:
            words = rf"\textbf{{{words}}}"
        if not operation["text"].isascii():  # A letter that the font lacks is written as its longer code.
            words = rf"\fitted{{{11 * operation['width'] / self.size:.1f}}}{{{words}}}"
        options = f"anchor=base,scale={self.size * self.scale / 10:.3f},text={_colour(self.colour)}"
        return rf"\node[{options}] at {self._point(middle, y)} {{{words}}};"

    def _path(self, kind: str, points: list[str]) -> str:
        """`kind` is P for a polygon, B for a spline or L for a line. P and B are filled, and p and b are not."""
        if kind in "Bb":
            curves = zip(points[1::3], points[2::3], points[3::3], strict=True)
            course = points[0] + "".join(
                f" ..controls {one} and {other}.. {end}" for one, other, end in curves
            )
        else:
            course = " -- ".join(points) + ("" if kind == "L" else " -- cycle")
        options = [f"line width={self.thickness * self.scale:.2f}pt", self.dashes]
        if not _is_transparent(self.colour):
            options.append(f"draw={_colour(self.colour)}")
        if kind in "PB" and not _is_transparent(self.fill):
            options.append(f"fill={_colour(self.fill)}")
        return rf"\path[{','.join(options)}] {course};"


def _is_transparent(colour: str) -> bool:
    return colour[7:] == "00"


def _colour(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:7])
    return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}"
