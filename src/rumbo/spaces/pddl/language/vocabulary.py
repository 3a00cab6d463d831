"""What a domain and a task declare: types, objects, predicates and functions."""

from rumbo.core.errors import brief
from rumbo.spaces.pddl.language.model import Objects, Term, Variable
from rumbo.spaces.pddl.language.syntax import Group, Source

Scope = dict[str, Variable]
Signatures = dict[str, tuple[Variable, ...]]


class Vocabulary:
    """Declare the types first, then the objects, and then the rest."""

    def __init__(self) -> None:
        self.parents: dict[str, list[str]] = {"object": []}
        self.objects: dict[str, tuple[str, ...]] = {}
        self.predicates: Signatures = {}
        self.functions: Signatures = {"total-cost": ()}
        self._members: dict[tuple[str, ...], Objects] = {}
        self._ancestors: dict[str, set[str]] = {}

    def declare_types(self, source: Source, section: Group) -> None:
        for name, parents in source.typed(section, 1):
            self.parents.setdefault(name, []).extend(parents)
            for parent in parents:
                self.parents.setdefault(parent, [])

    def declare_objects(self, source: Source, section: Group) -> None:
        for name, types in source.typed(section, 1):
            if name.startswith("?"):
                raise source.error(f"an object's name cannot begin with ?: {brief(name)}", section, name)
            self._require_types(source, types, section)
            self.objects[name] = self.objects.get(name, ()) + types

    def declare_predicates(self, source: Source, section: Group) -> None:
        for item in section[1:]:
            self._declare(self.predicates, source, source.group(item, section, "a predicate"))

    def declare_functions(self, source: Source, section: Group) -> None:
        for item in section[1:]:
            if isinstance(item, Group):
                self._declare(self.functions, source, item)
            elif item not in ("-", "number", "-number"):
                raise source.unsupported("object fluents", section, item)

    def _declare(self, signatures: Signatures, source: Source, group: Group) -> None:
        if not group.head:
            raise source.error("expected a name after the bracket", group)
        parameters = self.variables(source, group, 1, distinct=False)
        if len(signatures.setdefault(group.head, parameters)) != len(parameters):
            raise source.error(f"{brief(group.head)} is already declared, with other arguments", group)

    def _require_types(self, source: Source, types: tuple[str, ...], group: Group) -> None:
        for name in types:
            if name not in self.parents:
                raise source.undeclared("type", name, self.parents, group)

    def ancestors(self, name: str) -> set[str]:
        """The type itself, and all above it."""
        if name not in self._ancestors:
            found, waiting = {"object"}, [name]
            while waiting:
                if (kind := waiting.pop()) not in found:
                    found.add(kind)
                    waiting += self.parents[kind]
            self._ancestors[name] = found
        return self._ancestors[name]

    def members(self, types: tuple[str, ...]) -> Objects:
        if types not in self._members:
            below = {kind for kind in self.parents if not self.ancestors(kind).isdisjoint(types)}
            names = (name for name, own in self.objects.items() if not below.isdisjoint(own))
            self._members[types] = dict.fromkeys(names)
        return self._members[types]

    def variables(
        self, source: Source, group: Group, start: int = 0, distinct: bool = True
    ) -> tuple[Variable, ...]:
        variables: list[Variable] = []
        for name, types in source.typed(group, start):
            if not name.startswith("?"):
                raise source.error(f"expected a variable, as in ?{name}, not {brief(name)}", group, name)
            if distinct and any(other.name == name for other in variables):
                raise source.error(f"the variable {brief(name)} is declared twice", group, name)
            self._require_types(source, types, group)
            variables.append(Variable(name, types, self.members(types)))
        return tuple(variables)

    def arguments(self, source: Source, group: Group, scope: Scope, what: str) -> tuple[Term, ...]:
        """The checked arguments of an atom. `what` is "predicate" or "function"."""
        signatures = self.predicates if what == "predicate" else self.functions
        name = group.head
        if not name:
            raise source.error(f"expected the name of a {what} after the bracket", group)
        if name not in signatures:
            raise source.undeclared(what, name, signatures, group)
        parameters = signatures[name]
        if len(group) - 1 != len(parameters):
            count = f"{len(parameters)} argument{'' if len(parameters) == 1 else 's'}"
            form = " ".join([name, *(parameter.name for parameter in parameters)])
            raise source.error(f"{brief(name)} takes {count}, not {len(group) - 1}: write ({form})", group)
        terms = []
        for item, parameter in zip(group[1:], parameters, strict=True):
            term = self.term(source, item, group, scope)
            if isinstance(term, str) and term not in parameter.objects:
                has, wanted = " and ".join(self.objects[term]), " or ".join(parameter.types)
                message = (
                    f"{brief(term)} has the type {has}, but {parameter.name} of {brief(name)} needs {wanted}"
                )
                raise source.error(message, group, term)
            terms.append(term)
        return tuple(terms)

    def term(self, source: Source, item: str | Group, group: Group, scope: Scope) -> Term:
        if isinstance(item, Group):
            if item.head in self.functions:
                raise source.unsupported("numeric fluents", item, item.head)
            raise source.error("expected an object or a variable, not a bracket", item)
        if item in self.objects:
            return item
        if item in scope:
            return scope[item]
        if item.startswith("?"):
            raise source.undeclared("variable", item, scope, group)
        raise source.undeclared("object", item, [*self.objects, *scope], group)
