"""Small random tasks that use the whole language, with an evaluator that follows PDDL's definition word for word."""

import heapq
import itertools
import random
from fractions import Fraction

OBJECTS = {"thing": ["a", "b", "c"], "tool": ["c"], "place": ["p", "q"], "ghost": []}
CHANGING = {"at": ("thing", "place"), "held": ("thing",), "lit": ("place",), "ready": ()}
STATIC = {"link": ("place", "place"), "pair": ("thing", "thing")}
DERIVED = {"near": ("thing",), "calm": ()}  # `calm` may deny `near`, and `near` may need itself
PREDICATES = CHANGING | STATIC | DERIVED


def text(formula):
    if isinstance(formula, tuple):
        return f"({' '.join(map(text, formula))})"
    if isinstance(formula, dict):
        return f"({' '.join(f'{name} - {kind}' for name, kind in formula.items())})"
    return str(formula)


def bindings(variables, outer):
    for values in itertools.product(*(OBJECTS[kind] for kind in variables.values())):
        yield outer | dict(zip(variables, values, strict=True))


def filled(atom, binding):
    return tuple(binding.get(term, term) for term in atom)


def holds(formula, facts, binding):
    head, *rest = formula
    if head in ("and", "or"):
        return (all if head == "and" else any)(holds(part, facts, binding) for part in rest)
    if head in ("forall", "exists"):
        cases = (holds(rest[1], facts, inner) for inner in bindings(rest[0], binding))
        return all(cases) if head == "forall" else any(cases)
    if head == "not":
        return not holds(rest[0], facts, binding)
    if head == "imply":
        return not holds(rest[0], facts, binding) or holds(rest[1], facts, binding)
    atom = filled(formula, binding)
    return atom[1] == atom[2] if head == "=" else atom in facts


def changes(effect, facts, binding):
    head, *rest = effect
    if head == "and":
        for part in rest:
            yield from changes(part, facts, binding)
    elif head == "forall":
        for inner in bindings(rest[0], binding):
            yield from changes(rest[1], facts, inner)
    elif head == "when":
        if holds(rest[0], facts, binding):
            yield from changes(rest[1], facts, binding)
    else:
        yield (False, filled(rest[0], binding)) if head == "not" else (True, filled(effect, binding))


