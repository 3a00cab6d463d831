"""A solution as a strip of its states: boards for sliding tiles, and otherwise as the problem writes them."""

from typing import Any

from rumbo.core.text import label
from rumbo.show import style
from rumbo.show.pictures import labels
from rumbo.show.pictures.diagram import Diagram
from rumbo.show.pictures.labels import Markup
from rumbo.show.run import Run
from rumbo.show.words import clipped, counted

_ACROSS = 9


def strip_diagram(run: Run, room: int) -> Diagram:
    path = run.path or (run.problem.starts[:1] if run.problem is not None else [])
    actions = ["start", *((run.result and run.result.actions) or [])]
    left_out = max(0, len(path) - room)
    places = (
        [*range(len(path))]
        if not left_out
        else [*range((room + 1) // 2), None, *range(len(path) - room // 2, len(path))]
    )
    frames = []
    for at in places:
        if at is None:
            frames.append(labels.text(f"… {left_out:,} more …", 10, style.FAINT))
            continue
        action = "" if actions[at] is None else clipped(label(actions[at]), 24)
        heading = labels.text(f"{at}. {action}" if at else action, 10, style.FAINT)
        frames.append(labels.stacked(heading, _drawn(run, path[at], path[max(0, at - 1)])))
    diagram = Diagram()
    if frames:
        rows = (frames[at : at + _ACROSS] for at in range(0, len(frames), _ACROSS))
        table = labels.table(
            ([labels.cell(frame, valign="top") for frame in row] for row in rows), cellspacing=10
        )
        diagram.node("strip", label=table, shape="plain", style="solid")
    notes = []
    if _tile_columns(run) and len(path) > 1:
        notes.append("The tile that has just moved is dark. Each move is named for the way the blank goes.")
    if left_out:
        notes.append(f"Left out: {counted(left_out, 'state')}.")
    diagram.caption(run.title, notes)
    return diagram


def _tile_columns(run: Run) -> int | None:
    return None if run.problem is None else run.problem.tile_columns


def _drawn(run: Run, state: Any, before: Any) -> Markup:
    columns = _tile_columns(run)
    if columns is None:
        return labels.table(
            [[labels.cell(labels.state(run.name(state)))]], border=1, color=style.LINE, cellpadding=4
        )

    def tile(number: int, was: int) -> Markup:
        moved = number != was and number != 0
        words = labels.text(str(number or ""), 11, style.PAPER if moved else style.INK, bold=moved)
        fill = style.ORDER if moved else style.CLOSED if number else style.PAPER
        return labels.cell(words, bgcolor=fill, width=21, height=21)

    tiles = list(map(tile, state, before))
    rows = (tiles[at : at + columns] for at in range(0, len(tiles), columns))
    return labels.table(rows, border=1, color=style.LINE, cellspacing=1)
