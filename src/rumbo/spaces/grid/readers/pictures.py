"""A map as a picture, with a pixel for each cell. Its pixels are shades of grey, or in a raster, costs."""

import io
import re
import warnings
from typing import Any

from rumbo.core.errors import FormatError, ProblemError, RumboError
from rumbo.files.expansion import MOST_BYTES_A_BYTE, SPARE_BYTES
from rumbo.files.text import FilePath, read_bytes
from rumbo.spaces.grid.limits import shape_fault
from rumbo.spaces.grid.readers.symbols import Legend
from rumbo.spaces.grid.terrain import Terrain

_FORMATS = ("PNG", "BMP", "GIF", "JPEG", "PPM", "TIFF")
_TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_FULL_RANGE = rb"(?:P[25](?:(?:\s|#.*)++\d++){2}(?:\s|#.*)++(?:255|65535)\s|Pf)"  # Pillow scales any other
_SAMPLE_FORMAT_TAG = 339
_GEOTIFF_TAGS = (33550, 33922, 34735, 42113)
_BAND = 1 << 20  # pixels
_SPARE_PIXEL_BYTES = 150 << 20  # the largest grid fits, in greys
_IS_LIGHT = bytes(level >= 128 for level in range(256))


def read_picture(path: FilePath, legend: Legend, layout: str | None) -> Terrain:
    """`layout` is "picture", "costs", or None to judge by the pixels."""
    from PIL import Image, ImageOps

    content = read_bytes(path, spare_values=SPARE_BYTES)  # its bytes are no text
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture: Any = Image.open(io.BytesIO(content), formats=_FORMATS)
        fault = shape_fault(picture.height, picture.width) or _expansion_fault(picture, len(content))
        if not fault and (layout == "costs" or (layout is None and _holds_costs(picture, path))):
            return _raster(picture, content, legend, path)
        if not fault and legend:
            raise ProblemError("a picture takes no legend: its dark pixels are the walls")
        if not fault:
            ImageOps.exif_transpose(picture, in_place=True)
            cells = _open_cells(picture, Image)
            return Terrain((picture.height, picture.width), cells, legend="dark pixels are walls")
    except RumboError:
        raise
    except Image.UnidentifiedImageError:
        if content.startswith(_TIFF_SIGNATURES) and layout != "picture":
            from rumbo.spaces.grid.readers.rasters import read_wide_tiff

            return read_wide_tiff(content, legend, path)
        fault = f"this is no picture in {', '.join(_FORMATS)}"
    except Image.DecompressionBombError as error:
        fault = f"the picture is past the limit on size: {error}"
    except (OSError, SyntaxError, ValueError, TypeError) as error:
        fault = f"the picture cannot be read: {error}"
    raise FormatError(fault, path)


def _holds_costs(picture: Any, path: FilePath) -> bool:
    """Whether the pixels are numbers rather than shades of grey.

    Floats and wide integers in a TIFF are. So are the pixels of a GeoTIFF, and greys that would all be walls.
    """
    is_wide = picture.mode.startswith("I")
    if picture.mode == "F":
        return True
    if picture.mode != "L" and not is_wide:
        return False
    levels = picture.convert("I") if is_wide else picture
    white = 65535 if is_wide else 255
    highest = levels.getextrema()[1]
    if 0 < highest <= white // 2:
        return True
    if picture.format != "TIFF" or highest == 0:
        return False
    few = levels.getcolors(2)
    if few is not None and {level for _, level in few} <= {0, white}:
        return False
    if is_wide or any(tag in picture.tag_v2 for tag in _GEOTIFF_TAGS):
        return True
    counts = picture.histogram()
    is_drawing = counts[0] and counts[white] and 2 * (counts[0] + counts[white]) > sum(counts)
    if not is_drawing:
        raise FormatError(
            "the greys may be costs, or a picture whose dark pixels are walls. "
            "Give --layout costs or --layout picture (layout=)",
            path,
        )
    return False


def _raster(picture: Any, content: bytes, legend: Legend, path: FilePath) -> Terrain:
    import numpy as np

    from rumbo.spaces.grid.readers.rasters import NO_DATA_TAG, from_raster, read_wide_tiff

    if picture.format == "PPM" and not re.match(_FULL_RANGE, content):
        raise FormatError(
            "the greys of this PGM are shares of its white, and no costs: give --layout picture", path
        )
    # Pillow swaps the bytes twice if it has to unpack big-endian numbers.
    if content.startswith(b"MM") and picture.mode != "L" and picture.info.get("compression") != "raw":
        return read_wide_tiff(content, legend, path)

    cells = np.asarray(picture)
    tags = getattr(picture, "tag_v2", {})
    # Pillow keeps unsigned 32-bit numbers in signed ones, and signed bytes in unsigned ones.
    is_signed = tags.get(_SAMPLE_FORMAT_TAG) == (2,)
    if tags and cells.dtype.kind in "iu" and cells.dtype.itemsize != 2:
        cells = cells.view(f"{'i' if is_signed else 'u'}{cells.dtype.itemsize}")
    terrain = from_raster(cells, tags.get(NO_DATA_TAG), legend, path)
    if getattr(picture, "is_animated", False):
        terrain.legend += ", from the first of several images"
    return terrain


def _expansion_fault(picture: Any, size: int) -> str | None:
    # Pillow keeps a pixel of any other mode in up to 4 bytes.
    unpacked = picture.height * picture.width * (1 if picture.mode in ("1", "L", "P") else 4)
    if unpacked <= _SPARE_PIXEL_BYTES + MOST_BYTES_A_BYTE * size:
        return None
    return (
        f"its {size:,} bytes unpack to {unpacked:,}, which is past the limit for so small a file. "
        "Save it in black and white, or in greys"
    )


def _open_cells(picture: Any, pillow: Any) -> bytearray:
    """A byte for each pixel that is 1 if it is open, inside a border of walls.

    A band of rows is converted at a time, since each conversion makes a copy.
    """
    from PIL import ImageOps

    width, height = picture.size
    cells = bytearray(width + 2)
    rows = max(1, _BAND // width)
    for top in range(0, height, rows):
        band = _grey(picture.crop((0, top, width, min(top + rows, height))), pillow)
        cells += ImageOps.expand(band, (1, 0), 0).tobytes().translate(_IS_LIGHT)
    cells += bytes(width + 2)
    return cells


def _grey(picture: Any, pillow: Any) -> Any:
    if picture.mode.startswith("I"):  # 16 bits, which `convert` would clip and not scale
        picture = picture.convert("I").point(lambda level: level / 256)
    if picture.has_transparency_data:
        picture = pillow.alpha_composite(pillow.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return picture.convert("L")
