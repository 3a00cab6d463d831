"""Sets exercises in AO*."""

from dataclasses import replace
from operator import attrgetter
from typing import Any

from rumbo.andor.planner import plan
from rumbo.exercises.dice import Dice
from rumbo.exercises.literals import raised
from rumbo.exercises.plans.by_hand import ENDLESS, ByHand
from rumbo.exercises.plans.graph import PlanGraph, Way, plan_graph_of, random_graph
from rumbo.exercises.sheet import Exercise, Setter
from rumbo.show import style
from rumbo.show.pictures import labels
from rumbo.show.pictures.diagram import Diagram
from rumbo.show.text.tables import Cell, Table
from rumbo.show.words import figure

_LOOKS = {
    "solved": {"fillcolor": style.SOLVED, "color": style.INK},
    "expanded": style.NODES["closed"],
    "not expanded": style.NODES["pruned"],
    "plan": style.NODES["solution"],
}


class PlanSetter(Setter[PlanGraph]):
    sizes, usual_size, unit = range(6, 25), 12, "subproblems"

    @property
    def uses_heuristic(self) -> bool:
        return True

    def invented(self, dice: Dice, size: int, inconsistent: bool) -> PlanGraph | None:
        graph = random_graph(dice, size, inconsistent)
        if graph.is_consistent() == inconsistent:
            return None
        work = ByHand(graph)
        changes_its_mind = sum(graph.start in step.marked for step in work.steps) > 1
        needs_several = any(len(work.marks[name].parts) > 1 for name in _planned(work))
        is_long_enough = len(work.steps) >= max(3, min(size // 2 - 1, 7))
        # In all but the smallest, the heuristic must save an expansion.
        saves_work = size < 10 or len(work.steps) + len(graph.solved) < size
        if work.had_tie or not (changes_its_mind and needs_several and is_long_enough and saves_work):
            return None
        # `rumbo solve` and `rumbo show` must agree with the key, also in the order of expansion.
        explored = plan(graph.problem(), compile=False).explored or []
        expanded = sorted((one for one in explored if one.order), key=attrgetter("order"))
        return graph if [one.problem for one in expanded] == work.expanded else None

    def written_out(self, problem: Any) -> PlanGraph:
        return plan_graph_of(problem)

    def varied(self, model: PlanGraph, dice: Dice) -> PlanGraph:
        options = {
            name: [way._replace(cost=raised(way.cost, dice)) for way in ways]
            for name, ways in model.options.items()
        }
        return replace(model, options=options)

    def exercise(self, model: PlanGraph) -> Exercise:
        work = ByHand(model)
        chosen = ", ".join(f"{name} by {work.marks[name].action}" for name in _planned(work))
        is_solved = model.start in work.solved
        return Exercise(
            title="AO*",
            task=f"Find the cheapest plan for {model.start}. A round box is a subproblem, and h estimates its cost. "
            "It is solved by any one of its options, which are the square boxes with their costs. An option needs all "
            "the subproblems that it points to. Fill in a row for each expansion.",
            rules=_rules(model),
            figure=_diagram(model),
            facts=None if _is_in_order(model) else _options_table(model),
            steps=_steps(work),
            answers={
                "Plan": (chosen or "nothing needs doing") if is_solved else "There is none.",
                "Cost": figure(work.values[model.start]) if is_solved else "none",
            },
            worked_figure=_diagram(model, work),
            source=model.source(),
            ending=".toml",
            remarks=_remarks(model),
        )


def _planned(work: ByHand) -> list[str]:
    """The subproblems for which the plan chooses an option."""
    return (
        [name for name in work.marked_plan() if name in work.marks] if work.graph.start in work.solved else []
    )


def _is_in_order(graph: PlanGraph) -> bool:
    """Whether single letters, in the order of the alphabet, name the options of each subproblem and their parts."""
    lists = [[way.action for way in ways] for ways in graph.options.values()]
    lists += [way.parts for ways in graph.options.values() for way in ways]
    are_letters = all(
        len(name) == 1 and name.isascii() and name.isalpha() for names in lists for name in names
    )
    return are_letters and all(names == sorted(set(names), key=str.lower) for names in lists)


def _rules(graph: PlanGraph) -> list[str]:
    joined = "the sum" if graph.combine == "sum" else "the highest"
    order = "in alphabetical order" if _is_in_order(graph) else "in the order of the table of options"
    return [
        "A subproblem's value is its h until it is expanded, and 0 if it is solved from the outset.",
        f"An option's total is its own cost plus {joined} of its parts' values.",
        "At each step follow the marked options down from the start, depth first, and expand the first subproblem "
        "that is neither expanded nor solved.",
        "Then revise all that are expanded. The value of each is the lowest total of its options, or ∞ if it has none "
        "or they all lead back to it. Mark that option. A subproblem is solved when all its marked option's parts are.",
        f"Options and parts go {order}. Among options of equal total, the first is marked.",
        "Stop when the start is solved, or its value is ∞.",
    ]


def _described(way: Way) -> str:
    return f"{way.action} ({figure(way.cost)})" + (f" → {' & '.join(way.parts)}" if way.parts else "")


def _options_table(graph: PlanGraph) -> Table:
    rows: list[list[Cell]] = [
        [name, list(map(_described, ways))] for name, ways in graph.options.items() if ways
    ]
    return Table(["subproblem", "options (cost) → parts"], rows)


def _steps(work: ByHand) -> Table:
    rows: list[list[Cell]] = []
    for at, step in enumerate(work.steps, 1):
        totals = zip(work.graph.options[step.subproblem], step.totals, strict=True)
        rows.append(
            [
                str(at),
                step.subproblem,
                [f"{way.action} = {figure(total)}" for way, total in totals],
                [f"{name} = {figure(value)}" for name, value in step.revised.items()],
                [f"{name}: {way.action}" for name, way in step.marked.items()],
                step.solved,
            ]
        )
    return Table(
        ["step", "expand", "totals of its options", "new values", "new marks", "now solved"], rows, ["step"]
    )


def _remarks(graph: PlanGraph) -> list[str]:
    overestimate = graph.problem().overestimate(graph.combine)
    if overestimate is not None:
        return [f"The heuristic overestimates at {overestimate.state}, so a cheaper plan may exist."]
    return (
        []
        if graph.is_consistent()
        else ["The heuristic is not consistent, so a value may fall when it is revised."]
    )


def _diagram(graph: PlanGraph, work: ByHand | None = None) -> Diagram:
    """The whole graph. With `work` it is the key's picture, with the last values and the plan."""
    diagram = Diagram(ordering="out", nodesep=0.18, ranksep=0.25)
    diagram.node("edge", color=style.FAINT)
    names = {name: f"n{at}" for at, name in enumerate(graph.options)}
    planned = list(work.marked_plan()) if work and graph.start in work.solved else []
    for name, short in names.items():
        note = "solved" if name in graph.solved else f"h = {figure(graph.estimates[name])}"
        look, order = {"color": style.INK}, None
        if work is not None:
            status = (
                "solved" if name in work.solved else "expanded" if name in work.expanded else "not expanded"
            )
            look = _LOOKS[status] | (_LOOKS["plan"] if name in planned else {})
            if name in work.expanded:
                order = labels.text(f"#{work.expanded.index(name) + 1} ", 10, style.ORDER, bold=True)
                note = "no plan" if work.values[name] == ENDLESS else f"value {figure(work.values[name])}"
        title = labels.beside(order, labels.text(name, 14, bold=True))
        diagram.node(short, label=labels.stacked(title, labels.text(note, 10), padding=0), **look)
        for at, way in enumerate(graph.options[name]):
            is_chosen = work is not None and name in planned and work.marks.get(name) is way
            line = style.EDGES["solution"] if is_chosen else {"color": style.FAINT}
            joint = f"{short}_{at}"
            price = labels.text(f"{way.action} ({figure(way.cost)})", 11)
            words = labels.stacked(
                price, labels.text("AND", 8, bold=True) if len(way.parts) > 1 else None, padding=0
            )
            diagram.node(joint, label=words, style="filled", margin="0.05,0.02", height=0.2, **line)
            diagram.edge(short, joint, **line)
            for part in way.parts:
                diagram.edge(joint, names[part], dir="forward", **line)
    if work is not None:
        diagram.caption("", ["#n is the order of expansion."], _LOOKS)
    return diagram
