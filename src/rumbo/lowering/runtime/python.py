"""Python's objects, through its C API. The caller holds the GIL, so nothing here may stop with a fault."""

# ruff: noqa: F821
# mypy: ignore-errors

from rumbo.lowering.callbacks import api
from rumbo.lowering.emit import unit


def from_python(w: int, number: int) -> int:
    return load_constant(load_constant(w, unit.PYTHON), number)


def enter_python(w: int) -> int:
    gil = call(from_python(w, api.TAKE_GIL))
    if load_state(w, unit.HAS_HANDLES) == 0:
        store_state(w, unit.HAS_HANDLES, 1)
        call(from_python(w, api.SET_SLICE), load_constant(w, unit.HANDLES), 0, 1 << 60, 0)
    return gil


def new_reference(w: int, handle: int) -> int:
    call(from_python(w, api.HOLD), handle)
    return handle


def new_float(w: int, bits: int) -> int:
    store_state(w, unit.SPARE, bits)
    return call(from_python(w, api.READ_MEMBER), w + 8 * unit.SPARE, from_python(w, api.A_DOUBLE))


def new_bytes(w: int, address: int, length: int) -> int:
    made = call(from_python(w, api.NEW_BYTES), 0, length)
    if made != 0:
        data = call(from_python(w, api.DATA_OF_BYTES), made)
        for at in range(length):
            store_u1(data, at, load_item(address, at))
    return made


def new_text(w: int, address: int, length: int) -> int:
    room = call(from_python(w, api.NEW_BYTES), 0, 4 * length)
    if room == 0:
        return 0
    data = call(from_python(w, api.DATA_OF_BYTES), room)
    for at in range(length):
        store_u4(data, at, load_item(address, at))
    made = call(from_python(w, api.NEW_TEXT), 4, data, length)
    call(from_python(w, api.RELEASE), room)
    return made


def put_in_tuple(w: int, whole: int, at: int, item: int) -> int:
    if whole != 0:
        call(from_python(w, api.SET_ITEM), whole, at, item)
    return 0


def call_python(w: int, function: int, arguments: int) -> int:
    # The result is kept among the handles. It is 0 if there is an exception.
    result = 0
    if call(from_python(w, api.ERROR)) == 0:
        result = call(from_python(w, api.CALL), function, arguments)
    call(from_python(w, api.RELEASE), arguments)
    if result != 0:
        failed = call(from_python(w, api.APPEND), load_constant(w, unit.HANDLES), result) & 1
        call(from_python(w, api.RELEASE), result)
        return select(failed != 0, 0, result)
    return 0


def is_raising(w: int, classes: int) -> int:
    return call(from_python(w, api.ERROR_MATCHES), classes) & 1


def drop_exception(w: int) -> int:
    # Ctrl-C is raised again once compiled code has returned.
    is_interrupt = is_raising(w, from_python(w, api.KEYBOARD_INTERRUPT))
    call(from_python(w, api.CLEAR_ERROR))
    if is_interrupt != 0:
        call(from_python(w, api.INTERRUPT))
    return 0


def class_of_object(w: int, handle: int) -> int:
    cls = call(from_python(w, api.TYPE), handle)
    call(from_python(w, api.RELEASE), cls)
    return cls


def read_integer(w: int, handle: int) -> tuple[int, int]:
    # Whether it fits a word, and that word.
    word = call(from_python(w, api.INTEGER_VALUE), handle)
    if word == -1 and call(from_python(w, api.ERROR)) != 0:
        call(from_python(w, api.CLEAR_ERROR))
        return 0, 0
    return 1, word


def read_ascii(w: int, handle: int) -> tuple[int, int]:
    # The address of a string's bytes and their number. The address is 0 unless they are all ASCII.
    data = call(from_python(w, api.UTF8), handle, w + 8 * unit.SPARE)
    if data == 0:
        call(from_python(w, api.CLEAR_ERROR))
        return 0, 0
    length = call(from_python(w, api.LENGTH), handle)
    return select(length == load_state(w, unit.SPARE), data, 0), length


def widen_bytes(w: int, data: int, length: int) -> int:
    # This one needs no GIL, and may stop.
    address = allocate(w, length)
    for at in range(length):
        store_item(address, at, load_u1(data, at))
    return address
