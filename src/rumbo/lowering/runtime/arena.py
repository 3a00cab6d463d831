"""Lists, tables and strings in the arena. Sizes are in words, and `width` is that of one item."""

# ruff: noqa: F821
# mypy: ignore-errors

from rumbo.lowering.emit import unit
from rumbo.lowering.model import memory


def reset_arena(w: int) -> int:
    if unlikely(load_state(w, unit.KEEPS) != 0):
        store_state(w, unit.KEEPS, 0)
        store_state(w, unit.BASE, load_state(w, unit.TOP))
        used = load_state(w, unit.TOP) - load_constant(w, unit.ARENA)
        if used > load_constant(w, unit.END) - load_state(w, unit.TOP) and load_constant(w, unit.LASTS) == 0:
            store_state(w, unit.BASE, load_constant(w, unit.ARENA))
            store_state(w, unit.ERA, load_state(w, unit.ERA) + 1)
    store_state(w, unit.TOP, load_state(w, unit.BASE))
    return 0


def lasting_table(w: int, slot: int) -> int:
    if load_state(w, slot + 1) != load_state(w, unit.ERA):
        store_state(w, slot, new_table(w))
        store_state(w, slot + 1, load_state(w, unit.ERA))
        store_state(w, unit.KEEPS, 1)
    return load_state(w, slot)


def allocate_for(w: int, header: int, size: int) -> int:
    # What is added to a container that outlasts the call must outlast it too.
    if header < load_state(w, unit.BASE) or header >= load_constant(w, unit.END):
        store_state(w, unit.KEEPS, 1)
    return allocate(w, size)


def list_over(w: int, address: int, length: int) -> int:
    header = allocate(w, 3)
    store_head(header, memory.ADDRESS, address)
    store_head(header, memory.LENGTH, length)
    store_head(header, memory.END, address)
    return header


def table_over(w: int, address: int, length: int) -> int:
    header = allocate(w, memory.TABLE_HEADER)
    store_head(header, memory.ADDRESS, address)
    store_head(header, memory.LENGTH, length)
    store_head(header, memory.END, address)
    store_head(header, memory.MASK, 0)
    store_head(header, memory.INDEXED, 0)
    store_head(header, memory.MARKED, -1)
    return header


def new_list(w: int) -> int:
    header = allocate(w, 3 + 21)
    store_head(header, memory.ADDRESS, header + 24)
    store_head(header, memory.LENGTH, 0)
    store_head(header, memory.END, header + 192)
    return header


def new_table(w: int) -> int:
    header = allocate(w, 32)
    store_head(header, memory.ADDRESS, header + 8 * memory.TABLE_HEADER)
    store_head(header, memory.LENGTH, 0)
    store_head(header, memory.END, header + 256)
    store_head(header, memory.MASK, 0)
    store_head(header, memory.INDEXED, 0)
    store_head(header, memory.MARKED, -1)
    return header


@rare
def move_to_more_room(w: int, header: int, used: int, needed: int) -> int:
    address = allocate_for(w, header, 2 * needed + 8)
    proceed(w)
    copy_items(address, load_head(header, memory.ADDRESS), used)
    store_head(header, memory.ADDRESS, address)
    # The lowest bit of END says whether the list is in the order of a set.
    store_head(header, memory.END, address + 16 * needed + 64 + (load_head(header, memory.END) & 1))
    return address


def add_places(w: int, header: int, count: int, width: int) -> int:
    length = load_head(header, memory.LENGTH)
    address = load_head(header, memory.ADDRESS)
    if address + 8 * (length + count) * width > load_head(header, memory.END):
        address = move_to_more_room(w, header, length * width, (length + count) * width)
        proceed(w)
    store_head(header, memory.LENGTH, length + count)
    return address + 8 * length * width


def append_all(w: int, header: int, source: int, count: int, width: int) -> int:
    place = add_places(w, header, count, width)
    proceed(w)
    copy_items(place, source, count * width)
    return 0


def splice(w: int, header: int, start: int, removed: int, added: int, width: int) -> int:
    length = load_head(header, memory.LENGTH)
    change = 8 * (added - removed) * width
    if start == 0 and added == 0:
        store_head(header, memory.ADDRESS, load_head(header, memory.ADDRESS) - change)
    else:
        add_places(w, header, max(added - removed, 0), width)
        proceed(w)
        rest = load_head(header, memory.ADDRESS) + 8 * (start + removed) * width
        copy_items(rest + change, rest, (length - start - removed) * width)
    store_head(header, memory.LENGTH, length + added - removed)
    return 0


