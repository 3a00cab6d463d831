"""An upper bound on the graph that a DOT text stands for, found before Graphviz builds it.

`{a b c} -> {d e f}` is nine edges, every subgraph holds all that its own subgraphs hold, and every node and edge
has room for every attribute that the file names. So the graph can grow with the square of the text.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from rumbo.core.errors import FormatError
from rumbo.files.text import FilePath

SPARE_OBJECTS = 250_000  # nodes and edges, beyond one for every two characters of the text
MOST_DEPTH = 100
MOST_ATTRIBUTES = 1000

_MOST_JOINED = 1000  # strings joined by +, each of which Graphviz copies the whole for
# So many of these cost about as much memory and time as one edge.
_PLACES_AN_OBJECT, _ATTRIBUTES_AN_OBJECT, _CHARACTERS_AN_OBJECT = 8, 16, 500
_OBJECTS_A_SUBGRAPH = 3
_TOKEN = re.compile(
    r"""(?: \s++ | //[^\n]*+ | \#[^\n]*+ | /\*.*?(?:\*/|\Z) )*+
        ( "(?:[^"\\]++|\\.)*+"? | -> | -- | -?[\w.\x80-\U0010ffff]++ | . | \Z )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_ANGLE = re.compile("[<>]")


def check_size(text: str, path: FilePath) -> None:
    """Raise FormatError if the graph would be too large.

    Malformed text is passed over, since Graphviz stops there and says what is wrong.
    """
    _Census(text, path).take()


def _is_node(token: str, previous: str) -> bool:
    """Whether the token names a node, and is not punctuation, a port, a value or the name of a subgraph."""
    return token.lower() not in (";", ":", "subgraph") and previous.lower() not in (":", "=", "subgraph")


@dataclass
class _Body:
    """A graph or subgraph that is being read. Nodes are weighed: one with a very long name counts as several."""

    name: str | None = None
    members: float = 0
    tails: float = 0  # the nodes before the latest arrow
    heads: float = 0  # the nodes since
    made: float = 0  # the nodes and edges of the current statement, which its attributes go to
    continues: bool = False  # whether an arrow or a comma has just been read


class _Census:
    def __init__(self, text: str, path: FilePath):
        self.text, self.path, self.at = text, path, 0
        self.bodies = [_Body()]
        self.named: Counter[str] = Counter()  # a subgraph that is named again still has its members
        self.attributes: set[str] = set()
        self.defaults: dict[str, int] = {}  # the longest default of each attribute
        self.objects = self.extra = 0.0
        self.allowed = SPARE_OBJECTS + len(text) // 2

    def take(self) -> None:
        tokens = self._tokens()
        previous = before_that = ""
        for token in tokens:
            if token == "{":
                self._open(previous if before_that.lower() == "subgraph" else None)
            elif token == "}":
                self._close()
            elif token == "[":
                self._read_attributes(tokens, previous.lower() in ("node", "edge", "graph", "]"))
            elif token in ("->", "--"):
                body = self.bodies[-1]
                body.tails, body.heads, body.continues = body.heads, 0, True
            elif token == ",":
                self.bodies[-1].continues = True
            elif token == "=":
                self._declare(previous)
            elif _is_node(token, previous):
                self._add(1 + len(token) / _CHARACTERS_AN_OBJECT)
            previous, before_that = "]" if token == "[" else token, previous
        self._check()

    def _tokens(self) -> Iterator[str]:
        """Yield the text's tokens. Strings that are joined by + come as one."""
        pieces: list[str] = []
        joining = False
        while token := self._next_token():
            if token == "+":
                joining = True
                continue
            if pieces and not joining:
                yield "".join(pieces)
                pieces.clear()
            pieces.append(token)
            joining = False
            if len(pieces) > _MOST_JOINED:
                raise self._error(f"more than {_MOST_JOINED:,} strings are joined, which is the limit")
        yield from pieces

    def _next_token(self) -> str:
        found = _TOKEN.match(self.text, self.at)
        assert found
        self.at = found.end()
        if found[1] != "<":
            return found[1]
        depth, self.at = 1, len(self.text)
        for angle in _ANGLE.finditer(self.text, found.end()):
            depth += 1 if angle[0] == "<" else -1
            if depth == 0:
                self.at = angle.end()
                break
        return self.text[found.start(1) : self.at]

    def _open(self, name: str | None) -> None:
        if len(self.bodies) > MOST_DEPTH:
            raise self._error(f"subgraphs nest more than {MOST_DEPTH} deep, which is the limit")
        self.objects += _OBJECTS_A_SUBGRAPH
        self.bodies.append(_Body(name and re.sub(r'["<>\\\n]', "", name)))

    def _close(self) -> None:
        if len(self.bodies) > 1:
            inner = self.bodies.pop()
            if inner.name in self.named and self.bodies[-1].continues:
                # It may stand earlier in this statement too, where its new members also count.
                self.objects += inner.members * (self.bodies[-1].members + inner.members)
            if inner.name is not None:
                self.named[inner.name] += int(inner.members + 0.5)
            self._add(inner.members if inner.name is None else self.named[inner.name], are_new=False)

    def _add(self, nodes: float, are_new: bool = True) -> None:
        """Count the next item of the current statement: so many nodes, or a subgraph that holds so many."""
        body = self.bodies[-1]
        if not body.continues:
            body.tails = body.heads = body.made = 0
        made = body.tails * nodes + (nodes if are_new else 0)
        body.heads += nodes
        body.members += nodes
        body.made += made
        body.continues = False
        self.objects += body.tails * nodes
        self.objects += nodes / 2 if are_new else 0  # most nodes are named more than once
        self.extra += made * (len(self.bodies) - 2) / _PLACES_AN_OBJECT
        if self.objects > self.allowed:
            self._check()

    def _read_attributes(self, tokens: Iterator[str], may_be_defaults: bool) -> None:
        name = previous = ""
        for token in tokens:
            if token == "]":
                break
            if token == "=":
                self._declare(name := previous)
            elif previous == "=":
                self.extra += self.bodies[-1].made * len(token) / _CHARACTERS_AN_OBJECT
                if may_be_defaults:
                    self.defaults[name] = max(self.defaults.get(name, 0), len(token))
            previous = token

    def _declare(self, name: str) -> None:
        self.attributes.add(name)
        if len(self.attributes) > MOST_ATTRIBUTES:
            raise self._error(
                f"there are more than {MOST_ATTRIBUTES:,} kinds of attribute, which is the limit"
            )

    def _check(self) -> None:
        characters = sum(map(len, self.attributes)) + sum(self.defaults.values())
        each = 1 + len(self.attributes) / _ATTRIBUTES_AN_OBJECT + characters / _CHARACTERS_AN_OBJECT
        if self.objects * each + self.extra > self.allowed:
            raise self._error(
                f"its subgraphs and attributes expand past the limit for a file of this size, which is as much as "
                f"{self.allowed:,} plain edges. Write the graph as a list of edges"
            )

    def _error(self, message: str) -> FormatError:
        return FormatError(message, self.path, self.text.count("\n", 0, self.at) + 1)
