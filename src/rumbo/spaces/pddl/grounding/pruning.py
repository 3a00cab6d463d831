"""Takes out of a ground task what cannot happen, and what cannot help to reach the goal."""

from collections import defaultdict

from rumbo.spaces.pddl.grounding.budget import Budget
from rumbo.spaces.pddl.grounding.ground import NOTHING, Action, GroundTask, Literals, contradicts_itself


def without_unreachable(task: GroundTask, budget: Budget) -> GroundTask:
    """Drop what needs a literal that can never hold, and drop from conditions the literals that always do."""
    reached = _reachable_literals(task, budget)
    constant = frozenset(literal for literal in reached if ~literal not in reached)
    actions = []
    for action in budget.each(task.actions):
        name, cost, precondition, changes, conditional = action
        if not precondition <= reached:
            continue
        if not conditional and constant.isdisjoint(precondition) and not contradicts_itself(changes):
            actions.append(action)
            continue
        precondition -= constant
        effects: dict[Literals, Literals] = {}
        for when, then in conditional:
            if when <= reached and not any(~literal in precondition for literal in when):
                when = when - constant - precondition
                effects[when] = effects.get(when, NOTHING) | then
        if effects:
            changes |= effects.pop(NOTHING, NOTHING)
            effects = {when: _net(then, changes | then) - changes for when, then in effects.items()}
        conditional = tuple((when, then) for when, then in effects.items() if then)
        actions.append(Action(name, cost, precondition, _net(changes, changes), conditional))
    axioms = [(atom, body - constant) for atom, body in task.axioms if body <= reached]
    goal = task.goal - constant if task.goal is not None and task.goal <= reached else None
    return task._replace(actions=actions, axioms=axioms, goal=goal)


def _net(changes: Literals, along_with: Literals) -> Literals:
    """The changes, without the deletions that an addition overrides."""
    overridden = [literal for literal in changes if literal < 0 and ~literal in along_with]
    return changes.difference(overridden) if overridden else changes


def _reachable_literals(task: GroundTask, budget: Budget) -> set[int]:
    """A derived atom counts as false at first, so it is never taken for one that always holds."""
    reached = {atom if atom in task.start else ~atom for atom in range(len(task.atoms))}
    if not task.axioms and not any(action.conditional for action in task.actions):
        needed = NOTHING.union(*[action.precondition for action in task.actions])
        if min(needed, default=0) >= 0:  # The grounding has then left out the actions that cannot be reached.
            return reached.union(*[action.changes for action in task.actions])
    rules = [(body, frozenset([atom])) for atom, body in task.axioms]
    for action in budget.each(task.actions):
        rules.append((action.precondition, action.changes))
        for when, then in action.conditional:
            rules.append((action.precondition | when, then))
    # Each rule waits for one literal that it lacks, and is looked at again when that comes.
    waiting: dict[int, list[tuple[Literals, Literals]]] = {}
    while rules:
        rule = needs, gives = rules.pop()
        if not needs <= reached:
            waiting.setdefault(next(iter(needs - reached)), []).append(rule)
        elif not gives <= reached:
            for literal in gives - reached:
                rules += waiting.pop(literal, ())
            reached |= gives
    return reached


def without_irrelevant(task: GroundTask, budget: Budget) -> tuple[GroundTask, list[int]]:
    """The task without the actions that no cheapest plan needs, and the atoms that it still has to follow.

    A literal is wanted if the goal needs it, or an action that makes a wanted literal true. Both a literal and
    its negation are wanted if it decides whether an effect on such an atom takes place.
    """
    makers: dict[int, list[int]] = defaultdict(list)
    needs: dict[int, list[Literals]] = {}
    for number, action in enumerate(budget.each(task.actions)):
        for literal in action.changes if action.conditional else action.changes - action.precondition:
            makers[literal].append(number)
        for when, then in action.conditional:
            either_way = when | {~literal for literal in when}
            for literal in then:
                makers[literal].append(number)
                needs.setdefault(literal, []).append(either_way)
                needs.setdefault(~literal, []).append(either_way)
    for atom, body in task.axioms:
        needs.setdefault(atom, []).append(body)
        needs.setdefault(~atom, []).append(frozenset(~literal for literal in body))

    wanted = set(task.goal or ())
    preconditions = [action.precondition for action in task.actions]
    useful: set[int] = set()
    waiting = list(wanted)
    while waiting:
        literal = waiting.pop()
        fresh = set(makers[literal]) - useful
        useful |= fresh
        more = NOTHING.union(*needs.get(literal, ()), *map(preconditions.__getitem__, fresh))
        waiting += more - wanted
        wanted |= more
    atoms = {literal if literal >= 0 else ~literal for literal in wanted}
    followed = frozenset(atoms | {~atom for atom in atoms})
    actions = []
    for number in budget.each(sorted(useful)):
        action = task.actions[number]
        if action.conditional or not action.changes <= followed:
            effects = tuple((when, then & followed) for when, then in action.conditional if then & followed)
            action = action._replace(changes=action.changes & followed, conditional=effects)
        actions.append(action)
    axioms = [axiom for axiom in task.axioms if axiom[0] in atoms]
    return task._replace(actions=actions, axioms=axioms), sorted(atoms)
