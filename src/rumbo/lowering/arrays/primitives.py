"""The operations in which NumPy's functions are written. NumPy itself is asked for the class of each result."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rumbo.lowering.arrays import indexing, views
from rumbo.lowering.arrays.indexing import Selection
from rumbo.lowering.arrays.views import View
from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder, Label
from rumbo.lowering.evaluate.operations import (
    arithmetic,
    comparison,
    containers,
    iteration,
    numpy_numbers,
    operators,
    subscripts,
)
from rumbo.lowering.evaluate.syntax import calls
from rumbo.lowering.model import kinds
from rumbo.lowering.model.captured import array_kind
from rumbo.lowering.model.kinds import Array, Container
from rumbo.lowering.model.memory import WRITABLE
from rumbo.lowering.model.values import (
    FALSE,
    TRUE,
    Bundle,
    Known,
    Runtime,
    Stream,
    Value,
    Word,
    boolean,
    integer,
)
from rumbo.lowering.registry import Primitive

_ONLY_NUMBERS = "this use of NumPy, which is compiled for arrays of numbers or single characters; use lists"


def _view(b: Builder, array: Value) -> View:
    if not containers.is_ndarray(array):
        b.refuse(f"{convert.describe(array)} where an array is needed")
    view = views.view_of(b, array)
    if not view.kind.is_plain:
        b.refuse(
            "this use of an array that holds empty strings or has its bytes swapped; read it an item at a time"
        )
    return view


def _lengths(b: Builder, shape: Value) -> list[Word]:
    """A shape is a number, or a tuple whose length is known."""
    if not hasattr(convert.class_of(shape), "__len__"):
        return [arithmetic.as_index(b, shape)]
    if not (listed := containers.fixed_items(b, shape)):
        b.refuse("a shape or a list of axes that is not a tuple of fixed length; write it as one")
    return [arithmetic.as_index(b, length) for length in listed]


# The classes of items


def _dtype(kind: Array) -> np.dtype:
    return np.dtype("U1" if kind.item.cls is str else kind.item.cls)


def _kind_for(b: Builder, dtype: Any) -> Array:
    dtype = np.dtype("U1" if dtype is str else dtype)
    if (dtype.kind not in "biuf" and dtype != "U1") or not dtype.isnative:
        b.refuse(_ONLY_NUMBERS)
    if dtype.kind == "U":
        b.captured.stands_in(str, np.str_)
    return array_kind(np.ones(1, dtype))


def _dtype_of(b: Builder, value: Value) -> np.dtype:
    """That of an array, or of the array that NumPy would make of a single value."""
    kind = convert.kind_of(b, value)
    if isinstance(kind, Array) and kind.cls is np.ndarray:
        return _dtype(kind)
    if kind is kinds.CHAR:
        return np.dtype("U1")
    if not kinds.is_real(kind):
        b.refuse(_ONLY_NUMBERS)
    found, *others = {np.dtype(cls) for cls in kind.classes}
    if others:
        b.refuse(f"an array of items that are {kind.identity}; convert them with int()")
    return found


def _known(b: Builder, dtype: np.dtype) -> Known:
    return b.captured.derive(("dtype", dtype.str), lambda: dtype, literal=True, fixed=True)


def _as_item(b: Builder, kind: Array, value: Value) -> Runtime:
    """The value as an assignment to the array converts it."""

    def act(one: Value) -> Value:
        is_text = convert.class_of(one) is str or convert.class_of(one) is np.str_
        if is_text and kind.item is kinds.CHAR:
            letters = containers.span(b, one) if convert.kind_of(b, one) is not kinds.CHAR else None
            if letters is not None:
                b.require(f"{letters.length} == 1", None, f"cannot compile {_ONLY_NUMBERS}")
                one = containers.item_at(b, one, "0")
            b.require(f"{convert.in_words(b, one).word} != 0", None, f"cannot compile {_ONLY_NUMBERS}")
            return one
        one = operators.underlying(b, one)
        if not (isinstance(kind.item, kinds.Real) and kinds.is_real(convert.kind_of(b, one))):
            b.refuse(f"{convert.describe(one)} as an item of an array of {_dtype(kind)}; convert it first")
        if convert.kind_of(b, one) == kind.item:
            return one
        if kind.item.is_truth:
            return Runtime(kind.item, [comparison.truth(b, one)])
        if not kind.item.is_float and not kinds.is_integer(convert.kind_of(b, one)):
            number = arithmetic.as_float(b, one)
            b.require(f"abs({number}) < 9e18", None, "NumPy's integer cannot hold this float")
            one = integer(b.let(f"to_int({number})"))
        if kind.item.is_single and kinds.is_integer(convert.kind_of(b, one)):
            is_exact = arithmetic.fits_float(arithmetic.as_int(b, one))
            b.require(is_exact, None, "this integer would be rounded twice on its way to a float32")
        return numpy_numbers.cast(b, one, kind.item)

    return convert.in_words(b, convert.apply(b, act, value))


@Primitive
def example(b: Builder, array: Value) -> Value:
    """A zero of the kind of the array's items, to ask questions of."""
    return Runtime(_view(b, array).kind.item, ["0"])


