"""The column that says which way each edge goes, such as OpenStreetMap's `oneway` or Gephi's `Type`."""

import re
from typing import Any, NamedTuple

from rumbo.core.errors import ProblemError, brief
from rumbo.files.columns import words

FORWARD, BACKWARD, BOTH = 1, 2, 3

ARROWS = {
    **dict.fromkeys(("->", "-->", "→", "=>", ">", "to"), FORWARD),
    **dict.fromkeys(("<-", "<--", "←", "<"), BACKWARD),
    **dict.fromkeys(("<->", "<-->", "↔", "--", "-", "–", "<=>"), BOTH),
}
_YES = ("yes", "y", "true", "t", "1", "1.0", "sí", "si", "ja", "oui")
_NO = ("no", "n", "false", "0", "0.0", "nein", "non")
_IN_WORDS = {
    **dict.fromkeys(("directed", "forward", "oneway", "one-way", "one way", "ft"), FORWARD),
    **dict.fromkeys(("backward", "reverse", "tf"), BACKWARD),
    **dict.fromkeys(("undirected", "mutual", "both", "twoway", "two-way", "two way", "bidirectional"), BOTH),
}
# An empty cell is a two-way street, as a missing tag is in OpenStreetMap.
_ONE_WAY = {
    **_IN_WORDS,
    **dict.fromkeys(_YES, FORWARD),
    **dict.fromkeys((*_NO, "", "f"), BOTH),
    **dict.fromkeys(("-1", "-1.0"), BACKWARD),
}
_ONE_WAY_IN_LETTERS = {"b": BOTH, "f": FORWARD, "t": BACKWARD}  # as in Geofabrik's shapefiles
_TWO_WAY = {**_IN_WORDS, **dict.fromkeys(_YES, BOTH), **dict.fromkeys((*_NO, "", "f"), FORWARD)}
_BY_NAME = {
    **dict.fromkeys(("oneway", "directed", "unidirectional", "einbahn", "sentidounico"), _ONE_WAY),
    **dict.fromkeys(
        ("twoway", "bothways", "bothdirections", "undirected", "bidirectional", "doblesentido"), _TWO_WAY
    ),
}


class Ways(NamedTuple):
    column: int
    meanings: dict[str, int]
    """FORWARD, BACKWARD or BOTH, for each value in lower case."""
    must_be_directed: bool = False

    def is_undirected(self, ways: set[Any]) -> bool:
        """Whether a graph whose edges go these ways is undirected. Otherwise a two-way edge becomes two edges."""
        return ways == {BOTH} and not self.must_be_directed


def find_ways(
    names: list[Any], values: list[list[str]], others: list[int], directed: bool | None
) -> Ways | None:
    """`directed=True` overrides a column that only gives the type of graph, but not one of one-way streets."""
    for at in others:
        name = words(names[at]).removeprefix("is ").replace(" ", "")
        name = re.sub("(street|road|flag)$", "", name) if "way" in name else name
        seen = {value.lower() for value in values[at]}
        if name == "oneway" and "b" in seen:
            return Ways(at, _ONE_WAY_IN_LETTERS, bool(directed))
        if name in _BY_NAME and not (directed and name.endswith("directed")):
            return Ways(at, _BY_NAME[name], bool(directed))
        if name in ("dir", "direction") and directed is None and seen and seen <= {"-1", "0", "1", "2"}:
            raise ProblemError(
                f"column {brief(names[at])} may say which way each edge goes, but programs differ on what its numbers "
                "mean. Name it oneway, with 1 for forward, -1 for backward and 0 for both; or pass over it with "
                "--directed or --undirected (directed=)"
            )
        if seen and not directed:
            if seen <= _IN_WORDS.keys() and (name in ("type", "direction", "dir") or "undirected" in seen):
                return Ways(at, _IN_WORDS)
            if at == 1 and seen <= ARROWS.keys():
                return Ways(at, ARROWS)
    return None
