"""Ctrl-C waits for the end of a slice, so that a search can go on afterwards."""

import signal
import threading
from typing import Any

_PATIENCE = 0.2  # seconds that a slow call of the user's may hold Ctrl-C up


class Interrupts:
    """Holds Ctrl-C back from `hold` to `release`, where Python's own handler is in place."""

    def __init__(self) -> None:
        self.pending = False
        self._holding = False
        self._timer: threading.Timer | None = None

    def hold(self) -> None:
        in_main_thread = threading.current_thread() is threading.main_thread()
        if in_main_thread and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            self._holding = True
            signal.signal(signal.SIGINT, self._handle)

    def release(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer.join()
        if self._holding:
            self._holding = False
            signal.signal(signal.SIGINT, signal.default_int_handler)

    def _handle(self, *_: Any) -> None:
        if self.pending:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            raise KeyboardInterrupt
        self.pending = True
        self._timer = threading.Timer(_PATIENCE, _interrupt_main_thread)
        self._timer.start()


def _interrupt_main_thread() -> None:
    if hasattr(signal, "pthread_kill"):  # which also wakes a sleeping call
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
    else:
        signal.raise_signal(signal.SIGINT)