@Primitive
def common_dtype(b: Builder, values: Value) -> Value:
    """That of an array that is made of all these numbers or arrays. One of them must really have it."""
    listed = containers.fixed_items(b, values)
    if listed is not None and not any(isinstance(convert.kind_of(b, each), kinds.Union) for each in listed):
        dtypes = [_dtype_of(b, operators.underlying(b, each)) for each in listed]
        return _known(b, _promoted(b, dtypes))
    members = kinds.members(containers.span(b, values).cell.item)
    dtypes = [_dtype_of(b, Runtime(kind, ["0"] * kind.width)) for kind in members]
    dtype, [found] = _promoted(b, dtypes), b.do("0", 1)

    def look(one: Value) -> None:
        if _dtype_of(b, one) == dtype:
            b.do(f"{found} = 1")

    iteration.iterate(b, values, lambda value: convert.apply(b, look, value))  # type: ignore[arg-type]
    if dtype == np.float64:  # which is also that of an empty array
        b.do(f"{found} = {found} | ({containers.span(b, values).length} == 0)")
    b.require(f"{found} == 1", None, "the class of this array depends on its items; give it a dtype")
    return _known(b, dtype)


def _promoted(b: Builder, dtypes: list[np.dtype]) -> np.dtype:
    if len({dtype.kind == "U" for dtype in dtypes}) > 1:
        b.refuse(_ONLY_NUMBERS)
    return np.result_type(*dtypes or [np.dtype(float)])


@Primitive
def same_kind(b: Builder, source: Known, wanted: Known) -> Value:
    """Whether an operator such as `+=` may put such a result into such an array."""
    return b.captured.literal(bool(np.can_cast(source.value, wanted.value, "same_kind")))


@Primitive
def is_dtype(b: Builder, array: Value, dtype: Known) -> Value:
    return b.captured.literal(_dtype_of(b, array) == _dtype(_kind_for(b, dtype.value)))


@Primitive
def holds_rows(b: Builder, items: Value) -> Value:
    """Whether a list or a tuple holds sequences, so that its array has more than one dimension."""
    members = kinds.members(containers.span(b, items).cell.item)
    answers = {issubclass(kind.cls, np.ndarray | tuple | list | range) for kind in members}
    if len(answers) > 1:
        b.refuse("an array made of both numbers and rows; give it rows of one length")
    return b.captured.literal(True in answers)


@Primitive
def holds_integers(b: Builder, items: Value) -> Value:
    """Whether a list or a tuple holds nothing but integers. Bools do not count."""
    members = kinds.members(containers.span(b, items).cell.item)
    are_integers = all(
        kinds.is_integer(kind) and "bool" not in {c.__name__ for c in kind.classes} for kind in members
    )
    return b.captured.literal(are_integers)


@Primitive
def signs_of_zero_matter(b: Builder) -> Value:
    return b.captured.literal(b.captured.guesses.signed_zeros)


# Making and reading


def attribute(b: Builder, view: View, name: str) -> Value | None:
    if name == "shape":
        return Bundle([integer(length) for length in view.shape])
    if name == "size":
        return integer(views.size_of(b, view.shape))
    if name == "ndim":
        return b.captured.literal(len(view.shape))
    if name == "T":
        return view.with_axes(range(len(view.shape))[::-1]).value
    if name == "dtype":
        return _known(b, _dtype(_view(b, view.value).kind))
    return None


