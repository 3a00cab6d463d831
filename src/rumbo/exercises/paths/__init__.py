"""Exercises in searching for a path."""
