"""Reading a data file, gzipped or not, within a size limit. Every failure is a FormatError."""

import os
import zlib
from os import PathLike

from rumbo.core.errors import FormatError, ProblemError, brief
from rumbo.files.endings import refuse_binary
from rumbo.files.expansion import SPARE_VALUES, Unpacking

FilePath = str | PathLike[str]

MAX_BYTES = 1 << 30
MAX_NUMBER = 1e290  # of the costs and estimates in a file, so that no sum of them overflows
_BLOCK = 1 << 20
_ENCODINGS = "Excel in Western Europe and the Americas writes cp1252, and its Unicode text is utf-16"


def read_bytes(path: FilePath, limit: int = MAX_BYTES, spare_values: int = SPARE_VALUES) -> bytes:
    """The file's content, unpacked if its name ends in .gz. `limit` counts unpacked bytes.

    `spare_values` is how many values a gzip file may unpack to, however small it is.
    """
    too_large = FormatError(f"the file holds more than {limit:,} bytes, which is the limit", path)
    packed = os.fspath(path).lower().endswith(".gz")
    if packed:
        import gzip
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


def decode(content: bytes, path: FilePath | None, encoding: str | None = None) -> str:
    """The content as text, without a byte order mark, and with every line ending in a plain newline.

    `encoding` is one of Python's codecs, and UTF-8 by default.
    """
    refuse_binary(content, path)
    try:
        text = content.decode(encoding or "utf-8").removeprefix("\ufeff")
    except (LookupError, TypeError):
        raise ProblemError(f"there is no encoding {brief(encoding)}; {_ENCODINGS}") from None
    except UnicodeError as error:
        raise not_text(content, getattr(error, "start", 0), path, encoding) from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def not_text(content: bytes, at: int, path: FilePath | None, encoding: str | None) -> FormatError:
    """The error for the byte at this place, which text in this encoding does not have."""
    line = content.count(b"\n", 0, at) + 1
    if b"\0\0\0\0" in content and not content.startswith(b"\xff\xfe"):
        return FormatError("this is binary data, in no format that Rumbo knows", path, line)
    message = f"the text is not {encoding or 'UTF-8'}. Name its encoding with --encoding (encoding=)"
    return FormatError(f"{message}; {_ENCODINGS}", path, line)


def read_text(
    path: FilePath, limit: int = MAX_BYTES, spare_values: int = SPARE_VALUES, encoding: str | None = None
) -> str:
    """The file's text, as `read_bytes` and `decode` give it. Split it at "\\n" to number its lines."""
    return decode(read_bytes(path, limit, spare_values), path, encoding)
