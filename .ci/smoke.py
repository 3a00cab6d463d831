"""A short suite that uses the `rumbo` command as a person would, for platforms where the tests are not run.

`python .ci/smoke.py` checks the Python that runs it, and `.ci/platforms` points it at emulated ones.
It needs only the standard library, and starts with an empty cache.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

# Compiled, this divides wide integers, copies memory, and needs more scratch memory than Windows provides at first.
# Its costs hold the last digits of the C library's functions, which must be those that Python calls.
USER_PROBLEM = """
import math
from rumbo import Problem

def edges(state):
    number, recent = state
    scratch = list(range(200_000 if number == 59 else 1))
    for step in (1, 2, 3):
        quotient, remainder = divmod((number + step) * 3**70 + 12345, 7**30 + number)
        x = (number + step) / 70
        values = math.sin(x), math.tan(x), math.sinh(x), math.exp(x), math.atan2(x, 0.3), x**0.3, x % 0.11
        digits = sum(math.floor(value * 2**55) % 101 for value in values)
        cost = 1 + quotient % 5 + remainder % 3 + digits + scratch[-1] % 7
        yield (number + step, tuple(sorted([*recent[1:], step]))), cost

problem = Problem(start=(0, (1,) * 12), edges=edges, is_goal=lambda state: state[0] >= 62)
"""


class Rumbo:
    """The command, run by a Python that may be another machine's, in the current folder."""

    def __init__(self, python):
        self.command = [*python, "-m", "rumbo"]

    def start(self, *arguments):
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([*self.command, *arguments], **streams)

    def run(self, *arguments, status=0):
        process = self.start(*arguments)
        output, errors = process.communicate()
        assert process.returncode == status, f"status {process.returncode}\n{errors.decode(errors='replace')}"
        return output + errors if status else output

    def solve(self, *arguments):
        return json.loads(self.run("solve", *arguments, "--json"))


def readme(rumbo):
    """The README's first command. The board is the first of Korf's hundred, which takes 57 moves."""
    board = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3"
    # The heuristic is the one that it begins with. Unless that is named, a slow machine goes on to build tables.
    options = "--strategy", "idastar", "--heuristic", "linear-conflict"
    output = rumbo.run("solve", "tiles", "--start", board, *options).decode()
    assert "57 moves, cost 57, optimal" in output and "idastar, compiled" in output, output
    assert any(path.is_file() for path in Path("cache").rglob("*")), "nothing was cached"


def compiled(rumbo):
    """A user's functions give the same answer as machine code as they do in Python."""
    Path("mine.py").write_text(USER_PROBLEM)
    fast, plain = rumbo.solve("mine.py", "--compile"), rumbo.solve("mine.py", "--no-compile")
    assert fast["stats"]["compiled"] and not plain["stats"]["compiled"]
    assert (fast["cost"], fast["path"]) == (plain["cost"], plain["path"]), (fast, plain)


def unasked(rumbo):
    """With no option, a long search goes over to machine code, and does so again from the cache.

    A million has 20 binary digits, of which 7 are ones, so it is 19 doublings and 6 additions away from 1.
    """
    Path("doubling.py").write_text(
        "from rumbo import Problem\n"
        "problem = Problem(start=1, goal=1_000_000, successors=lambda n: [n + 1, 2 * n])\n"
    )
    for _ in range(2):
        result = rumbo.solve("doubling.py")
        assert result["cost"] == 25 and result["stats"]["compiled"], result


def graph(rumbo):
    """A road map is searched as machine code, and DOT that Graphviz only warns about is refused."""
    roads = "digraph { Cádiz -> Jaén [km=2.5]; Jaén -> León [km=4]; Cádiz -> León [km=7] }"
    Path("roads.dot").write_text(roads, encoding="utf-8")
    result = rumbo.solve("roads.dot", "--start", "Cádiz", "--goal", "León", "--weight", "km", "--compile")
    assert (result["path"], result["cost"]) == (["Cádiz", "Jaén", "León"], 6.5), result
    Path("bad.dot").write_text("digraph { a -> 1b }")
    assert b"malformed" in rumbo.run("solve", "bad.dot", "--start", "a", "--goal", "1", status=2)


def game(rumbo):
    """In Nim, the only winning move from 1, 2 and 4 leaves heaps whose exclusive or is zero."""
    result = rumbo.solve("nim", "--start", "1 2 4", "--compile")
    assert result["move"] == [3, 1] and result["stats"]["compiled"], result


def picture(rumbo):
    """A map is drawn over its pixels."""
    Path("maze.txt").write_text("S..#.\n.#...\n...#G\n")
    rumbo.run("show", "maze.txt", "-o", "maze.png")
    assert Path("maze.png").read_bytes().startswith(b"\x89PNG")


def redirected(rumbo):
    """Output to a file is UTF-8, and a pipe that closes ends the command quietly."""
    source = rumbo.run("examples", "robot")
    assert "almacén".encode() in source, source
    process = rumbo.start("solve", "queens", "--all")
    process.stdout.close()
    errors = process.stderr.read()
    assert (process.wait(), errors) == (141, b""), (process.returncode, errors)


def batch(rumbo):
    """Threads solve several boards, as machine code."""
    Path("boards.txt").write_text("1 0 2 3 4 5 6 7 8\n1 2 0 3 4 5 6 7 8\n7 2 4 5 0 6 8 3 1\n")
    rumbo.run("batch", "tiles", "boards.txt", "--workers", "2", "--compile", "--output", "solved.jsonl")
    records = map(json.loads, Path("solved.jsonl").read_text(encoding="utf-8").splitlines())
    costs = sorted(record["cost"] for record in records if "cost" in record)
    assert costs == [1, 2, 26], costs


CHECKS = {
    check.__name__: check for check in (readme, compiled, unasked, graph, game, picture, redirected, batch)
}


def passes(name, rumbo):
    began = time.monotonic()
    try:
        CHECKS[name](rumbo)
    except (AssertionError, KeyError, OSError, ValueError) as error:
        print(f"FAILED {name}: {type(error).__name__}: {error}", flush=True)
        return False
    print(f"passed {name} ({time.monotonic() - began:.0f} s)", flush=True)
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", help=f"any of {', '.join(CHECKS)}; by default all")
    parser.add_argument(
        "--python", nargs="+", default=[sys.executable], help="the command that starts Python"
    )
    options = parser.parse_args()
    if unknown := set(options.checks) - set(CHECKS):
        parser.error(f"there is no check called {min(unknown)}")
    os.environ["RUMBO_CACHE"] = "cache"
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        results = [passes(name, Rumbo(options.python)) for name in options.checks or CHECKS]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
