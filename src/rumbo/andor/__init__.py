"""AND/OR problems: choose one option, and solve all its subproblems."""

from rumbo.andor.planner import Planner, plan
from rumbo.andor.problem import AndOr
from rumbo.andor.result import PlanResult
from rumbo.andor.strategy import AOStar
from rumbo.andor.tree import Plan

__all__ = ["AOStar", "AndOr", "Plan", "PlanResult", "Planner", "plan"]
