"""From the text of a domain and of a task to a `Task`. Every slip is a FormatError with its line."""

from typing import Any

from rumbo.core.errors import brief
from rumbo.core.names import suggestion
from rumbo.spaces.pddl.language.formulas import Formulas, scope_of
from rumbo.spaces.pddl.language.model import Condition, Derivation, Schema, Task, literals_in, written
from rumbo.spaces.pddl.language.syntax import Group, Source
from rumbo.spaces.pddl.language.vocabulary import Vocabulary

_IN_DOMAIN = (":requirements", ":types", ":constants", ":predicates", ":functions", ":action", ":derived")
_IN_TASK = (":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length")
_IN_ACTION = (":parameters", ":precondition", ":effect")
# A feature is refused where it is used. Many files list requirements that they do not need.
_UNSUPPORTED = {
    ":durative-action": "durative actions",
    ":process": "processes",
    ":event": "events",
    ":constraints": "trajectory constraints",
    ":task": "hierarchical tasks",
    ":method": "hierarchical tasks",
    ":htn": "hierarchical tasks",
}
Sections = dict[str, list[Group]]


def read_task(domain: Source, task: Source) -> Task:
    in_domain, in_task = _sections(domain, _IN_DOMAIN), _sections(task, _IN_TASK)
    vocabulary = Vocabulary()
    for source, sections, declare in (
        (domain, in_domain[":types"], vocabulary.declare_types),
        (domain, in_domain[":constants"], vocabulary.declare_objects),
        (task, in_task[":objects"], vocabulary.declare_objects),
        (domain, in_domain[":predicates"], vocabulary.declare_predicates),
        (domain, in_domain[":functions"], vocabulary.declare_functions),
    ):
        for section in sections:
            declare(source, section)
    derived = {_derived_head(domain, section).head for section in in_domain[":derived"]}

    formulas = Formulas(domain, vocabulary, derived)
    derivations = [_derivation(formulas, section) for section in in_domain[":derived"]]
    strata = _strata(domain, derivations, in_domain[":derived"])
    schemas: dict[str, Schema] = {}
    for section in in_domain[":action"]:
        schema = _schema(formulas, section)
        if schemas.setdefault(schema.name, schema) is not schema:
            raise domain.error(f"the action {brief(schema.name)} is declared twice", section)

    formulas = Formulas(task, vocabulary, derived)
    for section in in_task[":domain"]:
        if section[1:] != [domain.name]:
            raise task.error(
                f"this task is not for {brief(domain.name)}, the domain of {domain.path}", section
            )
    start, values = _start(formulas, in_task[":init"])
    goal, has_metric = _goal(formulas, in_task[":goal"]), _has_metric(task, in_task[":metric"])
    return Task(task.name, domain.name, schemas, derivations, strata, start, values, goal, has_metric)


def _sections(source: Source, names: tuple[str, ...]) -> Sections:
    sections: Sections = {name: [] for name in names}
    for section in source.sections:
        name = section.head
        if name in _UNSUPPORTED:
            raise source.unsupported(_UNSUPPORTED[name], section, name)
        if name not in sections:
            raise source.error(f"there is no section {brief(name)} here{suggestion(name, names)}", section)
        sections[name].append(section)
    return sections


def _schema(formulas: Formulas, section: Group) -> Schema:
    source = formulas.source
    if len(section) < 2 or not isinstance(section[1], str) or section[1].startswith(":"):
        raise source.error("expected the action's name after :action", section)
    given: dict[str, Group] = {}
    for at in range(2, len(section), 2):
        key = source.word(section[at], section, " or ".join(_IN_ACTION))
        if key not in _IN_ACTION:
            raise source.error(f"an action has no {brief(key)}{suggestion(key, _IN_ACTION)}", section, key)
        if key in given or at + 1 == len(section):
            raise source.error(f"expected {key} once, with a bracket after it", section, key)
        given[key] = source.group(section[at + 1], section, f"the {key[1:]}")
    listed, precondition, effect = (given.get(key, Group()) for key in _IN_ACTION)
    parameters = formulas.vocabulary.variables(source, listed)
    scope = scope_of(parameters)
    condition = formulas.condition(precondition, section, scope)
    return Schema(section[1], parameters, condition, *formulas.effects(effect, section, scope))


def _derived_head(source: Source, section: Group) -> Group:
    source.require_length(section, 3, "(:derived (PREDICATE VARIABLES) CONDITION)")
    return source.group(section[1], section, "the predicate")


def _derivation(formulas: Formulas, section: Group) -> Derivation:
    source, vocabulary, head = formulas.source, formulas.vocabulary, section[1]
    parameters = vocabulary.variables(source, head, 1)
    scope = scope_of(parameters)
    atom = Group([head.head, *scope])
    atom.line = head.line
    vocabulary.arguments(source, atom, scope, "predicate")
    return Derivation(head.head, parameters, formulas.condition(section[2], section, scope))


def _strata(source: Source, derivations: list[Derivation], sections: list[Group]) -> dict[str, int]:
    strata = {derivation.predicate: 0 for derivation in derivations}
    has_changed = True
    while has_changed:
        has_changed = False
        for (name, _, condition), section in zip(derivations, sections, strict=True):
            for literal in literals_in(condition):
                if literal.predicate not in strata:
                    continue
                least = strata[literal.predicate] + (0 if literal.positive else 1)
                if least >= len(strata):
                    raise source.error(
                        f"the rules for {brief(name)} go round a cycle with a negation", section
                    )
                if least > strata[name]:
                    strata[name], has_changed = least, True
    return strata


def _start(formulas: Formulas, sections: list[Group]) -> tuple[dict[str, Any], dict[Any, Any]]:
    source, vocabulary = formulas.source, formulas.vocabulary
    start: dict[str, Any] = {name: {} for name in vocabulary.predicates}
    start["="] = {(name, name): None for name in vocabulary.objects}
    values: dict[Any, Any] = {}
    denied = []
    for section in sections:
        for item in section[1:]:
            group = source.group(item, section, "a fact")
            if group.head == "=":
                source.require_length(group, 3, "(= (FUNCTION OBJECTS) NUMBER)")
                function = source.group(group[1], group, "a function")
                arguments: Any = vocabulary.arguments(source, function, {}, "function")
                value = formulas.number(group[2], group)
                if values.setdefault((function.head, arguments), value) != value:
                    raise source.error(
                        f"{written(function.head, arguments)} already has another value", group
                    )
            elif (literal := formulas.literal(group, {})).positive:
                start[literal.predicate][literal.terms] = None
            else:
                denied.append((literal, group))
    for literal, group in denied:
        if literal.terms in start[literal.predicate]:
            raise source.error("this fact is said to be both true and false", group)
    return start, values


def _goal(formulas: Formulas, sections: list[Group]) -> Condition:
    source = formulas.source
    if len(sections) != 1:
        raise source.error("a task needs one (:goal CONDITION)", sections[1] if sections else source.whole)
    source.require_length(sections[0], 2, "(:goal CONDITION); join several with (and …)")
    return formulas.condition(sections[0][1], sections[0], {})


def _has_metric(source: Source, sections: list[Group]) -> bool:
    for section in sections:
        if section[1:] not in (["minimize", ["total-cost"]], ["minimize", "total-cost"]):
            raise source.unsupported("numeric metrics other than `minimize (total-cost)`", section, ":metric")
    return bool(sections)
