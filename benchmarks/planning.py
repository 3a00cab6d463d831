"""Planning: whole processes on one core, with an empty cache, beside Fast Downward and pyperplan.

FAST_DOWNWARD and PYPERPLAN hold the commands that run the peers, and a peer without one is skipped.
`python -m benchmarks planning` has a few rows on made-up tasks. `python -m benchmarks.planning TABLE [TASK...]` gives
geometric means and the numbers of tasks solved, by default over the public tasks.
"""

import argparse
import os
import re
import shlex
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

from benchmarks.harness import SHARED, Job, Timing

GREEDY = ["-s", "greedy", "--heuristic", "ff"]
# For each row: Rumbo's options, and Fast Downward's search.
SAME_SEARCH = {
    "blind": (["--heuristic", "blind"], "astar(blind())"),
    "lmcut": (["--heuristic", "lmcut"], "astar(lmcut())"),
    "greedy": (GREEDY, "let(h, ff(), lazy_greedy([h], preferred=[h]))"),
}
LIBRARY = """import sys, rumbo, rumbo.spaces
print("cost", rumbo.search(rumbo.spaces.read_pddl(*sys.argv[1:])).cost)"""
WORTH_TIMING = 0.5  # seconds of the peer's

TOWERS = """(define (domain towers) (:predicates (on ?a ?b) (low ?a) (free ?a) (held ?a) (idle))
(:action lift :parameters (?a) :precondition (and (idle) (free ?a) (low ?a))
  :effect (and (held ?a) (not (idle)) (not (free ?a)) (not (low ?a))))
(:action lower :parameters (?a) :precondition (held ?a) :effect (and (not (held ?a)) (idle) (free ?a) (low ?a)))
(:action take :parameters (?a ?b) :precondition (and (idle) (free ?a) (on ?a ?b))
  :effect (and (held ?a) (free ?b) (not (idle)) (not (free ?a)) (not (on ?a ?b))))
(:action put :parameters (?a ?b) :precondition (and (held ?a) (free ?b))
  :effect (and (not (held ?a)) (not (free ?b)) (idle) (free ?a) (on ?a ?b))))"""


def towers(count):
    """Two towers, of the even and of the odd blocks, must become one in order."""
    names = [f"b{at}" for at in range(count)]
    start = [f"(on {upper} {lower})" for lower, upper in zip(names, names[2:], strict=False)]
    goal = [f"(on {upper} {lower})" for upper, lower in pairwise(names)]
    return (
        f"(define (problem merge) (:domain towers) (:objects {' '.join(names)})"
        f"(:init (idle) (low b0) (low b1) (free {names[-1]}) (free {names[-2]}) {' '.join(start)})"
        f"(:goal (and {' '.join(goal)})))"
    )


def process(words, seconds):
    """Run the command in a folder of its own. The answer is the plan's cost, or None if it found none in time."""
    with tempfile.TemporaryDirectory() as folder:
        one_core = None
        if hasattr(os, "sched_setaffinity"):
            one_core = partial(os.sched_setaffinity, 0, {max(os.sched_getaffinity(0))})
        began = time.perf_counter()
        with subprocess.Popen(
            words,
            cwd=folder,
            env={**os.environ, "RUMBO_CACHE": folder},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            preexec_fn=one_core,
        ) as child:
            timer = threading.Timer(seconds, os.killpg, [child.pid, signal.SIGKILL])
            timer.start()
            output = child.stdout.read()
            timer.cancel()
            usage = os.wait4(child.pid, 0)[2]
        took = time.perf_counter() - began
    cost = re.search(r"(?m)(?:^cost|moves?, cost|Plan cost:|Plan length:) (\d+)", _without_length(output))
    return Timing(
        took, cost and int(cost[1]), peak=usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    )


def _without_length(output):
    """Fast Downward prints a plan's length before its cost. pyperplan prints only the length, which is its cost."""
    return output.replace("Plan length:", "") if "Plan cost:" in output else output


def peer(variable):
    if variable not in os.environ:
        raise FileNotFoundError(f"set {variable} to its command")
    return shlex.split(os.environ[variable])


