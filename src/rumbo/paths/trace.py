"""The record of a search. It stores changes, and works out an agenda when one is asked for."""

from collections.abc import Iterator, Sequence
from typing import Any, Generic, overload

from rumbo.core.pickles import pickled_in
from rumbo.core.shown import Shown
from rumbo.core.types import Cost, State, StateT
from rumbo.paths.node import Node, Views


@pickled_in("rumbo")
class Step(Generic[StateT]):
    """One node taken.

    Attributes:
        node: the node taken and tested.
        added: its successors that joined the agenda.
        dropped: successors that were refused, and waiting nodes that were thrown out. Each has `why`.
        entered: the starts that joined the agenda just before.
        bound: the bound of the current round, under iterative deepening and IDA*.
        expanded, finished: whether its successors were asked for, and whether all were drawn.
        backward: whether it belongs to the search from the goal.
    """

    def __init__(self, record: "Record", node: Node[StateT]):
        self._record, self.index, self.node = record, len(record.steps), node
        self.added: list[Node[StateT]] = []
        self.dropped: list[Node[StateT]] = []
        self.entered: list[Node[StateT]] = []
        self.bound: Any = None
        self.expanded = self.finished = self.backward = False

    @property
    def agenda(self) -> list[Node[StateT]]:
        """The agenda as it stood, in the order of taking, so it begins with `node`."""
        return self._record.agenda_at(self.index)

    def __repr__(self) -> str:
        return f"Step({self.node!r}, {len(self.added)} added, {len(self.dropped)} dropped)"


@pickled_in("rumbo.stored")
class Record:
    """All the steps so far, and the rank that places each node in its agenda."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.ranks: dict[Node, Any] = {}  # a node with none is placed by when it was taken
        self.taken: dict[Node, int] = {}
        self.entering: list[Node] = []
        self._waiting: dict[Node, None] = {}
        self._replayed = 0

    def rewind(self) -> None:
        self._waiting, self._replayed = {}, 0

    def agenda_at(self, index: int) -> list[Node]:
        if index < self._replayed:
            self.rewind()
        for step in self.steps[self._replayed : index]:
            self._waiting.update(dict.fromkeys(step.entered + step.added))
            for node in (step.node, *step.dropped):
                self._waiting.pop(node, None)
        self._replayed = index
        step = self.steps[index]
        others = [node for node in (*self._waiting, *step.entered) if node is not step.node]
        if step.node in self.ranks:
            return [step.node, *sorted(others, key=self.ranks.__getitem__)]
        return [step.node, *sorted(others, key=lambda node: self.taken.get(node, len(self.steps)))]


@pickled_in("rumbo")
class Trace(Shown, Sequence[Step[StateT]]):
    """A `Step` for each node taken."""

    family = "path"

    def __init__(self, record: Record):
        self.record = record
        self._steps = range(len(record.steps))  # the search may go on, and the record grow

    def __len__(self) -> int:
        return len(self._steps)

    @overload
    def __getitem__(self, at: int) -> Step[StateT]: ...
    @overload
    def __getitem__(self, at: slice) -> list[Step[StateT]]: ...
    def __getitem__(self, at: int | slice) -> Step | list[Step]:
        steps = self.record.steps
        return [steps[one] for one in self._steps[at]] if isinstance(at, slice) else steps[self._steps[at]]

    def __iter__(self) -> Iterator[Step[StateT]]:
        return (self.record.steps[at] for at in self._steps)

    def __repr__(self) -> str:
        return f"<Trace of {len(self)} steps>"

    def __str__(self) -> str:
        return format(self, "table")


class Recorder:
    """Writes a loop's events into the record. The loop names nodes by its own numbers."""

    def __init__(self, record: Record, views: Views, backward: bool = False):
        self.record, self.views, self.backward = record, views, backward
        self.bound: Any = None

    def step_of(self, number: int) -> Step:
        self.record.rewind()
        return self.record.steps[self.record.taken[self.views.nodes[number]]]

    def queued(self, number: int, parent: int, value: Any, rank: Any) -> None:
        node = self.views.nodes[number]
        node.value = self.views.decoded(value)
        if rank is not None:
            self.record.ranks[node] = rank
        (self.record.entering if parent < 0 else self.step_of(parent).added).append(node)

    def taken(self, number: int) -> None:
        record = self.record
        step = Step(record, self.views.nodes[number])
        step.entered, record.entering = record.entering, []
        step.bound, step.backward = self.bound, self.backward
        record.taken[step.node] = step.index
        record.steps.append(step)

    def expanding(self, number: int) -> None:
        self.step_of(number).expanded = True

    def finished(self, number: int) -> None:
        self.step_of(number).finished = True

    def refused(self, parent: int, state: State, g: Cost, h: Cost, action: Any, why: str) -> None:
        if parent >= 0:
            node = self.views.make(parent, state, g, h, action)
            node.why = why
            self.step_of(parent).dropped.append(node)

    def evicted(self, number: int, why: str) -> None:
        node = self.views.nodes[number]
        node.why = why
        if node in self.record.entering:
            self.record.entering.remove(node)
        else:
            self.record.steps[-1].dropped.append(node)
