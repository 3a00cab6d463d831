"""Keeps the place of a file out of pickles, so that moving the file cannot break what users have stored."""

from collections.abc import Callable
from typing import Literal, TypeVar

Pickled = TypeVar("Pickled", bound=Callable[..., object])


def pickled_in(
    home: Literal["rumbo", "rumbo.spaces", "rumbo.heuristics", "rumbo.stored"],
) -> Callable[[Pickled], Pickled]:
    """Have pickles name a class or a function by `home`, which must export it under the same name for good."""

    def mark(pickled: Pickled) -> Pickled:
        pickled.__module__ = home
        return pickled

    return mark
