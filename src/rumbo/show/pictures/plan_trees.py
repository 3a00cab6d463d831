"""An AND/OR tree, with its arcs and its S and N labels."""

import math
from collections import deque
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from rumbo.andor.explored import Option, Subproblem
from rumbo.andor.result import PlanResult
from rumbo.andor.tree import Plan
from rumbo.core.errors import ProblemError
from rumbo.core.text import label
from rumbo.show import style
from rumbo.show.pictures import labels
from rumbo.show.pictures.diagram import Diagram, polyline
from rumbo.show.pictures.folding import Folding, tree_diagram
from rumbo.show.text.tables import Table
from rumbo.show.words import clipped, figure, headline, namer, one_line, rest_of

_ARC_RADIUS, _ARC_PIECES = 18, 12
LABEL_NAMES = {"S": "S: solved", "N": "N: no solution", None: "not known"}
_LOOKS = {
    "S: solved": {"fillcolor": style.SOLVED, "color": style.FAINT},
    "N: no solution": style.NODES["pruned"],
    "not known": style.NODES["open"],
    "plan": style.NODES["solution"],
}


@dataclass(eq=False, slots=True)
class _Twig:
    """A subproblem or an option, at a place in the tree. A subproblem is unfolded at one place only."""

    of: Subproblem | Option
    parent: "_Twig | None"
    depth: int
    in_plan: bool = False
    repeated: bool = False
    children: list["_Twig"] = field(default_factory=list)


def explored_of(result: PlanResult) -> list[Subproblem]:
    if result.explored is None:
        raise ProblemError("there is no memory to show so large a search: give it a lower max_expansions")
    return result.explored


def subproblems_table(result: PlanResult, most_rows: int | None = None) -> Table:
    explored, name = explored_of(result), namer(result.problem)
    ordered = sorted(explored, key=lambda one: one.order or math.inf)
    rows = [
        [
            str(one.order or ""),
            one_line(name(one.problem)),
            one.label or "",
            [described(option, explored, name) for option in one.options],
        ]
        for one in ordered[:most_rows]
    ]
    notes = [*rest_of(len(ordered), len(rows), "subproblem"), headline(result)]
    return Table(["step", "subproblem", "label", "options"], rows, ["step"], notes)


