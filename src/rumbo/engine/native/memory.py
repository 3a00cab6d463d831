"""Raw memory that Python and compiled code can both resize."""

import ctypes
from typing import Any

from rumbo.engine.parts import compiles_to

_WORD = ctypes.c_int64
MOST_IN_REGISTERS = 32
"""A tuple of more words than this stays in memory. See `llvm/long_tuples.py`."""
NO_MEMORY = -1
"""What a routine with such tuples returns if there is no memory for them."""


def _raw(name: str, arguments: int) -> Any:
    return ctypes.PYFUNCTYPE(_WORD, *[_WORD] * arguments)((name, ctypes.pythonapi))


# Python's raw allocator needs no GIL.
_realloc, _calloc, free = _raw("PyMem_RawRealloc", 2), _raw("PyMem_RawCalloc", 2), _raw("PyMem_RawFree", 1)
_functions = (_WORD * 3)(
    *(ctypes.cast(function, ctypes.c_void_p).value or 0 for function in (_realloc, _calloc, free))
)
ALLOCATOR = ctypes.addressof(_functions)

ROUTINES = """
@rare
def reallocate(allocator: int, home: int, size: int, blank: bool) -> int:
    if blank:
        call(load_i8(allocator, 2), load_i8(home, 0))
        store_i8(home, 0, 0)
        address = call(load_i8(allocator, 1), size, 1)
    else:
        address = call(load_i8(allocator, 0), load_i8(home, 0), size)
    if address != 0:
        store_i8(home, 0, address)
    return address
"""


@compiles_to("reallocate(allocator, {0}, {1}, {2})")
def reallocate(home: int, size: int, blank: bool) -> int:
    """Resize the memory whose address is kept at `home`, or swap it for zeros. Gives 0 if there is none."""
    kept = _WORD.from_address(home)
    if blank:
        old, kept.value = kept.value, 0
        free(old)
    address: int = _calloc(size, 1) if blank else _realloc(kept.value, size)
    if address:
        kept.value = address
    return address


def address_of(view: memoryview) -> int:
    """Where the buffer lies, for as long as the view lives. `ctypes` alone refuses a read-only one."""
    record = (_WORD * 16)()  # room for a Py_buffer, which begins with the address
    ctypes.pythonapi.PyObject_GetBuffer(ctypes.py_object(view), record, 0)
    address: int = record[0]
    ctypes.pythonapi.PyBuffer_Release(record)
    return address
