"""Graphviz DOT, parsed by Graphviz itself."""

import ctypes
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from rumbo.core.errors import FormatError
from rumbo.files.graphviz import import_pygraphviz
from rumbo.files.text import FilePath, read_text
from rumbo.spaces.graph.readers import Options
from rumbo.spaces.graph.readers.dot_size import check_size
from rumbo.spaces.graph.storage.edges import Edges
from rumbo.spaces.graph.storage.records import Records, edge_complaint, first_line_with

MAX_BYTES = 64 << 20

# Graphviz's own attributes of an edge, except for `weight`, `len` and the labels, in which people do write costs.
_DRAWING = re.compile(
    r"\w*(color|colorscheme|url|URL|href|target|tooltip)|(label)?font\w+|arrow\w+|(head|tail)(port|clip|_lp)|x?lp"
    r"|label(angle|distance|float)|l(head|tail)|same(head|tail)|class|comment|constraint|decorate|dir|layer|minlen"
    r"|nojustify|penwidth|pos|radius|showboxes|style|_\w+_|width|height|size"
)

_parser_lock = threading.Lock()  # Graphviz's parser has global state


def read(path: FilePath, options: Options) -> Edges:
    text = read_text(path, MAX_BYTES, encoding=options.encoding)
    check_size(text, path)
    graph = _parse(text, path)
    try:
        records = Records({str(node): _given(node.attr) for node in graph.nodes_iter()})
    except TypeError:
        raise FormatError("Graphviz drops a node's name if it is empty or begins with %", path) from None
    for edge in graph.out_edges_iter():
        records.add(str(edge[0]), str(edge[1]), _given(edge.attr))
    tails, heads = records.tails, records.heads
    complain = edge_complaint(tails, heads, path, lambda at: first_line_with(text, tails[at], heads[at]))
    edges = records.edges(records.cost_attribute(options.weight, ignored=_DRAWING), complain)
    edges.directed = graph.is_directed()
    if any("dir" in attributes for attributes in records.attributes):
        edges.notes.append("dir= changes only the drawing, and is not followed")
    return edges


def _given(attributes: Any) -> dict[str, str]:
    """The attributes that have a value, with the defaults that held where they were written.

    The label \\N only stands for the node's own name, so it is left out.
    """
    attributes.encoding = "utf-8"  # as the text was handed over, whatever its charset= says
    return {name: value.strip() for name, value in attributes.to_dict().items() if value not in ("", "\\N")}


def _parse(text: str, path: FilePath) -> Any:
    pygraphviz = import_pygraphviz("reading DOT")
    graph = None
    with _parser_lock, _complaints(pygraphviz) as said, suppress(pygraphviz.DotError):
        graph = pygraphviz.AGraph().from_string(text)
    # A warning counts too: after one, the name 1b has become the two nodes 1 and b.
    if said or graph is None:
        message = b"".join(said).decode(errors="replace").split("\n")[0] or "it holds no graph"
        line = re.search(r" in line (\d+)( of input)?", message)
        message = message.replace(line[0], "") if line else message
        message = message.removeprefix("Error: ").removeprefix("Warning: ")
        raise FormatError(
            f"the DOT is malformed or cut short: {message}", path, int(line[1]) if line else None
        )
    return graph


@contextmanager
def _complaints(pygraphviz: Any) -> Iterator[list[bytes]]:
    """Collect what Graphviz would print. pygraphviz has no call for this."""
    said: list[bytes] = []
    listen = getattr(_parser_library(pygraphviz), "agseterrf", lambda _: None)
    listen.argtypes, listen.restype = [ctypes.c_void_p], ctypes.c_void_p  # type: ignore[union-attr]
    listener = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_char_p)(lambda text: said.append(text) or 0)  # type: ignore[func-returns-value]
    before = listen(listener)
    try:
        yield said
    finally:
        listen(before)


def _parser_library(pygraphviz: Any) -> ctypes.CDLL:
    """Windows finds a function only in the very library that defines it, which a wheel bundles under a new name."""
    if sys.platform != "win32":
        return ctypes.CDLL(pygraphviz._graphviz.__file__)
    bundled = Path(pygraphviz.__file__).parent.with_name("pygraphviz.libs").glob("cgraph*.dll")
    return ctypes.CDLL(str(next(bundled, "cgraph.dll")))
