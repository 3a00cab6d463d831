"""Planning tasks in PDDL: their `language`, their `grounding`, and `heuristics` that are derived from them."""

from rumbo.spaces.pddl.problem import read_pddl

__all__ = ["read_pddl"]
