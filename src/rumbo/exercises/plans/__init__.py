"""Exercises in AO*."""
