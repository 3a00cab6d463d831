"""The goal distances of a task that is cut down to a few variables, its pattern, and the costs that they need."""

from array import array
from typing import Any

from rumbo.engine.bits import GOLDEN, shift_down, wrapping_mul
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part
from rumbo.spaces.pddl.grounding.encoding import Encoding
from rumbo.spaces.pddl.heuristics.base import UNREACHED, Frontier
from rumbo.spaces.pddl.heuristics.patterns import DEAD_END
from rumbo.spaces.pddl.tables import Lists, Rows, integers, inverted, zeros

MOST_VARIABLES = 20
MOST_DISTANCE = 1 << 30
TOO_LARGE = -1
_POSSIBLE, _GOAL = 1, 2  # the bits of a state's kind
_IMPOSSIBLE = -1  # as a distance
_MEMO_BITS = 12
_MOST_FACTS_WITH_MUTEXES = 6000


class ProjectionTables:
    """The task as a projection reads it. Conditions on derived variables are left out, which only relaxes it."""

    def __init__(self, encoding: Encoding):
        self.encoding = encoding
        operators, variable_of = encoding.operators, encoding.variable_of
        effects = [effect for operator in operators for effect in operator.conditional]
        self.needs = Lists([operator.precondition for operator in operators])
        self.gives = Lists([operator.effects for operator in operators])
        self.conditions, self.outcomes = Lists([when for when, _ in effects]), [fact for _, fact in effects]
        self.first_effect = [0]
        changes = []
        for operator in operators:
            self.first_effect.append(self.first_effect[-1] + len(operator.conditional))
            facts = operator.effects + [fact for _, fact in operator.conditional]
            changes.append(set(map(variable_of.__getitem__, facts)))
        self.changers = Lists(inverted(changes, len(encoding.sizes)))
        self.goal = {variable_of[fact]: fact for fact in encoding.goal if encoding.is_stored(fact)}

        # For each fact, a row of bits for the facts of other variables that never hold with it.
        facts_count = encoding.first[encoding.stored]
        groups = [group for group in encoding.mutexes if len({variable_of[fact] for fact in group}) > 1]
        self.row_bytes, self.mutexes = 0, bytes(1)
        if groups and facts_count <= _MOST_FACTS_WITH_MUTEXES:
            rows = [0] * facts_count
            for group in groups:
                bits = sum(1 << fact for fact in group)
                for fact in group:
                    rows[fact] |= bits
            self.row_bytes = facts_count // 8 + 1
            self.mutexes = b"".join(row.to_bytes(self.row_bytes, "little") for row in rows)


