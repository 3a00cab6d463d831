"""One round of lowering: the exported routine of each entry, and those that pack and unpack for Python."""

import sys
from collections.abc import Mapping
from typing import Any

from rumbo.core.numbers import DISTINCT_AS_FLOAT
from rumbo.lowering import primitives
from rumbo.lowering.defaultdicts import noting
from rumbo.lowering.emit import convert, routines
from rumbo.lowering.emit.builder import Builder, Context
from rumbo.lowering.emit.unit import (
    COMMITTED,
    END,
    FAULT,
    FAULTED,
    FRESH,
    HAS_HANDLES,
    RESULT,
    ROWS,
    SAVED,
    TOP,
    Unit,
)
from rumbo.lowering.evaluate.operations import (
    arithmetic,
    builtins,
    comparison,
    introspection,
    iteration,
    laziness,
    operators,
    order,
    subscripts,
)
from rumbo.lowering.evaluate.syntax import calls
from rumbo.lowering.model import kinds
from rumbo.lowering.model.kinds import Cell, Unrepresentable, cell_at
from rumbo.lowering.model.values import Known, Runtime, Value, Word, integer, real
from rumbo.lowering.packing.layout import MAX_WORDS, WORDS, Layout
from rumbo.lowering.packing.packer import NESTS_WITHOUT_END, Packer, Unpacker
from rumbo.lowering.prelude import (
    bytestrings,
    combinatorics,
    dicts,
    general,
    numeric,
    sequences,
    sets,
    strings,
)
from rumbo.lowering.roles import Entry, Number, Packed, Rows
from rumbo.lowering.writes import history

_REGISTERED = (
    primitives,
    builtins,
    introspection,
    bytestrings,
    combinatorics,
    dicts,
    general,
    numeric,
    sequences,
    sets,
    strings,
)
ROW_BYTES = 32 << 20
COMMITTED_BYTES = 1 << 20  # how much of the rows, and of the arena, Windows provides at first
STRIDE = MAX_WORDS + 1  # words kept for one argument


def roles_of(entries: Mapping[str, Entry]) -> list[Any]:
    results = (getattr(entry.result, "columns", [entry.result]) for entry in entries.values())
    listed = [*(entry.parameters for entry in entries.values()), *results]
    return list(
        dict.fromkeys(role for roles in listed for role in roles if isinstance(role, Packed | Number))
    )


def first_site(entries: Mapping[str, Entry]) -> tuple[str | None, int | None]:
    """Where to lay an error that belongs to no one function."""
    return next((entry.site for entry in entries.values() if entry.site[0]), (None, None))


