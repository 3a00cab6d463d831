"""The search tree of a search for a path."""

from operator import attrgetter

from rumbo.core.text import label
from rumbo.paths.node import Node
from rumbo.show import style
from rumbo.show.pictures import labels
from rumbo.show.pictures.diagram import Diagram
from rumbo.show.pictures.folding import Folding, tree_diagram
from rumbo.show.run import Run
from rumbo.show.text.agendas import sums
from rumbo.show.words import clipped, counted, figure

_MOST_REFUSED = 36  # more would swamp the tree, so siblings share a node


class SearchTree:
    """The tree of a traced search. With `pruned`, refused successors are drawn too, if there is room for all."""

    def __init__(self, run: Run, room: int, pruned: bool = True):
        self.run, self.timeline = run, run.timeline
        timeline = self.timeline
        self.bundles: dict[Node, int] = {}  # a refused node that stands for so many, its siblings too
        nodes = list(timeline.joined)
        if pruned and len(nodes) < room:
            with_refused = timeline.nodes if timeline.refused <= _MOST_REFUSED else self._bundled()
            nodes = with_refused if len(with_refused) <= room else nodes
        self.unseen = timeline.refused if len(nodes) == len(timeline.joined) else 0
        self.folding = Folding(nodes, attrgetter("parent"), room, run.solution)
        self.names = {node: f"n{at}" for at, node in enumerate(self.folding.shown)}

    def _bundled(self) -> list[Node]:
        timeline = self.timeline
        for step in timeline.steps:
            if refused := [node for node in step.dropped if node not in timeline.joined]:
                self.bundles[refused[0]] = len(refused)
        return [node for node in timeline.nodes if node in timeline.joined or node in self.bundles]

    def diagram(self) -> Diagram:
        shown, solution = self.folding.shown, set(self.run.solution)
        roots = [self.names[node] for node in shown if node.parent is None]
        diagram = tree_diagram([node.depth for node in shown], roots)
        for node, name in self.names.items():
            status = self.timeline.status(node)
            marked = "solution" if node in solution else status
            look = style.NODES[status] | style.NODES[marked]
            diagram.node(name, label=self._label(node, status), id=name, **look)
            self.folding.draw_edge(diagram, self.names, node, style.EDGES.get(marked, {}))
        self.folding.draw_folds(diagram, self.names)
        return diagram

    def captioned(self) -> Diagram:
        diagram = self.diagram()
        used = set(map(self.timeline.status, self.folding.shown))
        if self.run.solution:
            used.add("solution")
        looks = {name: look for name, look in style.NODES.items() if name in used}
        key = (
            f"#n is the order of expansion. Under each state is {'g+h=f' if self.timeline.informed else 'g'}."
        )
        diagram.caption(self.run.title, [key, *self.notes()], looks)
        return diagram

    def notes(self) -> list[str]:
        notes = self.folding.notes()
        if self.unseen:
            notes.append(f"Not drawn: {counted(self.unseen, 'successor')} pruned when generated.")
        return notes

    def _label(self, node: Node, status: str) -> labels.Markup:
        timeline = self.timeline
        why = labels.text(f"× {node.why}", 8, style.WHY) if status == "pruned" else None
        if self.bundles.get(node, 1) > 1:
            return labels.text(f"× {self.bundles[node]:,} pruned", 9, style.WHY)
        if node not in timeline.joined:
            return labels.stacked(labels.state(self.run.name(node.state), 11, style.FAINT), why, padding=0)
        step = timeline.steps[timeline.taken[node]] if node in timeline.taken else None
        order = labels.text(f"#{step.index + 1} ", 10, style.ORDER, bold=True) if step else None
        values = sums(node, timeline.informed)
        if timeline.own_values:
            values += f" [{clipped(figure(node.value), 20)}]"
        words = "" if node.action is None else clipped(label(node.action), 24)
        if step and node.parent is None and (step.bound is not None or step.backward):
            words = "from the goal" if step.backward else f"bound {figure(step.bound)}"
        heading = labels.text(words, 9, style.FAINT) if words else None
        name = self.run.name(node.state)
        top = [order, labels.state(name)] if "\n" in name else [labels.beside(order, labels.state(name))]
        return labels.stacked(heading, *top, labels.text(values, 10, style.FAINT), why, padding=0)
