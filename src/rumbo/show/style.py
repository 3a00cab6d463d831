"""How things look. Each status differs in its outline or its lightness, and not in hue alone."""

from typing import Any

# replay.css finds text by these colours, to recolour it.
INK, FAINT, ORDER, WHY = "#1c2430", "#5d6878", "#1259a5", "#7a6a6a"

PAPER, PATH, LINE, WALL = "#ffffff", "#c2321b", "#98a2b0", "#39414e"
CLOSED, OPEN, OPEN_LINE, SOLVED = "#c9def5", "#fff4d6", "#b87700", "#cfeccf"
EXPLORED = "#9cc3ec"  # on a map, where there is no outline
# Fonts of like widths, since an SVG is laid out on one machine and read on another.
FONT, FIXED_FONT = "Verdana,DejaVu Sans,sans-serif", "Menlo,DejaVu Sans Mono,Consolas,monospace"

Look = dict[str, Any]
NODES: dict[str, Look] = {
    "closed": {"fillcolor": CLOSED, "color": ORDER},
    "partly": {"fillcolor": f"{CLOSED};0.5:{PAPER}", "color": ORDER},
    "open": {"fillcolor": OPEN, "color": OPEN_LINE, "style": "rounded,filled,dashed", "penwidth": 1.4},
    "pruned": {"color": FAINT, "style": "rounded,filled,dotted", "penwidth": 1.4},
    "unseen": {"color": LINE},
    "solution": {"color": PATH, "penwidth": 3},
}
EDGES: dict[str, Look] = {
    "pruned": {"style": "dotted", "color": FAINT, "penwidth": 1.4},
    "solution": {"color": PATH, "penwidth": 3},
}
NAMES = {"partly": "partly expanded", "unseen": "not reached"}
