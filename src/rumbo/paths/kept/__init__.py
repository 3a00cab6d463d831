"""Searches that are built once and kept, for programs that make many small ones."""
