"""What a strategy is: its stated properties, and how it builds its procedure."""

from dataclasses import dataclass, fields
from numbers import Real
from typing import Any, ClassVar

from rumbo.core.errors import ProblemError, brief
from rumbo.paths.run.procedure import Procedure
from rumbo.paths.run.setup import Setup


@dataclass(frozen=True)
class Properties:
    """In b, the branching; d, the depth of the solution; m, the greatest depth; C, the lowest cost."""

    complete: str
    """When it finds a path if there is one: "yes", "no", or the condition."""
    admissible: str
    """When that path is a cheapest: "yes", "no", or the condition."""
    time: str
    space: str


@dataclass(frozen=True)
class Strategy:
    """The base class of the strategies for paths. Each holds its parameters, and can serve many searches."""

    name: ClassVar[str] = ""
    """The short name."""
    takes_negative_costs: ClassVar[bool] = False
    """Whether it ends, with a true result, where a path may become cheaper as it grows."""
    uses_dominance: ClassVar[bool] = True
    """Whether it drops paths by their resources under prune="paths". If not, those are part of the key."""

    @property
    def prune(self) -> str:
        """The default under `search`."""
        return "paths"

    @property
    def properties(self) -> Properties:
        raise NotImplementedError

    def procedure(self, setup: Setup) -> Procedure:
        raise NotImplementedError

    def __str__(self) -> str:
        """As it is written on the command line."""
        changed = [
            f"{f.name}={getattr(self, f.name)}" for f in fields(self) if getattr(self, f.name) != f.default
        ]
        return ":".join([self.name, ",".join(changed)]).rstrip(":") if self.name else type(self).__name__

    def _require_number(self, name: str, least: float, whole: bool = False) -> None:
        value: Any = getattr(self, name)
        fits = (
            isinstance(value, Real) and not isinstance(value, bool) and least <= float(value) < float("inf")
        )
        if not fits or (whole and value != int(value)):
            kind = "a whole number" if whole else "a number"
            raise ProblemError(
                f"{type(self).__name__} needs {name} to be {kind}, {least} or more; not {brief(value)}"
            )
        if whole:
            object.__setattr__(self, name, int(value))

    def _require_choice(self, name: str, *choices: Any) -> None:
        if getattr(self, name) not in choices:
            listed = " or ".join(map(repr, choices))
            raise ProblemError(
                f"{type(self).__name__} needs {name} to be {listed}; not {brief(getattr(self, name))}"
            )

    def _require_heuristic(self, setup: Setup, otherwise: str) -> None:
        if not setup.space.informed:
            raise ProblemError(
                f"{self!r} goes by the heuristic, and the problem has none: give heuristic=, or {otherwise}"
            )
