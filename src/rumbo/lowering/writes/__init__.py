"""Writes to captured objects: compiled code changes its own copy, which is written back when the search pauses."""
