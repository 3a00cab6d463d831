"""The columns of an edge list: its header, and which hold the ends, the cost and the direction."""

from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.files.columns import find_column, listed, named_ends, names_a_position, words
from rumbo.files.numbers import is_number
from rumbo.files.tables import SAMPLE, Table
from rumbo.spaces.graph.readers import Options
from rumbo.spaces.graph.readers.table.directions import ARROWS, Ways, find_ways
from rumbo.spaces.graph.readers.table.header import take_names
from rumbo.spaces.graph.readers.table.strays import refuse_second_section
from rumbo.spaces.graph.storage import cost_columns

MAX_LINE = 100_000
MAX_COLUMNS = 1000
_MANY_ROWS = 30


@dataclass
class Layout:
    names: list[Any]  # of the columns: the header's cells, or numbers from 1
    source: int = 0
    target: int = 1
    cost: int | None = None
    ways: Ways | None = None
    reverse_cost: int | None = None  # as pgRouting has it, where a negative cost closes that way
    unused: list[Any] = field(default_factory=list)

    def notes(self) -> list[str]:
        notes = [cost_columns.cost_note(None if self.cost is None else self.names[self.cost])]
        if (self.source, self.target) != (0, 1):
            notes.insert(0, f"edges from column {self.names[self.source]!r} to {self.names[self.target]!r}")
        if self.ways is not None:
            notes.append(f"directions from column {brief(self.names[self.ways.column])}")
        if self.reverse_cost is not None:
            notes.append(f"the way back from column {brief(self.names[self.reverse_cost])}")
        if self.unused:
            notes.append(f"column{'s' if len(self.unused) > 1 else ''} {listed(self.unused)} not used")
        return notes

    def fits(self, cells: list[str]) -> bool:
        """Whether the cells have the shape of an edge."""
        if len(cells) != len(self.names) or not (cells[self.source] and cells[self.target]):
            return False
        return self.cost is None or is_number(cells[self.cost])


def find_layout(table: Table, options: Options) -> Layout:
    """The layout, judged from the first rows. The table is left at its first edge."""
    for number, line in enumerate(table.head, 1):
        if len(line) > MAX_LINE:
            raise table.error(f"the line is longer than {MAX_LINE:,} characters, which is the limit", number)
    if not table.sample:
        raise table.error("the file holds no edges")
    names = take_names(table, options)
    first_line = table.sample[0][0] if table.sample else table.first_line
    if len(names) < 2:
        raise table.error("an edge needs two nodes, but the line has one column", first_line)
    if len(names) > MAX_COLUMNS:
        raise table.error(f"an edge list may have up to {MAX_COLUMNS:,} columns", first_line)
    values = [[cells[at] if at < len(cells) else "" for _, cells in table.sample] for at in range(len(names))]
    layout = Layout(names, *_end_columns(names, values, options))
    refuse_second_section(
        table, [line for line, _ in table.sample], values[layout.source], values[layout.target]
    )
    if (options.source, options.target, options.layout) == (None, None, None) and not named_ends(names):
        _refuse_other_tables(layout, values)
    is_even = all(len(cells) == len(names) for _, cells in table.sample)
    if (options.source, options.target) == (None, None) and not named_ends(names) and is_even:
        _refuse_more_nodes(layout, values, options)
    if _is_units_row(layout, table):
        table.notes.append(f"line {first_line} is taken for units")
        table.skip(1)
        values = [column[1:] for column in values]
    others = [at for at in range(len(names)) if at not in (layout.source, layout.target)]
    if options.directed is not False:
        layout.ways = find_ways(names, values, others, options.directed)
    others = [at for at in others if layout.ways is None or at != layout.ways.column]
    _choose_cost(layout, values, others, options)
    if layout.cost is None and options.weight is None and _add_late_costs(table, names, values, others):
        _choose_cost(layout, values, others, options)
    layout.unused = [
        names[at]
        for at in others
        if at not in (layout.cost, layout.reverse_cost) and _deserves_a_note(names[at], values[at], options)
    ]
    return layout


def _is_units_row(layout: Layout, table: Table) -> bool:
    """Whether the row under the header is such as `,,km` or `[-],[-],[min]`."""
    if len(table.sample) < 2 or isinstance(layout.names[0], int):
        return False
    cells = table.sample[0][1]
    ends = [cells[at].strip("-–[]() ") for at in (layout.source, layout.target) if at < len(cells)]
    return not any(map(is_number, cells)) and set(ends) <= {"", "text", "name", "id", "string"}


def _refuse_other_tables(layout: Layout, values: list[list[str]]) -> None:
    """Refuse a table whose columns are not named as ends, and do not look like ends either."""
    if names_a_position(layout.names):
        raise ProblemError(
            "this lists places, and no edges. Give the file of edges, with this one as --nodes (nodes=); "
            "or, for a round trip, give no start and no goal"
        )
    if layout.source == 0 and _begins_with_an_index(values):
        raise ProblemError(
            "the first column counts the rows, so it may number the edges or hold their sources. Choose the ends "
            "with --source and --target (source=, target=), as in --source 2 --target 3"
        )
    sources, *rest = (set(filter(None, column)) for column in values[layout.source :])
    targets = set(filter(None, values[layout.target]))
    are_fractions = all(map(is_number, targets)) and any(
        cell.count(".") + cell.count(",") == 1 for cell in targets
    )
    if len(rest) <= 2 and are_fractions and not any(map(is_number, sources)):
        raise ProblemError(
            f"column {brief(layout.names[layout.target])} has fractions, which are unlikely to be nodes. An edge "
            "needs a column for each of its ends: choose them with --source and --target (source=, target=)"
        )
    if len(rest) > 2 and not any(map(is_number, sources)) and all(all(map(is_number, one)) for one in rest):
        raise ProblemError(
            "only the first column has names, so this may be a matrix. Give --layout matrix or --layout edges "
            "(layout=)"
        )


