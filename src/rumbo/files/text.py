"""Reading a data file, gzipped or not, within a size limit. Every failure is a FormatError."""

import os
import zlib
from os import PathLike
from pathlib import Path

from rumbo.core.errors import FormatError
from rumbo.files.expansion import SPARE_VALUES, Unpacking

FilePath = str | PathLike[str]

MAX_BYTES = 1 << 30
MAX_NUMBER = 1e290  # of the costs and estimates in a file, so that no sum of them overflows
_BLOCK = 1 << 20


def format_suffix(path: FilePath) -> str:
    """The ending that tells a file's format, in lower case: ".gr" for "NY.GR.gz"."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def read_bytes(path: FilePath, limit: int = MAX_BYTES, spare_values: int = SPARE_VALUES) -> bytes:
    """The file's content, unpacked if its name ends in .gz. `limit` counts unpacked bytes.

    `spare_values` is how many values a gzip file may unpack to, however small it is.
    """
    import gzip

    too_large = FormatError(f"the file holds more than {limit:,} bytes, which is the limit", path)
    packed = os.fspath(path).lower().endswith(".gz")
    blocks: list[bytes] = []
    size = 0
    try:
        stored = os.path.getsize(path)
        if stored > limit:
            raise too_large
        unpacking = Unpacking(path, spare_values)
        with open(path, "rb") as raw, gzip.open(raw) if packed else raw as file:
            while block := file.read(_BLOCK if packed or blocks else stored + 1):
                blocks.append(block)
                size += len(block)
                if size > limit:
                    raise too_large
                if packed:
                    unpacking.add(block, raw.tell() if raw.seekable() else size)
    except EOFError:
        raise FormatError("the gzip file is cut short", path) from None
    except (OSError, zlib.error) as error:
        raise FormatError(
            f"cannot read the file: {getattr(error, 'strerror', None) or error}", path
        ) from error
    return b"".join(blocks)


def decode(content: bytes, path: FilePath) -> str:
    """UTF-8 content as text, without a byte order mark, and with every line ending in a plain newline."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FormatError("the text is not UTF-8: save the file as UTF-8", path, line) from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_text(path: FilePath, limit: int = MAX_BYTES, spare_values: int = SPARE_VALUES) -> str:
    """The file's text, as `read_bytes` and `decode` give it. Split it at "\\n" to number its lines."""
    return decode(read_bytes(path, limit, spare_values), path)
