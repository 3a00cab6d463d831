"""Monte Carlo tree search: games in ordinary Python beside OpenSpiel's C++, in simulations a second.

Both sides make one random playout for each simulation, and both prove won and lost lines.
"""

from functools import partial

from benchmarks.games import four
from benchmarks.harness import Counted, Job, command, timed


def python_game(name):
    from rumbo import Game
    from rumbo.examples import tictactoe
    from rumbo.examples.games import othello

    return {"tic_tac_toe": tictactoe.game, "connect_four": Game(**four()), "othello": othello.game}[name]


def built_in(_):
    from rumbo.spaces import connect_four

    return connect_four()


def with_rumbo(make, name, simulations, searches, warm=True, **options):
    from rumbo import MonteCarlo, best_move

    game = make(name)
    if warm:
        best_move(game, MonteCarlo(simulations), **{"compile": True, **options})

    def search():
        results = [best_move(game, MonteCarlo(simulations, seed=seed), **options) for seed in range(searches)]
        return Counted(None, sum(result.stats.simulations for result in results))

    return timed(search, 2 if warm else 1)


def with_open_spiel(name, simulations, searches):
    import pyspiel

    game = pyspiel.load_game(name)

    def search():
        made = 0
        for seed in range(searches):
            playouts = pyspiel.RandomRolloutEvaluator(1, seed)
            bot = pyspiel.MCTSBot(game, playouts, 1.4, simulations, 1000, True, seed, False)
            made += bot.mcts_search(game.new_initial_state()).explore_count
        return Counted(None, made)

    return timed(search, 2)


def pig_to_100():
    """Neller and Presser give the first player 0.5306."""
    from rumbo import best_move
    from rumbo.examples.games import pig

    timing = timed(lambda: (best_move(pig.build(100)).value + 1) / 2)
    assert round(timing.answer, 4) == 0.5306
    return timing


def jobs():
    for name, *size in (("tic_tac_toe", 20_000, 20), ("connect_four", 100_000, 2), ("othello", 5000, 1)):
        entries = {
            "rumbo, ordinary Python": partial(with_rumbo, python_game, name, *size),
            "OpenSpiel, C++": partial(with_open_spiel, name, *size),
            "rumbo, from its first call": partial(with_rumbo, python_game, name, *size, warm=False),
        }
        yield Job(f"{name}, {size[1]} searches of {size[0]:,} simulations", entries)
    size = "connect_four", 100_000, 2
    entries = {
        "rumbo": partial(with_rumbo, built_in, *size),
        "OpenSpiel, C++": partial(with_open_spiel, *size),
    }
    yield Job("built-in connect_four, 2 searches of 100,000 simulations", entries)
    for make, name, simulations in ((built_in, "connect_four", 1_000_000), (python_game, "othello", 10_000)):
        search = partial(with_rumbo, make, name, simulations, 1)
        yield Job(f"workers, {name}", {"two threads": partial(search, workers=2), "one": search})
    solve = partial(command, "python", "-m", "rumbo", "solve", repeat=3)
    yield Job("command: othello, 10,000 simulations", {"rumbo": partial(solve, "othello")})
    yield Job("pig to 100, by value iteration", {"rumbo": pig_to_100})