class Round:
    def __init__(self, unit: Unit, entries: Mapping[str, Entry]):
        self.unit, self.entries, self.roles = unit, entries, roles_of(entries)
        self.exports: list[str] = []
        unit.captured.readings.functions = [entry.function for entry in entries.values()]

    def lower(self) -> None:
        unit = self.unit
        packed = [role for role in self.roles if isinstance(role, Packed)]
        for role in packed:
            role.layout = Layout(unit.reserve(role, 2))
            if unit.site.rounds.number == 1 and role.samples:
                self._cell(role).widen(unit.captured.kind_of_states(role.samples, unit.site["samples"][role]))
        for number, (name, entry) in enumerate(self.entries.items()):
            self._export(
                f"entry_{name}",
                number,
                entry.parameters,
                entry.site if entry.site[0] else first_site(self.entries),
                self._caller(number, entry),
            )
        if unit.site.rounds.stale:
            return
        for number, role in enumerate(packed):
            role.kind = self._cell(role).item
            self._export_codec(number, role)
        for role in self.roles:
            if isinstance(role, Number):
                role.is_float = self._cell(role).item not in (kinds.INT, kinds.NEVER)

    def _cell(self, role: Any) -> Cell:
        return cell_at(self.unit.site["roles"][role])

    def _export(
        self, name: str, number: int, roles: Any, blame: tuple[Any, Any], body: routines.Body
    ) -> None:
        """The routine resets the arena first. After a fault it keeps its arguments, and does nothing more."""

        def guarded(b: Builder, *words: Value) -> Value | None:
            try:
                return body(b, *(word.word for word in words))  # type: ignore[attr-defined]
            except Unrepresentable as error:
                b.refuse(str(error))

        context = Context(None, *blame)
        site = self.unit.site[name].rewind()
        inner = routines.write_routine(
            Builder(self.unit, site, context), site, [kinds.INT] * len(roles), guarded
        )
        self.unit.refusals += inner.refusals
        names = [f"a{at}" for at in range(len(roles))]
        lines = [
            f"({', '.join(f'{each}: int' for each in ('w', *names))}) -> int:",
            f"if load_state(w, {FAULT}) != 0:",
            "    return 0",
            "reset_arena(w)",
            f"result = {inner.name}({', '.join(('w', *names))})",
            f"if load_state(w, {FAULT}) != 0:",
            f"    store_state(w, {FAULTED}, {number})",
        ]
        for at, role in enumerate(roles):
            place = f"load_constant(w, {SAVED}) + {8 * STRIDE * at}"
            if isinstance(role, Packed):
                lines.append(f"    copy_bytes({place}, a{at}, 8 * {_words(role)})")
            else:
                lines.append(f"    store_item({place}, 0, a{at})")
        self.exports.append(self.unit.define("\n    ".join([*lines, "return result"]), name))

    def _export_codec(self, number: int, role: Packed) -> None:
        def encode(b: Builder, address: Word) -> None:
            b.do(f"store_state(w, {FRESH}, load_state(w, {TOP}))")
            self._pack(b, role, convert.load(b, address, "0", role.kind), _result(b))

        def decode(b: Builder, first: Word, count: Word) -> Value:
            """Unpacks many values that lie side by side, and gives the address of the results."""
            [out] = b.do(f"allocate(w, {count} * {role.kind.width})", 1)

            def one(at: Word) -> None:
                value = self._unpack(b, role, b.let(f"{first} + 8 * {at} * {_words(role)}"))
                convert.store(b, out, at, convert.coerce(b, value, role.kind))

            iteration.count_up(b, lambda: count, one)
            return integer(out)

        self._export(f"encode_{number}", -1, [int], first_site(self.entries), encode)
        if not role.is_key:
            self._export(f"decode_{number}", -1, [int, int], first_site(self.entries), decode)

    def _caller(self, number: int, entry: Entry) -> routines.Body:
        def body(b: Builder, *words: Word) -> Value:
            arguments = [self._receive(b, *pair) for pair in zip(entry.parameters, words, strict=True)]
            b.do(f"store_state(w, {FRESH}, load_state(w, {TOP}))")
            b.of_state.update(word for each in arguments if isinstance(each, Runtime) for word in each.words)
            if b.captured.guesses.reaches:
                b.do(f"store_state(w, {HAS_HANDLES}, 0)")
            laziness.begin_call(b)
            history.begin_call(b, _phase(entry))
            readings = b.captured.readings
            function: Known = b.captured.derive(("entry", number), lambda: readings.functions[number])
            result = calls.call(b, function, *arguments)
            if isinstance(entry.result, Rows):
                return self._write_rows(b, entry.result, result)
            if isinstance(entry.result, Packed):
                self._pack(b, entry.result, result, _result(b))
                return integer("0")
            return integer(self._word(b, entry.result, result))

        return body

    def _receive(self, b: Builder, role: Any, word: Word) -> Value:
        if isinstance(role, Packed):
            return self._unpack(b, role, word)
        if isinstance(role, Number):
            role = int if self._cell(role).item in (kinds.INT, kinds.NEVER) else float
        return Runtime({int: kinds.INT, float: kinds.FLOAT, bool: kinds.BOOL}[role], [word])

    def _word(self, b: Builder, role: Any, value: Value) -> Word:
        number = role if isinstance(role, Number) else Number()
        if isinstance(role, Number):
            for member in kinds.members(convert.kind_of(b, value)):
                if kinds.is_real(member) and not kinds.is_integer(member):
                    self._cell(role).widen(kinds.FLOAT)
            role = int if self._cell(role).item is kinds.NEVER else float
        if role is bool:
            return comparison.truth(b, value)
        if role is int:
            return arithmetic.as_int(b, value)

        def as_float(one: Value) -> Value:
            if kinds.is_integer(convert.kind_of(b, operators.underlying(b, one))):
                number.is_mixed = True
                check = _require_small if number.summed else _require_exact_as_float
                calls.call_ours(b, check, integer(arithmetic.as_int(b, one)))
            return real(arithmetic.as_float(b, one))

        return real(arithmetic.as_float(b, convert.apply(b, as_float, value))).word

    def _unpack(self, b: Builder, role: Packed, address: Word) -> Value:
        kind = self._cell(role).item
        if kinds.holds_itself(kind):
            b.refuse(NESTS_WITHOUT_END)
        return routines.outline(
            b, ("unpack", role, kind), [integer(address)],
            lambda inner, source: Unpacker(inner, role.layout, source.word).unpack(kind),
        )  # fmt: skip

    def _pack(self, b: Builder, role: Packed, value: Value, out: Word) -> None:
        def body(inner: Builder, whole: Value, address: Runtime) -> None:
            packer = Packer(inner, role.layout, address.word, role.is_key)
            packer.pack(whole)
            packer.finish()

        cell = self._cell(role)
        cell.widen(convert.kind_of(b, value := convert.settle(b, value)))
        if kinds.holds_itself(cell.item):
            b.refuse(NESTS_WITHOUT_END)
        routines.outline(b, ("pack", role), [convert.coerce(b, value, cell.item), integer(out)], body)

    def _write_rows(self, b: Builder, rows: Rows, items: Value) -> Value:
        count, cursor = b.let("0"), b.let(f"load_constant(w, {ROWS})")
        end = b.let(f"{cursor} + {ROW_BYTES}")

        def write(row: Value) -> None:
            values = [row] if len(rows.columns) == 1 else subscripts.unpack(b, row, len(rows.columns), None)
            reason = "the results of one call fill over 32 MB; compiled code takes them all at once"
            b.do(f"require(w, {cursor} < {end}, {b.fault(reason, replay=False)})")
            if sys.platform == "win32":
                is_far = f"{end} - {cursor} < {ROW_BYTES - COMMITTED_BYTES}"
                b.do(f"commit_if(w, {is_far} and load_state(w, {COMMITTED}) < load_constant(w, {END}))")
            for role, value in zip(rows.columns, values, strict=True):
                if isinstance(role, Packed):
                    self._pack(b, role, value, cursor)
                else:
                    b.do(f"store_item({cursor}, 0, {self._word(b, role, value)})")
                b.assign(
                    cursor, f"{cursor} + 8 * {_words(role)}" if isinstance(role, Packed) else f"{cursor} + 8"
                )
            b.assign(count, f"{count} + 1")
            order.give_row(b)
            noting.note_row(b)
            history.note_row(b)

        iteration.iterate(b, items, write)
        return integer(count)


def _phase(entry: Entry) -> int:
    if isinstance(entry.result, Rows):
        return history.FIRST_MOVE
    return history.REMEMBERED if getattr(entry.result, "is_key", False) else history.BETWEEN_MOVES


def _require_exact_as_float(number: int) -> None:
    if int(float(number)) != number:
        primitives.fail("this integer would be rounded, since compiled code holds it as a float")


def _require_small(number: int) -> None:
    if not -DISTINCT_AS_FLOAT < number < DISTINCT_AS_FLOAT:
        primitives.fail("where costs or estimates mix integers and floats, an integer must be below 2**38")


def _result(b: Builder) -> Word:
    return b.let(f"load_constant(w, {RESULT})")


def _words(role: Packed) -> str:
    return f"load_constant(w, {role.layout.slot + WORDS})"
