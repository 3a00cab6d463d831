"""What a `Problem`, a `Game` and an `AndOr` have in common, for the tools that take any of them."""

from collections.abc import Callable
from typing import Any, ClassVar, Literal

from rumbo.core.text import label

Family = Literal["path", "game", "plan"]


class Searchable:
    family: ClassVar[Family]
    """Which kind of search solves it. A tool can ask this without importing the other two kinds."""

    show: Callable[[Any], str] | None = None

    @property
    def is_listed(self) -> bool:
        """Whether its moves are written out, and not made by a function, so that all can be drawn."""
        return False

    def name_of(self, state: Any) -> str:
        """The text that stands for a state in tables and pictures."""
        return label(state) if self.show is None else str(self.show(state))
