"""Writing files."""

import os
from functools import partial
from pathlib import Path


def replace_file(path: Path, *chunks: bytes | memoryview, mode: int = 0o666) -> None:
    """Write the file whole or not at all. `mode` gives its permissions, before the umask."""
    # The draft keeps the file's ending, by which the cache knows one that a killed process left behind.
    draft = path.with_name(f".{os.urandom(8).hex()}.part{path.suffix}")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            file.writelines(chunks)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