def copy_words(w: int, source: int, size: int) -> int:
    # Whole blocks, with no call and few branches. What is copied past the end falls on memory not yet in use.
    address = allocate(w, size)
    copy_items(address, source, memory.OVERREAD)
    if size > memory.OVERREAD:
        copy_items(address + 8 * memory.OVERREAD, source + 8 * memory.OVERREAD, memory.OVERREAD)
        if size > 2 * memory.OVERREAD:
            copy_items(address, source, size)
    return address


def at_end_of_arena(w: int, first: int, size: int, reuse: int) -> int:
    # What is allocated next will follow these words.
    if reuse == 0 or first + 8 * size != load_state(w, unit.TOP):
        return copy_words(w, first, size)
    return first


def mark_rest(header: int) -> int:
    marks, done = header + 8 * memory.MARKS, load_head(header, memory.MARKED)
    if done < 0:
        fill_bytes(marks, 0, memory.MARK_COUNT // 8)
        done = 0
    while done < load_head(header, memory.LENGTH):
        code = wrapping_sub(load_item(load_head(header, memory.ADDRESS), done), memory.LOWEST_MARKED)
        if below(code, memory.MARK_COUNT):
            store_item(marks, code >> 6, load_item(marks, code >> 6) | 1 << (code & 63))
        done += 1
    store_head(header, memory.MARKED, done)
    return 0


def is_marked(header: int, word: int) -> int:
    if load_head(header, memory.MARKED) != load_head(header, memory.LENGTH):
        mark_rest(header)
    code = word - memory.LOWEST_MARKED
    return load_item(header, memory.MARKS + (code >> 6)) >> (code & 63) & 1


def lacks_index(header: int) -> int:
    return load_head(header, memory.LENGTH) - load_head(header, memory.INDEXED)


def prepare_index(w: int, header: int) -> int:
    # The index is begun again if it is void, or would be more than half full.
    length = load_head(header, memory.LENGTH)
    if load_head(header, memory.INDEXED) != 0 and 2 * length <= load_head(header, memory.MASK):
        return 0
    slots = 4 << (64 - leading_zeros(length))
    if load_head(header, memory.MASK) < slots // 2 - 1:
        store_head(header, memory.INDEX, allocate_for(w, header, slots + slots // 8))
        proceed(w)
        store_head(header, memory.MASK, slots - 1)
    fill_bytes(load_head(header, memory.INDEX), 0, 9 * (load_head(header, memory.MASK) + 1))
    store_head(header, memory.INDEXED, 0)
    return 0


def index_next(header: int, code: int) -> int:
    # A slot holds an item's position plus one, under the upper half of its hash code.
    index, mask = load_head(header, memory.INDEX), load_head(header, memory.MASK)
    at = mask + 1 + (code >> 38 & mask >> 3)
    store_item(index, at, load_item(index, at) | 1 << (code >> 32 & 63))
    slot = code & mask
    while load_item(index, slot) != 0:
        slot = (slot + 1) & mask
    count = load_head(header, memory.INDEXED) + 1
    store_item(index, slot, count | code & -4294967296)
    store_head(header, memory.INDEXED, count)
    return 0


def first_candidate(header: int, code: int) -> int:
    # After the index come eight bits for each slot. They stay in the processor's cache where the index does not.
    index, mask = load_head(header, memory.INDEX), load_head(header, memory.MASK)
    at = mask + 1 + (code >> 38 & mask >> 3)
    if mask >= 4096 and shift_down(load_item(index, at), code >> 32 & 63) & 1 == 0:
        return -1
    return next_candidate(header, code, (code & mask) - 1)


def next_candidate(header: int, code: int, slot: int) -> int:
    # The next slot that may hold an item with this hash code, or -1.
    index, mask = load_head(header, memory.INDEX), load_head(header, memory.MASK)
    while True:
        slot = (slot + 1) & mask
        held = load_item(index, slot)
        if held == 0:
            return -1
        if (held ^ code) >> 32 == 0:
            return slot


def position_in(header: int, slot: int) -> int:
    return (load_item(load_head(header, memory.INDEX), slot) & 4294967295) - 1


def spell(w: int, name: int) -> tuple[int, int]:
    if name < 0:
        entry = load_constant(w, unit.NAMES) + 16 * ~name
        return load_constant(entry, 0), load_constant(entry, 1)
    address = allocate(w, 1)
    store_item(address, 0, name)
    return address, 1


def clamp(index: int, length: int) -> int:
    return select(index < 0, max(index + length, 0), min(index, length))


def stir(mixed: int, word: int) -> int:
    product = wrapping_mul(mixed ^ word, -7046029254386353131)
    return product ^ shift_down(product, 29)
