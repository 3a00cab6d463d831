"""What sets and dicts share: items in the order of insertion, and an index that is built when first needed.

All that does not depend on the kind of the keys is in `runtime/arena.py`, where it need not be lowered.
"""

from typing import Any

from rumbo.core.freeze import freeze
from rumbo.engine.bits import GOLDEN
from rumbo.lowering import primitives as low
from rumbo.lowering.model.memory import INDEXED, MAX_SCANNED
from rumbo.lowering.registry import shared


def _key_at(table: Any, at: int) -> Any:
    return low.item_at(table, at)[0] if isinstance(table, dict) else low.item_at(table, at)


@shared
def find(table: Any, key: Any) -> Any:
    count = len(table)
    if low.is_exact(key) and count <= MAX_SCANNED:
        found = -1
        for at in range(count):  # to the end, since a jump out would be mispredicted
            found = low.raw("select({}, {}, {})", _key_at(table, at) == key, at, found)
        return found
    if not low.is_exact(key) and count <= MAX_SCANNED:
        for at in range(count):
            if low.matches(_key_at(table, at), key):
                return at
        return -1
    if low.raw("lacks_index({})", table):
        index_rest(table)
    code = low.fingerprint(key)
    slot = low.raw("first_candidate({}, {})", table, code)
    while slot >= 0:
        at = low.raw("position_in({}, {})", table, slot)
        if low.matches(_key_at(table, at), key):
            return at
        slot = low.raw("next_candidate({}, {}, {})", table, code, slot)
    return -1


@shared
def index_rest(table: Any) -> None:
    low.raw_statement("prepare_index(w, {})", table)
    low.raw_statement("proceed(w)")
    while low.raw("lacks_index({})", table):
        key = _key_at(table, low.raw("load_head({}, {})", table, INDEXED))
        low.raw_statement("index_next({}, {})", table, low.fingerprint(key))


@shared
def fingerprint_of_sequence(items: Any) -> Any:
    mixed = len(items)
    for item in items:
        is_word = (low.is_integer(item) and not low.is_wide(item)) or (
            isinstance(item, str) and low.is_exact(item)
        )
        word = item if is_word else low.fingerprint(item)
        # The product does not wait for the item before, as a product of the total would.
        mixed = low.raw(
            "wrapping_add({0} << 7 | shift_down({0}, 57), wrapping_mul({1}, {2}))", mixed, word, GOLDEN
        )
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
