"""Lists, tables and strings in the arena. Sizes are in words, and `width` is that of one item."""

# ruff: noqa: F821
# mypy: ignore-errors

from rumbo.native.lowering.emit import unit
from rumbo.native.lowering.model import memory


def list_over(w: int, address: int, length: int) -> int:
    header = allocate(w, 3)
    store_i8(header, memory.ADDRESS, address)
    store_i8(header, memory.LENGTH, length)
    store_i8(header, memory.END, address)
    return header


def table_over(w: int, address: int, length: int) -> int:
    header = allocate(w, 6)
    store_i8(header, memory.ADDRESS, address)
    store_i8(header, memory.LENGTH, length)
    store_i8(header, memory.END, address)
    store_i8(header, memory.MASK, 0)
    store_i8(header, memory.INDEXED, 0)
    return header


def new_list(w: int) -> int:
    header = allocate(w, 3 + 21)
    store_i8(header, memory.ADDRESS, header + 24)
    store_i8(header, memory.LENGTH, 0)
    store_i8(header, memory.END, header + 192)
    return header


def new_table(w: int) -> int:
    header = allocate(w, 6 + 18)
    store_i8(header, memory.ADDRESS, header + 48)
    store_i8(header, memory.LENGTH, 0)
    store_i8(header, memory.END, header + 192)
    store_i8(header, memory.MASK, 0)
    store_i8(header, memory.INDEXED, 0)
    return header


def move_to_more_room(w: int, header: int, used: int, needed: int) -> int:
    address = allocate(w, 2 * needed + 8)
    copy_bytes(address, load_i8(header, memory.ADDRESS), 8 * used)
    store_i8(header, memory.ADDRESS, address)
    store_i8(header, memory.END, address + 16 * needed + 64)
    return address


def add_places(w: int, header: int, count: int, width: int) -> int:
    length = load_i8(header, memory.LENGTH)
    address = load_i8(header, memory.ADDRESS)
    if address + 8 * (length + count) * width > load_i8(header, memory.END):
        address = move_to_more_room(w, header, length * width, (length + count) * width)
        proceed(w)
    store_i8(header, memory.LENGTH, length + count)
    return address + 8 * length * width


def append_all(w: int, header: int, source: int, count: int, width: int) -> int:
    place = add_places(w, header, count, width)
    proceed(w)
    copy_bytes(place, source, 8 * count * width)
    return 0


def splice(w: int, header: int, start: int, removed: int, added: int, width: int) -> int:
    length = load_i8(header, memory.LENGTH)
    change = 8 * (added - removed) * width
    if start == 0 and added == 0:
        store_i8(header, memory.ADDRESS, load_i8(header, memory.ADDRESS) - change)
    else:
        add_places(w, header, max(added - removed, 0), width)
        proceed(w)
        rest = load_i8(header, memory.ADDRESS) + 8 * (start + removed) * width
        copy_bytes(rest + change, rest, 8 * (length - start - removed) * width)
    store_i8(header, memory.LENGTH, length + added - removed)
    return 0


def copy_words(w: int, source: int, size: int) -> int:
    address = allocate(w, size)
    copy_bytes(address, source, 8 * size)
    return address


def join_words(w: int, first: int, first_size: int, second: int, second_size: int, reuse: int) -> int:
    address = first
    if reuse == 0 or first + 8 * first_size != load_i8(w, unit.TOP):
        address = allocate(w, first_size)
        copy_bytes(address, first, 8 * first_size)
    copy_bytes(allocate(w, second_size), second, 8 * second_size)
    return address


def blank_index(w: int, header: int) -> int:
    slots = 4 << (64 - leading_zeros(load_i8(header, memory.LENGTH)))
    if load_i8(header, memory.MASK) < slots // 2:
        store_i8(header, memory.INDEX, allocate(w, slots))
        store_i8(header, memory.MASK, slots - 1)
    fill_bytes(load_i8(header, memory.INDEX), 0, 8 * load_i8(header, memory.MASK) + 8)
    return 0


def spell(w: int, name: int) -> tuple[int, int]:
    if name < 0:
        entry = load_constant(w, unit.NAMES) + 16 * ~name
        return load_constant(entry, 0), load_constant(entry, 1)
    address = allocate(w, 1)
    store_i8(address, 0, name)
    return address, 1


def clamp(index: int, length: int) -> int:
    return select(index < 0, max(index + length, 0), min(index, length))


def stir(mixed: int, word: int) -> int:
    product = wrapping_mul(mixed ^ word, -7046029254386353131)
    return product ^ shift_down(product, 29)
