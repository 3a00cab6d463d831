"""STRIPS planning: facts are tuples of strings, and the domain is a subclass of a general planner."""

from dataclasses import dataclass
from itertools import permutations

from rumbo import Problem


@dataclass
class Operator:
    name: str
    needs: set
    adds: set
    deletes: set


class Domain:
    def __init__(self, operators):
        self.operators = operators

    def applicable(self, facts):
        return [op for op in self.operators if op.needs.issubset(facts)]

    def edges(self, facts):
        return [(frozenset((facts - op.deletes) | op.adds), 1, op.name) for op in self.applicable(facts)]


class Blocks(Domain):
    def applicable(self, facts):
        return filter(lambda op: not op.adds <= facts, super().applicable(facts))


def build(large):
    blocks, operators = "ABCDEFGHIJ"[: 10 if large else 4], []
    for block in blocks:
        for old, new in permutations([other for other in blocks if other != block] + ["table"], 2):
            needs = {("on", block, old), ("clear", block), ("clear", new)} - {("clear", "table")}
            adds = {("on", block, new), ("clear", old)} - {("clear", "table")}
            operators.append(Operator(f"{block} to {new}", needs, adds, needs - {("clear", block)}))
    start = {("on", a, b) for a, b in zip(blocks, [*blocks[1:], "table"])} | {("clear", "A")}
    wanted = {("on", b, a) for a, b in zip(blocks, blocks[1:])}
    return Problem(start=frozenset(start), is_goal=wanted.issubset, edges=Blocks(operators).edges)
