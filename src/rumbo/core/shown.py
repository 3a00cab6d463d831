"""The one door from results and traces to rumbo.show, which loads only when something is displayed."""

from importlib import import_module


class Shown:
    def __format__(self, form: str) -> str:
        """`form` is "table", "compact", "markdown", "latex" or "csv"."""
        return str(import_module("rumbo.show").as_text(self, form)) if form else str(self)

    def _repr_html_(self) -> str:
        return str(import_module("rumbo.show").as_html(self))
