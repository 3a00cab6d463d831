"""The heavy libraries that only some files need."""

from importlib import import_module
from typing import Any

from rumbo.core.errors import FormatError
from rumbo.files.text import FilePath


def import_extra(module: str, extra: str, path: FilePath) -> Any:
    """The module, or an error that names the extra of Rumbo that installs it."""
    try:
        return import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise FormatError(
            f"reading this file needs Rumbo's `{extra}` extra, rumbo[{extra}]: pip install {package} ({error})",
            path,
        ) from None
