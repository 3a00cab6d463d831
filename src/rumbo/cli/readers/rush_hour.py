"""A file of Rush Hour boards as a target of the command line."""

from functools import partial

from rumbo.cli.readers.puzzles import load_puzzle

load = partial(load_puzzle, "rush_hour")
