"""Graphviz, which only DOT files and pictures need, and which some platforms lack."""

from typing import Any

from rumbo.core.errors import RumboError


class GraphvizMissing(RumboError):
    """pygraphviz is not installed, or a library that it needs is not."""


def import_pygraphviz(purpose: str) -> Any:
    """The module. `purpose` begins the error's sentence if it cannot be loaded."""
    try:
        import pygraphviz
    except ImportError as error:
        if isinstance(error, ModuleNotFoundError) and error.name == "pygraphviz":
            cause = "is not installed; `pip install pygraphviz` adds it"
        else:
            cause = f"is installed but cannot be loaded: {error}"
        raise GraphvizMissing(f"{purpose} needs Graphviz, and the package pygraphviz {cause}") from error
    return pygraphviz
