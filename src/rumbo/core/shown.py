"""How results and traces display themselves, without importing the package that draws them."""

from collections.abc import Callable
from types import ModuleType


class Shown:
    family: str | None = None
    """The kind of search that it is the result or the trace of: "path", "game" or "plan"."""
    load_display: Callable[[], ModuleType]
    """Gives the module with `as_text` and `as_html`. It lies above this one, so `rumbo` itself sets this."""

    def __format__(self, form: str) -> str:
        """`form` is "table", "compact", "markdown", "latex" or "csv"."""
        return str(Shown.load_display().as_text(self, form)) if form else str(self)

    def _repr_html_(self) -> str:
        return str(Shown.load_display().as_html(self))


def family_of(thing: object) -> str | None:
    """The kind of search that this is the result or the trace of, or None if it is anything else."""
    return thing.family if isinstance(thing, Shown) else None
