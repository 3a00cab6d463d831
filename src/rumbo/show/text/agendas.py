"""The trace of a search for a path, as a table and in the slides' compact form."""

from collections.abc import Callable
from functools import cache
from itertools import islice

from rumbo.core.text import label
from rumbo.paths.node import Node
from rumbo.paths.trace import Trace
from rumbo.show.text.tables import Cell, Table
from rumbo.show.timeline import Timeline, f_of
from rumbo.show.words import figure, rest_of

# The front of the agenda that is written out, so that the text grows only with the steps.
READABLE, ROOMY = 20, 100


def trace_table(trace: Trace, front: int = READABLE, most_steps: int | None = None) -> Table:
    timeline = Timeline(trace)
    name = cache(lambda node: label(node.state))
    entry = cache(_entry_writer(timeline, name))
    bounded = any(step.bound is not None for step in timeline.steps)
    two_sided = bool(timeline.from_goal)
    rows: list[list[Cell]] = []
    for step, (agenda, more) in islice(zip(timeline.steps, timeline.agendas(front), strict=True), most_steps):
        first_cells = [str(step.index + 1)]
        if bounded:
            first_cells.append(figure(step.bound))
        if two_sided:
            first_cells.append("goal" if step.backward else "start")
        rows.append(
            [
                *first_cells,
                name(step.node),
                [*map(entry, agenda), *_more(more)],
                list(map(name, step.added)),
                [f"{label(node.state)} ({node.why})" for node in step.dropped],
            ]
        )
    key = "g+h=f" if timeline.informed else "g"
    if timeline.own_values:
        key += " [value]"
    key = timeline.ordered_by if timeline.ordered_by in ("g", "h") else key
    headers = ["step"]
    if bounded:
        headers.append("bound")
    if two_sided:
        headers.append("from")
    headers += [
        "node",
        f"agenda: {key}",
        "added",
        "dropped",
    ]
    return Table(headers, rows, ["step", "bound"], rest_of(len(trace), len(rows), "step"))


def compact(trace: Trace) -> str:
    """Each agenda in brackets, with the values that order it: `(I0) (A3 D4)`."""
    timeline = Timeline(trace)
    names = {node: label(node.state) for node in timeline.joined}
    between = ", " if any(" " in name for name in names.values()) else " "
    if timeline.valued:
        mark = "" if all(name.isalpha() for name in names.values()) else ":"
        names = {node: name + mark + figure(node.value) for node, name in names.items()}
    return " ".join(
        f"({between.join([*map(names.__getitem__, agenda), *_more(more)])})"
        for agenda, more in timeline.agendas(ROOMY)
    )


def sums(node: Node, informed: bool) -> str:
    """`4+8.9=12.9`, or g alone."""
    if not informed or node.h is None:
        return figure(node.g)
    return f"{figure(node.g)}+{figure(node.h)}={figure(f_of(node))}"


def _entry_writer(timeline: Timeline, name: Callable[[Node], str]) -> Callable[[Node], str]:
    def entry(node: Node) -> str:
        if node in timeline.from_goal:
            return f"{name(node)} {figure(node.g)} (from goal)"
        if timeline.ordered_by in ("g", "h"):  # beside the sums, the agenda would look out of order
            return f"{name(node)} {figure(getattr(node, timeline.ordered_by))}"
        text = f"{name(node)} {sums(node, timeline.informed)}"
        return f"{text} [{figure(node.value)}]" if timeline.own_values else text

    return entry


def _more(count: int) -> list[str]:
    return [f"… {count:,} more"] if count else []
