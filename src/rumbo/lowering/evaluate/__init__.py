"""Evaluates the user's functions on kinds in place of values, which writes their code."""
