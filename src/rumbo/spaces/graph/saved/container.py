"""A JSON header and named arrays of numbers in one file, under a version and a checksum."""

import json
import os
import struct
import sys
import zlib
from array import array
from pathlib import Path
from typing import Any, BinaryIO

from rumbo.core.errors import FormatError
from rumbo.core.system.files import replace_file
from rumbo.files.text import FilePath

MAGIC = b"\x89RUMBO\r\n"  # A transfer that changes line ends, or drops the top bit, spoils it.
VERSION = 1
_PREAMBLE = struct.Struct("<8sIIQ")  # the magic, the version, the checksum, and the header's length
_CHECKED_FROM = 16
_TYPECODES = {"i4": "i", "i8": "q", "f8": "d"}
_KINDS = {typecode: kind for kind, typecode in _TYPECODES.items()}

Arrays = dict[str, "array[Any]"]


def write_container(path: FilePath, header: dict[str, Any], arrays: Arrays) -> None:
    listing = [[name, _KINDS[numbers.typecode], len(numbers)] for name, numbers in arrays.items()]
    text = json.dumps({**header, "arrays": listing}, allow_nan=False, separators=(",", ":")).encode()
    chunks = [text, *(memoryview(_little_endian(numbers)) for numbers in arrays.values())]
    checksum = zlib.crc32(_PREAMBLE.pack(MAGIC, VERSION, 0, len(text))[_CHECKED_FROM:])
    for chunk in chunks:
        checksum = zlib.crc32(chunk, checksum)  # type: ignore[arg-type]
    try:
        replace_file(Path(path).resolve(), _PREAMBLE.pack(MAGIC, VERSION, checksum, len(text)), *chunks)  # type: ignore[arg-type]
    except OSError as error:
        raise FormatError(f"cannot write the file: {error.strerror}", path) from None


def read_container(path: FilePath) -> tuple[dict[str, Any], Arrays]:
    try:
        with open(path, "rb") as file:
            return _read(file, path)
    except OSError as error:
        raise FormatError(f"cannot read the file: {error.strerror}", path) from None


def damaged(why: str, path: FilePath) -> FormatError:
    return FormatError(f"the file is damaged: {why}. Make it again, with `rumbo prepare` or graph.save", path)


def _read(file: BinaryIO, path: FilePath) -> tuple[dict[str, Any], Arrays]:
    preamble = file.read(_PREAMBLE.size)
    if not preamble.startswith(MAGIC):
        raise FormatError("this is not a .rumbo file, or its beginning is damaged", path)
    if len(preamble) < _PREAMBLE.size:
        raise damaged("it is cut short", path)
    _, version, expected, header_size = _PREAMBLE.unpack(preamble)
    if version > VERSION:
        raise FormatError(
            f"the file has format version {version}, which is newer than this Rumbo reads ({VERSION}): upgrade Rumbo",
            path,
        )
    if version < 1:
        raise damaged("it has no version", path)
    size_left = os.fstat(file.fileno()).st_size - _PREAMBLE.size - header_size
    if size_left < 0:
        raise damaged("it is cut short", path)
    text = file.read(header_size)
    try:
        header = json.loads(text)
        listing = [
            (str(name), array(_TYPECODES[kind], [0]), range(count)) for name, kind, count in header["arrays"]
        ]
        size = sum(zero.itemsize * len(places) for _, zero, places in listing)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        raise damaged("its header cannot be read", path) from None
    if size != size_left:  # So no more is allocated than the file holds.
        raise damaged("it is cut short" if size > size_left else "it is longer than its header says", path)
    arrays, checksum = {}, zlib.crc32(text, zlib.crc32(preamble[_CHECKED_FROM:]))
    for name, zero, places in listing:
        numbers = zero * len(places)
        file.readinto(numbers)  # type: ignore[attr-defined]
        checksum = zlib.crc32(numbers, checksum)
        arrays[name] = _little_endian(numbers)
    if checksum != expected:
        raise damaged("its checksum does not match", path)
    return header, arrays


def _little_endian(numbers: "array[Any]") -> "array[Any]":
    if sys.byteorder == "big":
        numbers = numbers[:]
        numbers.byteswap()
    return numbers
