"""A diagram in the DOT language, and the picture that Graphviz makes of it."""

import base64
import json
import re
import textwrap
from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.files.graphviz import import_pygraphviz
from rumbo.show import style
from rumbo.show.pictures import labels
from rumbo.show.pictures.labels import Markup

BACKDROP = "backdrop.png"  # what a diagram calls the pixels of its map
_DPI, _MOST_PIXELS, _LONGEST_SIDE = 144, 30e6, 30_000  # Cairo stops at 32,767 a side
_CAPTION_WIDTH = 90


class Diagram:
    """Nodes have names of our own making, so users' text stands only in labels."""

    def __init__(self, layout: str = "dot", **attributes: Any):
        self.layout = layout
        self.attributes = {"bgcolor": style.PAPER, "pad": 0.15, "fontname": style.FONT, **attributes}
        self.statements: list[str] = []
        self.backdrop: bytes | None = None
        box = {"shape": "box", "style": "rounded,filled", "width": 0.3, "height": 0.3, "margin": "0.11,0.04"}
        self.node("node", **box, fillcolor=style.PAPER, color=style.LINE, fontname=style.FONT, label="")
        self.node("edge", color=style.LINE, dir="none", arrowsize=0.7, fontname=style.FONT)

    def node(self, name: str, **attributes: Any) -> None:
        self.statements.append(f"{name} [{_listed(attributes)}]")

    def edge(self, tail: str, head: str, **attributes: Any) -> None:
        self.node(f"{tail} -> {head}", **attributes)

    def caption(self, title: str, notes: Iterable[str] = (), looks: Mapping[str, style.Look] = {}) -> None:
        lines = (line for note in notes for line in textwrap.wrap(note, _CAPTION_WIDTH))
        self._under_title = [*(labels.text(line, 10, style.FAINT) for line in lines), labels.legend(looks)]
        self.entitle(title)

    def entitle(self, title: str) -> None:
        heading = labels.text(" ", 6), labels.text(title, 13, bold=True)
        self.attributes["label"] = labels.stacked(*heading, *self._under_title, padding=2)

    def source(self) -> str:
        graph = f"graph [{_listed({'layout': self.layout, **self.attributes})}]"
        return "digraph rumbo {\n" + "".join(f"  {line};\n" for line in (graph, *self.statements)) + "}\n"

    def pin(self) -> dict[str, tuple[float, float, float, float]]:
        """Fix each node where Graphviz puts it. Gives its x, y (upwards), width and height, in points."""
        boxes = {}
        for node in json.loads(self.render("json0"))["objects"]:
            x, y = map(float, node["pos"].split(","))
            boxes[node["name"]] = x, y, 72 * float(node["width"]), 72 * float(node["height"])
            self.node(node["name"], pos=node["pos"])
        self.layout = "nop2"
        return boxes

    def render(self, form: str, **attributes: Any) -> bytes:
        graph = import_pygraphviz("drawing a picture").AGraph(string=self.source())
        graph.graph_attr.update(attributes)
        graph.has_layout = True  # which leaves the choice to the diagram's own `layout`
        if self.backdrop is None:
            return graph.draw(format=form)
        # Graphviz keeps the image open, and Windows cannot delete an open file.
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            file = Path(folder, BACKDROP)
            file.write_bytes(self.backdrop)
            graph.get_node("backdrop").attr["image"] = str(file)
            drawn: bytes = graph.draw(format=form)
        if form != "svg":
            return drawn
        address = data_address(self.backdrop).encode()
        return re.sub(rb'(?<=<image xlink:href=")[^"]*', lambda _: address, drawn)


class Picture:
    """A picture, in any of its formats. It shows itself in Jupyter."""

    def __init__(self, diagram: Diagram):
        self._diagram = diagram

    def svg(self) -> str:
        # The titles are our names for the nodes, which would pop up under the mouse.
        return re.sub(
            r"<title>[^<]*</title>\n|<!--.*?-->\n", "", self._diagram.render("svg").decode(), flags=re.S
        )

    def png(self) -> bytes:
        size = re.search(r'<svg width="(\d+)pt" height="(\d+)pt"', self.svg())
        assert size
        width, height = (int(points) / 72 for points in size.groups())
        dpi = min(_DPI, (_MOST_PIXELS / width / height) ** 0.5, _LONGEST_SIDE / max(width, height))
        return self._diagram.render("png", dpi=f"{dpi:.2f}")

    def pdf(self) -> bytes:
        return self._diagram.render("pdf")

    def dot(self) -> str:
        """The source, for Graphviz's `dot`."""
        if self._diagram.backdrop is not None:
            raise ProblemError(
                "a map is made of pixels, which DOT cannot hold: use SVG or PNG, or the kind tree"
            )
        return self._diagram.source()

    def _repr_svg_(self) -> str:
        return self.svg()


def data_address(image: bytes, kind: str = "png") -> str:
    return f"data:image/{kind};base64," + base64.b64encode(image).decode()


def polyline(points: Iterable[Iterable[float]]) -> str:
    """Straight lines, as the spline that Graphviz takes for an edge's `pos`."""
    corners = [f"{x:.1f},{y:.1f}" for x, y in points]
    return " ".join([corners[0], *(f"{before} {after} {after}" for before, after in pairwise(corners))])


def _listed(attributes: Mapping[str, Any]) -> str:
    return ", ".join(
        f"{name}=<{value}>" if isinstance(value, Markup) else f'{name}="{value}"'
        for name, value in attributes.items()
        if value is not None
    )
