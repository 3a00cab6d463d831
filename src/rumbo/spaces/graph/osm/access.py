"""Who may use a way or pass a barrier, and in which direction, by the tags of OpenStreetMap's wiki."""

from rumbo.spaces.graph.osm.extract import Tags

OPEN, LOCAL, PUSHING, CLOSED = "open", "local", "pushing", "closed"

VEHICLES = {
    "car": ("motorcar", "motor_vehicle", "vehicle"),
    "bike": ("bicycle", "vehicle"),
    "foot": ("foot",),
}
"""The keys that speak of each mode, the most specific first."""

_MOTORWAYS = {"motorway", "motorway_link"}
_ROADS = {
    "trunk", "trunk_link", "primary", "primary_link", "secondary", "secondary_link", "tertiary", "tertiary_link",
    "unclassified", "residential", "living_street", "service", "road",
}  # fmt: skip
_WALKWAYS = {"footway", "pedestrian", "steps", "corridor", "platform"}
_OPEN_BY_DEFAULT = {
    "car": _MOTORWAYS | _ROADS,
    "bike": _ROADS | {"track", "path", "cycleway", "ferry"},
    "foot": _ROADS | _WALKWAYS | {"track", "path", "ferry"},
}
HIGHWAYS = _MOTORWAYS | _ROADS | _WALKWAYS | {"track", "path", "cycleway", "bridleway", "busway", "ferry"}
"""The values of `highway` that are read. A ferry counts as one, although its tag is `route`."""

# Of several values, such as "agricultural;destination", the first in this order counts. Any other value closes.
_VALUES = {
    **dict.fromkeys(
        ("yes", "permissive", "designated", "official", "public", "discouraged", "optional_sidepath"), OPEN
    ),
    **dict.fromkeys(("destination", "customers"), LOCAL),
    "dismount": PUSHING,
}

_GATES = {
    "no", "entrance", "gate", "lift_gate", "swing_gate", "sliding_gate", "sliding_beam", "bump_gate",
    "hampshire_gate", "cattle_grid", "toll_booth", "border_control", "height_restrictor", "sally_port", "kerb",
}  # fmt: skip
_FOR_WALKERS = {"stile", "horse_stile", "kissing_gate", "turnstile", "full-height_turnstile"}
_WALLS = {"wall", "fence", "hedge", "ditch", "retaining_wall", "city_wall"}

_ALONG, _AGAINST, _BOTH, _NEITHER = (True, False), (False, True), (True, True), (False, False)
_ONE_WAY = {
    **dict.fromkeys(("yes", "true", "1"), _ALONG),
    **dict.fromkeys(("-1", "reverse"), _AGAINST),
    **dict.fromkeys(("no", "false", "0", "alternating"), _BOTH),
    "reversible": _NEITHER,  # Its direction depends on the hour.
}
_ESCALATORS = {"forward": _ALONG, "backward": _AGAINST}
_CYCLEWAYS = ("cycleway", "cycleway:left", "cycleway:right", "cycleway:both")


def way_access(tags: Tags, mode: str) -> tuple[str, str]:
    """The access along the way's order of nodes, and against it."""
    if tags["highway"] not in HIGHWAYS or _is_impassable(tags, mode):
        return CLOSED, CLOSED
    along, against = _directions(tags, mode)
    return _access(tags, mode, "forward", along), _access(tags, mode, "backward", against)


def _is_impassable(tags: Tags, mode: str) -> bool:
    """Whether the way cannot be used, whatever its access tags allow."""
    if tags.get("impassable") == "yes" or (mode != "foot" and tags.get("smoothness") == "impassable"):
        return True
    return mode == "car" and (tags.get("area") == "yes" or tags["highway"] == "steps")


def _access(tags: Tags, mode: str, direction: str, with_the_flow: bool) -> str:
    for key in VEHICLES[mode]:
        if directed := _stated(tags, f"{key}:{direction}"):
            # "bicycle:backward=yes" lifts a one-way rule.
            return directed
        if stated := _stated(tags, key):
            return stated if with_the_flow else CLOSED
    general, highway = _stated(tags, f"access:{direction}") or _stated(tags, "access"), tags["highway"]
    # A general "access=yes" does not open a footway to cars, but it does open a track.
    if with_the_flow and (_is_open_by_default(tags, mode) or (general and highway == "track")):
        return general or OPEN
    return CLOSED


def _is_open_by_default(tags: Tags, mode: str) -> bool:
    if tags["highway"] not in _OPEN_BY_DEFAULT[mode]:
        return False
    if mode == "car":
        return tags.get("service") != "emergency_access"
    return tags.get("motorroad") != "yes"


def _stated(tags: Tags, key: str) -> str | None:
    value = tags.get(key)
    if value is None or value == "unknown":
        return None
    values = [part.strip() for part in value.split(";")]
    return next((access for known, access in _VALUES.items() if known in values), CLOSED)


def _directions(tags: Tags, mode: str) -> tuple[bool, bool]:
    for key in VEHICLES[mode]:
        if (stated := tags.get(f"oneway:{key}")) in _ONE_WAY:
            return _ONE_WAY[stated]
    if mode == "foot":
        return _ESCALATORS.get(tags.get("conveying", ""), _BOTH)
    is_implied = tags["highway"] == "motorway" or tags.get("junction") in ("roundabout", "circular")
    directions = _ONE_WAY.get(tags.get("oneway", ""), _ALONG if is_implied else _BOTH)
    if mode == "bike" and directions != _BOTH and _has_contraflow_lane(tags, directions):
        return _BOTH
    return directions


def _has_contraflow_lane(tags: Tags, directions: tuple[bool, bool]) -> bool:
    return any(
        tags.get(key, "").startswith("opposite")
        or _ONE_WAY.get(tags.get(f"{key}:oneway", ""), directions) != directions
        for key in _CYCLEWAYS
    )


def can_pass(tags: Tags, mode: str) -> bool:
    """Whether a node with these tags, which is a barrier, lets the mode through."""
    for key in VEHICLES[mode]:
        if stated := _stated(tags, key):
            return stated != CLOSED
    if tags.get("locked") == "yes":
        return False
    if stated := _stated(tags, "access"):
        return stated != CLOSED
    barrier = tags["barrier"]
    if barrier in _GATES:
        return True
    if barrier in _FOR_WALKERS:
        return mode == "foot"
    return mode != "car" and barrier not in _WALLS  # such as a bollard, a block or a chain
