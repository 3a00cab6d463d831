"""Bytes kept on disk between runs. Whatever is missing, damaged or unwritable is made again."""

import os
import zlib
from contextlib import suppress
from pathlib import Path

from rumbo.core.files import replace_file

_CHECKSUM_BYTES = 4


def cache_folder() -> Path:
    if chosen := os.environ.get("RUMBO_CACHE"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("rumbo")


def recall(name: str) -> memoryview | None:
    """What `remember` stored under this name, or None if it is absent or damaged."""
    try:
        stored = memoryview((cache_folder() / name).read_bytes())
    except OSError:
        return None
    content = stored[:-_CHECKSUM_BYTES]
    return content if stored[-_CHECKSUM_BYTES:] == _checksum(name, content) else None


def remember(name: str, content: bytes | memoryview) -> None:
    """Store the content, if the cache can be written. The name must tell all that it depends on."""
    path = cache_folder() / name
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        replace_file(path, content, _checksum(name, content))


def _checksum(name: str, content: bytes | memoryview) -> bytes:
    # The name counts too, so that a whole file under the wrong name is refused.
    return zlib.crc32(content, zlib.crc32(name.encode())).to_bytes(_CHECKSUM_BYTES)
