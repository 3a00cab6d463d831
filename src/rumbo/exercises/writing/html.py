"""Questions and keys as one HTML file that prints well, and needs nothing from outside."""

import re
from collections.abc import Iterator, Sequence
from html import escape as quoted
from itertools import count

from rumbo.exercises.sheet import Exercise
from rumbo.exercises.writing import layout
from rumbo.show import escape
from rumbo.show.pictures.diagram import Diagram, Picture

_STYLE = """
@page { margin: 16mm; }
body { font: 10pt/1.3 system-ui, sans-serif; color: #000; background: #fff; margin: 0; overflow-wrap: anywhere; }
section + section { break-before: page; }
header { display: flex; justify-content: space-between; align-items: baseline; gap: 1em; }
h1 { font-size: 15pt; margin: 0; }
p, ol { margin: .5em 0; }
figure { margin: .8em 0; text-align: center; break-inside: avoid; }
svg { max-width: 100%; height: auto; max-height: 200mm; }
.question svg { max-height: 160mm; }
table { width: 100%; border-collapse: collapse; table-layout: fixed; margin: .8em 0; }
th, td { border: 1px solid #555; padding: .15em .4em; text-align: left; vertical-align: top; white-space: pre-wrap; }
tr { break-inside: avoid; }
.to-fill-in td { height: calc(7mm * var(--lines)); box-sizing: border-box; }
.blank { display: inline-block; width: 18em; max-width: 60vw; height: 1.5em; border-bottom: 1px solid #555; }
@media screen {
  section { max-width: 180mm; margin: 0 auto; padding: 2em 1em; }
  section + section { border-top: 2px dashed #999; }
}
"""
_BLANK = '<span class="blank"></span>'


def document(title: str, parts: Sequence[layout.Part]) -> str:
    figures = count()
    sections = (
        f'<section class="{part.kind}">\n'
        + "\n".join(_block(one, figures) for one in part.blocks)
        + "\n</section>\n"
        for part in parts
    )
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        f"<title>{escape.html(title)}</title>\n<style>{_STYLE}</style>\n</head>\n<body>\n"
        f"{''.join(sections)}</body>\n</html>\n"
    )


def framed(exercise: Exercise) -> str:
    """The question and the key for a notebook, whose own styles must not mix with theirs."""
    page = document(exercise.title, [layout.question(exercise), layout.key(exercise)])
    frame = 'title="Exercise" sandbox style="width:100%;height:640px;border:0"'
    return f'<iframe {frame} srcdoc="{quoted(page)}"></iframe>'


def _block(block: layout.Block, figures: Iterator[int]) -> str:
    match block:
        case layout.Heading(title, aside):
            return f"<header><h1>{escape.html(title)}</h1><p>{escape.html(aside) or f'Name: {_BLANK}'}</p></header>"
        case layout.Rules(items):
            return "<ol>\n" + "".join(f"<li>{escape.html(item)}</li>\n" for item in items) + "</ol>"
        case layout.Answer(asked, text):
            return f"<p><b>{escape.html(asked)}:</b> {_text(text) or _BLANK}</p>"
        case layout.Grid():
            return _table(block)
        case Diagram():
            return f"<figure>{_svg(block, next(figures))}</figure>"
    return f"<p>{_text(block)}</p>"


def _text(text: str) -> str:
    """Each stretch between commas or arrows keeps its own direction of writing, so that a list stays in order."""
    if text.isascii() or not re.search("[\u0590-\u08ff\ufb1d-\ufefc]", text):
        return escape.html(text)
    pieces = re.split("(, | → )", text)
    return "".join(piece if at % 2 else f"<bdi>{escape.html(piece)}</bdi>" for at, piece in enumerate(pieces))


def _table(grid: layout.Grid) -> str:
    head = "".join(
        f'<th style="width:{share:.1%}">{escape.html(header)}</th>'
        for header, share in zip(grid.headers, grid.shares, strict=True)
    )
    rows = "".join(
        "<tr>" + "".join(f"<td>{_text(cell)}</td>" for cell in row) + "</tr>\n" for row in grid.rows
    )
    kind = f' class="to-fill-in" style="--lines:{grid.lines_to_fill}"' if grid.lines_to_fill else ""
    return f"<table{kind}>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{rows}</tbody>\n</table>"


def _svg(diagram: Diagram, number: int) -> str:
    """The picture, with ids that no other picture of the document has."""
    svg = Picture(diagram).svg()
    svg = re.sub(
        r'\d+(?=pt")', lambda side: f"{int(side[0]) * layout.SCALE:.0f}", svg, count=2
    )  # its width and height
    return re.sub(r'( id="| fill="url\(#)', rf"\g<1>f{number}-", svg[svg.index("<svg") :])
