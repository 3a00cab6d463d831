"""The heuristics by name, and what each keeps of a task between searches."""

import math
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from rumbo.core.limits import Limits
from rumbo.engine.engine import INTERPRETED, Engine
from rumbo.spaces.pddl.grounded import Grounded
from rumbo.spaces.pddl.grounding.budget import Budget
from rumbo.spaces.pddl.heuristics.base import UNREACHED, Greater, Heuristic
from rumbo.spaces.pddl.heuristics.patterns import Patterns, PatternTables
from rumbo.spaces.pddl.space import PlanningSpace

_LONGEST_WALK = 60
_MOST_ROOM_FOR_CUTS = 50_000  # In a larger relaxed task, LM-cut is too slow to be worth comparing.
_EFFORT_AN_OPERATOR = 30  # With less, no table of any use can be built.
_MOST_COMPARED, _ROOM_COMPARED = 6, 8000  # LM-cut is tried in Python, so on fewer states of a larger task


class Choice(NamedTuple):
    """A heuristic. Beside the public names, "steps" is FF with every cost 1, and "both" is patterns and LM-cut."""

    name: str
    effort: int = 0
    """The work that its pattern databases may take. With none, there are no tables."""


class Catalogue:
    def __init__(self, task: Grounded):
        self.task, self.encoding = task, task.encoding
        self._relaxations: dict[str, Any] = {}
        self._tables = {0: PatternTables(self.encoding, [])}
        self._leads: dict[Choice, float] = {}
        self._plain: dict[Choice, PlanningSpace] = {}

    def prepare(self, choice: Choice, engine: Engine | None, budget: Budget | None) -> None:
        """Build the choice's pattern databases: in this engine, or with None in whichever is quicker."""
        if choice.effort < _EFFORT_AN_OPERATOR * len(self.encoding.operators):
            self._tables.setdefault(choice.effort, self._tables[0])
        if choice.effort not in self._tables:
            from rumbo.spaces.pddl.heuristics.partitioning import partitioned_sums
            from rumbo.spaces.pddl.heuristics.projector import Projector

            projector = Projector(self._projection_tables, choice.effort, engine, budget or Budget(Limits()))
            sums = partitioned_sums(projector, choice.effort, self.samples)
            self._tables[choice.effort] = PatternTables(self.encoding, sums)

    def space(self, choice: Choice, engine: Engine) -> PlanningSpace:
        """The start is estimated in Python, once. The compiled loop then needs one copy less of the heuristic."""
        heuristic = self._heuristic(choice, engine)
        if choice.name in ("lmcut", "both") and self.relaxation("lmcut").room > _ROOM_COMPARED:
            return PlanningSpace(
                engine, self.task, heuristic
            )  # Python would take longer than that copy does.
        return PlanningSpace(engine, self.task, heuristic, self._start_value(choice))

    def _start_value(self, choice: Choice) -> int:
        plain = self.plain(choice)
        if plain.start_value < 0:
            plain.start_value = plain.value(self.task.start)
        return plain.start_value

    def plain(self, choice: Choice) -> PlanningSpace:
        """An interpreted space that is kept, for single questions."""
        if choice not in self._plain:
            self._plain[choice] = PlanningSpace(INTERPRETED, self.task, self._heuristic(choice, INTERPRETED))
        return self._plain[choice]

    def _heuristic(self, choice: Choice, engine: Engine) -> Heuristic:
        name = choice.name
        if name in ("blind", "patterns"):
            return Patterns(engine, self._tables[choice.effort])
        if name in ("lmcut", "both"):
            from rumbo.spaces.pddl.heuristics.landmark_cut import LandmarkCut

            cuts = LandmarkCut(engine, self.relaxation(name))
            return cuts if name == "lmcut" else Greater(Patterns(engine, self._tables[choice.effort]), cuts)
        from rumbo.spaces.pddl.heuristics.relaxed import Exploration, RelaxedPlan

        if name in ("hmax", "hadd"):
            return Exploration(engine, self.relaxation(name), adds_up=name == "hadd")
        return RelaxedPlan(engine, self.relaxation(name))

    def relaxation(self, name: str) -> Any:
        name = {"hadd": "hmax", "lmcut": "ff", "both": "ff"}.get(name, name)
        if name not in self._relaxations:
            from rumbo.spaces.pddl.heuristics.relaxed import Relaxation

            operators = self.encoding.operators + (self.encoding.impossible if name == "hmax" else [])
            self._relaxations[name] = Relaxation(self.encoding, operators, counts_steps=name == "steps")
        return self._relaxations[name]

    def work_of_a_step(self, choice: Choice) -> float:
        """Roughly what one expansion takes, in units of 10 ns compiled."""
        tables = self._tables[choice.effort]
        estimate = (len(tables.terms) + len(tables.lookups)) / 16
        if choice.name not in ("blind", "patterns"):
            estimate += self.relaxation(choice.name).room * (2 if choice.name in ("lmcut", "both") else 0.5)
        return (
            20 + len(self.encoding.axioms) + self.encoding.stored / 4 + self._branching * (4 + estimate / 2)
        )

    def lead_of_cuts(self, choice: Choice) -> float:
        """By how many steps of a plan LM-cut is above the choice's estimates, in a few states near the start."""
        if self.relaxation("lmcut").room > _MOST_ROOM_FOR_CUTS:
            return -math.inf
        if choice not in self._leads:
            own, cuts = self.plain(choice).heuristic, self.plain(Choice("lmcut")).heuristic
            count = min(_MOST_COMPARED, 1 + _ROOM_COMPARED // self.relaxation("lmcut").room)
            samples = self.samples(10, Random(1), 5 * count)[::5][:count]
            pairs = [
                pair for facts in samples if UNREACHED not in (pair := (own.value(facts), cuts.value(facts)))
            ]
            prices = sorted(filter(None, self.relaxation("lmcut").costs)) or [1]
            lead = sum(cut - other for other, cut in pairs) / max(1, len(pairs))
            self._leads[choice] = lead / prices[len(prices) // 2]
        return self._leads[choice]

    @cached_property
    def _branching(self) -> float:
        successors, counts = self.plain(Choice("blind")).successors, []
        for facts in self.samples(10, Random(0), 10):
            successors.expand(self.task.layout.pack(facts))
            counts.append(successors.count)
        return sum(counts) / len(counts)

    @cached_property
    def _projection_tables(self) -> Any:
        from rumbo.spaces.pddl.heuristics.projection import ProjectionTables

        return ProjectionTables(self.encoding)

    def samples(self, steps: int, random: Random, count: int) -> list[list[int]]:
        """The facts of the start, and of the states along random walks from it, of about so many steps."""
        successors = self.plain(Choice("blind")).successors
        states: dict[int, None] = {self.task.start: None}
        state, left = self.task.start, 0
        for _ in range(count):
            if left == 0:
                state, left = self.task.start, min(_LONGEST_WALK, 2 + steps)
            successors.load(state)
            successors.find_applicable(state)
            if successors.count == 0:
                left = 0
                continue
            state = successors.applied(state, successors.applicable[random.randrange(successors.count)])
            states[state] = None
            left -= 1
        return list(map(self.task.layout.unpack, states))
