"""A Click command from an annotated function. A parameter that is a dataclass stands for its fields."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

import click


class Option:
    """Click's flags and settings, for `Annotated`. The type and the default come from the parameter."""

    def __init__(self, *flags: str, **settings: Any):
        self.flags, self.settings = flags, settings


class Argument(Option):
    """As `Option`, for a positional parameter."""


def declare(
    name: str, function: Callable[..., int], run: Callable[[Callable[[], int]], int]
) -> click.Command:
    """The Click command for a function. `run` is given the call to make, and returns the exit status."""
    parameters = inspect.signature(function).parameters
    groups: dict[str, Any] = {
        key: one.annotation for key, one in parameters.items() if is_dataclass(one.annotation)
    }
    members = {key: inspect.signature(group).parameters for key, group in groups.items()}
    spread = [one for key, whole in parameters.items() for one in members.get(key, {key: whole}).values()]

    def callback(**given: Any) -> None:
        given = {
            key: (list(value) or None) if type(value) is tuple else value for key, value in given.items()
        }
        for key, group in groups.items():
            given[key] = group(**{member: given.pop(member) for member in members[key]})
        raise click.exceptions.Exit(run(lambda: function(**given)))

    return click.Command(name, callback=callback, params=list(map(_parameter, spread)), help=function.__doc__)


def _parameter(parameter: inspect.Parameter) -> click.Parameter:
    kind, marker = get_args(parameter.annotation)
    if isinstance(kind, UnionType):
        (kind,) = set(get_args(kind)) - {NoneType}
    several = get_origin(kind) is list
    settings = {"type": get_args(kind)[0] if several else kind, **marker.settings}
    if "min" in settings:
        settings["type"] = (click.IntRange if kind is int else click.FloatRange)(settings.pop("min"))
    settings["required"] = parameter.default is parameter.empty
    several = settings.pop(
        "multiple", several
    )  # A callback may make one value of the several that are given.
    if not (settings["required"] or several):
        settings["default"] = parameter.default
    if isinstance(marker, Argument):
        return click.Argument([parameter.name], nargs=-1 if several else 1, **settings)
    if kind is bool:
        settings["is_flag"] = True
    elif settings.get("default") is not None:
        settings.setdefault("show_default", True)
    flags = marker.flags or ["--" + parameter.name.replace("_", "-")]
    return click.Option([*flags, parameter.name], multiple=several, **settings)
