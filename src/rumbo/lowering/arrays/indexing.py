"""Reading and assigning by index: integers, slices, `...` and None give a view, and arrays or lists pick items."""

from collections.abc import Callable
from typing import NamedTuple

from rumbo.lowering.arrays import views
from rumbo.lowering.arrays.views import View
from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import arithmetic, containers, subscripts
from rumbo.lowering.evaluate.syntax import calls
from rumbo.lowering.model import kinds
from rumbo.lowering.model.values import Known, Runtime, Stream, Value, Word, integer
from rumbo.lowering.prelude import sequences

OVERLAPS = "cannot compile this assignment, which reads the array that it changes; read a `.copy()` of it"
_OFFSETS = kinds.Array(memoryview, "i8", kinds.INT, 1)


class Selection(NamedTuple):
    """Each item lies at its address in `view`, plus what `offsets` holds at the same place, if there are any."""

    view: View
    offsets: View | None = None

    def walk(self, b: Builder, other: View, visit: Callable[[Word, Word], object]) -> None:
        """`visit` is given the address of each item, and that of its counterpart in the other view."""
        if self.offsets is None:
            return views.walk(b, [self.view, other], visit)

        def shifted(address: Word, offset: Word, counterpart: Word) -> None:
            visit(b.let(f"{address} + load_i8({offset}, 0)"), counterpart)

        views.walk(b, [self.view, self.offsets, other], shifted)


def get(b: Builder, whole: Value, index: Value) -> Value:
    chosen = _select(b, whole, index)
    view = chosen.view
    if not view.shape:
        return views.read(b, view.kind, view.address)
    if chosen.offsets is None:
        return view.value
    made = views.new(b, view.kind, view.shape, as_numpy="0")
    chosen.walk(b, made, lambda source, to: views.move(b, view.kind, to, source))
    return made.value


def put(b: Builder, whole: Value, index: Value, value: Value) -> None:
    if not containers.is_ndarray(whole):
        b.refuse("a change to a buffer that is not NumPy's; use a list, or a NumPy array")
    from rumbo.lowering.arrays import primitives

    chosen = _select(b, whole, index, assigns=True)
    views.require_writable(b, chosen.view)
    convert.apply(b, lambda one: primitives.assign(b, chosen, one), value)


def _is(value: Value, constant: object) -> bool:
    return isinstance(value, Known) and value.held is constant


def _parts(b: Builder, index: Value, dimensions: int) -> list[Value]:
    if not issubclass(convert.class_of(index), tuple):
        return [index]
    if (listed := containers.fixed_items(b, index)) is not None:
        return list(listed)
    count = containers.span(b, index).length
    reason = "a tuple whose length varies must have an index for each axis; index one axis at a time"
    b.require(f"{count} == {dimensions}", None, reason)
    return subscripts.unpack(b, index, dimensions, None)


def _as_part(b: Builder, part: Value) -> Value | View:
    """A list or an array becomes a view, and a slice that was made before the search becomes one of ours."""
    if isinstance(part, Known) and type(part.held) is slice:
        bounds = part.value.start, part.value.stop, part.value.step
        return subscripts.Slice(*map(b.captured.literal, bounds))
    if isinstance(part, Runtime) and kinds.NONE in kinds.members(part.kind):
        return integer(arithmetic.as_index(b, part))
    if isinstance(part, subscripts.Slice) or not hasattr(convert.class_of(part), "__len__"):
        return part
    from rumbo.lowering.arrays.making import as_picks

    return views.view_of(b, calls.call_ours(b, as_picks, part))


def _axes_taken(part: Value | View) -> int:
    if isinstance(part, View):
        return len(part.shape) if kinds.is_truth(part.kind.item) else 1
    return 0 if _is(part, None) or _is(part, ...) else 1


