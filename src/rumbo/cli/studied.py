"""The problems and heuristics that `check`, `compare` and `estimate` are asked about."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rumbo.analysis.variants import require_paths, with_heuristic
from rumbo.cli.options import Target
from rumbo.cli.output import tell
from rumbo.cli.targets import Loaded, load
from rumbo.core.errors import ProblemError, brief
from rumbo.paths.problem import Problem


def load_problem(target: Target, tool: str, loaded: Loaded | None = None) -> Problem:
    """`loaded` is the target, if the caller has already loaded it."""
    loaded = loaded or load(replace(target, heuristic=None))
    require_paths(loaded.subject, tool)
    for note in loaded.notes:
        tell(note)
    if target.heuristic is None:
        return loaded.subject
    return with_heuristic(loaded.subject, find_heuristic(target, loaded.subject, target.heuristic))


def find_heuristic(target: Target, problem: Problem, name: str) -> Any:
    """A function or a mapping of the target's module, a name for tiles, or what build() makes of it."""
    file = target.name.rpartition(":")[0] or target.name
    module = (
        "__rumbo_target__" if file.lower().endswith(".py") else f"rumbo.examples.{file.replace('-', '_')}"
    )
    found = getattr(sys.modules.get(module), name, None)
    if callable(found) or isinstance(found, Mapping):
        return found
    if name == "none":
        return {}
    if problem.heuristic_names:
        return name
    try:
        return load(replace(target, heuristic=name)).subject
    except ProblemError as error:
        raise ProblemError(f"{target.name} has no heuristic {brief(name)} ({error})") from None
