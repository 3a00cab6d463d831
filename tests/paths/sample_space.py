"""A sample graph as a space of its own, so that one compiled loop serves every sample."""

from array import array
from itertools import accumulate

from rumbo import Problem
from rumbo.paths.space.base import Space


class SampleSpace(Space):
    action_kind = "i4"
    informed = dead_ends = True

    def __init__(self, engine, problem, backward=False):
        self.engine, self.problem = engine, problem
        edges = problem.reverse_edges if backward else problem.edges
        self.origins = problem.goals if backward else problem.starts
        flat = [edge for state in edges for edge in edges[state]]
        self.first = engine.table(array("q", accumulate(map(len, edges.values()), initial=0)))
        self.heads, self.steps, self.names = (
            engine.table(array("q", column)) for column in zip(*flat, strict=True)
        )
        self.estimates = engine.column("i8")
        for state in edges:
            self.estimates.append(min(problem.heuristic[state], engine.infinity("i8")))
        self.goals = sum(1 << goal for goal in problem.goals)

    def starts(self):
        return self.origins

    def edges(self, state):
        for at in range(self.first[state], self.first[state + 1]):
            yield self.heads[at], self.steps[at], self.names[at]

    def is_goal(self, state, key):
        return self.goals >> state & 1 == 1

    def estimate(self, state):
        return self.estimates[state]

    def backwards(self):
        return SampleSpace(self.engine, self.problem, backward=True)


class SampleProblem(Problem):
    def __init__(self, graph):
        vars(self).update(vars(graph.problem), graph=graph)

    def space(self, engine):
        return SampleSpace(engine, self)
