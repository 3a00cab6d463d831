"""Heuristics derived from a simpler problem, and ways to combine them."""

from rumbo.heuristics.combining import Heuristic, maximum
from rumbo.heuristics.patterns import PatternDatabase, pattern_database

__all__ = ["Heuristic", "PatternDatabase", "maximum", "pattern_database"]
