"""What `format`, `print` and Jupyter show for a result, a trace, or anything with `to_table()`."""

from contextlib import suppress
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.shown import family_of
from rumbo.core.text import label
from rumbo.files.graphviz import GraphvizMissing
from rumbo.paths.result import Result
from rumbo.paths.trace import Trace
from rumbo.show import escape
from rumbo.show.text.agendas import READABLE, ROOMY, compact, trace_table
from rumbo.show.text.tables import FORMS, Table, unknown_form, without_math
from rumbo.show.words import headline, namer, one_line, rest_of

_NOTEBOOK_ROWS, _NOTEBOOK_NODES = 100, 60


def as_text(thing: Any, form: str = "table") -> str:
    """`form` is "table", "markdown", "latex", "csv" or "html"; or "compact", for a path's trace."""
    has_agendas = isinstance(thing, Trace)
    if form == "compact" and has_agendas:
        return compact(thing)
    if form not in FORMS:
        raise unknown_form(form, [*FORMS, "compact"] if has_agendas else [*FORMS])
    return format(_table(thing, ROOMY if form == "csv" else READABLE), form)


def as_html(thing: Any) -> str:
    """A result's picture, if it has one worth seeing; otherwise a table."""
    if _is_drawn(thing):
        with suppress(GraphvizMissing):
            return _picture_as_html(thing)
    if family_of(thing) == "field":
        return without_math(f"<p>{escape.html(repr(thing))}</p>")
    return format(_table(thing, READABLE, _NOTEBOOK_ROWS), "html")


def _picture_as_html(thing: Any) -> str:
    from rumbo.show.pictures.diagram import data_address
    from rumbo.show.pictures.pictures import picture

    address = data_address(picture(thing, max_nodes=_NOTEBOOK_NODES).svg().encode(), "svg+xml")
    words = escape.html(repr(thing))
    return without_math(f'<p>{words}</p><img alt="{words}" style="max-width:100%" src="{address}">')


def _is_drawn(thing: Any) -> bool:
    if isinstance(thing, Result):
        return bool(thing.trace) or (thing.problem is not None and thing.problem.drawn_without_trace)
    if family_of(thing) == "game":
        return getattr(thing, "trace", None) is not None
    return family_of(thing) in ("plan", "field")


def _table(thing: Any, front: int, most_rows: int | None = None) -> Table:
    if hasattr(thing, "to_table"):
        return thing.to_table()
    if isinstance(thing, Trace):
        return trace_table(thing, front, most_rows)
    if isinstance(thing, Result):
        return _path_table(thing, most_rows)
    if family_of(thing) == "game":
        from rumbo.show.text.visits import game_table

        return game_table(thing, most_rows)
    if family_of(thing) == "plan":
        from rumbo.show.pictures.plan_trees import subproblems_table

        return subproblems_table(thing, most_rows)
    raise ProblemError(f"there is no table of {brief(thing)}")


def _path_table(result: Result, most_rows: int | None) -> Table:
    name, path = namer(result.problem), result.path or []
    actions = ["" if action is None else label(action) for action in [None, *(result.actions or [])]]
    headers = ["step", "action", "state"]
    rows = [[str(at), actions[at], one_line(name(state))] for at, state in enumerate(path[:most_rows])]
    if not any(actions):
        for row in (headers, *rows):
            del row[1]
    notes = [*rest_of(len(path), len(rows), "step"), headline(result)]
    return Table(headers, rows, ["step"], notes)
