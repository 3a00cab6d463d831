"""Lowers the entries round after round, until the kinds have settled."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module

from rumbo.core.errors import CompileError
from rumbo.core.system.collector import collector_paused
from rumbo.engine.parts import BUILDING
from rumbo.lowering.emit.unit import Unit
from rumbo.lowering.entries import Round
from rumbo.lowering.model.captured import Captured, Guesses, StartOver
from rumbo.lowering.model.kinds import Unrepresentable
from rumbo.lowering.model.links import follow_links
from rumbo.lowering.model.sites import Rounds, Site
from rumbo.lowering.roles import Entry

MAX_ROUNDS = 60
_STACK_FRAMES = 20_000  # the consumer of a generator is lowered inside it, so the stack gets deep


def infer(entries: Mapping[str, Entry], wide: Iterable[str]) -> Round:
    guesses = Guesses(wide)
    if "numpy" in sys.modules:
        for name in ("making", "rearranging", "elementwise", "reductions", "products"):
            import_module(f"rumbo.lowering.arrays.{name}")
    with BUILDING, _deep_stack(), collector_paused():
        while True:
            try:
                return _settle(entries, guesses)
            except StartOver:
                pass
            except Unrepresentable as error:
                raise CompileError(f"cannot compile a state that holds {error}") from None
            except RecursionError:
                raise CompileError("cannot compile values that nest ever deeper; use flat tuples") from None


def _settle(entries: Mapping[str, Entry], guesses: Guesses) -> Round:
    rounds = Rounds()
    site = Site(rounds)
    captured = Captured(site["captured"], guesses)
    followed = 0  # how many members there were when their links were last followed
    while rounds.number < MAX_ROUNDS:
        rounds.number += 1
        rounds.stale = False
        lowered = Round(Unit(site, captured), entries)
        lowered.lower()
        if not rounds.stale:
            if lowered.unit.refusals:
                raise lowered.unit.refusals[0].error()
            captured.require_current(captured.recomputed)
            return lowered
        if len(captured.numbers) > followed:
            follow_links(captured)
            followed = len(captured.numbers)
    raise CompileError(
        "cannot compile states whose shape keeps changing; give each part of a state one shape"
    )


@contextmanager
def _deep_stack() -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _STACK_FRAMES))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
