"""Writing files."""

import os
from pathlib import Path


def replace_file(path: Path, *chunks: bytes | memoryview) -> None:
    """Write the file whole or not at all."""
    draft = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with draft.open("xb") as file:
            file.writelines(chunks)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
