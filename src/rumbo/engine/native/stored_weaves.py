"""Keeps woven kernels on disk. Weaving one takes longer than many a compiled search does."""

import hashlib
import marshal
import os
import sys
from collections.abc import Callable, Hashable
from typing import Any

from rumbo.core import debug
from rumbo.core.cache import recall, remember
from rumbo.engine.parts import LOADED_AT, Part

_PACKAGE = os.path.dirname(sys.modules["rumbo"].__file__ or "") + os.sep


def stored_or_woven(method: Any, parts: list[Part], shape: Hashable, weave: Callable[[], Any]) -> Any:
    """What `weave` gives, which `marshal` must be able to write.

    The weaver may read a constant of any module. So a stored weave holds only while none of the files of Rumbo's
    that were loaded then has changed, and parts that are defined elsewhere are always woven anew.
    """
    if debug.CHECK_INDICES or not all(_is_ours(type(part)) for part in parts):
        return weave()
    key = sys.version, sys.platform, _PACKAGE, method.__qualname__, shape
    name = f"code/{hashlib.blake2b(repr(key).encode(), digest_size=16).hexdigest()}-woven"
    if (stored := recall(name)) is not None:
        files, stamps, woven = marshal.loads(stored)
        if _stamps(files) == stamps:
            return woven
    woven = weave()
    files = [file for module in list(sys.modules.values()) if (file := _file_of(module)).startswith(_PACKAGE)]
    if (stamps := _stamps(files)) is not None:
        remember(name, marshal.dumps((files, stamps, woven)))
    return woven


def _file_of(module: Any) -> str:
    return vars(module).get("__file__") or "" if type(module) is type(sys) else ""


def _is_ours(cls: type) -> bool:
    return _file_of(sys.modules.get(cls.__module__)).startswith(_PACKAGE)


def _stamps(files: list[str]) -> list[tuple[int, int, int]] | None:
    """None if a file has gone, or has changed since this process began to load them."""
    try:
        stamps = [(each.st_size, each.st_mtime_ns, each.st_ctime_ns) for each in map(os.stat, files)]
    except OSError:
        return None
    return stamps if all(max(stamp[1:]) < LOADED_AT for stamp in stamps) else None
