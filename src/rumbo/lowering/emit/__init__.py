"""Writing low-level source: control flow, routines, checks and conversions."""
