"""Two workers against one, and a simulation of many. Run `python -m benchmarks.parallel` for the latter."""

import heapq
import logging
import random
from contextlib import contextmanager
from functools import partial
from itertools import count
from unittest.mock import patch

from benchmarks import corpus
from benchmarks.harness import Job, timed
from benchmarks.inputs import boards, called, data_file, either
from benchmarks.paths import EASY_BOARD, plain
from rumbo import Problem, Search, search
from rumbo.parallel import search_many
from rumbo.spaces import read_graph, read_grid, read_scenarios, sliding_tiles

HARD = either((7, 14), (69, 76))  # of Korf's boards; seconds each under Manhattan distance
EASY = either((4, 8, 24, 25), (20, 22, 29, 60))
SIMULATED = either((7, 25), (69, 20))
TWENTY_TWO_MOVES = "4 8 0 3 1 6 2 5 9 13 10 7 12 14 15 11"
MINUTE = either((88,), (46,))


def korf(numbers, heuristic="manhattan"):
    known = boards("korf100")
    return [sliding_tiles(known[number][0], heuristic=heuristic) for number in numbers]


def split(numbers, **options):
    solve = partial(search, strategy="idastar", compile=True, **options)
    solve(korf([EASY_BOARD])[0])
    return timed(lambda: [solve(board).path for board in korf(numbers)])


def best_first(name, workers):
    """The clock includes setting the search up, and giving its memory back."""
    make, strategy = BEST_FIRST[name]
    problems = make()
    solve = partial(search, strategy=strategy, compile=True, workers=workers)
    solve(problems[0], max_expansions=200_000)
    return timed(lambda: [solve(problem).cost for problem in problems], repeat=2)


def as_functions(start):
    edges, is_goal, manhattan = plain()
    return [Problem(start=start, edges=edges, is_goal=is_goal, heuristic=manhattan)]


BEST_FIRST = {
    "A* on tiles, four boards": (lambda: korf(either((2, 4, 8, 25), (20, 22, 29, 60))), "astar"),
    "A* on the 15-puzzle as functions": (lambda: as_functions(boards("korf100")[either(2, 20)][0]), "astar"),
    "uniform cost on tiles": (lambda: [sliding_tiles(TWENTY_TWO_MOVES, heuristic="manhattan")], "ucs"),
    "A* on sokoban": (lambda: [corpus.build("sokoban", large=True)], "astar"),
    "A* on terrain": (lambda: [corpus.build("terrain", large=True)], "astar"),
}


@contextmanager
def cluster(workers):
    from distributed import Client, LocalCluster

    settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.ERROR}
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=workers, threads_per_worker=1, scheduler_kwargs=scheduler, **settings) as own,
        Client(own) as client,
    ):
        yield client.get_executor()


def split_on_dask(numbers):
    with cluster(2) as executor:
        return split(numbers, executor=executor)


def road_queries():
    graph, chance = read_graph(data_file("roads/NY.gr.gz")), random.Random(1)
    return [graph.problem(chance.randint(1, len(graph)), chance.randint(1, len(graph))) for _ in range(300)]


def grid_queries(name):
    grid = read_grid(data_file(f"grids/{name}"))
    return [grid.problem(one.start, one.goal) for one in read_scenarios(data_file(f"grids/{name}.scen"))]


def batch(make, workers):
    problems = make()
    search_many(problems[-20:], workers=workers)
    if workers == 1:
        return timed(lambda: [result.cost for result in list(map(search, problems))], repeat=2)
    return timed(lambda: [result.cost for result in search_many(problems, workers=workers)], repeat=2)


def jobs():
    korfs = called("Korf's boards")
    for numbers in (HARD, EASY):
        entries = {"two threads": partial(split, numbers, workers=2), "one thread": partial(split, numbers)}
        yield Job(f"IDA* on {korfs} {numbers}", entries)
    for name in BEST_FIRST:
        yield Job(
            name, {"two threads": partial(best_first, name, 2), "one thread": partial(best_first, name, 1)}
        )
    batches = {f"300 routes in {called('New York')}": road_queries}
    for name in ("random512-10-0.map", "Berlin_0_1024.map"):
        batches[f"the scenarios of {called(name)}"] = partial(grid_queries, name)
    for name, make in batches.items():
        yield Job(
            name, {"two threads": partial(batch, make, 2), "a loop over search": partial(batch, make, 1)}
        )
    yield Job(
        f"IDA* on {korfs} {MINUTE}",
        {"two Dask workers": partial(split_on_dask, MINUTE), "one thread": partial(split, MINUTE)},
    )


class SimulatedPool:
    """Runs each task at once, but lets it end when it would on a pool of `size` workers.

    The scheduler and the subtrees are the real ones. A task takes `step` seconds for each node generated, and
    `journey` more to travel each way; the scheduler spends `handling` on it, and can do nothing else meanwhile.
    """

    local = False
    journey, handling = 0.005, 0.002

    def __init__(self, size, step, recipe, workers, executor, spares):
        from rumbo.workers.worker_context import WorkerContext

        self.size, self.context = size, WorkerContext(recipe, lambda: False, spares)
        [walker] = spares
        walker.clock = lambda: walker.loop.generated * step
        self.now, self.idle_from, self.ends, self.serial = 0.0, [0.0] * size, [], count()

    busy = property(lambda self: len(self.ends))
    free = property(lambda self: 2 * self.size - self.busy)

    def clock(self):
        return self.now

    def start(self, tag, function, *arguments):
        self.now += self.handling
        outcome = function(self.context, *arguments)
        done = max(self.now + self.journey, self.idle_from[0]) + outcome.seconds
        heapq.heapreplace(self.idle_from, done)
        heapq.heappush(self.ends, (done + self.journey, next(self.serial), tag, outcome))

    def collect(self, timeout):
        when, _, *ended = heapq.heappop(self.ends)
        self.now = max(self.now, when)
        return ended

    def hurry(self):
        pass

    def close(self):
        self.ends = []
        return []


def simulate(board, workers, seconds):
    """The efficiency of so many workers, were the search to take one worker so many seconds."""
    alone = search(board, "idastar", compile=True)
    with patch(
        "rumbo.paths.depth_first.split.procedure.WorkerPool",
        partial(SimulatedPool, workers, seconds / alone.stats.generated),
    ):
        split = Search(board, "idastar", compile=True, workers=2)
    assert split.run().path == alone.path
    return seconds / workers / split.procedure.scheduler.worker_pool.now


if __name__ == "__main__":
    for workers, minutes in ((64, 10), (64, 60), (1024, 600)):
        figures = [f"{simulate(board, workers, 60 * minutes):.0%}" for board in korf(SIMULATED)]
        print(
            f"simulated: {workers} workers, {minutes} minutes of work, boards {SIMULATED}:",
            *figures,
            flush=True,
        )
