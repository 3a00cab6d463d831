"""How fast each mode goes on a way, in km/h."""

import math
import re
from collections.abc import Mapping
from numbers import Real
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.names import suggestion
from rumbo.spaces.graph.osm.access import HIGHWAYS, VEHICLES
from rumbo.spaces.graph.osm.extract import Tags

SPEEDS: dict[str, dict[str, float]] = {
    "car": {
        "motorway": 110, "motorway_link": 60, "trunk": 90, "trunk_link": 50, "primary": 65, "primary_link": 45,
        "secondary": 55, "secondary_link": 40, "tertiary": 45, "tertiary_link": 35, "unclassified": 35,
        "residential": 30, "road": 30, "service": 15, "track": 15, "ferry": 10, "other": 10,
    },
    "bike": {
        "track": 12, "path": 12, "living_street": 10, "footway": 8, "pedestrian": 8, "steps": 2, "ferry": 10,
        "other": 15,
    },
    "foot": {"steps": 2.5, "ferry": 10, "other": 5},
}  # fmt: skip
"""The default speeds, by the value of `highway`. "other" stands for the values that are not listed."""

WALKING = SPEEDS["foot"]["other"]

_QUANTITY = re.compile(r"(\d{1,3}(?:\.\d{1,9})?) *(|km/h|kmh|kph|mph|knots)")
_UNITS = {"mph": 1.609344, "knots": 1.852}
_ZONE = re.compile(r"([a-z]{2})(?:-\w+)?:(?:zone:?)?(\w+)")
_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,4})(?::(\d\d))?")  # mm, hh:mm or hh:mm:ss
_PERIOD = re.compile(r"PT(?:(\d{1,4})H)?(?:(\d{1,4})M)?(?:(\d{1,6})S)?")  # ISO 8601
# A limit may be given as a country's rule, such as "FR:urban". These are the usual values, and then exceptions.
_RULES = {
    "urban": 50, "rural": 90, "living_street": 10, "bicycle_road": 30,
    "ru:urban": 60, "by:urban": 60, "ru:living_street": 20, "de:rural": 100, "at:rural": 100, "ch:rural": 80,
    "fr:rural": 80, "nl:rural": 80, "dk:rural": 80, "no:rural": 80, "fi:rural": 80,
    "gb:urban": 30 * _UNITS["mph"], "nsl_restricted": 30 * _UNITS["mph"], "nsl_single": 60 * _UNITS["mph"],
    "nsl_dual": 70 * _UNITS["mph"],
}  # fmt: skip


def speed_table(mode: str, overrides: Mapping[str, Any] | None) -> dict[str, float]:
    """The mode's default speeds, with the user's in their place."""
    if overrides is not None and not isinstance(overrides, Mapping):
        raise ProblemError(
            f"speeds= maps kinds of highway to km/h, as {{'service': 10}}; not {brief(overrides)}"
        )
    table, kinds = dict(SPEEDS[mode]), sorted([*HIGHWAYS, "other"])
    for highway, speed in (overrides or {}).items():
        if highway not in kinds:
            raise ProblemError(f"{brief(highway)} is no kind of highway{suggestion(str(highway), kinds)}")
        if not isinstance(speed, Real) or not 1e-6 < float(speed) < math.inf:
            raise ProblemError(f"the speed on {highway} must be a number of km/h above 0, not {brief(speed)}")
        table[highway] = float(speed)
    return table


def way_speed(tags: Tags, mode: str, direction: str, table: Mapping[str, float]) -> float:
    """A car goes at the limit where the way has one. For a bicycle, the limit is only a ceiling."""
    usual = table.get(tags["highway"], table["other"])
    if mode == "foot":
        return usual
    for key in (*(f"maxspeed:{vehicle}" for vehicle in VEHICLES[mode]), "maxspeed"):
        if (text := tags.get(f"{key}:{direction}", tags.get(key))) is not None:
            limit = speed_limit(text) or usual
            return limit if mode == "car" else min(limit, usual)
    return usual


def duration(text: str) -> int:
    """The seconds in a value of `duration`, or 0 for one that cannot be read."""
    if (match := _CLOCK.fullmatch(text) or _PERIOD.fullmatch(text)) is None:
        return 0
    hours, minutes, seconds = map(int, match.groups("0"))
    return 3600 * hours + 60 * minutes + seconds


def speed_limit(text: str) -> float | None:
    """The lowest limit in a value of `maxspeed`, or None for one that gives no number, such as "signals"."""
    return min(filter(None, (_limit(part.strip()) for part in re.split("[;|]", text.lower()))), default=None)


def _limit(text: str) -> float | None:
    if quantity := _QUANTITY.fullmatch(text):
        return float(quantity[1]) * _UNITS.get(quantity[2], 1)
    if zone := _ZONE.fullmatch(text):
        country, rule = zone.groups()
        if rule.isdecimal() and len(rule) <= 3:
            return float(rule) * (_UNITS["mph"] if country in ("gb", "uk", "us") else 1)
        return _RULES.get(f"{country}:{rule}", _RULES.get(rule))
    return WALKING if text == "walk" else None
