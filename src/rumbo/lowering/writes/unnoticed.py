"""Calls of the user's functions that an interpreted search would not make: to size, to audit, and to tell a path."""

from collections.abc import Iterator
from contextlib import contextmanager

from rumbo.lowering.defaultdicts.adding import adding_no_keys
from rumbo.lowering.program import Program


@contextmanager
def unnoticed(program: Program) -> Iterator[None]:
    """Whatever the calls within this change is put back."""
    saved = program.saved() if program.writes else None
    try:
        with adding_no_keys(program):
            yield
    finally:
        if saved is not None:
            saved.restore()
