"""The classes whose meaning the lowering models. An object of any other class is refused."""

import sys
from typing import Any

from rumbo.native.lowering.model import kinds
from rumbo.native.lowering.model.kinds import Real, Unrepresentable


def numpy_scalar(cls: Any) -> Real:
    described = sys.modules["numpy"].dtype(cls)
    is_modelled = described.kind in "biu" or (described.kind == "f" and described.itemsize in (4, 8))
    if not is_modelled or cls is not described.type:
        raise Unrepresentable(f"NumPy's {cls.__name__}; use integers, floats, or a list made by .tolist()")
    return kinds.real_of(cls)
