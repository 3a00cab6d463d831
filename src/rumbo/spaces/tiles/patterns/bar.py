"""The progress bar of a table being built."""

from time import perf_counter

from rumbo.core.progress import Bar
from rumbo.core.status import Stats


class BuildingBar(Bar):
    def __init__(self, states: int):
        super().__init__("building pattern databases, once")
        self.states, self.found, self.began = states, 0, perf_counter()
        self.drawn = 0.0

    def advance(self, found: int) -> None:
        self.found += found
        seconds = perf_counter() - self.began
        if seconds > self.drawn + 0.1:
            self.drawn = seconds
            if self._live is not None:
                self._live.update(self._task, total=self.states, completed=self.found)
            self(Stats(expanded=self.found, seconds=seconds))
