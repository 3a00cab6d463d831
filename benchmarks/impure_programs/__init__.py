"""Searches whose functions write to captured objects, or call a library.

Each module has `build(large)`. It gives the arguments of a Problem, on new objects, and a function that sums up what
the search has written to those.
"""

import importlib
import pkgutil

NAMES = [module.name for module in pkgutil.iter_modules(__path__)]


def build(name, large=False):
    return importlib.import_module(f"{__name__}.{name}").build(large)
