from .connect4 import connect_four as connect_four
from .graph import Graph as Graph, read_graph as read_graph
from .graph.osm.speeds import SPEEDS as SPEEDS
from .grid import Grid as Grid, Scenario as Scenario, read_grid as read_grid, read_scenarios as read_scenarios
from .grid.field import Field as Field
from .pddl import read_pddl as read_pddl
from .tiles import sliding_tiles as sliding_tiles
from .tsp import read_tsp as read_tsp
