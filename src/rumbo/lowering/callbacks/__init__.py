"""Calls from compiled code back into Python: of a library's function, or of one that cannot be compiled."""
