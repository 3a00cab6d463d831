"""What sets and dicts share: items in the order of insertion, and an index that is built when first needed."""

from typing import Any

from rumbo.core.freeze import freeze
from rumbo.engine.bits import GOLDEN
from rumbo.lowering import primitives as low
from rumbo.lowering.model.memory import INDEX, INDEXED, MASK, MAX_SCANNED
from rumbo.lowering.registry import shared

TAG = -1 << 32  # a slot holds a position plus one, under these bits of the hash
HEAD = "load_head({}, {})"


def _key_at(table: Any, at: int) -> Any:
    return low.item_at(table, at)[0] if isinstance(table, dict) else low.item_at(table, at)


@shared
def find(table: Any, key: Any) -> Any:
    count = len(table)
    if count <= MAX_SCANNED and low.is_exact(key):
        found = -1
        for at in range(count):  # to the end, since a jump out would be mispredicted
            found = low.raw("select({}, {}, {})", _key_at(table, at) == key, at, found)
        return found
    if not low.is_exact(key) and count <= MAX_SCANNED:
        for at in range(count):
            if low.matches(_key_at(table, at), key):
                return at
        return -1
    if low.raw(HEAD, table, INDEXED) != count:
        index_rest(table)
    index, mask = low.raw(HEAD, table, INDEX), low.raw(HEAD, table, MASK)
    code = low.fingerprint(key)
    if not low.raw("may_hold({}, {}, {})", index, mask, code):
        return -1
    slot = code & mask
    while held := low.raw("load_item({}, {})", index, slot):
        at = low.raw("wrapping_sub({} ^ {}, 1)", held, code & TAG)
        if low.raw("below({}, {})", at, count) and low.matches(_key_at(table, at), key):
            return at
        slot = low.raw("({} + 1) & {}", slot, mask)
    return -1


@shared
def index_rest(table: Any) -> None:
    done = low.raw(HEAD, table, INDEXED)
    if done == 0 or 2 * len(table) > low.raw(HEAD, table, MASK):
        low.raw_statement("blank_index(w, {})", table)
        low.raw_statement("proceed(w)")
        done = 0
    index, mask = low.raw(HEAD, table, INDEX), low.raw(HEAD, table, MASK)
    for at in range(done, len(table)):
        code = low.fingerprint(_key_at(table, at))
        low.raw_statement("note_held({}, {}, {})", index, mask, code)
        slot = code & mask
        while low.raw("load_item({}, {})", index, slot):
            slot = low.raw("({} + 1) & {}", slot, mask)
        low.raw_statement("store_item({}, {}, {} + 1 | {})", index, slot, at, code & TAG)
    low.raw_statement("store_head({}, {}, {})", table, INDEXED, len(table))


@shared
def fingerprint_of_sequence(items: Any) -> Any:
    mixed = 1
    for item in items:
        is_word = low.is_character(item) or (low.is_integer(item) and not low.is_wide(item))
        word = item if is_word else low.fingerprint(item)
        mixed = low.raw("wrapping_add(wrapping_mul({}, {}), {})", mixed, GOLDEN, word)
    return low.raw("stir(0, stir(0, {}))", mixed)


@shared
def fingerprint_of_set(items: Any) -> Any:
    mixed = 1
    for item in items:
        mixed = low.raw("wrapping_add({}, stir(1, {}))", mixed, low.fingerprint(item))
    return mixed


def in_fixed_order(items: Any) -> Any:
    """The same order for equal sets, however they were made."""
    return sorted(low.as_ordered(list(items)), key=low.fingerprint)


def frozen_pairs(table: Any) -> Any:
    return dict, frozenset((key, freeze(value)) for key, value in table.items())


@shared
def note_copied(seen: Any, address: int) -> None:
    if address in seen:
        low.fail("`deepcopy` is not compiled for a value that holds the same list or object twice")
    seen.add(address)


def deep_copy(items: Any, copy_part: Any, seen: Any) -> Any:
    made = low.new_like(items)
    for item in items.items() if isinstance(items, dict) else items:
        low.push(made, copy_part(item, seen))
    return low.finish_like(made, items)
