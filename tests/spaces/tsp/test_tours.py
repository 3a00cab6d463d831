import math
import pickle
import random
import subprocess
import sys
from itertools import pairwise, permutations

import pytest
from hypothesis import given, settings, strategies as st

from rumbo import FormatError, ProblemError, Search, distances, search, solutions
from rumbo.spaces import read_tsp
from rumbo.spaces.tsp import problem as tour_module

MATRIX = [[0, 3, 9, 4], [3, 0, 5, 8], [9, 5, 0, 2], [4, 8, 2, 0]]
TRIANGLE = "NAME: a\nTYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\n"
TRIANGLE += "NODE_COORD_SECTION\n1 0 0\n2 3 0\n3 3 4\nEOF\n"


def length(problem, tour):
    return sum(problem.distance(a, b) for a, b in pairwise(tour))


def brute_force(problem):
    home, *others = problem.cities
    return min(length(problem, [home, *order, home]) for order in permutations(others))


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "cities").write_text(text, encoding="utf-8")
        return read_tsp(tmp_path / "cities")

    return read


def explicit(rows, form="FULL_MATRIX", count=None):
    numbers = "\n".join(" ".join(map(str, row)) for row in rows)
    head = f"DIMENSION: {count or len(rows)}\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {form}"
    return f"{head}\nEDGE_WEIGHT_SECTION\n{numbers}\n"


def test_the_published_optima(shared_data):
    for line in (shared_data / "tsp/optima.tsv").read_text().splitlines()[1:]:
        name, *_, optimum = line.split()
        problem = read_tsp(shared_data / f"tsp/{name}.tsp")
        result = search(problem)
        tour = [stop.city for stop in result.path]
        assert (result.cost, result.optimal, length(problem, tour)) == (int(optimum), True, int(optimum))
        assert sorted(tour[1:]) == problem.cities and type(result.cost) is int


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4) | st.floats(0, 4)), min_size=1, max_size=7),
    st.sampled_from([None, "astar", "idastar", "ucs"]),
)
def test_points_with_ties_and_repeats(points, strategy):
    problem = read_tsp(points)
    result = search(problem, strategy, compile=False)
    assert result.optimal and result.cost == pytest.approx(brute_force(problem))


def test_any_symmetric_matrix_even_from_a_poor_first_tour(read, monkeypatch):
    monkeypatch.setattr(tour_module, "first_tour", lambda *given: list(range(given[3])))
    for seed in range(40):
        draw = random.Random(seed)
        top = draw.choice([2, 100, 10**11])
        problem = read(explicit([[draw.randrange(top) for _ in range(row)] for row in range(8)], "LOWER_ROW"))
        result = search(problem, compile=False)
        assert (result.cost, result.optimal) == (brute_force(problem), True)


def test_the_bound_never_overestimates_and_beats_the_plain_tree():
    draw = random.Random(2)
    problem = read_tsp([(draw.random(), draw.random()) for _ in range(7)])
    blind = problem.replace(heuristic=None)
    for stop in distances(blind):
        assert problem.heuristic(stop) <= search(blind.replace(start=stop)).cost * (1 + 1e-12)
    assert problem.heuristic(problem.start) > 0.99 * brute_force(problem)


def test_every_tour_can_be_listed(read):
    assert [result.cost for result in solutions(read(explicit(MATRIX)))] == [14, 14, 22, 22, 26, 26]


def test_both_engines_take_the_same_steps_and_a_copy_does_too():
    draw = random.Random(1)
    problem = read_tsp([(draw.random(), draw.random()) for _ in range(34)])
    slow, fast = search(problem, compile=False), search(pickle.loads(pickle.dumps(problem)), compile=True)
    assert slow.optimal and (slow.path, slow.cost, slow.stats.generated) == (
        fast.path,
        fast.cost,
        fast.stats.generated,
    )


def test_a_large_problem_gets_a_good_tour_at_once_and_no_claim():
    draw = random.Random(0)
    problem = read_tsp([(draw.random(), draw.random()) for _ in range(160)])
    result = search(problem, compile=False, max_expansions=161)
    assert sorted(stop.city for stop in result.path[1:]) == problem.cities
    assert not result.optimal and result.bound < result.cost < 1.05 * result.bound


def test_clustered_cities_are_proven_too():
    draw = random.Random(1)
    centres = [(draw.uniform(0, 1000), draw.uniform(0, 1000)) for _ in range(3)]
    problem = read_tsp([(draw.gauss(x, 11), draw.gauss(y, 11)) for x, y in draw.choices(centres, k=52)])
    assert search(problem, max_expansions=2000).optimal


def test_a_lattice_has_many_best_tours_and_one_is_enough():
    result = search(read_tsp([(x / 3, y / 3) for x in range(6) for y in range(6)]), max_expansions=2000)
    assert result.optimal and result.cost == pytest.approx(12)


@pytest.mark.parametrize(
    ("form", "numbers"),
    [
        ("UPPER_ROW", "3 9 4 5 8 2"),
        ("LOWER_COL", "3 9 4 5 8 2"),
        ("LOWER_ROW", "3 9 5 4 8 2"),
        ("UPPER_COL", "3 9 5 4 8 2"),
        ("UPPER_DIAG_ROW", "0 3 9 4 0 5 8 0 2 0"),
        ("LOWER_DIAG_ROW", "0 3 0 9 5 0 4 8 2 0"),
    ],
)
def test_matrix_formats(read, form, numbers):
    problem = read(explicit([[numbers]], form, 4))
    assert [[problem.distance(a, b) for b in problem.cities] for a in problem.cities] == MATRIX
    assert problem.coordinates is None


