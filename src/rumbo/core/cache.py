"""Bytes kept on disk between runs. Whatever is missing, damaged or unwritable is made again.

A name is "section/file", and each section is a folder with a size limit of its own. The cache holds machine code,
so it is used only if nobody else could have written it. Reading is part of most runs, and so it imports little.
"""

import os
import stat
import sys
import zlib
from contextlib import suppress
from functools import cache

# The folder may hold other things too. Only files with this ending are ever counted or deleted.
_ENDING = ".rumbo-cache"
_CHECKSUM_BYTES = 4
# Pattern databases are large and slow to build, so a stream of small compiles must not push them out.
_SECTION_LIMITS = {"tiles": 1_000_000_000}
_USUAL_LIMIT = 100_000_000


def cache_folder() -> str | None:
    """Where the cache is, or None if it belongs in a home folder and this user has none."""
    chosen = os.environ.get("RUMBO_CACHE")
    folder = os.path.expanduser(chosen) if chosen else _default_folder()
    if folder is None or folder.startswith("~"):
        return None
    return folder


@cache
def _default_folder() -> str | None:
    import platformdirs

    try:
        return platformdirs.user_cache_dir("rumbo")
    except RuntimeError:
        return None


def recall(name: str) -> memoryview | None:
    """What `remember` stored under this name, or None if it is absent, damaged or not the user's own."""
    try:
        path = _trusted_path(name)
        with open(path, "rb", buffering=0) as file:
            if not is_private(os.fstat(file.fileno())):
                return None
            stored = memoryview(file.read())
    except OSError:
        return None
    content = stored[:-_CHECKSUM_BYTES]
    if stored[-_CHECKSUM_BYTES:] != _checksum(name, content):
        return None
    with suppress(OSError):
        os.utime(path)  # The time of modification stands for the last use, since many disks record no reads.
    return content


def is_stored(name: str) -> bool:
    """Whether `recall` is likely to succeed. The file is not read."""
    try:
        return is_private(os.stat(_trusted_path(name)))
    except OSError:
        return False


def remember(name: str, content: bytes | memoryview) -> None:
    """Store the content, if the cache can be written. The name must tell all that it depends on."""
    from pathlib import Path

    from rumbo.core.system.files import replace_file

    with suppress(OSError):
        path = Path(_trusted_path(name, create=True))
        replace_file(path, content, _checksum(name, content), mode=0o600)
        if len(content):  # An empty file is only a note, and is not worth a look at all the others.
            _drop_least_recently_used(str(path.parent), size_limit(path.parent.name))


def size_limit(section: str) -> int:
    """The most bytes that a section keeps."""
    return _SECTION_LIMITS.get(section, _USUAL_LIMIT)


def stored_files(section_folder: str) -> dict[str, os.stat_result]:
    """The path and status of each file that Rumbo wrote in this folder."""
    found = {}
    with suppress(OSError), os.scandir(section_folder) as entries:
        for entry in entries:
            if entry.name.endswith(_ENDING):
                with suppress(FileNotFoundError):  # Another process may have just dropped it.
                    found[entry.path] = entry.stat(follow_symlinks=False)
    return {path: status for path, status in found.items() if stat.S_ISREG(status.st_mode)}


def is_private(status: os.stat_result) -> bool:
    """Whether a file or folder belongs to this user, and nobody else can write to it."""
    if sys.platform == "win32":
        return True  # Windows reports no owner or mode here. Its access lists keep a user's profile private.
    if status.st_uid != os.geteuid() or status.st_mode & stat.S_IWOTH:
        return False
    return not status.st_mode & stat.S_IWGRP or _is_personal_group(status.st_gid)


def _is_personal_group(number: int) -> bool:
    """Whether the group is this user's alone.

    Many systems give each user a group of the same name, and let that group write to all new folders.
    """
    import grp
    import pwd

    try:
        group, user = grp.getgrgid(number), pwd.getpwuid(os.geteuid()).pw_name
    except KeyError:
        return False
    # Containers often put all of their users in root's group.
    return number != 0 and group.gr_name == user and set(group.gr_mem) <= {user}


def _trusted_path(name: str, create: bool = False) -> str:
    """The file for a name. Raises OSError unless the cache and the section are folders of the user's own."""
    root = cache_folder()
    if root is None:
        raise FileNotFoundError("there is no home folder")
    section, file = name.split("/")
    for folder in (root, os.path.join(root, section)):
        if create:
            os.makedirs(folder, mode=0o700, exist_ok=True)
        if not is_private(os.stat(folder)):
            raise PermissionError(f"others can write to {folder}")
    return os.path.join(root, section, file + _ENDING)


def _drop_least_recently_used(section_folder: str, limit: int) -> None:
    files = stored_files(section_folder)
    total = sum(status.st_size for status in files.values())
    for path in sorted(files, key=lambda path: files[path].st_mtime_ns):
        if total <= limit:
            return
        with suppress(OSError):  # It may be gone already, or on Windows be open in another process.
            os.remove(path)
        total -= files[path].st_size


def _checksum(name: str, content: bytes | memoryview) -> bytes:
    # The name counts too, so that a whole file under the wrong name is refused.
    return zlib.crc32(content, zlib.crc32(name.encode())).to_bytes(_CHECKSUM_BYTES)
