"""Python's end of the calls that compiled code makes back into it."""

import ctypes
from array import array
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rumbo.lowering.callbacks import api, crossing
from rumbo.lowering.callbacks.crossing import Misfit, Scope
from rumbo.lowering.callbacks.examples import Examples
from rumbo.lowering.emit import unit
from rumbo.lowering.model import kinds
from rumbo.lowering.model.decoding import Decoder, all_memory
from rumbo.lowering.model.likeness import is_alike
from rumbo.lowering.model.values import Known

# What a call gives compiled code. An exception that the nth `except` around it takes gives CAUGHT + n.
DONE, RAISED, MISFIT, STOPPED, CAUGHT = range(1, 6)
_ROUTINE = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 4)


class Callback(NamedTuple):
    function: Callable[..., Any]
    parameters: Sequence[kinds.Kind | Known]
    keywords: tuple[str, ...]
    """The names of the last parameters."""
    result: kinds.Kind
    caught: tuple[Any, ...]
    examples: Examples
    name: str
    file: str | None
    line: int | None


class Server:
    """`address` is that of the table of `api.py`. Compiled code calls `_serve` through it."""

    def __init__(self, lowered: unit.Unit, names: Callable[[], Sequence[str]]):
        self.interruption: BaseException | None = None
        """Ctrl-C or the like, which came during a call and must be raised once compiled code has returned."""
        self.misfit: tuple[Examples, Any] | None = None
        self._constants = [value for _, value in lowered.constants.values()]
        decoder = Decoder(lowered.captured, names, all_memory(), 0)
        self._callbacks = [callback for _, callback in lowered.callbacks.values()]
        self._writers = [crossing.writer(each.result, lowered.captured) for each in self._callbacks]
        self._callers = [self._caller(number, decoder) for number in range(len(self._callbacks))]
        self._routine = _ROUTINE(self._serve)
        self._table = api.table(self._routine, self._constants)
        self.address = self._table.buffer_info()[0]

    def raise_interruption(self) -> None:
        interruption, self.interruption = self.interruption, None
        if interruption is not None:
            raise interruption

    def learn(self) -> bool:
        """Make an example of the result that did not fit, and tell whether there was room for it."""
        misfit, self.misfit = self.misfit, None
        return misfit is not None and misfit[0].add(misfit[1])

    def _serve(self, workspace: int, number: int, address: int) -> int:
        try:
            scope = Scope(workspace)
            if number < 0:
                return self._write(~number, scope.handles[-1], address >> 3, scope)
            if not scope.slots[unit.HAS_HANDLES]:
                scope.slots[unit.HAS_HANDLES] = 1
                scope.handles.clear()
            return self._callers[number](address >> 3, scope)
        except BaseException as error:
            self.interruption = error
            return STOPPED

    def _write(self, number: int, result: Any, at: int, scope: Scope) -> int:
        try:
            words = self._writers[number](result, scope)
        except Misfit:
            self.misfit = self._callbacks[number].examples, result
            return MISFIT
        except MemoryError:
            return RAISED
        all_memory()[at : at + len(words)] = array("q", words)
        return DONE

    def _caller(self, number: int, decoder: Decoder) -> Callable[[int, Scope], int]:
        callback = self._callbacks[number]
        function, names = callback.function, callback.keywords
        template = [each.held if isinstance(each, Known) else None for each in callback.parameters]
        readers, offset = [], 0
        for place, kind in enumerate(callback.parameters):
            if not isinstance(kind, Known):
                readers.append((place, crossing.reader(kind, decoder), offset, _is_changeable(kind)))
                offset += kind.width
        watched = [each for each in readers if each[-1]]
        count = len(template) - len(names)

        def call(at: int, scope: Scope) -> int:
            given = template[:]
            for place, read, offset, _ in readers:
                given[place] = read(at + offset, scope)
            try:
                if names:
                    result = function(*given[:count], **dict(zip(names, given[count:], strict=True)))
                else:
                    result = function(*given)
            except Exception as error:
                takers = (CAUGHT + n for n, caught in enumerate(callback.caught) if isinstance(error, caught))
                return next(takers, RAISED)
            for place, read, offset, _ in watched:
                if not is_alike(given[place], read(at + offset, scope)):
                    return STOPPED
            return self._write(number, result, at, scope)

        return call


def _is_changeable(kind: kinds.Kind) -> bool:
    return any(
        part.cls in kinds.CHANGEABLE
        or isinstance(part, kinds.Array)
        or (
            isinstance(part, kinds.Record)
            and not issubclass(part.cls, tuple | range)
            and not hasattr(part.cls, "lives_in_call")
        )
        for part in kinds.parts(kind)
    )
