"""The files and modules that a batch reads, so that it resumes only while all of them are unchanged."""

import hashlib
import os
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import source_from_cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from rumbo import core
from rumbo.core.cache import cache_folder

Digests = Mapping[str, str | None]  # None stands for a file that the batch wrote itself

_INSTALLED = ("site-packages", "dist-packages")
_RUMBO = Path(core.__file__).parents[1]
_STANDARD_LIBRARY = Path(os.__file__).parent
_DEVICES = (Path("/proc"), Path("/sys"), Path("/dev"))
_LARGEST_HASHED = 1 << 20  # bytes; a larger file of an installed package is known by its size
_LONGEST_NAME = 255
_ABSENT, _UNSTEADY = "absent", "changed while it was read"


@dataclass
class _Use:
    how: str
    """One of "read", "written", "installed", and "named" for a file whose name stands in the user's code."""
    stamp: tuple[int, int] | None


class Inputs:
    """From its making until the process ends, this notes what Python opens, in any thread.

    Libraries written in C open files without telling Python, and so do the workers of a cluster. For their
    sake a file also counts if the user's code holds its name.
    """

    def __init__(self) -> None:
        self._uses: dict[Path, _Use] = {}
        self._news: list[Path] = []
        self._skipped: set[Path] = set()
        self._home = Path.cwd()
        self._ignored: tuple[Path, ...] = (_RUMBO, _STANDARD_LIBRARY, *_DEVICES)
        if (cache := cache_folder()) is not None:
            self._ignored += (Path(os.path.abspath(cache)),)
        self._thread = threading.local()
        sys.addaudithook(self._hear)

    def belong_to(self, source: Path, *others: Path) -> None:
        """Leave out these files, which are the batch's own. Files beside `source` may move along with it."""
        self._skipped = {Path(os.path.abspath(path)) for path in (source, *others)}
        self._home = Path(os.path.abspath(source)).parent

    def news(self) -> Digests:
        """The digests of the files met since the last call."""
        found: dict[str, str | None] = {}
        while self._news:
            path = self._news.pop(0)
            if path in self._skipped:
                continue
            use = self._uses[path]
            if use.how == "written":
                found[self._name(path)] = None
            else:
                digest = self._digest(path)
                steady = use.how == "installed" or _stamp(path) == use.stamp
                found[self._name(path)] = digest if steady else _UNSTEADY
        return found

    def change_since(self, recorded: Digests | None, output: Path) -> str | None:
        """Why the results in `output` may no longer hold, or None if they do.

        `recorded` is None for output of release 0.1.0, which has no digests.
        """
        for name, digest in (recorded or {}).items():
            if digest is not None and self._digest(self._home / name) != digest:
                return f"{name} has changed since these results were written"
        for path, use in list(self._uses.items()):
            name = self._name(path)
            if path in self._skipped or use.stamp is None or use.how in ("written", "installed"):
                continue
            if recorded is not None:
                if use.how == "named" or recorded.get(name) is not None:
                    continue
                if name not in recorded:
                    return f"{name} is read now, and was not when these results were written"
            if use.stamp[0] > output.stat().st_mtime_ns:  # with no digest, only the dates can tell
                return f"{name} is newer than these results (if it has not changed, touch {output.name})"
        return None

    def _name(self, path: Path) -> str:
        return (path.relative_to(self._home) if path.is_relative_to(self._home) else path).as_posix()

    def _digest(self, path: Path) -> str:
        self._thread.deaf = True
        try:
            return _digest_of_package(path) if path.is_dir() else _digest_of_file(path)
        except OSError:
            return _ABSENT
        finally:
            self._thread.deaf = False

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "import", "sqlite3.connect", "exec") or getattr(self._thread, "deaf", False):
            return
        # Whatever this raised would come out of the user's own call, in place of its own error.
        with suppress(OSError, ValueError, TypeError):
            if event == "open":
                writes = arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL)
                self._note(arguments[0], "written" if writes else "read")
            elif event == "import" and arguments[1] is not None:  # an extension module
                self._note(arguments[1], "read")
            elif event == "sqlite3.connect":
                self._note(arguments[0], "read")
            elif event == "exec" and self._is_users(code := arguments[0]):
                for text in _texts_in(code):
                    for place in (text, Path(code.co_filename).parent / text):
                        if os.path.isfile(place):
                            self._note(place, "named")

    def _note(self, given: Any, how: str) -> None:
        path = Path(os.path.abspath(os.fsdecode(given)))
        if path.parent.name == "__pycache__":
            if how == "written":
                return
            path = Path(source_from_cache(str(path)))
        if path.is_relative_to(_RUMBO):
            return
        if package := _installed_package(path):
            if package in self._uses or not self._called_by_user():
                return
            path, how = package, "installed"
        elif any(map(path.is_relative_to, self._ignored)) or (path.exists() and not path.is_file()):
            return
        known = self._uses.get(path)
        if known is None or (how == "written" and known.how != how and _may_be_output(known)):
            self._uses[path] = _Use(how, _stamp(path))
            self._news.append(path)
        elif known.how == "named":
            known.how = how

    def _is_users(self, code: Any) -> bool:
        if not isinstance(code, CodeType) or code.co_filename.startswith("<"):
            return False
        path = Path(code.co_filename)
        return not (_installed_package(path) or any(map(path.is_relative_to, self._ignored)))

    def _called_by_user(self) -> bool:
        """Whether the user's code, and not Rumbo's, is opening the file.

        The packages that Rumbo imports for itself decide no answer, so they may be upgraded between runs.
        """
        frame: FrameType | None = sys._getframe()
        while frame is not None:
            file = frame.f_code.co_filename
            if file != __file__ and Path(file).is_relative_to(_RUMBO):
                return False
            if self._is_users(frame.f_code):
                return True
            frame = frame.f_back
        return False


def _may_be_output(use: _Use) -> bool:
    """Whether nothing was read from the file. It was only named, or it did not exist, as with a new cache."""
    return use.how == "named" or use.stamp is None


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _texts_in(code: CodeType | tuple[Any, ...]) -> Iterator[str]:
    """The constants that could be the name of a file with an ending."""
    for constant in code.co_consts if isinstance(code, CodeType) else code:
        if isinstance(constant, CodeType | tuple):
            yield from _texts_in(constant)
        elif isinstance(constant, str) and "." in constant and len(constant) <= _LONGEST_NAME:
            yield constant


def _installed_package(path: Path) -> Path | None:
    return next((one for one in (path, *path.parents) if one.parent.name in _INSTALLED), None)


def _digest_of_file(path: Path) -> str:
    if not path.is_file():  # a pipe must not be read
        return _ABSENT
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _digest_of_package(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.parent.name != "__pycache__":
            size = path.stat().st_size
            content = _digest_of_file(path) if size <= _LARGEST_HASHED else size
            digest.update(ascii((path.relative_to(folder).as_posix(), content)).encode())
    return digest.hexdigest()[:16]