@Primitive
def empty(b: Builder, shape: Value, dtype: Value, like: Value | None = None) -> Value:
    """NumPy would lay it out as the array `like` is laid out."""
    if not isinstance(dtype, Known):
        b.refuse("a dtype that depends on the state; name it")
    as_numpy = views.gives_rows(b, _view(b, like)) if like else "1"
    return views.new(b, _kind_for(b, dtype.value), _lengths(b, shape), as_numpy).value


@Primitive
def copy(b: Builder, array: Value, keeps_order: Known) -> Value:
    view = _view(b, array)
    return views.copy(b, view, views.gives_rows(b, view) if keeps_order.value else "1").value


flat = Primitive(indexing.flat)


@Primitive
def places(b: Builder, shape: Value) -> Value:
    """The index of each item of an array of this shape, row after row."""
    lengths = _lengths(b, shape)

    def nest(consume: Callable[[Value], None], chosen: list[Value]) -> None:
        if len(chosen) == len(lengths):
            return consume(Bundle(chosen))
        iteration.count_up(b, lambda: lengths[len(chosen)], lambda at: nest(consume, [*chosen, integer(at)]))

    return Stream(lambda consume: nest(consume, []))


@Primitive
def fill(b: Builder, made: Value, items: Value) -> Value:
    """Give a new array its items, row after row. The caller sees that there are just enough of them."""
    view = _view(b, made)
    cursor = b.let(view.address)

    def put(item: Value) -> None:
        views.write(b, view.kind, cursor, _as_item(b, view.kind, item))
        b.assign(cursor, f"{cursor} + {view.kind.item_bytes}")

    iteration.iterate(b, items, put)
    return made


def _collected(b: Builder, sources: Sequence[View], as_numpy: Word, item_at: Callable[..., Value]) -> Value:
    """An array of what `item_at` gives for each place. Its class is only known once the loop has been written."""
    shape, item_bytes, before = sources[0].shape, b.name(), views.gap(b)
    address, strides, owner = views.allocate(b, shape, item_bytes, as_numpy)
    found: list[Array] = []

    def visit(to: Word, *addresses: Word) -> None:
        item = convert.in_words(b, item_at(*addresses))
        found.append(_kind_for(b, _dtype_of(b, item)))
        views.write(b, found[-1], to, item)

    made = View(sources[0].kind, address, shape, strides, owner)
    views.walk(b, [made, *sources], visit)
    before.append(f"{item_bytes} = {found[-1].item_bytes if found else 8}")
    if not found:
        b.throw(None, "cannot compile this operation on an array")
    return made._replace(kind=found[-1]).value


@Primitive
def mapped(b: Builder, function: Value, *operands: Value) -> Value:
    """`function` of the items that the arrays among the operands have at each place, and of the other operands."""
    arrays = {at: _view(b, each) for at, each in enumerate(operands) if containers.is_ndarray(each)}
    if not arrays:
        return calls.call(b, function, *operands)
    shape = views.common_shape(b, list(arrays.values()))
    as_numpy = b.let(" & ".join(views.gives_rows(b, view) for view in arrays.values()))

    def item_at(*addresses: Word) -> Value:
        items = {at: views.read(b, arrays[at].kind, each) for at, each in zip(arrays, addresses, strict=True)}
        return calls.call(b, function, *(items.get(at, each) for at, each in enumerate(operands)))

    return _collected(b, [views.broadcast(b, view, shape) for view in arrays.values()], as_numpy, item_at)


@Primitive
def of_each_lane(b: Builder, function: Value, array: Value) -> Value:
    """An array of `function(lane)`, for each row of items along the first axis."""
    view = _view(b, array)
    lane, others = view.with_axes([0]), view.with_axes(range(1, len(view.shape)))
    if not others.shape:
        return calls.call(b, function, array)
    return _collected(b, [others], "0", lambda at: calls.call(b, function, lane._replace(address=at).value))


@Primitive
def all_pairs_equal(b: Builder, left: Value, right: Value) -> Value:
    """For arrays of one shape."""
    sides = [_view(b, left), _view(b, right)]

    def write(done: Label) -> Value:
        def compare(*addresses: Word) -> None:
            x, y = (views.read(b, side.kind, at) for side, at in zip(sides, addresses, strict=True))
            b.branch(comparison.equal(b, x, y), None, lambda: b.jump(done, FALSE))

        views.walk(b, sides, compare)
        return TRUE

    return b.block(write)


