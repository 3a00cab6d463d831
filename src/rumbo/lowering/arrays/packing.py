"""The items of an array as the row of words that a state is packed from, and back again."""

from collections.abc import Callable, Sequence

from rumbo.lowering.arrays import views
from rumbo.lowering.arrays.views import View
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import iteration
from rumbo.lowering.model.kinds import Array
from rumbo.lowering.model.values import Word


def words_of(b: Builder, view: View, code_of_float: Callable[[str], Word]) -> Word:
    """The address of a word for each item."""
    if view.kind.code == "i8":
        return views.contiguous(b, view).address
    words = views.new(b, Array(memoryview, "i8", view.kind.item, 1), view.shape)

    def widen(to: Word, source: Word) -> None:
        item = b.let(f"load_{view.kind.code}({source}, 0)")
        b.do(f"store_i8({to}, 0, {code_of_float(item) if view.kind.code[0] == 'f' else item})")

    views.walk(b, [words, view], widen)
    return words.address


def require_plain_floats(b: Builder, view: View) -> None:
    """An `__eq__` that compares arrays disagrees about these with a `__hash__` of their bytes."""

    def check(address: Word) -> None:
        number = b.let(f"load_{view.kind.code}({address}, 0)")
        is_plain = f"({number} == {number}) & (float_bits({number}) != {-(2**63)})"
        b.require(
            is_plain, None, "cannot compile a state that is compared by an array with NaN or -0.0; give key="
        )

    views.walk(b, [view], check)


def room_for_words(b: Builder, kind: Array, shape: Sequence[Word]) -> View:
    """Memory for an unpacked array, with a whole word for each item until `narrow` is called."""
    address, _, owner = views.allocate(b, shape, "8", "0")
    b.do(f"store_item({owner}, 0, 0)")  # A state is not to be changed, and NumPy may lay it out in any way.
    return View(kind, address, shape, views.strides_for(b, shape, str(kind.item_bytes)), owner)


def narrow(b: Builder, view: View, count: Word) -> None:
    code = view.kind.code

    def turn(at: Word) -> None:
        word = f"load_i8({view.address}, {at})"
        b.do(f"store_{code}({view.address}, {at}, {f'coded_float({word})' if code[0] == 'f' else word})")

    if code != "i8":
        iteration.count_up(b, lambda: count, turn)
