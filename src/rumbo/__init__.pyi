from . import exercises as exercises, show as show, spaces as spaces
from .analysis import (
    check as check,
    compare as compare,
    estimate as estimate,
    starts_at_depth as starts_at_depth,
)
from .andor import (
    AndOr as AndOr,
    AOStar as AOStar,
    Plan as Plan,
    Planner as Planner,
    PlanResult as PlanResult,
    plan as plan,
)
from .andor.reading import read_andor as read_andor
from .core.errors import (
    CompileError as CompileError,
    FormatError as FormatError,
    ProblemError as ProblemError,
    RumboError as RumboError,
)
from .core.freeze import freeze as freeze
from .core.status import Stats as Stats
from .games import (
    AlphaBeta as AlphaBeta,
    Game as Game,
    GameResult as GameResult,
    Minimax as Minimax,
    MonteCarlo as MonteCarlo,
    Scout as Scout,
    SSSStar as SSSStar,
    Strongest as Strongest,
    best_move as best_move,
    game_tree as game_tree,
    read_game_tree as read_game_tree,
)
from .heuristics import maximum as maximum, pattern_database as pattern_database
from .parallel import (
    WorkersLost as WorkersLost,
    count_solutions as count_solutions,
    search_many as search_many,
)
from .paths.local import Annealing as Annealing, Climbing as Climbing
from .paths.longest.search import longest_path as longest_path
from .paths.many.best_paths import best_paths as best_paths
from .paths.many.distances import distances as distances
from .paths.many.pareto import pareto as pareto
from .paths.maximize import maximize as maximize
from .paths.node import Node as Node
from .paths.problem import Problem as Problem
from .paths.result import Result as Result
from .paths.search import Search as Search, search as search, solutions as solutions
from .paths.strategies import (
    AnytimeBeam as AnytimeBeam,
    AStar as AStar,
    Beam as Beam,
    BellmanFord as BellmanFord,
    BestFirst as BestFirst,
    Bidirectional as Bidirectional,
    BranchAndBound as BranchAndBound,
    BreadthFirst as BreadthFirst,
    BritishMuseum as BritishMuseum,
    DepthFirst as DepthFirst,
    Focal as Focal,
    Greedy as Greedy,
    HillClimbing as HillClimbing,
    IDAStar as IDAStar,
    IterativeDeepening as IterativeDeepening,
    SMAStar as SMAStar,
    UniformCost as UniformCost,
)
from .paths.strategy import Strategy as Strategy
from .paths.trace import Step as Step, Trace as Trace
