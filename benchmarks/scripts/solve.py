"""The script that is timed: `python solve.py hand|rumbo|interpreted PROGRAM [SIZE]` prints each search's cost."""

import sys
from importlib import import_module


def solver(way):
    if way == "hand":
        return import_module("by_hand").solve
    from rumbo import Problem, search

    options = {"compile": False} if way == "interpreted" else {}

    def solve(**parts):
        result = search(Problem(**parts), **options)
        return result.cost, result.path

    return solve


def main(way, program, *size):
    solve = solver(way)
    for parts in import_module(f"programs.{program}").searches(*map(int, size)):
        cost, path = solve(**parts)
        print(f"{cost:.6f}" if path else "no path")


if __name__ == "__main__":
    main(*sys.argv[1:])
