"""Job-shop scheduling, with a frozen dataclass for the state and another for the data."""

import random
from dataclasses import dataclass, replace

from rumbo import Problem


@dataclass(frozen=True)
class Task:
    machine: int
    duration: int


@dataclass(frozen=True)
class Schedule:
    done: tuple[int, ...]
    job_free: tuple[int, ...]
    machine_free: tuple[int, ...]

    @property
    def makespan(self):
        return max(self.machine_free)


def updated(values, index, value):
    return values[:index] + (value,) + values[index + 1 :]


class Shop:
    def __init__(self, jobs):
        self.jobs = jobs

    def edges(self, now):
        for j, tasks in enumerate(self.jobs):
            if now.done[j] < len(tasks):
                task = tasks[now.done[j]]
                end = max(now.job_free[j], now.machine_free[task.machine]) + task.duration
                after = replace(
                    now,
                    done=updated(now.done, j, now.done[j] + 1),
                    job_free=updated(now.job_free, j, end),
                    machine_free=updated(now.machine_free, task.machine, end),
                )
                yield after, after.makespan - now.makespan, j

    def finished(self, now):
        return all(done == len(tasks) for done, tasks in zip(now.done, self.jobs))

    def remaining(self, now):
        ends = (
            now.job_free[j] + sum(t.duration for t in tasks[now.done[j] :])
            for j, tasks in enumerate(self.jobs)
        )
        return max(0, max(ends) - now.makespan)


def build(large):
    rng, jobs, machines = random.Random(6), 6 if large else 3, 3
    shop = Shop(
        [[Task(m, rng.randint(1, 9)) for m in rng.sample(range(machines), machines)] for _ in range(jobs)]
    )
    start = Schedule((0,) * jobs, (0,) * jobs, (0,) * machines)
    return Problem(start=start, is_goal=shop.finished, edges=shop.edges, heuristic=shop.remaining)
