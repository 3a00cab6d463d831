"""State-space search: describe a problem with a few ordinary functions, and any strategy solves it."""

import lazy_loader

from rumbo import stored  # noqa: F401 - lets the pickles of earlier releases load
from rumbo.core.shown import Shown as _Shown

# The names are in __init__.pyi. Each loads its module on first use, so that importing costs next to nothing.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

_Shown.load_display = lambda: __getattr__("show")
