"""An array is a view of memory, as in NumPy: an address, a shape, and a stride in bytes for each axis.

All the views of one block of memory point to its owner, which is a word of flags.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.emit.code import Code
from rumbo.lowering.emit.unit import OUT_OF_MEMORY
from rumbo.lowering.evaluate.operations import containers, effects, iteration, laziness
from rumbo.lowering.model import kinds
from rumbo.lowering.model.kinds import Array
from rumbo.lowering.model.memory import NUMPYS_LAYOUT, WRITABLE
from rumbo.lowering.model.values import Known, Runtime, Value, Word, float_in, integer, real
from rumbo.lowering.writes import places

_SHARED = (
    "cannot compile a change to an array that the function did not make, or that `reshape` or `ravel` may have "
    "shared; change a `.copy()` of it"
)


class View(NamedTuple):
    kind: Array
    address: Word
    shape: Sequence[Word]
    strides: Sequence[Word]
    owner: Word

    @property
    def value(self) -> Runtime:
        words = [self.address, *self.shape, *self.strides, self.owner]
        return Runtime(self.kind.with_dimensions(len(self.shape)), words)

    def with_axes(self, axes: Sequence[int]) -> "View":
        """Only these axes, in this order."""
        return self._replace(shape=[self.shape[at] for at in axes], strides=[self.strides[at] for at in axes])


def view_of(b: Builder, value: Value) -> View:
    whole = convert.in_words(b, value)
    kind = whole.kind
    assert isinstance(kind, Array)
    address, *sizes, owner = whole.words
    if isinstance(value, Known) and containers.is_ndarray(value):
        places.note_array(b, value, owner)
    for watch in effects.watches(b):
        if laziness.runs_ahead(watch):  # Python may read the array later, so it must stay as it is.
            flags = b.let(f"load_item({owner}, 0)")
            b.do(f"store_item({owner}, 0, select({owner} >= {watch.top}, {flags}, {flags} & ~{WRITABLE}))")
    return View(kind, address, sizes[: kind.dimensions], sizes[kind.dimensions :], owner)


def size_of(b: Builder, shape: Sequence[Word]) -> Word:
    return shape[0] if len(shape) == 1 else b.let(" * ".join(shape) or "1")


def strides_for(b: Builder, shape: Sequence[Word], item_bytes: Word) -> list[Word]:
    """Those of an array whose items lie side by side, row after row."""
    strides = [item_bytes]
    for length in reversed(shape[1:]):
        strides.insert(0, b.let(f"{strides[0]} * {length}"))
    return strides


def is_contiguous(b: Builder, view: View) -> Word:
    wanted = strides_for(b, view.shape, str(view.kind.item_bytes))
    axes = zip(view.shape, view.strides, wanted, strict=True)
    return b.let(" & ".join(f"(({stride} == {step}) | ({length} == 1))" for length, stride, step in axes))


def has_numpys_layout(b: Builder, view: View) -> Word:
    return b.let(f"load_item({view.owner}, 0) & {NUMPYS_LAYOUT} != 0")


def gives_rows(b: Builder, view: View) -> Word:
    """Whether NumPy surely lays out row after row what it works out from this array."""
    if len(view.shape) == 1:
        return "1"
    falling = [
        f"({outer} >= {inner})" for outer, inner in zip(view.strides, [*view.strides[1:], "1"], strict=True)
    ]
    return b.let(" & ".join([has_numpys_layout(b, view), *falling]))


def allocate(
    b: Builder, shape: Sequence[Word], item_bytes: Word, as_numpy: Word
) -> tuple[Word, list[Word], Word]:
    """The address, the strides and the owner of a new array. `as_numpy` says whether NumPy lays it out so too."""
    size = item_bytes
    for length in shape:
        b.require(f"{length} >= 0", ValueError)
        [size] = b.do(f"checked_mul(w, {size}, {length}, {OUT_OF_MEMORY})", 1)
    [owner] = b.do(f"allocate(w, 2 + ({size} >> 3))", 1)
    is_sure = "1" if len(shape) == 1 else as_numpy
    b.do(f"store_item({owner}, 0, {WRITABLE} + {NUMPYS_LAYOUT} * {is_sure})")
    return b.let(f"{owner} + 8"), strides_for(b, shape, item_bytes), owner


def new(b: Builder, kind: Array, shape: Sequence[Word], as_numpy: Word = "1") -> View:
    """Its items are not set."""
    address, strides, owner = allocate(b, shape, str(kind.item_bytes), as_numpy)
    return View(kind, address, shape, strides, owner)


def gap(b: Builder) -> Code:
    """A place for statements that can only be written later."""
    b.code.append(code := Code(b.code.depth, b.code.loops))
    return code


def walk(b: Builder, views: Sequence[View], visit: Callable[..., object]) -> None:
    """Call `visit` with the addresses of the items that views of one shape have at each place, row after row."""
    shape = views[0].shape

    def nest(axis: int, addresses: list[Word]) -> None:
        if axis == len(shape):
            visit(*addresses)
            return

        def turn(at: Word) -> None:
            pairs = zip(addresses, views, strict=True)
            nest(axis + 1, [b.let(f"{address} + {at} * {view.strides[axis]}") for address, view in pairs])

        iteration.count_up(b, lambda: shape[axis], turn)

    nest(0, [view.address for view in views])


def read(b: Builder, kind: Array, address: Word) -> Runtime:
    word = b.let(f"load_{kind.code}({address}, 0)")
    if kind.item is kinds.NAME:  # NumPy keeps the empty string as a character of zeros
        empty = convert.coerce(b, b.captured.literal(""), kinds.NAME).word
        word = b.let(f"select({word} == 0, {empty}, {word})")
    return real(word, kind.item) if kind.code[0] == "f" else Runtime(kind.item, [word])


def write(b: Builder, kind: Array, address: Word, item: Runtime) -> None:
    """The item is already of the array's kind."""
    b.do(f"store_{kind.code}({address}, 0, {float_in(item.word) if kind.code[0] == 'f' else item.word})")