class RandomTask:
    def __init__(self, seed):
        self.random = draw = random.Random(seed)
        self.is_plain = seed % 3 == 0  # only STRIPS, where mutex groups are common
        self.rules = {}
        if not self.is_plain and draw.random() < 0.6:
            scope = {"?x": "thing"}
            chain = ("exists", {"?y": "thing"}, ("and", ("pair", "?x", "?y"), ("near", "?y")))
            every = ("forall", {"?y": "thing"}, ("imply", ("pair", "?x", "?y"), ("near", "?y")))
            self.rules["near"] = scope, ("or", self.condition(scope, 1), draw.choice([chain, every]))
            self.rules["calm"] = {}, self.condition({}, 2)
        costs = draw.choice([[1], [0, 1, 3], [2, 700, 5000], ["0.5", "1.25", "0.1"]])
        self.actions = {f"act{at}": (*self.action(), draw.choice(costs)) for at in range(draw.randint(4, 7))}
        atoms = [
            (name, *values) for name, kinds in (CHANGING | STATIC).items() for values in self.all_of(kinds)
        ]
        start = {atom for atom in atoms if draw.random() < 0.45}
        if draw.random() < 0.7:
            start = {atom for atom in start if atom[0] not in ("at", "held")}
            start |= {("at", thing, draw.choice(OBJECTS["place"])) for thing in OBJECTS["thing"]}
        self.start = frozenset(start)
        self.goal = self.distant_goal()

    def all_of(self, kinds):
        return itertools.product(*(OBJECTS[kind] for kind in kinds))

    def term(self, kind, scope):
        fitting = [name for name, own in scope.items() if own == kind or (own, kind) == ("tool", "thing")]
        return self.random.choice(fitting if fitting and self.random.random() < 0.85 else OBJECTS[kind])

    def atom(self, predicates, scope):
        name = self.random.choice(list(predicates))
        return (name, *(self.term(kind, scope) for kind in PREDICATES[name]))

    def variable(self):
        return {
            self.random.choice(["?x", "?y", "?z"]): self.random.choice(["thing", "place"] * 3 + list(OBJECTS))
        }

    def condition(self, scope, depth):
        draw = self.random
        head = "atom"
        if not self.is_plain:
            heads = ["and", "or", "not", "imply", "forall", "exists"] if depth else []
            head = draw.choice(["atom"] * 4 + ["="] + heads)
        if head == "atom":
            return self.atom([*CHANGING, *CHANGING, *STATIC, *self.rules], scope)
        if head == "=":
            return "=", self.term("thing", scope), self.term("thing", scope)
        if head in ("forall", "exists"):
            variable = self.variable()
            return head, variable, self.condition(scope | variable, depth - 1)
        count = {"not": 1, "imply": 2}.get(head, draw.randint(1, 3))
        return (head, *(self.condition(scope, depth - 1) for _ in range(count)))

    def effect(self, scope, depth):
        draw = self.random
        head = draw.choice(
            ["add", "not"] + (["when", "when", "forall"] if depth and not self.is_plain else [])
        )
        if head == "when":
            inner = self.move(scope)[1] if draw.random() < 0.3 else self.effect(scope, depth - 1)
            return head, self.condition(scope, 1), inner
        if head == "forall":
            variable = self.variable()
            return head, variable, self.effect(scope | variable, depth - 1)
        atom = self.atom(["lit", "ready"] if draw.random() < 0.7 else CHANGING, scope)
        return atom if head == "add" else ("not", atom)

    def move(self, scope):
        """A condition and an effect that keep a thing in one place."""
        thing = self.term("thing", scope)
        places = [("at", thing, self.term("place", scope)) for _ in range(2)] + [("held", thing)]
        before, after = self.random.sample(places, 2)
        return before, ("and", ("not", before), after)

    def action(self):
        draw = self.random
        scope = dict(draw.sample([("?x", "thing"), ("?y", "place"), ("?z", "place"), ("?t", "tool")], 3))
        conditions = [self.condition(scope, 2) for _ in range(draw.randint(0, 2))]
        effects = [self.effect(scope, 2) for _ in range(draw.randint(0, 2))]
        if draw.random() < 0.8:
            before, move = self.move(scope)
            if self.is_plain or draw.random() < 0.7:
                conditions.append(before)
                effects.append(move)
            else:
                effects.append(("when", before, move))
        return scope, ("and", *conditions), ("and", *effects)

    def distant_goal(self):
        """Mostly a condition that holds in a far state, and not at the start."""
        states = [self.start]
        for state in itertools.islice(states, 40):
            states += dict.fromkeys(child for child, _, _ in self.edges(state) if child not in states)
        state = states[-1]
        before, after = self.closed(self.start), self.closed(state)
        drawn = [self.condition({}, 2) for _ in range(40)]
        fresh = [one for one in drawn if holds(one, after, {}) and not holds(one, before, {})]
        if self.random.random() < 0.6:
            fresh = (
                fresh[:1] + sorted(after - before) + [("not", atom) for atom in sorted(before - after)[:1]]
            )
        return ("and", *fresh[:6], *drawn[: self.random.choice([0, 0, 0, 1])])

    def closed(self, state):
        facts = set(state)
        for name, (scope, body) in self.rules.items():
            for _ in range(4):
                facts |= {(name, *one.values()) for one in bindings(scope, {}) if holds(body, facts, one)}
        return facts

    def edges(self, state):
        facts = self.closed(state)
        for name, (scope, condition, effect, cost) in self.actions.items():
            for binding in bindings(scope, {}):
                if holds(condition, facts, binding):
                    made = list(changes(effect, facts, binding))
                    child = state - {atom for adds, atom in made if not adds} | {
                        atom for adds, atom in made if adds
                    }
                    yield child, Fraction(cost), text((name, *binding.values()))

    def lowest_cost(self):
        order = itertools.count()
        waiting, seen = [(0, 0, self.start)], set()
        while waiting:
            cost, _, state = heapq.heappop(waiting)
            if state not in seen:
                seen.add(state)
                if holds(self.goal, self.closed(state), {}):
                    return cost
                for child, step, _ in self.edges(state):
                    if child not in seen:
                        heapq.heappush(waiting, (cost + step, next(order), child))
        return None

    def cost_of(self, plan):
        """None unless the plan reaches the goal."""
        state, total = self.start, 0
        for action in plan:
            found = [edge for edge in self.edges(state) if edge[2] == action]
            if not found:
                return None
            state, total = found[0][0], total + found[0][1]
        return total if holds(self.goal, self.closed(state), {}) else None

    def texts(self):
        predicates = [
            f"({name} {' '.join(f'?v{at} - {kind}' for at, kind in enumerate(kinds))})"
            for name, kinds in PREDICATES.items()
        ]
        rules = [
            f"(:derived ({name} {text(scope)[1:]} {text(body)})" for name, (scope, body) in self.rules.items()
        ]
        actions = [
            f"(:action {name} :parameters {text(scope)} :precondition {text(condition)}\n"
            f":effect (and {text(effect)} (increase (total-cost) {cost})))"
            for name, (scope, condition, effect, cost) in self.actions.items()
        ]
        domain = [
            "(define (domain random) (:types thing place ghost - object tool - thing)",
            "(:constants a b - thing c - tool p q - place) (:functions (total-cost) - number)",
            f"(:predicates {' '.join(predicates)})",
            *rules,
            *actions,
            ")",
        ]
        start = " ".join(sorted(map(text, self.start)))
        task = f"(:init {start})\n(:goal {text(self.goal)}) (:metric minimize (total-cost))"
        return "\n".join(domain), f"(define (problem one) (:domain random)\n{task})"
