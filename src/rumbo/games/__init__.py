"""Games of perfect information, for any number of players, with or without chance."""

from rumbo.games.game import Game
from rumbo.games.playthrough import Player, Playthrough
from rumbo.games.result import GameResult, GameStats
from rumbo.games.search import best_move
from rumbo.games.strategies import AlphaBeta, Minimax, MonteCarlo, Scout, SSSStar, Strongest
from rumbo.games.trace import GameTrace, Visit
from rumbo.games.trees import game_tree, read_game_tree

__all__ = [
    "AlphaBeta",
    "Game",
    "GameResult",
    "GameStats",
    "GameTrace",
    "Minimax",
    "MonteCarlo",
    "Player",
    "Playthrough",
    "SSSStar",
    "Scout",
    "Strongest",
    "Visit",
    "best_move",
    "game_tree",
    "read_game_tree",
]
