"""OpenStreetMap's XML and PBF, as the streets that one mode of travel may use."""

from functools import partial

import numpy as np

from rumbo.core.errors import ProblemError, brief
from rumbo.core.system.collector import collector_paused
from rumbo.files.text import FilePath
from rumbo.spaces.graph.osm.access import VEHICLES
from rumbo.spaces.graph.osm.extract import read_extract
from rumbo.spaces.graph.osm.network import Network, describe_way
from rumbo.spaces.graph.osm.notes import option_note
from rumbo.spaces.graph.osm.restrictions import Restrictions
from rumbo.spaces.graph.osm.speeds import speed_table
from rumbo.spaces.graph.readers import Options
from rumbo.spaces.graph.storage.edges import Edges, check_size
from rumbo.spaces.graph.storage.vectors import pack_vector
from rumbo.spaces.graph.streets.streets import Streets, numbered_names

_WEIGHTS = ("time", "length", False)
_TURNS = ("lawful", "u-turns", "free")


def read(path: FilePath, options: Options) -> Edges:
    mode = "car" if options.mode is None else options.mode
    weight = "time" if options.weight is None else options.weight
    turns = "lawful" if options.turns is None else options.turns
    for name, given, known in (
        ("mode", mode, [*VEHICLES]),
        ("weight", weight, _WEIGHTS),
        ("turns", turns, _TURNS),
    ):
        if given not in known:
            raise ProblemError(
                f"--{name} ({name}=) is one of {', '.join(map(repr, filter(None, known)))}; not {brief(given)}"
            )
    if options.directed is False:
        raise ProblemError("a street map says which streets are one-way; --mode foot goes both ways on all")
    with collector_paused():
        extract = read_extract(
            path, partial(describe_way, mode=mode, table=speed_table(mode, options.speeds))
        )
        network = Network(extract, weight)
        if not len(network.names):
            raise ProblemError(f"the file holds no street, with its nodes, that is open to the mode {mode!r}")
        check_size(len(network.names), len(network.tails))
        restrictions = Restrictions(network, mode)
        restrictions.add_barriers()
        if turns != "free":
            restrictions.add_relations()

        # The edges are in the order of their tails, so each keeps its number as an arc, by which the turns know it.
        edges = Edges(network.names, restrictions.tails, network.arcs.heads, network.arcs.costs)
        edges.turns = restrictions.turns(keep_local=turns != "free", u_turns_anywhere=turns == "u-turns")
    edges.coordinates = edges.degrees = pack_vector(network.xs, "f8"), pack_vector(network.ys, "f8")
    names, way_names = numbered_names(way.name for way in extract.ways)
    edges.streets = Streets(names, pack_vector(np.asarray(way_names)[network.ways], "i4"))
    edges.notes = [
        str(option_note("mode", mode)),
        str(option_note("weight", weight)),
        *_restriction_notes(restrictions),
    ]
    return edges


def _restriction_notes(restrictions: Restrictions) -> list[str]:
    if not (restrictions.obeyed or restrictions.skipped):
        return []
    note = f"{restrictions.obeyed:,} turn restriction{'' if restrictions.obeyed == 1 else 's'}"
    if restrictions.skipped:
        note += f" (and {restrictions.skipped:,} whose streets are missing, closed or do not meet)"
    return [note]
