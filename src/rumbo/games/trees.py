"""A game tree written out in full, for exercises."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count, product
from os import PathLike
from string import ascii_lowercase
from typing import Any

from rumbo.core.errors import FormatError, ProblemError, brief
from rumbo.core.numbers import plain_number
from rumbo.games.game import Game

_MOST_NODES = 5_000_000
_MOST_DEPTH = 20_000  # in text, where each open bracket takes a thousand bytes
_PLAYERS = ("MAX", "MIN")
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_TOKEN = re.compile(
    r"""(?P<blank> \s+ | \#.* )
      | (?P<mark> [,;] (?:\s*+[,;])? )
      | (?: "(?P<quoted>(?:[^"\\\n]|\\.)*+)" | '(?P<single>[^'\n]*)' | (?P<bare>[^\s,;:#()\[\]{}]+) ) \s* :
      | (?: (?P<turn>max|min) \s* )? (?P<open>[(\[{])
      | (?P<close>[)\]}])
      | (?P<word> [^\s,;#()\[\]{}]+ )""",
    re.VERBOSE | re.IGNORECASE,
)


class GameTree(Game):
    """A state is a node's number, 0 for the root. A leaf has its score, and any other node scores 0."""

    is_listed = True


class _Turn:
    """A node whose mover is stated: 0 for max, 1 for min."""

    def __init__(self, player: int, children: Any):
        self.player, self.children = player, children


def game_tree(tree: Any, first: str = "max") -> Game:
    """A game from nested lists, whose leaves are scores for MAX. The players alternate, `first` at the root.

    A list's moves are called a, b, c…; a dict names its own. Text may also say whose turn it is.

    >>> game_tree("max(left: max(1, 8), right: min(4, 5))").moves(0)
    ['left', 'right']
    """
    if first not in ("max", "min"):
        raise ProblemError(f"first must be 'max' or 'min', not {brief(first)}")
    nodes = [(_parse(tree) if isinstance(tree, str) else tree, int(first == "min"))]
    children: list[dict[Any, int]] = []
    turns, scores = [], []
    for node, player in nodes:
        if isinstance(node, _Turn):
            node, player = node.children, node.player
        node = node.tolist() if hasattr(node, "tolist") else node
        if isinstance(node, Sequence) and not isinstance(node, str):
            node = dict(zip(_letters(), node, strict=False))
        turns.append(player)
        if not isinstance(node, Mapping):
            children.append({})
            scores.append(plain_number(node, lambda: "a leaf of the tree"))
            continue
        if not node:
            raise ProblemError("the tree has a node with neither moves nor a score")
        if len(nodes) > _MOST_NODES:
            raise ProblemError(f"the tree holds itself, or has over {_MOST_NODES:,} nodes")
        children.append(dict(zip(node, count(len(nodes)))))
        scores.append(0)
        nodes += [(child, 1 - player) for child in node.values()]
    return GameTree(
        start=0,
        moves=lambda node: list(children[node]),
        play=lambda node, move: children[node][move],
        turn=lambda node: _PLAYERS[turns[node]],
        players=_PLAYERS,
        score=lambda node: scores[node],
        repeats=False,
    )


def read_game_tree(path: str | PathLike[str], encoding: str | None = None) -> Game:
    """The tree in a file: JSON's lists and objects, or the text that `game_tree` takes."""
    from rumbo.files.text import read_text

    text = read_text(path, encoding=encoding)
    try:
        return game_tree(text)
    except FormatError as error:
        raise FormatError(error.message, path, error.line) from None
    except ProblemError as error:
        raise FormatError(str(error), path) from None


def _letters() -> Iterator[str]:
    for length in count(1):
        yield from map("".join, product(ascii_lowercase, repeat=length))


def _parse(text: str) -> Any:
    def fail(message: str, at: int) -> FormatError:
        return FormatError(message, line=text.count("\n", 0, at) + 1)

    top: dict[Any, Any] = {}
    brackets = [(top, _letters(), "", 0)]  # each open one's children, default names, closer and place
    marks: dict[int, str] = {}  # the separator that the open bracket at each depth uses
    name = None
    for token in _TOKEN.finditer(text):
        children, letters, closer, _ = brackets[-1]
        if token.lastgroup in ("quoted", "single", "bare") and name is None:
            name = token[token.lastgroup] if token["quoted"] is None else _unescaped(token["quoted"])
        elif token["close"] and token["close"] == closer and name is None and children:
            marks.pop(len(brackets), None)
            brackets.pop()
        elif token["mark"]:
            if len(token["mark"]) > 1:
                raise fail("a score is missing between two commas", token.start())
            if marks.setdefault(len(brackets), token["mark"]) != token["mark"]:
                raise fail("this node has both commas and semicolons; decimals take a point", token.start())
        elif token["open"] or token["word"]:
            letter = next(letters)
            name = letter if name is None else name
            if children is top and top:
                raise fail("there is more after the tree; put it all in one pair of brackets", token.start())
            if name in children:
                raise fail(f"two moves of one node are called {brief(name)}", token.start())
            if token["open"]:
                if len(brackets) > _MOST_DEPTH:
                    raise fail(
                        f"the brackets nest more than {_MOST_DEPTH:,} deep, which is the limit", token.start()
                    )
                node: Any = {}
                brackets.append((node, _letters(), _CLOSERS[token["open"]], token.start()))
                node = _Turn(int(token["turn"].lower() == "min"), node) if token["turn"] else node
            elif (node := _score(token["word"])) is None:
                raise fail(f"{brief(token['word'])} is no score", token.start())
            children[name], name = node, None
        elif not token["blank"]:
            raise fail(f"did not expect {brief(token[0])}: a node needs a score or some moves", token.start())
    if len(brackets) > 1:
        raise fail("this bracket is never closed", brackets[-1][3])
    if not top or name is not None:
        raise fail("expected a tree such as [[3, 12], [2, 4]]", len(text.rstrip()))
    return next(iter(top.values()))


def _unescaped(name: str) -> str:
    """Undo JSON's escapes, since its writers spell é as \\u00e9."""
    with suppress(ValueError):
        return str(json.loads(f'"{name}"')) if "\\" in name else name
    return name


def _score(word: str) -> int | float | None:
    for kind in (int, float):
        with suppress(ValueError):
            score = kind(word.replace("−", "-").replace("∞", "inf"))
            return score if score == score else None
    return None
