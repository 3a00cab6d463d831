"""Captured defaultdicts: compiled code notes the keys that it misses, and Python adds them afterwards."""
