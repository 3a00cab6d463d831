"""Times Rumbo beside its peers. Each entry runs in a fresh process, so that its peak memory is its own.

A topic is a module here with `jobs()`, which yields `Job`s. An entry is a function of no arguments that
does its own setting up and returns `timed(...)` or a `Timing`; it must be picklable, so use `partial`.

An entry whose name begins with "rumbo" is Rumbo's, and any other is a peer's. Each of Rumbo's is also set against the
fastest peer. An entry with "prepared" in its name did work on the map beforehand, and meets only others that did.
"""

import math
import multiprocessing
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

# The folder of public data and yardsticks. If none is named, this is a path under which no file exists.
IS_PUBLIC = bool(os.environ.get("RUMBO_BENCH_DATA"))
SHARED = Path(os.environ["RUMBO_BENCH_DATA"] if IS_PUBLIC else "no folder was named with --data")


@dataclass
class Timing:
    seconds: float
    answer: object = None  # compared with the first entry's, unless None
    work: int | None = None  # nodes or queries; if all entries give it, the ratio is of their rates
    peak: int | None = None  # bytes; by default what the process grew to


@dataclass
class Job:
    name: str
    entries: dict[str, Callable[[], Timing]]  # Rumbo first
    tolerance: float = 1e-9
    not_peers: tuple[str, ...] = ()  # entries that are there for scale, and do less than the job


def timed(action, repeat=1):
    """The best time of `action()`, which returns the answer, or (answer, work) in a `Counted`."""
    best = math.inf
    for _ in range(repeat):
        began = time.perf_counter()
        answer = action()
        best = min(best, time.perf_counter() - began)
    return Timing(best, *answer) if isinstance(answer, Counted) else Timing(best, answer)


class Counted(tuple):
    def __new__(cls, answer, work):
        return super().__new__(cls, (answer, work))


def command(*arguments, repeat=5):
    """An entry's body for a whole command, start-up included. "python" is this interpreter."""
    arguments = [sys.executable if word == "python" else str(word) for word in arguments]
    timing = timed(lambda: subprocess.run(arguments, check=True, capture_output=True) and None, repeat)
    timing.peak = peak_memory(resource.RUSAGE_CHILDREN)
    return timing


def peak_memory(who=resource.RUSAGE_SELF):
    return resource.getrusage(who).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _measure(entry):
    timing = entry()
    timing.peak = timing.peak or peak_memory()
    return timing


def _agree(a, b, tolerance):
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(_agree(x, y, tolerance) for x, y in zip(a, b, strict=True))
    if isinstance(a, float) or isinstance(b, float):
        return a == b or math.isclose(a, b, rel_tol=tolerance, abs_tol=tolerance)
    return a == b


def _ratio(ours, theirs):
    per_unit = ours.work / theirs.work if ours.work and theirs.work else 1
    return theirs.seconds / ours.seconds * per_unit


def against_fastest(timings):
    """For each of Rumbo's entries that has a peer: its name, the fastest such peer's name, and the ratio."""
    ours = [name for name in timings if name.lower().startswith("rumbo")]
    for name in ours:
        ratios = {
            peer: _ratio(timings[name], timing)
            for peer, timing in timings.items()
            if peer not in ours and ("prepared" in peer.split()) == ("prepared" in name.split())
        }
        if ratios:
            fastest = min(ratios, key=ratios.get)
            yield name, fastest, ratios[fastest]


def run(job):
    """Print the job's rows, and give whether no entry failed and all the answers agree."""
    print(f"\n{job.name}")
    first, went_well, timings = None, True, {}
    for name, entry in job.entries.items():
        try:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                timing = pool.submit(_measure, entry).result()
        except (ModuleNotFoundError, FileNotFoundError) as missing:
            print(f"  {name:34} skipped: {missing}")
            continue
        except Exception as error:  # One broken peer must not lose the rest of a long run.
            print(f"  {name:34} FAILED: {type(error).__name__}: {error}")
            went_well = False
            continue
        row = f"  {name:34} {timing.seconds:10.4f} s {timing.peak / 2**20:8.0f} MB"
        row += f" {timing.work:>14,} at {timing.work / timing.seconds:>13,.0f}/s" if timing.work else ""
        if first is None:
            first = timing
        else:
            row += f"   first is {_ratio(first, timing):.2f}× as fast"
            if None not in (first.answer, timing.answer) and not _agree(
                first.answer, timing.answer, job.tolerance
            ):
                row += f"   DISAGREES: {str(timing.answer)[:60]} against {str(first.answer)[:60]}"
                went_well = False
        if name not in job.not_peers:
            timings[name] = timing
        print(row, flush=True)
    if len(timings) > 2:
        for name, peer, ratio in against_fastest(timings):
            print(f"  => {name}: {ratio:.2f}× the fastest peer, {peer}", flush=True)
    return went_well
