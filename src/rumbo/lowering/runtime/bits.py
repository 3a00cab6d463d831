"""Writing and reading packed bits. `at` counts bits, and `pending` is the word that is being filled."""

# ruff: noqa: F821
# mypy: ignore-errors

from rumbo.lowering.emit import unit
from rumbo.lowering.packing import layout


@rare
def note_misfit(w: int, field: int, value: int) -> int:
    store_state(w, field + layout.LOWEST, min(load_state(w, field + layout.LOWEST), value))
    store_state(w, field + layout.HIGHEST, max(load_state(w, field + layout.HIGHEST), value))
    note_fault(w, unit.MISFIT)
    return 0


def fit(w: int, field: int, value: int) -> int:
    code = wrapping_sub(value, load_constant(w, field + layout.LOW))
    if unlikely(below(load_constant(w, field + layout.MASK), code)):
        return note_misfit(w, field, value)
    return code


def put_bits(out: int, last: int, pending: int, at: int, code: int, bits: int) -> tuple[int, int]:
    used = at & 63
    pending |= code << used
    store_item(out, min(at >> 6, last), pending)
    return select(used + bits < 64, pending, shift_down(shift_down(code, 1), 63 - used)), at + bits


def put(w: int, field: int, out: int, last: int, pending: int, at: int, value: int) -> tuple[int, int]:
    return put_bits(out, last, pending, at, fit(w, field, value), load_constant(w, field + layout.BITS))


def put_run(
    w: int, field: int, out: int, last: int, pending: int, at: int, items: int, count: int
) -> tuple[int, int]:
    # As `put` for each item, but gathering a word's worth at a time, and checking them together.
    low, bits = load_constant(w, field + layout.LOW), load_constant(w, field + layout.BITS)
    done = seen = 0
    while done < count:
        end = min(count, done + load_constant(w, field + layout.PER_WORD))
        gathered = used = 0
        while done < end:
            code = wrapping_sub(load_item(items, done), low)
            seen |= code
            gathered |= code << used
            used += bits
            done += 1
        pending, at = put_bits(out, last, pending, at, gathered, used)
    if unlikely(below(load_constant(w, field + layout.MASK), seen)):
        while done > 0:
            done -= 1
            fit(w, field, load_item(items, done))
    return pending, at


def finish_packing(w: int, role: int, out: int, last: int, pending: int, at: int) -> int:
    word = at >> 6
    while word < last:
        store_item(out, word, pending)
        pending = 0
        word += 1
    if unlikely(at > load_state(w, role + layout.MOST_BITS)):
        store_state(w, role + layout.MOST_BITS, at)
    require(w, at <= 64 * last, unit.MISFIT)
    return 0


def get_bits(source: int, at: int) -> int:
    used = at & 63
    return shift_down(load_item(source, at >> 6), used) | (
        load_item(source, (at >> 6) + 1) << 1 << (63 - used)
    )


def get(w: int, field: int, source: int, at: int) -> tuple[int, int]:
    code = get_bits(source, at) & load_constant(w, field + layout.MASK)
    return wrapping_add(code, load_constant(w, field + layout.LOW)), at + load_constant(
        w, field + layout.BITS
    )


def get_run(w: int, field: int, source: int, at: int, items: int, count: int) -> int:
    low, bits = load_constant(w, field + layout.LOW), load_constant(w, field + layout.BITS)
    mask = load_constant(w, field + layout.MASK)
    done = 0
    while done < count:
        end = min(count, done + load_constant(w, field + layout.PER_WORD))
        gathered = get_bits(source, at + done * bits)
        while done < end:
            store_item(items, done, wrapping_add(gathered & mask, low))
            gathered = shift_down(gathered, bits & 63)
            done += 1
    return at + count * bits


def sort_by_insertion(codes: int, count: int, gap: int) -> int:
    for done in range(gap, count):
        code = load_item(codes, done)
        place = done
        while place >= gap and load_item(codes, place - gap) > code:
            store_item(codes, place, load_item(codes, place - gap))
            place -= gap
        store_item(codes, place, code)
    return 0


@rare
def sort_roughly(codes: int, count: int) -> int:
    # These are the passes of Shell's sort, all but the last.
    gap = count // 3
    while gap > 1:
        sort_by_insertion(codes, count, gap | 1)
        gap = gap * 2 // 5
    return 0


def put_set(
    w: int, field: int, out: int, last: int, pending: int, at: int, codes: int, count: int, bits: int
) -> tuple[int, int]:
    # Items of few bits are each one bit of a mask. Larger ones are sorted, and follow their number.
    require(w, bits <= 64, unit.TOO_WIDE)
    done = 0
    if bits <= layout.MASKED_BITS:
        mask = 0
        while done < count:
            mask |= 1 << load_item(codes, done)
            done += 1
        return put_bits(out, last, pending, at, mask, 1 << bits)
    if count > layout.MOST_INSERTED:
        sort_roughly(codes, count)
    sort_by_insertion(codes, count, 1)
    pending, at = put(w, field, out, last, pending, at, count)
    while done < count:
        pending, at = put_bits(out, last, pending, at, load_item(codes, done), bits)
        done += 1
    return pending, at


def get_set(w: int, field: int, source: int, at: int, bits: int) -> tuple[int, int, int]:
    done = 0
    if bits <= layout.MASKED_BITS:
        mask = get_bits(source, at) & shift_down(-1, 64 - (1 << bits))
        codes = allocate(w, popcount(mask))
        while mask != 0:
            store_item(codes, done, trailing_zeros(mask))
            mask &= wrapping_sub(mask, 1)
            done += 1
        return codes, done, at + (1 << bits)
    count, at = get(w, field, source, at)
    codes = allocate(w, count)
    while done < count:
        store_item(codes, done, get_bits(source, at) & shift_down(-1, 64 - bits))
        at += bits
        done += 1
    return codes, count, at