def _select(b: Builder, whole: Value, index: Value, assigns: bool = False) -> Selection:
    view, is_numpy = views.view_of(b, whole), containers.is_ndarray(whole)
    given = _parts(b, index, len(view.shape)) if is_numpy else [index]
    parts = [_as_part(b, part) if is_numpy else part for part in given]
    spare = len(view.shape) - sum(map(_axes_taken, parts))
    if spare < 0 or sum(_is(part, ...) for part in given) > 1:
        b.throw(IndexError)

    address, axis = view.address, 0
    shape: list[Word] = []
    strides: list[Word] = []
    picked: list[View] = []
    places: list[
        tuple[int, int]
    ] = []  # for each integer or array: its place in the index, and among the axes
    for at, part in enumerate(parts):
        if isinstance(part, View):
            if assigns:
                b.require(f"{part.owner} != {view.owner}", None, OVERLAPS)
            places.append((at, len(shape)))
            picked.append(_offsets(b, part, view.with_axes(range(axis, axis + _axes_taken(part)))))
        elif _is(part, None) and is_numpy:
            shape, strides = [*shape, "1"], [*strides, "0"]
        elif _is(part, ...) and is_numpy:
            shape += view.shape[axis : axis + spare]
            strides += view.strides[axis : axis + spare]
            axis += spare
        elif isinstance(part, subscripts.Slice):
            if not (is_numpy or _is(part.step, None)):
                b.refuse("a slice with a step, of long bytes or an `array.array`; loop over the indices")
            start, count, step = _slice(b, part, view.shape[axis])
            address = b.let(f"{address} + {start} * {view.strides[axis]}")
            shape.append(count)
            strides.append(view.strides[axis] if step == "1" else b.let(f"{view.strides[axis]} * {step}"))
        else:
            if is_numpy and bool in convert.classes_of(part):
                b.refuse(
                    "True or False as an index of an array, which takes it for a mask; convert it with int()"
                )
            places.append((at, len(shape)))
            place = subscripts.checked_index(b, part, view.shape[axis])
            stride = view.strides[axis] if is_numpy else view.kind.item_bytes
            address = b.let(f"{address} + {place} * {stride}")
        axis += _axes_taken(part)
    rest = view._replace(
        address=address, shape=[*shape, *view.shape[axis:]], strides=[*strides, *view.strides[axis:]]
    )
    if not picked:
        if not rest.shape and any(_is(part, ...) for part in given):
            b.refuse("an array without dimensions; leave out the `...`")
        return Selection(rest)
    # The picked axes stay where they were if they are side by side, and otherwise come first.
    are_adjacent = places[-1][0] - places[0][0] == len(places) - 1
    return _with_picks(b, rest, picked, places[0][1] if are_adjacent else 0)


def _slice(b: Builder, part: "subscripts.Slice", length: Word) -> tuple[Word, Word, Word]:
    """Its start, its length and its step."""
    if _is(part.step, None):
        return *subscripts.bounds_of(b, part, length), "1"
    places = calls.call_ours(b, sequences.slice_indices, integer(length), part.start, part.stop, part.step)
    start, _, step = (arithmetic.as_int(b, field) for field in convert.fields(b, places) or ())
    return start, arithmetic.as_int(b, containers.length(b, places)), step


def _offsets(b: Builder, picks: View, axes: View) -> View:
    """How many bytes along these axes each pick lies."""
    if not kinds.is_integer(picks.kind.item):
        b.throw(IndexError)
    if not kinds.is_truth(picks.kind.item):
        made = views.new(b, _OFFSETS, picks.shape)

        def locate(to: Word, source: Word) -> None:
            place = subscripts.checked_index(b, views.read(b, picks.kind, source), axes.shape[0])
            b.do(f"store_i8({to}, 0, {place} * {axes.strides[0]})")

        views.walk(b, [made, picks], locate)
        return made
    for own, length in zip(picks.shape, axes.shape, strict=True):
        b.require(f"{own} == {length}", None, "a mask must have the shape of what it picks from")
    made, count = views.new(b, _OFFSETS, [views.size_of(b, picks.shape)]), b.let("0")

    def note(offset: Word, flag: Word) -> None:
        b.do(f"store_i8({made.address}, {count}, {offset})")
        b.assign(count, f"{count} + load_u1({flag}, 0)")

    views.walk(b, [axes._replace(address="0"), picks], note)
    return made._replace(shape=[b.let(count)])


def _with_picks(b: Builder, rest: View, picked: list[View], place: int) -> Selection:
    total = picked[0]
    if len(picked) > 1:
        total = views.new(b, _OFFSETS, views.common_shape(b, picked))

        def add(to: Word, *offsets: Word) -> None:
            b.do(f"store_i8({to}, 0, {' + '.join(f'load_i8({offset}, 0)' for offset in offsets)})")

        views.walk(b, [total, *(views.broadcast(b, each, total.shape, IndexError) for each in picked)], add)
    shape = [*rest.shape[:place], *total.shape, *rest.shape[place:]]
    strides = [*rest.strides[:place], *["0"] * len(total.shape), *rest.strides[place:]]
    steps = [*["0"] * place, *total.strides, *["0"] * (len(rest.shape) - place)]
    return Selection(rest._replace(shape=shape, strides=strides), total._replace(shape=shape, strides=steps))


def flat(b: Builder, whole: Value) -> Value:
    """The iterator that `.flat` gives. It cannot be indexed."""

    def run(consume: Callable[[Value], None]) -> None:
        view = views.view_of(b, whole)
        views.walk(b, [view], lambda address: consume(views.read(b, view.kind, address)))

    return Stream(run)


def attribute(b: Builder, whole: Runtime, name: str) -> Value | None:
    """Those that are not methods."""
    if not containers.is_ndarray(whole):
        return None
    from rumbo.lowering.arrays import primitives

    return primitives.attribute(b, views.view_of(b, whole), name)
