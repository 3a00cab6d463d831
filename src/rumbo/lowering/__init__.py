"""From a user's ordinary Python to low-level source. docs/compiling.md tells how it works."""

from rumbo.lowering.program import Program
from rumbo.lowering.roles import Entry, Number, Packed, Rows

__all__ = ["Entry", "Number", "Packed", "Program", "Rows"]
