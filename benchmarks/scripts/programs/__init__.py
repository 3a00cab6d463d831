"""Ordinary programs, as people write them for puzzles, course work and small tools. None imports Rumbo.

Each has `searches(size)`, which yields the arguments of a `Problem` for each search that the program makes.
The default sizes spread the times of the hand-written loop evenly, on a log scale, from 0.2 to 20 seconds.
"""
