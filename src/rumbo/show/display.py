"""What `format`, `print` and Jupyter show for a result, a trace, or anything with `to_table()`."""

from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.text import label
from rumbo.paths.result import Result
from rumbo.paths.trace import Trace
from rumbo.show.agendas import READABLE, ROOMY, compact, trace_table
from rumbo.show.tables import FORMS, Table, unknown_form
from rumbo.show.words import headline

_NOTEBOOK_ROWS = 200


def as_text(thing: Any, form: str = "table") -> str:
    """`form` is "table", "compact", "markdown", "latex", "csv" or "html"."""
    if form == "compact" and isinstance(thing, Trace):
        return compact(thing)
    if form not in FORMS:
        raise unknown_form(form, [*FORMS, "compact"])
    return format(_table(thing, ROOMY if form == "csv" else READABLE), form)


def as_html(thing: Any) -> str:
    return format(_table(thing, READABLE, _NOTEBOOK_ROWS), "html")


def _table(thing: Any, front: int, most_rows: int | None = None) -> Table:
    if isinstance(thing, Trace):
        return trace_table(thing, front, most_rows)
    if isinstance(thing, Result):
        rows = [[str(at), label(state)] for at, state in enumerate(thing.path or [])]
        return Table(["step", "state"], rows, ["step"], [headline(thing)])
    if hasattr(thing, "to_table"):
        return thing.to_table()  # type: ignore[no-any-return]
    raise ProblemError(f"there is no table of {brief(thing)}")
