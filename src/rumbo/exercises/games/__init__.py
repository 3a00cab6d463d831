"""Exercises in searching a game tree."""
