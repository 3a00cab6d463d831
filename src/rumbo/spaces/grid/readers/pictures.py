"""A map as a picture, with a pixel for each cell."""

import io
import warnings
from typing import Any

from rumbo.core.errors import FormatError, ProblemError
from rumbo.spaces.grid.limits import shape_fault
from rumbo.spaces.grid.readers.symbols import Legend
from rumbo.spaces.grid.terrain import Terrain
from rumbo.spaces.text import FilePath, read_bytes

_FORMATS = ("PNG", "BMP", "GIF", "JPEG", "PPM", "TIFF")
_IS_LIGHT = bytes(level >= 128 for level in range(256))


def read_picture(path: FilePath, legend: Legend) -> Terrain:
    from PIL import Image, ImageOps

    if legend:
        raise ProblemError("a picture takes no legend: its dark pixels are the walls")
    content = read_bytes(path)
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture = Image.open(io.BytesIO(content), formats=_FORMATS)
        fault = shape_fault(picture.height, picture.width)
        grey = None if fault else _grey(ImageOps.exif_transpose(picture), Image)
    except Image.UnidentifiedImageError:
        fault = f"this is no picture in {', '.join(_FORMATS)}"
    except Image.DecompressionBombError as error:
        fault = f"the picture is past the limit on size: {error}"
    except (OSError, SyntaxError, ValueError) as error:
        fault = f"the picture cannot be read: {error}"
    if fault or grey is None:
        raise FormatError(str(fault), path)
    levels = ImageOps.expand(grey, 1, 0).tobytes()
    return Terrain(
        (grey.height, grey.width), bytearray(levels.translate(_IS_LIGHT)), legend="dark pixels are walls"
    )


def _grey(picture: Any, pillow: Any) -> Any:
    if picture.mode.startswith("I"):  # 16 bits, which `convert` would clip and not scale
        picture = picture.convert("I").point(lambda level: level / 256)
    if picture.has_transparency_data:
        picture = pillow.alpha_composite(pillow.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return picture.convert("L")