def _is_counter(column: list[str]) -> bool:
    return len(column) > 2 and any(
        column == [str(first + at) for at in range(len(column))] for first in (0, 1)
    )


def _begins_with_an_index(values: list[list[str]]) -> bool:
    """Whether the rows are numbered, and the next two columns look like ends. In a short file that may be chance."""
    if len(values) < 3 or not _is_counter(values[0]) or (len(values) == 3 and len(values[0]) < _MANY_ROWS):
        return False
    second, third = set(values[1]), set(values[2])
    return all(map(str.isdecimal, third)) and 3 * len(second & third) >= len(third) > len(values[0]) / 4


def _refuse_more_nodes(layout: Layout, values: list[list[str]], options: Options) -> None:
    """Refuse a third column that is full of nodes, since it may be an end itself, or a further neighbour."""
    sources, targets = set(values[layout.source]), set(values[layout.target])
    if options.layout is not None and not sources.isdisjoint(targets):
        return
    for at, column in enumerate(values):
        names = {cell for cell in set(column) if cell and not is_number(cell)}
        if (
            at not in (layout.source, layout.target)
            and 3 * len(names & (sources | targets)) >= len(names) > 0
        ):
            raise ProblemError(
                f"column {brief(layout.names[at])} names nodes too. Choose the ends of an edge with --source and "
                "--target (source=, target=), or give --layout adjacency if a row lists a node's neighbours"
            )


def _choose_cost(layout: Layout, values: list[list[str]], others: list[int], options: Options) -> None:
    names = layout.names
    reverse = {
        words(names[at]).removeprefix("reverse "): at for at in others if "reverse " in words(names[at])
    }
    if options.weight is None:
        titles = {
            names[at] if at == 0 or (names[at] and names.count(names[at]) == 1) else at + 1: at
            for at in others
            if at not in reverse.values() and not (names[at] == 1 and _is_counter(values[at]))
        }
        chosen = cost_columns.choose_cost({title: values[at] for title, at in titles.items()})
        layout.cost = titles.get(chosen)
    elif options.weight is not False:
        layout.cost = find_column(names, options.weight)
        if layout.cost in (layout.source, layout.target):
            raise ProblemError(f"column {options.weight!r} holds nodes, and cannot be the cost too")
    if layout.cost is not None:
        layout.reverse_cost = reverse.get(words(names[layout.cost]))
    if "cost" in reverse and layout.reverse_cost is None and options.directed is None:
        raise ProblemError(
            f"column {brief(names[reverse['cost']])} says which edges go both ways, and goes with --weight cost. "
            "To pass over it, give --directed or --undirected (directed=)"
        )


def _add_late_costs(table: Table, names: list[Any], values: list[list[str]], others: list[int]) -> bool:
    """Look further down each column that is named like a cost but begins empty, and say whether one has values.

    Otherwise its costs would be passed over without a word.
    """
    empty = [at for at in others if not any(values[at]) and cost_columns.is_cost_name(names[at])]
    for at in empty:
        filled = (cells[at] for _, cells in table.rows() if at < len(cells) and cells[at])
        values[at] = list(islice(filled, SAMPLE))
    return any(values[at] for at in empty)


def _deserves_a_note(name: Any, values: list[str], options: Options) -> bool:
    """A user who chose the cost has seen the other numbers, but may not know that names are passed over."""
    filled = set(filter(None, values))
    if not filled or (name == "" and all(map(is_number, filled))) or filled <= ARROWS.keys():
        return False
    return options.weight is None or not all(map(is_number, filled)) or "way" in words(name)


def _end_columns(names: list[Any], values: list[list[str]], options: Options) -> tuple[int, int]:
    source, target = named_ends(names) or _likely_ends(names, values)
    source = source if options.source is None else find_column(names, options.source)
    target = target if options.target is None else find_column(names, options.target)
    if source == target:
        raise ProblemError("the source and the target are the same column: give both --source and --target")
    return source, target


def _likely_ends(names: list[Any], values: list[list[str]]) -> tuple[int, int]:
    """The columns with the edges' ends.

    They are the first two, unless those share no names. Then they are the first two that do, side by side or
    with numbers between them.
    """

    def shared(pair: tuple[int, int]) -> set[str]:
        return set(values[pair[0]]) & set(values[pair[1]]) - {""}

    if len(names) > 2 and values[1] and set(values[1]) <= ARROWS.keys():  # as in A -> B
        return 0, 2
    is_node_two = isinstance(names[1], str) and "2" in names[1]  # as in id,id2
    counted = len(names) > 2 and words(names[0]) in ("", "id", "index", "edge id") and not is_node_two
    pairs = list(pairwise(range(counted, len(names))))
    if shared(pairs[0]):
        return pairs[0]
    pairs += [(at - 1, at + 1) for _, at in pairs[:-1] if all(map(is_number, values[at]))]  # as in A,5,B
    return next((pair for pair in pairs[1:] if not all(map(is_number, shared(pair)))), pairs[0])
