"""See a search: tables, pictures, and a page that replays it. All are drawn from results and their traces."""

from importlib import import_module
from typing import Any

_HOMES = {
    "tables": "Table",
    "display": "as_html as_text",
    "diagram": "Picture",
    "pictures": "picture",
    "page": "Page replay",
    "saving": "save",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
