"""Where pickles find what they name: Rumbo's inner classes, and the modules of release 0.1.0.

A pickle names a public class by its public path, and any other as `rumbo.stored.Name`. Users have such pickles
on disk, so a name in this file is never removed or changed, and a class goes on reading the fields it once had.
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

_HOMES = {
    "Option": "rumbo.andor.explored",
    "Subproblem": "rumbo.andor.explored",
    "_from_rows": "rumbo.andor.tree",
    "Totals": "rumbo.core.totals",
    "GameStats": "rumbo.games.result",
    "Strongest": "rumbo.games.strategies",
    "GameTrace": "rumbo.games.trace",
    "Simulation": "rumbo.games.trace",
    "Visit": "rumbo.games.trace",
    "_KeyOf": "rumbo.heuristics.patterns",
    "AllCheapest": "rumbo.paths.many.best_paths",
    "Dearest": "rumbo.paths.longest.search",
    "MultiObjective": "rumbo.paths.many.pareto",
    "HighestBeam": "rumbo.paths.maximize",
    "CheapestFirst": "rumbo.paths.many.cheapest_first",
    "_Checked": "rumbo.paths.space.mappings",
    "Estimates": "rumbo.paths.space.mappings",
    "Overestimate": "rumbo.paths.space.overestimates",
    "PlanningFiles": "rumbo.spaces.pddl.problem",
    "PlanningProblem": "rumbo.spaces.pddl.problem",
    "Highest": "rumbo.paths.maximize",
    "Maximum": "rumbo.paths.maximize",
    "_blank": "rumbo.paths.node",
    "OwnAgenda": "rumbo.paths.strategies",
    "Record": "rumbo.paths.trace",
    "Position": "rumbo.spaces.connect4.game",
    "Arcs": "rumbo.spaces.graph.storage.arcs",
    "Exercise": "rumbo.spaces.graph.storage.edges",
    "Geometry": "rumbo.spaces.graph.geometry",
    "Hierarchy": "rumbo.spaces.graph.hierarchy.hierarchy",
    "CountedNames": "rumbo.spaces.graph.storage.names",
    "ListedNames": "rumbo.spaces.graph.storage.names",
    "PackedNames": "rumbo.spaces.graph.storage.names",
    "SortedNames": "rumbo.spaces.graph.storage.names",
    "Streets": "rumbo.spaces.graph.streets.streets",
    "Turns": "rumbo.spaces.graph.turns.turns",
    "TurnProblem": "rumbo.spaces.graph.turns.problem",
    "ChangedTurnProblem": "rumbo.spaces.graph.turns.problem",
    "_at_node": "rumbo.spaces.graph.turns.problem",
    "Arrival": "rumbo.spaces.graph.turns.vertices",
    "VertexNames": "rumbo.spaces.graph.turns.vertices",
    "GraphProblem": "rumbo.spaces.graph.problem",
    "UnroutedGraph": "rumbo.spaces.graph.weights.graph",
    "UnroutedProblem": "rumbo.spaces.graph.weights.problem",
    "UnroutedTurnProblem": "rumbo.spaces.graph.weights.turns",
    "TwoWay": "rumbo.spaces.graph.routing.bidirectional_strategy",
    "Cells": "rumbo.spaces.grid.cells",
    "JumpPoints": "rumbo.spaces.grid.searches.jumps",
    "ThetaStar": "rumbo.spaces.grid.searches.theta_star",
    "HeadedCell": "rumbo.spaces.grid.searches.turns",
    "Unit": "rumbo.spaces.grid.unit",
    "ApproachProblem": "rumbo.spaces.grid.approach",
    "NearestProblem": "rumbo.spaces.grid.problem",
    "GridProblem": "rumbo.spaces.grid.problem",
    "TilesProblem": "rumbo.spaces.tiles.problem",
    "Cities": "rumbo.spaces.tsp.cities",
    "TourProblem": "rumbo.spaces.tsp.problem",
    "Stop": "rumbo.spaces.tsp.space",
}

# Release 0.1.0 named each class by the module that defined it. These are their paths under `rumbo`.
_RELEASED_MODULES = {
    "andor/explored",
    "andor/problem",
    "andor/result",
    "andor/strategy",
    "andor/tree",
    "core/status",
    "games/game",
    "games/result",
    "games/strategies",
    "games/trace",
    "paths/best_paths",
    "paths/cheapest_first",
    "paths/local",
    "paths/mappings",
    "paths/maximize",
    "paths/node",
    "paths/problem",
    "paths/result",
    "paths/strategies",
    "paths/trace",
    "spaces/connect4/game",
    "spaces/graph/arcs",
    "spaces/graph/edges",
    "spaces/graph/geometry",
    "spaces/graph/graph",
    "spaces/graph/hierarchy",
    "spaces/graph/names",
    "spaces/graph/problem",
    "spaces/graph/two_way",
    "spaces/grid/cells",
    "spaces/grid/grid",
    "spaces/grid/jumps",
    "spaces/grid/nearest",
    "spaces/grid/problem",
    "spaces/tiles/problem",
    "spaces/tsp/cities",
    "spaces/tsp/problem",
    "spaces/tsp/space",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


class ReleasedModules:
    """An importer that stands in for those modules of release 0.1.0 that have since moved.

    `pickle.load` imports a module by its name, and has no other hook. This importer comes last in
    `sys.meta_path`, so it is asked only for a module that does not exist.
    """

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package, _, module = name.partition(".")
        if package == "rumbo" and module.replace(".", "/") in _RELEASED_MODULES:
            return ModuleSpec(name, self)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = _released


def _released(name: str) -> object:
    for home in (import_module("rumbo"), import_module("rumbo.spaces")):
        if name in home.__all__:
            return getattr(home, name)
    return __getattr__(name)


sys.meta_path.append(ReleasedModules())