@pytest.mark.parametrize(
    ("rule", "distance"), [("EUC_2D", 5), ("CEIL_2D", 6), ("MAN_2D", 7), ("MAX_2D", 4), ("ATT", 2)]
)
def test_rules_of_rounding(read, rule, distance):
    assert read(TRIANGLE.replace("EUC_2D", rule).replace("3 3 4", "3 3 4.2")).distance(1, 3) == distance


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("0 0\n3 0\n\n3  4\n", [1, 2, 3]),
        ('# three\nA,0,0\nB,3,0\n"C, D",3,4\n', ["A", "B", "C, D"]),
        (
            "\ufeffMy trip\r\n\r\nY;X;City;Notes\r\n0;0;A;\r\n;;;\r\n0,0;3,0;B;late\r\n4;3;C\r\n",
            ["A", "B", "C"],
        ),
        (TRIANGLE.lower().replace(":", " :"), [1, 2, 3]),
    ],
)
def test_files_as_people_save_them(read, text, names):
    problem = read(text)
    assert problem.coordinates == dict(zip(names, [(0, 0), (3, 0), (3, 4)], strict=True))
    assert search(problem).cost == 12


def test_latitudes_and_longitudes_are_on_the_globe(read):
    problem = read("city,lat,lon\npole,90,0\nQuito,0,-78.5\n")
    assert problem.distance("pole", "Quito") == pytest.approx(6371 * math.pi / 2, rel=1e-5)
    assert problem.coordinates["Quito"] == (-78.5, 0)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no cities"),
        ("0 0\n1 one\n", "line 2: 'one' is not a number"),
        ("0 0\n1 nan\n", "line 2: 'nan' is not a number"),
        ("0 0\n1 2 3\n", "line 2: expected 2 values"),
        ("A 0 0\nA 1 1\n", "line 2: the city 'A' is given twice"),
        ("city,x,y\nA,1,1\nTotal,1,1\n", "line 3: 'Total' is a sum"),
        ("0.5 0 0\n", "a name or a third coordinate"),
        ("x,y\n#DIV/0!,1\n", "line 2: '#DIV/0!' is not a number"),
        ("x;y\n1.400;0\n2,5;0\n", "line 2: the point in '1.400' may mark"),
        ("name,x,y\nA,1,\n", "line 2: this row gives no y"),
        ("x" * 140_000, "line 1: .*field larger"),
        (TRIANGLE.replace("EUC_2D", "a" + " " * 200_000 + "b"), "line 4: EDGE_WEIGHT_TYPE is"),
        ("lat,lon\n120,0\n", "line 2: the latitude"),
        ("0 0\n" * 1025, "at most 1,024"),
        (TRIANGLE.replace(": 3", ": 4"), "DIMENSION is 4, but NODE_COORD_SECTION has 3"),
        (TRIANGLE.replace(": 3", ": 85900"), "line 3: a tour may have at most 1,024"),
        (TRIANGLE.replace(": TSP", ": CVRP"), "line 2: TYPE is 'CVRP'"),
        (TRIANGLE.replace("EUC_2D", "XRAY1"), "line 4: EDGE_WEIGHT_TYPE is 'XRAY1'"),
        (TRIANGLE.replace("EOF", "FIXED_EDGES_SECTION\n1 2\n-1"), "line 9: a plain tour has no FIXED"),
        (explicit([[0, 1], [2, 0]]), "line 6: the distance from 2 to 1 differs"),
        (explicit([[0, -1], [-1, 0]]), "negative"),
        (explicit([[0, 1], [1]]), "need 4 distances, and there are 3"),
    ],
    ids=lambda text: text[-25:],
)
def test_a_bad_file_names_its_fault(read, text, words):
    with pytest.raises(FormatError, match=words):
        read(text)


@pytest.mark.parametrize("points", [[], 7, [1, 2], [(0, 0), (1,)], [(0, 0), (1, math.inf)], ["12", "34"]])
def test_bad_points(points):
    with pytest.raises(ProblemError):
        read_tsp(points)


@pytest.mark.parametrize(("name", "text"), [("a.tsp", TRIANGLE), ("a.csv", "x,y\n0,0\n3,0\n3,4\n")])
def test_the_command(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    done = subprocess.run(
        [sys.executable, "-m", "rumbo", "solve", tmp_path / name], capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0 and "cost 12, optimal" in done.stdout and "1 → 2 → 3 → 1" in done.stdout


def test_a_search_that_runs_out_of_time_gives_the_first_tour():
    draw = random.Random(4)
    problem = read_tsp([(draw.random(), draw.random()) for _ in range(8)])
    hurried = Search(problem, max_seconds=0)
    result = hurried.run()
    tour = [stop.city for stop in result.path]
    assert sorted(tour[1:]) == problem.cities and result.cost == pytest.approx(length(problem, tour))
    assert (result.reason, result.optimal) == ("max_seconds", False) and result.bound <= brute_force(problem)
    assert hurried.run(max_seconds=None).optimal
    assert not search(problem, max_seconds=0, max_cost=result.cost / 2)


def test_a_short_time_limit_on_many_cities_goes_to_local_search():
    draw = random.Random(3)
    problem = read_tsp([(draw.random(), draw.random()) for _ in range(400)])
    hurried = Search(problem, max_seconds=1, compile=False)
    result = hurried.step() or hurried.run(max_seconds=0)  # one step, so that the clock decides nothing
    tour = [stop.city for stop in result.path]
    assert sorted(tour[1:]) == problem.cities and tour[0] == tour[-1] == 0
    assert result.cost == pytest.approx(length(problem, tour))
    assert [len(stop.left) for stop in result.path] == [*range(399, -1, -1), 0]
    # The best tour of n random points in the unit square is close to 0.74 √n at this size.
    assert not result.optimal and 0.55 * 20 < result.bound < 0.72 * 20 < result.cost < 0.85 * 20
