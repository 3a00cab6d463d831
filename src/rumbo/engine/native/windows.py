"""Address space on Windows, which charges the machine for memory when it is committed and not when it is used."""

import ctypes
from functools import cache
from typing import Any

MEM_COMMIT, PAGE_READWRITE = 0x1000, 4
_MEM_RESERVE, _MEM_RELEASE = 0x2000, 0x8000


class Reservation:
    """Addresses that cost nothing, and cannot be touched, until they are committed."""

    address = 0

    def __init__(self, size: int):
        self._kernel = _kernel()
        self.address = self._allocate(0, size, _MEM_RESERVE)

    def commit(self, start: int, size: int) -> None:
        self._allocate(start, size, MEM_COMMIT)

    def _allocate(self, start: int, size: int, action: int) -> int:
        if address := self._kernel.VirtualAlloc(start, size, action, PAGE_READWRITE):
            return int(address)
        raise MemoryError

    def __del__(self) -> None:
        if self.address:
            self._kernel.VirtualFree(self.address, 0, _MEM_RELEASE)


@cache
def _kernel() -> Any:
    kernel = ctypes.CDLL("kernel32")
    kernel.VirtualAlloc.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_uint32, ctypes.c_uint32]
    kernel.VirtualAlloc.restype = ctypes.c_void_p
    kernel.VirtualFree.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_uint32]
    return kernel
