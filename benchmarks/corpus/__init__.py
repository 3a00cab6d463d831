"""Problems in the styles that people write them in. Each module has `build(large)`, which gives a Problem."""

import importlib
import pkgutil

NAMES = [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]


def build(name, large=False):
    return importlib.import_module(f"{__name__}.{name}").build(large)