def move(b: Builder, kind: Array, to: Word, source: Word) -> None:
    b.do(f"store_{kind.code}({to}, 0, load_{kind.code}({source}, 0))")


def copy(b: Builder, view: View, as_numpy: Word = "1") -> View:
    made = new(b, view.kind, view.shape, as_numpy)

    def at_once() -> None:
        b.do(f"copy_bytes({made.address}, {view.address}, {view.shape[0]} * {made.strides[0]})")

    def one_by_one() -> None:
        walk(b, [made, view], lambda to, source: move(b, view.kind, to, source))

    b.branch(is_contiguous(b, view), at_once, one_by_one)
    return made


def contiguous(b: Builder, view: View) -> View:
    """The view itself if its items lie side by side, or else a copy. It is only for reading."""
    found = b.branch(is_contiguous(b, view), lambda: view.value, lambda: copy(b, view).value)
    return view_of(b, found)


def broadcast(b: Builder, view: View, shape: Sequence[Word], error: type[Exception] = ValueError) -> View:
    added = len(shape) - len(view.shape)
    if added < 0:
        b.throw(None, "cannot compile this use of an array with more dimensions than its place has; index it")
    strides = ["0"] * added
    for own, stride, length in zip(view.shape, view.strides, shape[added:], strict=True):
        if own != length:
            b.require(f"({own} == {length}) | ({own} == 1)", error)
            stride = b.let(f"select({own} == 1, 0, {stride})")
        strides.append(stride)
    return view._replace(shape=shape, strides=strides)


def common_shape(b: Builder, views: Sequence[View]) -> list[Word]:
    """`broadcast` checks that each view fits it."""
    shape: list[Word] = []
    for axis in range(-max(len(view.shape) for view in views), 0):
        length, *others = [view.shape[axis] for view in views if len(view.shape) >= -axis]
        for other in others:
            length = b.let(f"select({length} == 1, {other}, {length})")
        shape.append(length)
    return shape


def lie_apart(b: Builder, one: View, other: View) -> Word:
    """Whether all the items of one view lie before all those of the other."""

    def end(view: View, extreme: str) -> Word:
        spans = (
            f"{extreme}(({n} - 1) * {step}, 0)" for n, step in zip(view.shape, view.strides, strict=True)
        )
        return b.let(" + ".join([view.address, *spans]))

    return b.let(f"({end(one, 'max')} < {end(other, 'min')}) | ({end(other, 'max')} < {end(one, 'min')})")


def require_writable(b: Builder, view: View) -> None:
    if view.owner in b.captured_arrays:
        places.change_array(b, b.captured_arrays[view.owner])
        for watch in effects.watches(b):
            watch.require(b, "0")
    else:
        is_own = containers.is_fresh(b, integer(view.owner))
        is_writable = b.let(f"load_item({view.owner}, 0) & {WRITABLE} != 0")
        b.do(f"require(w, {is_own} and {is_writable}, {b.fault(_SHARED, replay=False)})")
    effects.note_change_to_arrays(b)
    for watch in effects.watches(b):
        # Only an array that the watched code made itself can be changed unnoticed, and not once it is yielded.
        watch.require(b, "0" if laziness.runs_ahead(watch) else f"({view.owner} >= {watch.top})")


def freeze(b: Builder, view: View) -> None:
    b.do(f"store_item({view.owner}, 0, load_item({view.owner}, 0) & ~{WRITABLE})")
