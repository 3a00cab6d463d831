"""Kinds, data in memory, and packing, apart from any user's code."""

import ctypes

from hypothesis import given, settings, strategies as st

from rumbo.lowering import Entry, Packed, Program
from rumbo.lowering.model import kinds
from rumbo.lowering.model.captured import SHIFTS, Captured, Guesses
from rumbo.lowering.model.decoding import Decoder
from rumbo.lowering.model.kinds import FLOAT, INT, NONE, Container, Record, Union, cell_at, join
from rumbo.lowering.model.memory import Memory
from rumbo.lowering.model.sites import Rounds, Site
from tests.lowering.agreement import shown

atoms = (
    st.none()
    | st.integers(-(2**63), 2**63 - 1)
    | st.integers(-(2**190), 2**190 - 1)
    | st.floats(allow_nan=False)
    | st.text("ab", max_size=3)
)
small = st.integers(-5, 300) | st.sampled_from("ab")
values = st.recursive(
    atoms | st.frozensets(small, max_size=12) | st.frozensets(st.tuples(small, small), max_size=4),
    lambda inner: st.lists(inner, max_size=4) | st.lists(inner, max_size=10).map(tuple),
    max_leaves=12,
)


def test_tuples_of_one_length_stay_records_and_others_go_to_memory():
    site, pair = Site(Rounds()), Record(tuple, [INT, INT])
    assert join(pair, Record(tuple, [INT, NONE]), site) == Record(tuple, [INT, Union([INT, NONE])])
    joined = join(pair, Record(tuple, [FLOAT]), site)
    assert isinstance(joined, Container) and joined.cell.item == Union([INT, FLOAT])


def test_widening_what_was_read_calls_for_another_round():
    site = Site(Rounds())
    first, second = Container(list, cell_at(site[1])), Container(list, cell_at(site[2]))
    first.cell.widen(INT)
    assert first.cell.item is INT and not site.rounds.stale
    second.cell.widen(kinds.CHAR)
    assert join(first, second, site) == second and site.rounds.stale


@given(st.lists(values | st.dictionaries(small, values, max_size=3), min_size=1, max_size=4))
def test_data_comes_back_from_memory(listed):
    captured = Captured(Site(Rounds()), Guesses([SHIFTS]))
    kind, memory = captured.kind_of(listed), Memory(captured)
    address = memory.keep(memory.write(listed, kind))
    everywhere = memoryview((ctypes.c_char * 2**56).from_address(8)).cast("B").cast("q")
    decoder = Decoder(captured, lambda: list(memory.names), everywhere, 8)
    assert shown(decoder.rows(address, 1, kind)[0]) == shown(listed)


@settings(max_examples=40)
@given(st.lists(values, min_size=1, max_size=4))
def test_packing_is_undone_and_tells_values_apart(samples):
    role = Packed(samples)
    program = Program({"same": Entry(lambda x: 0, (role,), int)}).load()
    packed = [program.encode(role, sample) for sample in samples]
    assert [shown(program.decode(role, words)) for words in packed] == list(map(shown, samples))
    assert [program.encode(role, program.decode(role, words)) for words in packed] == packed
