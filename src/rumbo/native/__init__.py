"""The compiled engine. Only `compiler` and `intrinsics` import Numba, and only on a cache miss."""