def assign(b: Builder, chosen: Selection, value: Value) -> None:
    view = chosen.view
    if not issubclass(convert.class_of(value), np.ndarray | tuple | list | range):
        item = _as_item(b, view.kind, value)
        return chosen.walk(b, view, lambda to, _: views.write(b, view.kind, to, item))
    if not containers.is_ndarray(value):
        from rumbo.lowering.arrays.making import made_of

        value = calls.call_ours(b, made_of, value, _known(b, _dtype(view.kind)))
    given = _view(b, value)

    def read_first() -> Value:
        # NumPy does so too, except for picks, and between rows that run the same way at different strides.
        is_safe = "0" if chosen.offsets else "1"
        if not chosen.offsets and len(view.shape) == 1:
            to, source = view.strides[0], given.strides[-1]
            is_safe = f"({to} == {source}) | ({to} * {source} < 0) | {views.lie_apart(b, view, given)}"
        b.require(is_safe, None, indexing.OVERLAPS)
        return views.copy(b, given).value

    apart = b.branch(f"({given.owner} == {view.owner})", read_first, lambda: given.value)
    source = views.broadcast(b, _view(b, apart), view.shape)

    def put(to: Word, address: Word) -> None:
        views.write(b, view.kind, to, _as_item(b, view.kind, views.read(b, source.kind, address)))

    chosen.walk(b, source, put)


@Primitive
def put_all(b: Builder, made: Value, value: Value) -> Value:
    """As `made[...] = value`, for an array that the user's code has not seen yet."""
    convert.apply(b, lambda one: assign(b, Selection(_view(b, made)), one), value)
    return made


@Primitive
def as_bytes(b: Builder, array: Value) -> Value:
    view = views.contiguous(b, _view(b, array))
    count = b.let(f"{views.size_of(b, view.shape)} * {view.kind.item_bytes}")
    if view.kind.code[0] == "f":
        b.captured.read_sign_of_zero()
        reason = "the bytes of a NaN are not compiled; mark a gap with a number"

        def check(address: Word) -> None:
            number = b.let(f"load_{view.kind.code}({address}, 0)")
            b.require(f"{number} == {number}", None, reason)

        views.walk(b, [view], check)
    [address] = b.do(f"allocate(w, {count})", 1)
    iteration.count_up(
        b, lambda: count, lambda at: b.do(f"store_item({address}, {at}, load_u1({view.address}, {at}))")
    )
    cell = kinds.cell_at(b.site.next("new"))
    cell.widen(kinds.INT)
    if cell.item is not kinds.INT:
        b.refuse("the bytes of an array in the same place as other things; keep them apart")
    return Runtime(Container(bytes, cell), [address, count])


@Primitive
def read_only_as(b: Builder, data: Value, dtype: Known) -> Value:
    """A new row of bytes as a row of numbers."""
    view, kind = _view(b, data), _kind_for(b, dtype.value)
    if not isinstance(kind.item, kinds.Real) or kind.item.cls is np.uint64:
        b.refuse(f"bytes as an array of {_dtype(kind)}; use int64 or uint8")
    if kind.item.is_truth:
        views.walk(
            b, [view], lambda at: b.require(f"load_u1({at}, 0) <= 1", None, "a bool is neither 0 nor 1")
        )
    b.require(f"{view.shape[0]} % {kind.item_bytes} == 0", ValueError)
    views.freeze(b, view)
    count = b.let(f"{view.shape[0]} // {kind.item_bytes}")
    return View(kind, view.address, [count], [str(kind.item_bytes)], view.owner).value


def _prints_as_usual() -> bool:
    options: Any = np.get_printoptions()
    usual = {"threshold": 1000, "linewidth": 75, "formatter": None, "sign": "-", "legacy": False}
    return all(options[name] == value for name, value in usual.items())


@Primitive
def prints_as_usual(b: Builder) -> Value:
    return b.captured.derive("NumPy prints as usual", _prints_as_usual, literal=True)


# Other views of the same memory


def _axis(b: Builder, view: View, axis: Word) -> Word:
    count = len(view.shape)
    b.require(f"below({axis} + {count}, {2 * count})", None, "the array has no such axis")
    return b.let(f"select({axis} < 0, {axis} + {count}, {axis})")


def _chosen(b: Builder, words: Sequence[Word], at: Word) -> Word:
    return convert.in_words(b, subscripts.select(b, [integer(word) for word in words], at)).word


