"""Tours whose distances differ from the way back."""

import pickle
import random
from itertools import pairwise, permutations

import pytest

from rumbo import FormatError, Search, search
from rumbo.spaces import read_tsp


def atsp(folder, rows):
    header = (
        f"TYPE: ATSP\nDIMENSION: {len(rows)}\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n"
    )
    body = "\n".join(" ".join(map(str, row)) for row in rows)
    (folder / "a.atsp").write_text(f"{header}EDGE_WEIGHT_SECTION\n{body}\nEOF\n")
    return read_tsp(folder / "a.atsp")


def drawn(count, seed, most=100):
    draw = random.Random(seed)
    return [[9999999 if a == b else draw.randrange(most) for b in range(count)] for a in range(count)]


def length(rows, tour):
    return sum(rows[a][b] for a, b in pairwise(tour))


@pytest.mark.parametrize("compile", [False, True])
def test_against_every_order(tmp_path, compile):
    for seed in range(30):
        count = 2 + seed % 7
        rows = drawn(count, seed, most=(4, 100, 10_000)[seed % 3])
        if seed % 4 == 0:
            rows = [[distance / 7 for distance in row] for row in rows]
        best = min(length(rows, (0, *order, 0)) for order in permutations(range(1, count)))
        for strategy in (None, "astar"):
            result = search(atsp(tmp_path, rows), strategy, compile=compile)
            assert result.optimal and result.cost == pytest.approx(best)
            assert length(rows, [stop.city - 1 for stop in result.path]) == pytest.approx(best)


def test_a_hidden_ring_among_forty_cities_is_found_and_proven(tmp_path):
    rows = [[distance + 5 for distance in row] for row in drawn(40, 1)]
    ring = random.Random(2).sample(range(40), 40)
    for a, b in pairwise([*ring, ring[0]]):
        rows[a][b] = 4
    result = search(pickle.loads(pickle.dumps(atsp(tmp_path, rows))), max_expansions=2000)
    assert (result.cost, result.optimal) == (160, True)


def test_local_search_alone_gives_a_true_tour_and_a_true_bound(tmp_path):
    rows = drawn(160, 3, most=1000)
    hurried = Search(atsp(tmp_path, rows), max_seconds=0.5, compile=False)
    result = hurried.step() or hurried.run(max_seconds=0)
    tour = [stop.city - 1 for stop in result.path]
    assert sorted(tour[1:]) == list(range(160)) and result.cost == length(rows, tour)
    assert result.bound == sum(map(min, rows))


@pytest.mark.parametrize(
    "text",
    [
        ",A,B,C\nA,0,1,9\nB,9,0,2\nC,3,9,0\n",
        "km;C;A;B\nA;9;-;1\nB;2;9;-\nC;-;3;9\n",
        "town,A,B,C\nA\nB,1\nC,3,2\n",
    ],
)
def test_a_matrix_of_distances(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    assert search(read_tsp(tmp_path / "a.csv")).cost == 6


def test_a_matrix_without_names_is_not_taken_for_points(tmp_path):
    (tmp_path / "a.csv").write_text("0,1,9\n9,0,2\n3,9,0\n")
    with pytest.raises(FormatError, match="--layout distances"):
        read_tsp(tmp_path / "a.csv")
    assert [stop.city for stop in search(read_tsp(tmp_path / "a.csv", layout="distances")).path] == [
        1,
        2,
        3,
        1,
    ]


@pytest.mark.parametrize("keyword", ["FIXED_EDGES :", "FIXED_EDGES_SECTION", "FORCED:"])
def test_edges_that_must_be_used_are_not_passed_over(tmp_path, keyword):
    text = f"DIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\n{keyword}\n1 3\n-1\nNODE_COORD_SECTION\n1 0 0\n2 1 0\n3 1 1\n"
    (tmp_path / "a.tsp").write_text(text)
    with pytest.raises(FormatError, match="a plain tour has"):
        read_tsp(tmp_path / "a.tsp")
