import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest

from rumbo import AndOr, Problem, search
from rumbo.examples import towns

AWKWARD = [
    "almacén", "</script>", 'a"b', "[red]", "50%_x", "=1+1", "bell\a\x1b[31m", "two\nlines", "\\N \\G \\",
    "&lt; & <b>x</b>", "$x$ $title", "a|b", "]]> --> <!--", "\u202eevil", "日本",
]  # fmt: skip
# Python calls none of these printable, but they are written so. The last is newer than Python 3.11's tables.
AS_TYPED = ["São\xa0Paulo", "👩\u200d🚀", "می\u200cروم", "10\u202f000", "東\u3000京", "\U0001fae8"]
AWKWARD += AS_TYPED


@pytest.fixture
def lecture():
    """The towns, searched as the slides do."""

    def run(strategy, **options):
        return search(
            towns.problem, strategy, **{"prune": "cycles", "ties": "newest", "trace": True, **options}
        )

    return run


@pytest.fixture
def awkward_names():
    """As they should be shown."""
    return [name if name.isprintable() or name in AS_TYPED else repr(name)[1:-1] for name in AWKWARD]


@pytest.fixture
def awkward():
    """A search along a chain of states whose names, and whose actions, look like markup."""
    edges = {here: [(there, 1, there)] for here, there in pairwise(AWKWARD)}
    return search(Problem(start=AWKWARD[0], goal=AWKWARD[-1], edges=edges), "bfs", trace=True)


@pytest.fixture
def trip():
    ways = {
        "trip": [("drive", 1, ["car", "money"]), ("train", 2, ["ticket", "station"])],
        "ticket": [("buy", 1, ["money"])],
        "station": [("walk", 5, []), ("bus", 1, ["ticket"])],
    }
    return AndOr(start="trip", options=ways, is_solved={"money"})


class Drawing:
    """An SVG, read back."""

    def __init__(self, svg):
        self.root = ElementTree.fromstring(svg)
        self.texts = self.texts_of(self.root)
        groups = self.root.findall(".//{*}g[@class]")
        self.nodes = [group for group in groups if group.get("class") == "node"]
        self.edges = [group for group in groups if group.get("class") == "edge"]
        self.labels = [self.texts_of(node) for node in self.nodes]

    @staticmethod
    def texts_of(element):
        # Graphviz writes each space after the first of a run as a no-break space.
        return [
            re.sub(" \xa0+", lambda run: " " * len(run[0]), text.text).strip()
            for text in element.findall(".//{*}text")
        ]

    def labels_with(self, **attributes):
        wanted = {name.replace("_", "-"): value for name, value in attributes.items()}.items()
        return [
            self.texts_of(node) for node in self.nodes if any(wanted <= part.attrib.items() for part in node)
        ]


@pytest.fixture
def drawn():
    from rumbo.show import picture

    return lambda *arguments, **options: Drawing(picture(*arguments, **options).svg())
