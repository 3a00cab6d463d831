"""Graphviz's HTML-like labels. Users' text gets into a diagram only through `text`."""

from collections.abc import Iterable, Mapping

from rumbo.show import escape, style
from rumbo.show.words import clipped, lines_of

_MOST_LINES, _LONGEST_LINE = 16, 48


class Markup(str):
    """A label, or a piece of one, in which all is escaped already."""


def text(
    words: str, size: float = 11, colour: str = style.INK, bold: bool = False, face: str = style.FONT
) -> Markup:
    inner = escape.graphviz(words) or " "  # Graphviz refuses an empty element
    inner = f"<b>{inner}</b>" if bold else inner
    return Markup(f'<font face="{face}" point-size="{size}" color="{colour}">{inner}</font>')


def state(words: str, size: float = 14, colour: str = style.INK) -> Markup:
    """A state as its problem writes it: a name, or a drawing of several lines."""
    lines = [clipped(line, _LONGEST_LINE) for line in lines_of(words.rstrip("\n"))]
    if len(lines) == 1:
        return text(lines[0], size if len(lines[0]) < 12 else min(size, 12), colour, bold=True)
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = ["…"]
    drawn = (
        text(line, min(size, 11), colour, face=style.FIXED_FONT) + '<br align="left"/>' for line in lines
    )
    return table([[cell(Markup("".join(drawn)))]])


def cell(content: Markup, **attributes: object) -> Markup:
    return Markup(f"<td{_listed(attributes)}>{content}</td>")


def table(rows: Iterable[Iterable[Markup]], **attributes: object) -> Markup:
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in rows)
    return Markup(
        f"<table{_listed({'border': 0, 'cellspacing': 0, 'cellpadding': 0, **attributes})}>{body}</table>"
    )


def stacked(*pieces: Markup | None, padding: int = 1) -> Markup:
    return table(([cell(piece)] for piece in pieces if piece), cellpadding=padding)


def beside(*pieces: Markup | None) -> Markup:
    return table([[cell(piece) for piece in pieces if piece]], cellpadding=1)


def legend(looks: Mapping[str, style.Look]) -> Markup | None:
    """Each name, in a box drawn like the nodes that it stands for."""
    boxes = []
    for name, look in looks.items():
        outline = [kind for kind in ("dashed", "dotted") if kind in look.get("style", "")]
        attributes = {
            "border": int(look.get("penwidth", 1)),
            "color": look.get("color", style.LINE),
            "bgcolor": look.get("fillcolor", style.PAPER),
            **({"style": outline[0]} if outline else {}),
        }
        words = text(f" {style.NAMES.get(name, name)} ", 10, look.get("fontcolor", style.INK))
        boxes.append(cell(words, cellpadding=3, **attributes))
    slack = cell(Markup(""))  # so that the boxes are not stretched to the caption's width
    return table([[slack, slack, *boxes, slack, slack]], cellspacing=4) if boxes else None


def _listed(attributes: Mapping[str, object]) -> str:
    return "".join(f' {name}="{value}"' for name, value in attributes.items())
