"""`rumbo cache`."""

import os
from pathlib import Path
from typing import Annotated

from rumbo.cli.declare import Option
from rumbo.cli.output import say
from rumbo.core.cache import cache_folder, is_private, size_limit, stored_files
from rumbo.core.errors import FormatError

_TITLES = {"code": "machine code", "tiles": "pattern databases"}


def command(
    clear: Annotated[bool, Option("--clear", help="Delete the files that Rumbo wrote there.")] = False,
) -> int:
    """Show where machine code and pattern databases are kept and how much room they take, or delete them.

    Set RUMBO_CACHE to choose another folder.

    \b
    rumbo cache
    rumbo cache --clear
    """
    folder = cache_folder()
    if folder is None:
        say("There is no cache, because this user has no home folder. Set RUMBO_CACHE to name a folder.")
        return 0
    root = Path(folder).absolute()
    say(str(root))
    try:
        others = sorted(path.name for path in root.glob("*/") if stored_files(str(path)))
        sections = [root / name for name in dict.fromkeys([*_TITLES, *others])]
        for section in sections:
            say(_clear(section) if clear else _describe(section))
        _explain_if_unused(root, sections)
    except OSError as error:
        raise FormatError(error.strerror or str(error), error.filename) from None
    return 0


def _describe(section: Path) -> str:
    return f"{_summary(section)} of at most {size_limit(section.name) / 1e6:,.0f} MB"


def _clear(section: Path) -> str:
    summary = _summary(section)
    for path in stored_files(str(section)):
        Path(path).unlink(missing_ok=True)
    return f"{summary} deleted"


def _summary(section: Path) -> str:
    sizes = [status.st_size for status in stored_files(str(section)).values()]
    count = "1 file" if len(sizes) == 1 else f"{len(sizes):,} files"
    return f"  {_TITLES.get(section.name, section.name)}: {count}, {sum(sizes) / 1e6:,.1f} MB"


def _explain_if_unused(root: Path, sections: list[Path]) -> None:
    for folder in (root, *sections):
        if folder.exists() and not is_private(folder.stat()):
            say(f"{folder} is not used, because another user owns it or can write to it.")
            return
    nearest = next(folder for folder in (root, *root.parents) if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        say(f"Nothing more can be kept, because {nearest} is not a folder that this user can write to.")
