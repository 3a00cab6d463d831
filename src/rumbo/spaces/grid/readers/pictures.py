"""A map as a picture, with a pixel for each cell."""

import io
import warnings
from typing import Any

from rumbo.core.errors import FormatError, ProblemError
from rumbo.files.expansion import MOST_BYTES_A_BYTE, SPARE_BYTES
from rumbo.files.text import FilePath, read_bytes
from rumbo.spaces.grid.limits import shape_fault
from rumbo.spaces.grid.readers.symbols import Legend
from rumbo.spaces.grid.terrain import Terrain

_FORMATS = ("PNG", "BMP", "GIF", "JPEG", "PPM", "TIFF")
_BAND = 1 << 20  # pixels
_SPARE_PIXEL_BYTES = 150 << 20  # the largest grid fits, in greys
_IS_LIGHT = bytes(level >= 128 for level in range(256))


def read_picture(path: FilePath, legend: Legend) -> Terrain:
    from PIL import Image, ImageOps

    if legend:
        raise ProblemError("a picture takes no legend: its dark pixels are the walls")
    content = read_bytes(path, spare_values=SPARE_BYTES)  # its bytes are no text
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture = Image.open(io.BytesIO(content), formats=_FORMATS)
        fault = shape_fault(picture.height, picture.width) or _expansion_fault(picture, len(content))
        if not fault:
            ImageOps.exif_transpose(picture, in_place=True)
            cells = _open_cells(picture, Image)
            return Terrain((picture.height, picture.width), cells, legend="dark pixels are walls")
    except Image.UnidentifiedImageError:
        fault = f"this is no picture in {', '.join(_FORMATS)}"
    except Image.DecompressionBombError as error:
        fault = f"the picture is past the limit on size: {error}"
    except (OSError, SyntaxError, ValueError) as error:
        fault = f"the picture cannot be read: {error}"
    raise FormatError(fault, path)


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
