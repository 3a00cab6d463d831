"""What a task finds where it runs."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

_making = threading.Lock()  # weaving and lowering are not made for threads, and gain nothing from them


@dataclass
class WorkerContext:
    shared: Any
    """The pool's data, which reaches each process once."""
    stopped: Callable[[], bool]
    """Whether the pool wants the task to end. A long task should ask every few milliseconds."""
    spares: list[Any]

    @contextmanager
    def kept(self, make: Callable[[Any], Any]) -> Iterator[Any]:
        """Lend this task the result of `make(shared)`. Later tasks reuse it, unless this one raises an exception."""
        try:
            tool = self.spares.pop()
        except IndexError:
            with _making:
                tool = make(self.shared)
        yield tool
        self.spares.append(tool)
