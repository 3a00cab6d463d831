"""A strategy from its text: a name, then after a colon its parameters, as in "beam:3,by=f,layers"."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import MISSING, fields
from typing import Any, TypeVar

from rumbo.core.errors import ProblemError, brief

Kind = TypeVar("Kind")


def named(text: str, kinds: Mapping[str, type[Kind]]) -> Kind:
    """An instance of the dataclass that the text names, by its short name or by its class's."""
    name, _, listed = text.partition(":")
    spellings = {
        _squeezed(spelling): kind for short, kind in kinds.items() for spelling in (short, kind.__name__)
    }
    kind = spellings.get(_squeezed(name))
    if kind is None:
        raise ProblemError(
            f"there is no strategy {brief(name)}{suggestion(name, kinds)}. Choose from {', '.join(kinds)}"
        )
    known = {field.name: field for field in fields(kind)}  # type: ignore[arg-type]
    given: dict[str, Any] = {}
    for item in filter(None, (item.strip() for item in listed.replace(":", ",").split(","))):
        parameter, equals, value = item.partition("=")
        parameter = parameter.strip().replace("-", "_")
        if not equals and parameter in known:
            value = "true"
        elif not equals:
            parameter, value = next((free for free in known if free not in given), item), item
        if parameter not in known:
            raise ProblemError(
                f"{name} has no parameter {brief(parameter)}; it takes {', '.join(known) or 'none'}"
            )
        given[parameter] = _value(value.strip())
    for field in known.values():
        if field.default is MISSING and field.name not in given:
            raise ProblemError(f"{name} needs its {field.name}, as in {name}:{field.name}=…")
    return kind(**given)


def suggestion(name: str, names: Iterable[str]) -> str:
    """The nearest of the names, as a question in brackets; or nothing."""
    from difflib import get_close_matches

    by_lower = {other.lower(): other for other in names}
    near = get_close_matches(name.lower(), by_lower, 1)
    return f" (did you mean {by_lower[near[0]]}?)" if near else ""


def require_known(states: Collection[str], *given: str) -> None:
    for state in given:
        if state not in states:
            raise ProblemError(f"there is no state {brief(state)}{suggestion(state, states)}")


def _squeezed(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower().replace("*", "star")))


def _value(text: str) -> Any:
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return {"true": True, "yes": True, "false": False, "no": False}.get(text.lower(), text)
