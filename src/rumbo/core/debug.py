"""Switches for work on Rumbo itself, given in RUMBO_DEBUG with commas between them. See CONTRIBUTING.md."""

import os

_GIVEN = os.environ.get("RUMBO_DEBUG", "").split(",")

CHECK_INDICES = "indices" in _GIVEN
"""Compiled columns raise IndexError, where they would otherwise read or write out of bounds."""
ONLY_QUICK = "quick" in _GIVEN
"""Quick machine code is never replaced by optimised code."""
ONLY_OPTIMISED = "optimised" in _GIVEN
"""Machine code is optimised from the start."""
