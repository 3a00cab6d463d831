"""Names for the values that belong to the user, so that a signature says which one it means."""

from typing import Any, TypeAlias, TypeVar

StateT = TypeVar("StateT")
"""The type of the user's states. It carries over from a problem to its results."""
MoveT = TypeVar("MoveT")
"""The type of a game's moves."""

# Each of these has whatever type the user or the space chose, so a type checker cannot say more than Any.
State: TypeAlias = Any
"""A state as a space holds it: the user's own object, or in compiled code an integer or a tuple of them."""
Key: TypeAlias = Any
"""What tells states apart. It is hashable."""
Cost: TypeAlias = Any
"""The cost of a step or a path, or an estimate of one: an int, a float, a Fraction or a Decimal."""
