"""The exceptions that Rumbo raises."""

from os import PathLike


class RumboError(Exception):
    """The base of every error that Rumbo raises itself."""


class ProblemError(RumboError, ValueError):
    """The problem, the strategy or an option makes no sense as given."""


class _LocatedError(RumboError):
    def __init__(self, message: str, file: str | PathLike[str] | None = None, line: int | None = None):
        super().__init__(message, file, line)
        self.message = message
        self.file = None if file is None else str(file)
        self.line = line

    def __str__(self) -> str:
        place = [self.file] if self.file else []
        if self.line is not None:
            place.append(f"line {self.line}")
        return f"{', '.join(place)}: {self.message}" if place else self.message


class FormatError(_LocatedError, ValueError):
    """A data file cannot be read. `file` and `line` say where."""


class CompileError(_LocatedError):
    """Code cannot be compiled. `file` and `line` say where, and the message says how to rewrite it.

    If several things cannot, the message has a further line for each, and `refusals` has an error for each.
    """

    _each: tuple["CompileError", ...] = ()

    @property
    def refusals(self) -> tuple["CompileError", ...]:
        return self._each or (self,)

    @classmethod
    def of_all(cls, refusals: "list[CompileError]") -> "CompileError":
        first, *others = refusals
        if not others:
            return first
        whole = cls("\n".join([first.message, *map(str, others)]), first.file, first.line)
        whole._each = tuple(refusals)
        return whole


def brief(value: object, room: int = 120) -> str:
    """A user's value as it appears in a message: its repr, cut short."""
    text = repr(value)
    return text if len(text) <= room else text[: room - 1] + "…"