def files_of(task):
    return [str(task.with_name("domain.pddl")), str(task)]


def rumbo(options, task, seconds):
    return process([sys.executable, "-m", "rumbo", "solve", str(task), *options], seconds)


def library(task, seconds):
    return process([sys.executable, "-c", LIBRARY, *files_of(task)], seconds)


def downward(search, task, seconds):
    return process([*peer("FAST_DOWNWARD"), *files_of(task), "--search", search], seconds)


def pyperplan(task, seconds):
    return process([*peer("PYPERPLAN"), "-s", "astar", "-H", "lmcut", *files_of(task)], seconds)


def on_towers(count, solve):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "domain.pddl").write_text(TOWERS)
        Path(folder, "task.pddl").write_text(towers(count))
        return solve(Path(folder, "task.pddl"), 60)


def jobs():
    solvers = {
        "rumbo solve": partial(rumbo, []),
        "rumbo, library": library,
        "Fast Downward, blind": partial(downward, SAME_SEARCH["blind"][1]),
        "Fast Downward, LM-cut": partial(downward, SAME_SEARCH["lmcut"][1]),
        "pyperplan, LM-cut": pyperplan,
    }
    for count in (4, 8):
        entries = {name: partial(on_towers, count, solve) for name, solve in solvers.items()}
        yield Job(f"a cheapest plan for {count} blocks", entries)


def cell(timing):
    return (
        f"{timing.seconds:6.2f} s {timing.peak >> 20:4} MB"
        if timing.answer is not None
        else f"{'no plan':>16}"
    )


def summarise(name, pairs):
    """Each pair has Rumbo's timing and the peer's."""
    solved = [sum(timing.answer is not None for timing in side) for side in zip(*pairs, strict=True)]
    both = [pair for pair in pairs if None not in (pair[0].answer, pair[1].answer)]
    timed = [(ours, theirs) for ours, theirs in both if theirs.seconds > WORTH_TIMING]
    line = f"{name}: Rumbo solved {solved[0]} and the peer {solved[1]} of {len(pairs)}"
    if timed:
        speed = statistics.geometric_mean(theirs.seconds / ours.seconds for ours, theirs in timed)
        memory = statistics.geometric_mean(ours.peak / theirs.peak for ours, theirs in timed)
        line += f"; on {len(timed)} tasks, {speed:.2f}× as fast, in {memory:.2f}× the memory"
    if name != "greedy" and any(ours.answer != theirs.answer for ours, theirs in both):
        line += "; THE COSTS DISAGREE"
    print(line)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["optimal", "greedy", "pyperplan"])
    parser.add_argument("tasks", nargs="*", type=Path, help="each with its domain.pddl beside it")
    parser.add_argument("--seconds", type=float, default=30, help="for each run")
    given = parser.parse_intermixed_args()
    public = sorted(path for path in (SHARED / "data" / "pddl").glob("*/*.pddl") if path.stem != "domain")
    rows = {}
    for task in (path.resolve() for path in given.tasks or public):
        pairs = {}
        for name in {"optimal": ["blind", "lmcut"], "greedy": ["greedy"], "pyperplan": []}[given.table]:
            options, search = SAME_SEARCH[name]
            pairs[name] = rumbo(options, task, given.seconds), downward(search, task, given.seconds)
        if given.table == "optimal":
            better = min(
                (pair[1] for pair in pairs.values()), key=lambda one: (one.answer is None, one.seconds)
            )
            pairs["default"] = rumbo([], task, given.seconds), better
        elif given.table == "pyperplan":
            pairs["default, beside pyperplan"] = (
                rumbo([], task, given.seconds),
                pyperplan(task, given.seconds),
            )
        cells = (f"{name} {cell(ours)} against {cell(theirs)}" for name, (ours, theirs) in pairs.items())
        print(f"{task.parent.name[:14]:14} {task.stem[-12:]:12}", " | ".join(cells), flush=True)
        for name, pair in pairs.items():
            rows.setdefault(name, []).append(pair)
    for name, pairs in rows.items():
        summarise(name, pairs)


if __name__ == "__main__":
    main()
