"""Time whole scripts on the clock, each in a new process. Linux only, and the machine should be idle.

A ratio above 1 means faster than the baseline. The columns are:
  hand         the program's functions in a deque or heapq loop, which is the baseline
  cold         the same functions through Rumbo, with no options and an empty cache
  warm         the same, with the cache that earlier runs left
  one-core     as cold, on one core
  interpreted  with compile=False, which is the baseline of programs that cannot be compiled
  pypy         the hand-written loop on PyPy, if pypy3 is on the PATH
"""

import argparse
import compileall
import contextlib
import ctypes
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
PROGRAMS = [
    "jugs",
    "padlock",
    "racetrack",
    "cave",
    "errands",
    "workshop",
    "road_trip",
    "night_watch",
    "ricochet",
    "shunting",
    "forklifts",
    "electric_car",
]
NOT_COMPILABLE = ["hashed_doors", "rewriting"]
WAYS = {
    "hand": "hand",
    "cold": "rumbo",
    "warm": "rumbo",
    "one-core": "rumbo",
    "interpreted": "interpreted",
    "pypy": "hand",
}
SECONDS_OF_REPEATS = 2.5
PR_SET_CHILD_SUBREAPER = 36


class Run(NamedTuple):
    seconds: float
    megabytes: float
    costs: str


def run_once(program, column, cache):
    python = "pypy3" if column == "pypy" else sys.executable
    environment = {**os.environ, "RUMBO_CACHE": cache, "RUMBO_DEBUG": ""}
    pin = partial(os.sched_setaffinity, 0, [max(os.sched_getaffinity(0))]) if column == "one-core" else None
    arguments = [python, HERE / "solve.py", WAYS[column], program]
    began = time.perf_counter()
    with subprocess.Popen(
        arguments, stdout=subprocess.PIPE, text=True, env=environment, preexec_fn=pin
    ) as child:
        costs = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
    wait_for_orphans()
    if status:
        sys.exit(f"{program} failed in the column {column}")
    return Run(seconds, usage.ru_maxrss / 1024, costs)


def adopt_orphans():
    """Rumbo's optimiser outlives the script that starts it. Become its parent then, so as to wait for it."""
    if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        sys.exit("cannot wait for background processes on this system")


def wait_for_orphans():
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()


def measure(program, column, repeats):
    """The median run. Without a number of repeats, a short run is repeated up to five times."""
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        if column == "warm":
            run_once(program, column, folder)
        while len(runs) < (repeats or 5):
            cache = folder if column == "warm" else tempfile.mkdtemp(dir=folder)
            runs.append(run_once(program, column, cache))
            if not repeats and sum(run.seconds for run in runs) > SECONDS_OF_REPEATS:
                break
    if len({run.costs for run in runs}) > 1:
        sys.exit(f"{program} gave different costs from run to run in the column {column}")
    return sorted(runs)[len(runs) // 2]


def print_table(programs, baseline, columns, repeats):
    """Gives whether the costs agree in every row."""
    columns = [baseline, *(column for column in columns if column != baseline)]
    print(f"\n{'against ' + baseline:20}" + "".join(f"{column:>25}" for column in columns))
    ratios, agreed = {column: [] for column in columns}, True
    for program in programs:
        print(f"{program:20}", end="", flush=True)
        runs = {}
        for column in columns:
            run = runs[column] = measure(program, column, repeats)
            ratios[column].append(runs[baseline].seconds / run.seconds)
            print(
                f"{run.seconds:8.2f} s{ratios[column][-1]:6.2f}×{run.megabytes:5.0f} MB", end="", flush=True
            )
        wrong = [column for column in columns if runs[column].costs != runs[baseline].costs]
        print(f"  COSTS DIFFER: {', '.join(wrong)}" if wrong else "")
        agreed = agreed and not wrong
    for name, summary in ("geometric mean", statistics.geometric_mean), ("minimum", min):
        print(f"{name:20}" + "".join(f"{summary(ratios[column]):16.2f}×{'':8}" for column in columns))
    return agreed


def main():
    parser = argparse.ArgumentParser(
        "python -m benchmarks.scripts", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    everything = PROGRAMS + NOT_COMPILABLE
    parser.add_argument(
        "-p",
        "--programs",
        nargs="+",
        choices=everything,
        default=everything,
        metavar="NAME",
        help="%(choices)s",
    )
    parser.add_argument("-c", "--columns", nargs="+", choices=WAYS, default=list(WAYS), metavar="COLUMN")
    parser.add_argument("-r", "--repeats", type=int, help="by default 5, or fewer once they have taken 2.5 s")
    options = parser.parse_args()
    columns = [column for column in options.columns if column != "pypy" or shutil.which("pypy3")]
    adopt_orphans()
    for folder in HERE, *find_spec("rumbo").submodule_search_locations:
        compileall.compile_dir(folder, quiet=1)  # An installed package has its bytecode.
    agreed = True
    if programs := [program for program in options.programs if program in PROGRAMS]:
        agreed &= print_table(programs, "hand", columns, options.repeats)
    if programs := [program for program in options.programs if program in NOT_COMPILABLE]:
        columns = [column for column in columns if column != "pypy"]
        agreed &= print_table(programs, "interpreted", columns, options.repeats)
    sys.exit(not agreed)


if __name__ == "__main__":
    main()
