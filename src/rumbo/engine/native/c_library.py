"""The functions of the C library that machine code calls."""

import ctypes
import sys
from functools import cache

OF_ONE_FLOAT = (
    "acos", "acosh", "asin", "asinh", "atan", "atanh", "cbrt", "cos", "cosh", "erf", "erfc", "exp", "exp2", "expm1",
    "log", "log10", "log1p", "log2", "sin", "sinh", "tan", "tanh",
)  # fmt: skip
OF_TWO_FLOATS = ("atan2", "fmod", "hypot", "pow")
# LLVM calls these of its own accord, some only on a processor that has no instruction for them.
_CALLED_BY_LLVM = ("ceil", "floor", "fma", "memcpy", "memmove", "memset", "trunc")


@cache
def pinned_addresses() -> dict[str, int]:
    """The functions that the linker must not look for by itself.

    A Windows process holds several C libraries. The linker would often take `sin` from an old one, whose last digit
    differs from Python's.
    """
    if sys.platform != "win32":
        return {}
    library = ctypes.CDLL("ucrtbase")
    names = (*OF_ONE_FLOAT, *OF_TWO_FLOATS, *_CALLED_BY_LLVM, "malloc", "free")
    return {name: ctypes.cast(library[name], ctypes.c_void_p).value or 0 for name in names}
