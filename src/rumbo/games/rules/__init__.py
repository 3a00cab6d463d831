"""A game as the loops see it, whether it comes from functions or from compiled code."""

from rumbo.games.rules.base import Purpose, Rules

__all__ = ["Purpose", "Rules"]
