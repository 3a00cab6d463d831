"""Lowers the entries round after round, until the kinds have settled."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import NoReturn

from rumbo.core.errors import CompileError
from rumbo.core.system.collector import collector_paused
from rumbo.engine.parts import BUILDING
from rumbo.lowering.emit.unit import Fault, Unit
from rumbo.lowering.entries import Round, first_site
from rumbo.lowering.model.captured import Captured, Guesses, StartOver
from rumbo.lowering.model.kinds import Unrepresentable
from rumbo.lowering.model.links import follow_links
from rumbo.lowering.model.sites import Rounds, Site
from rumbo.lowering.model.written import WHOLE_FUNCTIONS
from rumbo.lowering.roles import Entry
from rumbo.lowering.writes import review

MAX_ROUNDS = 60
_ROUNDS_OF_SURVEY = 8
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
                if _leaves_links_out(guesses):
                    continue
                raise CompileError(
                    f"cannot compile a state that holds {error}", *first_site(entries)
                ) from None
            except RecursionError:
                if _leaves_links_out(guesses):
                    continue
                raise CompileError(
                    "cannot compile values that nest ever deeper; use flat tuples", *first_site(entries)
                ) from None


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
        review.widen(lowered.unit)
        if not rounds.stale:
            if any(
                "nest ever deeper" in each.message for each in lowered.unit.refusals
            ) and _leaves_links_out(guesses):
                raise StartOver
            if lowered.unit.refusals:
                _refuse(_surveyed(lowered), entries)
            if faults := [*review.refusals(lowered.unit), *_of_callbacks(lowered)]:
                raise _error([*guesses.in_python.values(), *faults])
            _require_current(lowered.unit)
            return lowered
        if len(captured.numbers) > followed:
            follow_links(captured)
            followed = len(captured.numbers)
    raise CompileError(
        "cannot compile states whose shape keeps changing; give each part of a state one shape",
        *first_site(entries),
    )


def _leaves_links_out(guesses: Guesses) -> bool:
    """States nest without end. Tells whether there is a link, such as that to a node's parent, still to leave out."""
    new = guesses.links - guesses.left_out
    guesses.left_out |= new
    guesses.boxed -= new
    return bool(new)


def _require_current(unit: Unit) -> None:
    """This calls the user's cached properties, which may count their calls."""
    if unit.captured.recomputed:
        saved = review.saved(unit)
        try:
            unit.captured.require_current(unit.captured.recomputed)
        finally:
            saved.restore()


def _of_callbacks(lowered: Round) -> Iterable[Fault]:
    if not lowered.unit.callbacks:
        return ()
    from rumbo.lowering.callbacks import choosing

    return choosing.refusals(lowered.unit, lowered.roles)


def _surveyed(failed: Round) -> Unit:
    """The unit, with the refusals that lie beyond those which stopped it."""
    first, rounds = failed.unit, failed.unit.site.rounds
    with suppress(Unrepresentable, RecursionError):
        for _ in range(_ROUNDS_OF_SURVEY):
            rounds.number += 1
            rounds.stale = False
            unit = Unit(first.site, first.captured)
            unit.is_survey = True
            Round(unit, failed.entries).lower()
            if first.captured.guesses.written.has_grown:
                review.widen(unit)
            if not rounds.stale:
                first.refusals += unit.refusals
                first.callers |= unit.callers
                break
    return first


def _refuse(unit: Unit, entries: Mapping[str, Entry]) -> NoReturn:
    """Start over if Python can run the functions that are refused."""
    guesses = unit.captured.guesses
    if WHOLE_FUNCTIONS in guesses.wide:
        from rumbo.lowering.callbacks import choosing

        if choosing.leave_to_python(unit, entries):
            raise StartOver
    raise _error([*guesses.in_python.values(), *unit.refusals])


def _error(faults: list[Fault]) -> CompileError:
    """One error for them all, with the first refusal on each line, in the order of each file's lines."""
    by_line: dict[tuple[str | None, int | None], Fault] = {}
    for fault in faults:
        by_line.setdefault((fault.file, fault.line), fault)
    files = list(dict.fromkeys(file for file, _ in by_line))
    in_order = sorted(by_line.values(), key=lambda fault: (files.index(fault.file), fault.line or 0))
    return CompileError.of_all([fault.error() for fault in in_order])


@contextmanager
def _deep_stack() -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _STACK_FRAMES))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
