"""Exercises to do by hand, with their answer keys: fresh ones from a seed, or from a teacher's own problem."""

from rumbo.exercises.making import exercise, exercises
from rumbo.exercises.sheet import Exercise
from rumbo.exercises.writing.saving import save

__all__ = ["Exercise", "exercise", "exercises", "save"]