class Projection(Part):
    """A state of the projection is a number, with a digit for each variable of the pattern.

    Operators that look alike in it share a label, and a label has a transition from each state where it applies.
    `costs` has what is left of each operator's cost. The caller fills it, and `pattern`, and reads `table`.
    """

    def __init__(self, engine: Engine, tables: ProjectionTables, most_states: int, most_transitions: int):
        encoding = tables.encoding
        operators = len(encoding.operators)
        self.needs, self.gives = Rows(engine, tables.needs), Rows(engine, tables.gives)
        self.changers, self.conditions = Rows(engine, tables.changers), Rows(engine, tables.conditions)
        self.first_effect, self.outcomes = (
            integers(engine, tables.first_effect),
            integers(engine, tables.outcomes),
        )
        self.has_effects = bool(tables.outcomes)
        self.first, self.variable_of = (
            integers(engine, encoding.first),
            integers(engine, encoding.variable_of),
        )
        self.goal = integers(engine, [tables.goal.get(variable, -1) for variable in range(encoding.stored)])
        self.mutexes, self.row_bytes = engine.table(tables.mutexes), tables.row_bytes

        self.costs = engine.table(array("i", [0]) * operators)
        self.pattern = engine.table(array("i", [0]) * MOST_VARIABLES)
        self.table = engine.table(array("i", [0]) * most_states)
        # For each state, the first step of a cheapest way to a goal
        self.next_state, self.next_label = zeros(engine, most_states), zeros(engine, most_states)
        self.place_of = integers(engine, [-1] * len(encoding.sizes))  # each variable's place in the pattern
        self.sizes, self.units = zeros(engine, MOST_VARIABLES), zeros(engine, MOST_VARIABLES)
        self.length = self.states = self.work = 0
        self.used = 0  # the sum of the costs that the last table has taken

        self.members, self.member_count = zeros(engine, operators), 0  # the operators that change the pattern
        self.label_of = integers(engine, [-1] * operators)
        self.labels = 0
        self.label_costs, self.label_needs = zeros(engine, operators), zeros(engine, operators)
        self.before, self.after = zeros(engine, operators, "q"), zeros(engine, operators, "q")
        self.memo = zeros(engine, 1 << _MEMO_BITS)  # recent labels by their hash; a miss only makes one more

        self.most_transitions, self.transitions = most_transitions, 0
        self.sources, self.targets = zeros(engine, most_transitions), zeros(engine, most_transitions)
        self.labelled = zeros(engine, most_transitions)
        # The same transitions by their targets, each as its label above its source
        self.first_into, self.into = zeros(engine, most_states + 1), zeros(engine, most_transitions, "q")
        self.kinds = zeros(engine, most_states, "b")
        self.distances = zeros(engine, most_states, "q")
        self.frontier = Frontier(engine, most_states + most_transitions)

    def measure(self, length: int, saturates: int) -> int:
        """Fill `table` for the first `length` variables of `pattern`. Gives its greatest distance, or TOO_LARGE.

        If it `saturates`, each operator's cost goes down by what these distances need of it.
        """
        self.length, self.states, self.work, self.used = length, 1, 0, 0
        for place in range(length):
            variable = self.pattern[place]
            self.place_of[variable] = place
            self.sizes[place], self.units[place] = (
                self.first[variable + 1] - self.first[variable],
                self.states,
            )
            self.states *= self.sizes[place]
        greatest = TOO_LARGE
        if self.project_operators():
            self.classify_states()
            self.sort_by_target()
            self.search_backwards()
            greatest = self.fill_table()
            if saturates and greatest > 0:
                self.saturate()
        for place in range(length):
            self.place_of[self.pattern[place]] = -1
        self.work += 3 * self.member_count + self.transitions + 4 * self.states
        return greatest

    def project_operators(self) -> bool:
        for at in range(self.member_count):
            self.label_of[self.members[at]] = -1
        self.member_count = self.labels = self.transitions = 0
        for place in range(self.length):
            for operator in self.changers.of(self.pattern[place]):
                if self.label_of[operator] < 0:
                    self.members[self.member_count] = operator
                    self.member_count += 1
                    if not self.label(operator):
                        return False
        return True

    def partial_state(self, rows: Rows, operator: int) -> int:
        """The facts of the row that the pattern has: a bit for each place that is given, below the digits."""
        code = 0
        for fact in rows.of(operator):
            place = self.place_of[self.variable_of[fact]]
            if place >= 0:
                digit = fact - self.first[self.variable_of[fact]]
                code += digit * self.units[place] << MOST_VARIABLES | 1 << place
        return code

    def label(self, operator: int) -> bool:
        """Give the operator a label. A new one gets its transitions, and False means that they do not fit."""
        before, after = self.partial_state(self.needs, operator), self.partial_state(self.gives, operator)
        is_plain = not self.has_effects or self.first_effect[operator] == self.first_effect[operator + 1]
        slot = shift_down(wrapping_mul(wrapping_mul(before, GOLDEN) ^ after, GOLDEN), 64 - _MEMO_BITS)
        label = self.memo[slot]
        if is_plain and label < self.labels and self.before[label] == before and self.after[label] == after:
            self.label_of[operator] = label
            self.label_costs[label] = min(self.label_costs[label], self.costs[operator])
            return True
        label = self.memo[slot] = self.label_of[operator] = self.labels
        self.labels += 1
        self.before[label], self.after[label] = before if is_plain else -1, after
        self.label_costs[label], self.label_needs[label] = self.costs[operator], -MOST_DISTANCE
        begin = self.transitions
        if not self.add_transitions(before, after):
            return False
        if self.has_effects:
            for effect in range(self.first_effect[operator], self.first_effect[operator + 1]):
                if not self.add_effect(effect, begin):
                    return False
        for at in range(begin, self.transitions):
            self.labelled[at] = label
        return True

    def digit(self, state: int, place: int) -> Any:
        return state // self.units[place] % self.sizes[place]

    def add_transitions(self, before: int, after: int) -> bool:
        """Begin with one transition, and copy all so far for each further value of each variable that is open."""
        begin = end = self.transitions
        if begin == self.most_transitions:
            return False
        source, target = before >> MOST_VARIABLES, after >> MOST_VARIABLES
        for place in range(self.length):
            if (before & ~after) >> place & 1:
                target += self.digit(source, place) * self.units[place]
        self.sources[end], self.targets[end] = source, target
        end += 1
        for place in range(self.length):
            if before >> place & 1:
                continue
            count, unit = end - begin, self.units[place]
            if begin + count * self.sizes[place] > self.most_transitions:
                return False
            carried = 0 if after >> place & 1 else unit
            end = begin + count * self.sizes[place]
            for at in range(begin + count, end):
                self.sources[at] = self.sources[at - count] + unit
                self.targets[at] = self.targets[at - count] + carried
        self.transitions = end
        return True

    def add_effect(self, effect: int, begin: int) -> bool:
        """A conditional effect may or may not take place, where its condition looks outside the pattern."""
        variable = self.variable_of[self.outcomes[effect]]
        place = self.place_of[variable]
        self.work += 1
        if place < 0:
            return True
        self.work += 4 * (self.transitions - begin)
        for at in range(begin, self.transitions):
            may_hold, is_sure = 1, 1
            for fact in self.conditions.of(effect):
                other = self.place_of[self.variable_of[fact]]
                if other < 0:
                    is_sure = 0
                elif self.digit(self.sources[at], other) != fact - self.first[self.variable_of[fact]]:
                    may_hold = 0
            change = self.outcomes[effect] - self.first[variable] - self.digit(self.targets[at], place)
            if not may_hold or change == 0:
                continue
            if not is_sure:
                if self.transitions == self.most_transitions:
                    return False
                self.sources[self.transitions] = self.sources[at]
                self.targets[self.transitions] = self.targets[at]
                self.transitions += 1
            self.targets[at] += change * self.units[place]
        return True

    def classify_states(self) -> None:
        """Find the goals and the impossible states, one variable at a time, by copying what is known of the others."""
        self.kinds[0] = _POSSIBLE | _GOAL
        for place in range(self.length):
            variable, unit = self.pattern[place], self.units[place]
            for digit in range(self.sizes[place] - 1, -1, -1):  # The block that is copied changes last.
                fact, begin = self.first[variable] + digit, digit * unit
                kept = (
                    _POSSIBLE | _GOAL if self.goal[variable] < 0 or self.goal[variable] == fact else _POSSIBLE
                )
                for state in range(unit):
                    self.kinds[begin + state] = self.kinds[state] & kept
                for other in range(place if self.row_bytes else 0):
                    self.rule_out(fact, other, begin, begin + unit)

    def rule_out(self, fact: int, place: int, begin: int, end: int) -> None:
        """The states from `begin` to `end` have the fact. Those whose digit at `place` excludes it are impossible."""
        unit = self.units[place]
        for digit in range(self.sizes[place]):
            other = self.first[self.pattern[place]] + digit
            if self.mutexes[fact * self.row_bytes + (other >> 3)] >> (other & 7) & 1:
                run = begin + digit * unit
                while run < end:
                    for state in range(run, run + unit):
                        self.kinds[state] = 0
                    run += unit * self.sizes[place]

    def sort_by_target(self) -> None:
        for state in range(self.states + 1):
            self.first_into[state] = 0
        for at in range(self.transitions):
            self.first_into[self.targets[at]] += 1
        for state in range(self.states):
            self.first_into[state + 1] += self.first_into[state]
        for at in range(self.transitions):
            target = self.targets[at]
            self.first_into[target] -= 1
            self.into[self.first_into[target]] = self.labelled[at] << 32 | self.sources[at]

    def search_backwards(self) -> None:
        frontier = self.frontier
        frontier.clear()
        for state in range(self.states):
            # An impossible state looks nearer than any path, so it is never reached.
            self.distances[state] = UNREACHED if self.kinds[state] else _IMPOSSIBLE
            self.next_state[state] = -1
            if self.kinds[state] & _GOAL:
                self.distances[state] = 0
                frontier.push(0, state)
        while not frontier.is_empty():
            state = frontier.pop()
            distance = frontier.cost
            if distance > self.distances[state]:
                continue
            for at in range(self.first_into[state], self.first_into[state + 1]):
                source, label = self.into[at] & 0xFFFFFFFF, self.into[at] >> 32
                further = distance + self.label_costs[label]
                if further < self.distances[source]:
                    self.distances[source] = further
                    self.next_state[source], self.next_label[source] = state, label
                    frontier.push(further, source)

    def fill_table(self) -> int:
        greatest = 0
        for state in range(self.states):
            if self.distances[state] == UNREACHED or self.distances[state] == _IMPOSSIBLE:
                self.table[state] = DEAD_END
            else:
                self.table[state] = min(self.distances[state], MOST_DISTANCE)
                greatest = max(greatest, self.table[state])
        return greatest

    def saturate(self) -> None:
        """A label needs the most by which it lowers a distance. One that only raises them needs less than nothing."""
        for at in range(self.transitions):
            before, after = self.table[self.sources[at]], self.table[self.targets[at]]
            if before != DEAD_END and after != DEAD_END:
                label = self.labelled[at]
                self.label_needs[label] = max(self.label_needs[label], before - after)
        for at in range(self.member_count):
            operator = self.members[at]
            self.used += max(0, self.label_needs[self.label_of[operator]])
            left = self.costs[operator] - self.label_needs[self.label_of[operator]]
            self.costs[operator] = min(left, MOST_DISTANCE)