def _permuted(b: Builder, view: View, axes: Sequence[Word]) -> Value:
    shape, strides = ([_chosen(b, words, axis) for axis in axes] for words in (view.shape, view.strides))
    return view._replace(shape=shape, strides=strides).value


@Primitive
def permuted(b: Builder, array: Value, order: Value) -> Value:
    view = views.view_of(b, array)
    axes = [_axis(b, view, axis) for axis in _lengths(b, order)]
    present = " | ".join(f"1 << {axis}" for axis in axes)
    b.require(
        f"({present}) == {2 ** len(view.shape) - 1}" if len(axes) == len(view.shape) else "0", ValueError
    )
    return _permuted(b, view, axes)


@Primitive
def swapped(b: Builder, array: Value, one: Value, other: Value) -> Value:
    view = views.view_of(b, array)
    x, y = (_axis(b, view, arithmetic.as_index(b, axis)) for axis in (one, other))
    axes = [
        b.let(f"select({x} == {at}, {y}, select({y} == {at}, {x}, {at}))") for at in range(len(view.shape))
    ]
    return _permuted(b, view, axes)


@Primitive
def axis_first(b: Builder, array: Value, axis: Value) -> Value:
    """The other axes keep their order."""
    view = views.view_of(b, array)
    first = _axis(b, view, arithmetic.as_index(b, axis))
    return _permuted(
        b, view, [first, *(b.let(f"{at} + ({at} >= {first})") for at in range(len(view.shape) - 1))]
    )


def _owner_without_flags(b: Builder) -> Word:
    [owner] = b.do("allocate(w, 1)", 1)
    b.do(f"store_item({owner}, 0, 0)")
    return owner


@Primitive
def of_shape(b: Builder, shape: Value) -> Value:
    """An array that has nothing but its shape. Nothing is known of its layout."""
    lengths = _lengths(b, shape)
    return View(_kind_for(b, int), "0", lengths, ["0"] * len(lengths), _owner_without_flags(b)).value


@Primitive
def laid_out_unsurely(b: Builder, made: Value) -> Value:
    """The new array, which NumPy may lay out in another way."""
    b.do(f"store_item({_view(b, made).owner}, 0, {WRITABLE})")
    return made


@Primitive
def diagonal(b: Builder, matrix: Value) -> Value:
    """NumPy does not let it be changed, so it gets an owner that says so."""
    view, owner = views.view_of(b, matrix), _owner_without_flags(b)
    shape, strides = [b.let(f"min({', '.join(view.shape)})")], [b.let(" + ".join(view.strides))]
    views.freeze(b, view)  # An assignment could no longer see that the two overlap.
    return view._replace(shape=shape, strides=strides, owner=owner).value


@Primitive
def reshaped(b: Builder, array: Value, lengths: Value) -> Value:
    """Where NumPy may give a view or a copy, neither array can be changed afterwards, so that none can tell."""
    view, given = _view(b, array), _lengths(b, lengths)
    size = views.size_of(b, view.shape)
    known = b.let(" * ".join(f"select({length} < 0, 1, min({length}, {size} + 1))" for length in given))
    unknown = b.let(" + ".join(f"({length} < 0)" for length in given))
    b.require(f"({unknown} == 0) | ({unknown} == 1) & ({known} > 0)", ValueError)
    shape = [b.let(f"select({length} < 0, {size} // max({known}, 1), {length})") for length in given]
    b.require(f"({views.size_of(b, shape)} == {size}) & ({known} <= max({size}, 1))", ValueError)

    def unsure() -> Value:
        views.freeze(b, view)
        return views.contiguous(b, view)._replace(owner=_owner_without_flags(b)).value

    is_view = b.let(f"{views.is_contiguous(b, view)} & {views.has_numpys_layout(b, view)}")
    source = _view(b, b.branch(is_view, lambda: view.value, unsure))
    return source._replace(shape=shape, strides=views.strides_for(b, shape, str(view.kind.item_bytes))).value


@Primitive
def lies_in_rows(b: Builder, array: Value) -> Value:
    """Whether NumPy surely holds the items side by side, row after row."""
    view = _view(b, array)
    return boolean(b.let(f"{views.is_contiguous(b, view)} & {views.has_numpys_layout(b, view)}"))