class PlanTree:
    def __init__(self, result: PlanResult, room: int):
        self.result, self.explored = result, explored_of(result)
        self.title, self.name = headline(result), namer(result.problem)
        self.homes: dict[Subproblem, _Twig] = {}  # where each is unfolded
        root = _Twig(self.explored[0], None, 0)
        self._unfold(deque([(root, result.tree)]))
        self.nodes, waiting = [], [root]
        while waiting:
            self.nodes.append(waiting.pop())
            waiting += reversed(self.nodes[-1].children)
        wanted = sorted(self.nodes, key=lambda twig: (not twig.in_plan, twig.depth))
        self.folding: Folding[Any] = Folding(self.nodes, attrgetter("parent"), room, wanted=wanted)
        self.names = {twig: f"n{at}" for at, twig in enumerate(self.folding.shown)}

    def _unfold(self, planned: deque[tuple[_Twig, Plan | None]]) -> None:
        """Build the tree breadth first. The plan goes before the other options, so that it is drawn in one piece."""
        others: deque[tuple[_Twig, Plan | None]] = deque()
        while planned or others:
            twig, plan = (planned or others).popleft()
            assert isinstance(twig.of, Subproblem)
            twig.in_plan = plan is not None
            if self.homes.setdefault(twig.of, twig) is not twig:
                twig.repeated = bool(twig.of.options)
                continue
            chosen = plan and chosen_option(self.result, twig.of, plan)
            for option in twig.of.options:
                joint = _Twig(option, twig, twig.depth + 1, option is chosen)
                twig.children.append(joint)
                joint.children = [_Twig(self.explored[part], joint, twig.depth + 2) for part in option.parts]
                if plan and option is chosen:
                    planned += zip(joint.children, plan.parts, strict=True)
                else:
                    others += ((child, None) for child in joint.children)

    def diagram(self) -> Diagram:
        diagram = tree_diagram(twig.depth for twig in self.names)
        diagram.attributes["ranksep"] = 0.45  # room for the arcs
        for twig, name in self.names.items():
            look = _LOOKS[LABEL_NAMES[twig.of.label]] | (style.NODES["solution"] if twig.in_plan else {})
            if isinstance(twig.of, Option):
                look["style"] = look.get("style", "filled").removeprefix("rounded,")
                look["margin"] = "0.05,0.02"
            diagram.node(name, label=self._label(twig), id=name, **look)
            self.folding.draw_edge(diagram, self.names, twig, style.EDGES["solution"] if twig.in_plan else {})
        self.folding.draw_folds(diagram, self.names)
        self._draw_arcs(diagram)
        return diagram

    def _draw_arcs(self, diagram: Diagram) -> None:
        """Graphviz has no arcs, so the nodes are pinned where it put them, and the arcs added."""
        boxes = diagram.pin()
        sideways = diagram.attributes["rankdir"] == "LR"
        onward = complex(1, 0) if sideways else complex(0, -1)

        def port(name: str, side: int) -> complex:
            x, y, width, height = boxes[name]
            return complex(x, y) + side * onward * (width if sideways else height) / 2

        for twig, name in self.names.items():
            if isinstance(twig.of, Option) and len(twig.children) > 1:
                centre = port(name, 1)
                heads = {self.names.get(child, f"under_{name}") for child in twig.children}
                ways = [(port(head, -1) - centre) / onward for head in heads]
                angles = [math.atan2(way.imag, way.real) for way in ways]
                low, high = min(angles), max(angles)
                turns = (low + (high - low) * at / _ARC_PIECES for at in range(_ARC_PIECES + 1))
                points = (centre + onward * _ARC_RADIUS * complex(math.cos(a), math.sin(a)) for a in turns)
                course = polyline((point.real, point.imag) for point in points)
                diagram.edge(name, name, pos=course, color=style.INK, penwidth=1.4, id=f"arc-{name}")

    def captioned(self) -> Diagram:
        diagram = self.diagram()
        used = {LABEL_NAMES[twig.of.label] for twig in self.names} | ({"plan"} if self.result else set())
        key = [
            "A round box is a subproblem (OR), numbered in order of expansion.",
            "A square one is an option with its cost; an arc joins the parts that it needs (AND).",
        ]
        looks = {name: look for name, look in _LOOKS.items() if name in used}
        diagram.caption(self.title, [*key, *self.folding.notes()], looks)
        return diagram

    def _label(self, twig: _Twig) -> labels.Markup:
        of = twig.of
        mark = labels.text(f" [{of.label}]", 10, bold=True) if of.label else None
        if isinstance(of, Option):
            return labels.beside(labels.text(priced(of, 40), 10), mark)
        order = labels.text(f"#{of.order} ", 10, style.ORDER, bold=True) if of.order else None
        again = labels.text("drawn elsewhere", 8, style.FAINT) if twig.repeated else None
        return labels.stacked(
            labels.beside(order, labels.state(self.name(of.problem), 13), mark), again, padding=0
        )


def chosen_option(result: PlanResult, subproblem: Subproblem, plan: Plan) -> Option | None:
    """The option of the subproblem that its plan takes."""
    explored, key = explored_of(result), getattr(result.problem, "key", None) or (lambda problem: problem)
    parts = [key(part.problem) for part in plan.parts]
    fitting = (
        option
        for option in subproblem.options
        if option.action == plan.action and [key(explored[at].problem) for at in option.parts] == parts
    )
    return min(fitting, key=attrgetter("cost"), default=None)


def priced(option: Option, room: int = 200) -> str:
    action = "" if option.action is None else clipped(label(option.action), room) + " "
    return f"{action}({figure(option.cost)})"


def described(option: Option, explored: list[Subproblem], name: Any) -> str:
    parts = " & ".join(one_line(name(explored[at].problem)) for at in option.parts)
    return f"{priced(option)} → {parts}" if parts else priced(option)
