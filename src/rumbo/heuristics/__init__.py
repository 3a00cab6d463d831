"""Heuristics derived from a simpler problem, and ways to combine them."""

from rumbo.heuristics.combining import Heuristic, Maximum, Sum, maximum
from rumbo.heuristics.patterns import PatternDatabase, pattern_database

__all__ = ["Heuristic", "Maximum", "PatternDatabase", "Sum", "maximum", "pattern_database"]
