"""NetworkX's own edge lists, whose lines are such as `A B {'weight': 3}`."""

import ast
import re

from rumbo.core.errors import FormatError, brief
from rumbo.files.text import FilePath, read_text
from rumbo.spaces.graph.readers import Options
from rumbo.spaces.graph.readers.table.layout import MAX_LINE
from rumbo.spaces.graph.storage.edges import Edges
from rumbo.spaces.graph.storage.records import Records, edge_complaint

_LINE = re.compile(r"\s*([^\s#{]+)\s+([^\s{]+)\s+(\{.*?\})\s*(?:#[^}]*)?")


def read(path: FilePath, options: Options) -> Edges:
    records, lines = Records(), []
    for number, line in enumerate(read_text(path, encoding=options.encoding).split("\n"), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            if len(line) > MAX_LINE:  # Python's parser takes a thousand bytes for each value
                raise FormatError(
                    f"the line is longer than the limit of {MAX_LINE:,} characters", path, number
                )
            try:
                tail, head, attributes = _LINE.fullmatch(line).groups()  # type: ignore[union-attr]
                records.add(tail, head, dict(ast.literal_eval(attributes).items()))
            except (AttributeError, SyntaxError, TypeError, ValueError, RecursionError, MemoryError):
                message = f"expected two nodes and a dictionary, not {brief(line)}"
                raise FormatError(message, path, number) from None
            lines.append(number)
    complain = edge_complaint(records.tails, records.heads, path, lines.__getitem__)
    edges = records.edges(records.cost_attribute(options.weight), complain)
    edges.direction_is_assumed = True
    return edges
