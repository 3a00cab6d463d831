"""Pattern databases as a heuristic: the greatest of several sums, each of tables whose costs do not overlap."""

from array import array
from typing import Any

from rumbo.engine.engine import Engine
from rumbo.spaces.pddl.grounding.encoding import Encoding
from rumbo.spaces.pddl.heuristics.base import UNREACHED, Heuristic
from rumbo.spaces.pddl.tables import integers, zeros

DEAD_END = (1 << 31) - 1  # in a table of distances
Pattern = tuple[int, ...]
Sum = list[tuple[Pattern, "array[int]"]]


def index_of(encoding: Encoding, pattern: Pattern, facts: Any) -> int:
    """The place of a state in the pattern's table."""
    index = 0
    for variable in reversed(pattern):
        index = index * encoding.sizes[variable] + facts[variable] - encoding.first[variable]
    return index


class PatternTables:
    """The sums, laid out flat."""

    def __init__(self, encoding: Encoding, sums: list[Sum]):
        self.terms: list[int] = []  # pairs of a variable and what one step of its value adds to the index
        self.patterns: list[int] = []  # pairs of where the terms end, and what the facts add to index 0
        self.lookups: list[int] = []  # pairs of a pattern's number and where its table begins
        self.sum_ends: list[int] = []
        self.distances = array("i")
        numbers: dict[Pattern, int] = {}
        for tables in sums:
            for pattern, table in tables:
                if pattern not in numbers:
                    numbers[pattern] = len(numbers)
                    unit, surplus = 1, 0
                    for variable in pattern:
                        self.terms += variable, unit
                        surplus += encoding.first[variable] * unit
                        unit *= encoding.sizes[variable]
                    self.patterns += len(self.terms) // 2, surplus
                self.lookups += numbers[pattern], len(self.distances)
                self.distances += table
            self.sum_ends.append(len(self.lookups) // 2)


class Patterns(Heuristic):
    """With no tables, this is the blind heuristic. So a search that gets tables later needs no other code."""

    may_be_zero = False

    def __init__(self, engine: Engine, tables: PatternTables):
        self.terms, self.patterns = integers(engine, tables.terms), integers(engine, tables.patterns, "q")
        self.lookups, self.sum_ends = integers(engine, tables.lookups), integers(engine, tables.sum_ends)
        self.distances = engine.table(tables.distances)
        self.indices = zeros(engine, len(tables.patterns) // 2)

    def needs_facts(self) -> bool:
        return len(self.indices) > 0

    def value(self, facts: Any) -> int:
        begin = 0
        for pattern in range(len(self.indices)):
            end, index = self.patterns[2 * pattern], -self.patterns[2 * pattern + 1]
            for term in range(begin, end):
                index += facts[self.terms[2 * term]] * self.terms[2 * term + 1]
            self.indices[pattern] = index
            begin = end
        best = begin = 0
        for end in self.sum_ends:
            total = 0
            for lookup in range(begin, end):
                distance = self.distances[
                    self.lookups[2 * lookup + 1] + self.indices[self.lookups[2 * lookup]]
                ]
                if distance == DEAD_END:
                    return UNREACHED
                total += distance
            best, begin = max(best, total), end
        return best
