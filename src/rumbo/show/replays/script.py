"""A search told step by step as changes to a tree, which assets/scripted.js replays.

A game or a plan is replayed by writing a `Script`. The page knows nothing of either: it draws each node as its
latest `Card` says, and lays the tree out itself.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import Literal, NamedTuple

from rumbo.show.replays.packing import NONE, Data, Numbering, checked_length, packed, page_text

Shape = Literal["round", "square", "arc"]  # An "arc" is a square whose edges downwards are joined by an arc.


class Card(NamedTuple):
    """How a node looks. Its texts are drawn from top to bottom, and those that are empty take no room."""

    status: str
    """A class of replay.css: "open", "partly", "closed", "solved" or "pruned"."""
    heading: str = ""
    role: str = ""
    order: str = ""
    state: str = ""
    """A name, with `order` before it and `mark` after it; or a board of several lines."""
    mark: str = ""
    figures: str = ""
    value: str = ""
    why: str = ""
    cells: Sequence[str] = ()
    """Its row in the table of the line from the root."""


class Script:
    """Call `step` to begin each step, and then `say`, `add` and `redraw` for what happens in it.

    `legend` names the statuses in use, and `headers` are those of the table of the line from the root.
    """

    def __init__(self, title: str, legend: dict[str, str], headers: Sequence[str]):
        self.title, self.legend, self.headers = title, legend, headers
        self.outcome = ""
        self.solution: list[Hashable] = []
        self.cards: dict[Hashable, Card] = {}  # as each node looks now
        self._nodes: dict[Hashable, tuple[Hashable | None, Shape]] = {}
        self._steps: list[Hashable] = []
        self._changes: list[tuple[Hashable, int, Card]] = []
        self._sayings: list[tuple[int, str, str]] = []

    def step(self, node: Hashable) -> None:
        """Begin a step at which this node is the current one. It must be in the tree when the step ends."""
        self._steps.append(node)

    def say(self, lead: str, *items: str) -> None:
        """Add a line to the panel, unless it has no items. An item may be a board."""
        self._sayings += ((len(self._steps) - 1, lead, item) for item in items if item)

    def add(self, node: Hashable, parent: Hashable | None, card: Card, shape: Shape = "round") -> None:
        """Put a node in the tree, to the right of its siblings."""
        self._nodes[node] = parent, shape
        self._change(node, card)

    def redraw(self, node: Hashable, **changes: str | Sequence[str]) -> None:
        """Change some fields of the node's card, from this step on."""
        self._change(node, self.cards[node]._replace(**changes))  # type: ignore[arg-type]

    def _change(self, node: Hashable, card: Card) -> None:
        self.cards[node] = card
        self._changes.append((node, len(self._steps) - 1, card))

    def data(self, room: int) -> Data:
        checked_length(len(self._steps), self.title)
        numbers = {node: at for at, node in enumerate(self._nodes)}
        # Of a node's changes in one step, only the last is ever seen.
        changes = dict(sorted({(numbers[node], step): card for node, step, card in self._changes}.items()))
        texts = Numbering()

        def column(words: Iterable[str]) -> list[int]:
            return list(map(texts.__getitem__, words))

        cards = {name: column(getattr(card, name) for card in changes.values()) for name in Card._fields[:-1]}
        for at in range(len(self.headers)):
            cards[f"cell{at}"] = column("".join(card.cells[at : at + 1]) for card in changes.values())
        return {
            "scripted": True,
            "title": self.title,
            "outcome": self.outcome,
            "legend": self.legend,
            "headers": list(self.headers),
            "nodes": packed(
                parent=(numbers.get(parent, NONE) for parent, _ in self._nodes.values()),
                shape=column(shape for _, shape in self._nodes.values()),
            ),
            "steps": packed(node=map(numbers.__getitem__, self._steps)),
            "changes": packed(node=(at for at, _ in changes), step=(step for _, step in changes), **cards),
            "sayings": packed(
                step=(step for step, _, _ in self._sayings),
                lead=column(lead for _, lead, _ in self._sayings),
                item=column(item for _, _, item in self._sayings),
            ),
            "solution": [numbers[node] for node in self.solution],
            "texts": list(map(page_text, texts)),
            "views": [{"kind": "tree", "room": room, "refused": True}],
        }
