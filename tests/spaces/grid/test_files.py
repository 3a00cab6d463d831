import gzip
import json
import math
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from rumbo import FormatError, ProblemError, search
from rumbo.cli.app import app
from rumbo.spaces import Grid, read_grid, read_scenarios

X = math.inf
MAP = "type octile\nheight 2\nwidth 3\nmap\n.@G\nS.T\n"
SCENARIOS = "version 1\n0\tmaps/my map.map\t3\t2\t0\t0\t1\t1\t2.0\n\n"


@pytest.fixture
def write(tmp_path):
    def written(text, name="grid.txt"):
        content = text.encode()
        (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        return tmp_path / name

    return written


@pytest.mark.parametrize(
    "saved",
    [
        str,
        str.rstrip,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "\n" + text + "\n\n",
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace("\n", "  \n"),
        lambda text: "".join(f"    {line}\n" for line in text.splitlines()),
    ],
)
@pytest.mark.parametrize(
    ("text", "costs", "starts", "goals"),
    [
        (MAP, [[1, X, 1], [1, 1, X]], [], []),
        ("S#.\n..G\n", [[1, X, 1], [1, 1, 1]], [(0, 0)], [(1, 2)]),
        ("█████\n█A B█\n█████\n", [[X] * 5, [X, 1, 1, 1, X], [X] * 5], [(1, 1)], [(1, 3)]),
        ("+-+-+\n|S E|\n+-+-+\n", [[X] * 5, [X, 1, 1, 1, X], [X] * 5], [(1, 1)], [(1, 3)]),
        ("S # .\n. . G\n", [[1, X, 1], [1, 1, 1]], [(0, 0)], [(1, 2)]),
        ("190\n2#4\n", [[1, 9, 0], [2, X, 4]], [], []),
        ("1 12 3\n4  5 6\n", [[1, 12, 3], [4, 5, 6]], [], []),
        ('S, 0.5,inf\n"2",1e1,G\n', [[1, 0.5, X], [2, 10, 1]], [(0, 0)], [(1, 2)]),
        ("Level 1: a maze\nS#.\n..G\n", [[1, X, 1], [1, 1, 1]], [(0, 0)], [(1, 2)]),
        ("Costs;\n1;0,5\n3;4\n", [[1, 0.5], [3, 4]], [], []),
        ("1;2;\n#;4;\n", [[1, 2], [X, 4]], [], []),
        ("1\t2\n3\t4\n", [[1, 2], [3, 4]], [], []),
    ],
)
def test_text_as_people_save_it(write, saved, text, costs, starts, goals):
    grid = read_grid(write(saved(text)))
    assert (grid.costs.tolist(), grid.starts, grid.goals) == (costs, starts, goals)
    assert grid.diagonal == (text == MAP)


def test_spaces_at_the_edge_of_a_maze_are_cells():
    grid = Grid.from_text([" S# ", "  #G", "    "])
    assert (grid.shape, search(grid.problem()).cost) == ((3, 4), 5)


def test_a_map_may_be_gzipped_and_its_header_shuffled(write):
    file = write("My level\nWIDTH 2\nHeight 1\nMAP\n.W", "LEVEL.MAP.gz")
    grid = read_grid(file, diagonal=False)
    assert (grid.costs.tolist(), grid.diagonal) == ([[1, X]], False)
    assert read_grid(file, legend={"W": 4})[0, 1] == 4


@pytest.mark.parametrize("text", ["010\n000", "0 1 0\n0 0 0", "0.0,1.0,0.0\n0.0,0.0,0.0", "S10\n00G"])
def test_zeros_and_ones_must_be_explained(text):
    with pytest.raises(FormatError, match="either could be the wall"):
        Grid.from_text(text)
    assert Grid.from_text(text, legend={1: X}).costs.tolist() == [[1, X, 1], [1, 1, 1]]


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("S..\n..\n..G", 2, "ragged"),
        ("####\n#S\n# G#", 2, "spaces at the end"),
        ("1,2\n\n3", 3, "ragged"),
        ("S.\n.~", 2, "'~' in column 1"),
        ("a,b\n1,2", 1, "'a' in column 0"),
        ("1,2\n3,-4", 2, "negative"),
        pytest.param("1,2\n3," + "9" * 100_000 + "x", 2, "no known kind", id="a long word"),
        ("1,2\nnan,4", 2, "not a number"),
        ("1;2\n3;1,234", 2, "'1,234'"),
        ("1,,2\n3,4,5", 1, "empty"),
        (MAP[:-2], 6, "has 2 cells, and the header says 3"),
        (MAP[:-4], 5, "ends after 1 rows"),
        (MAP + "...", 7, "more rows"),
        (MAP.replace("T", "?"), 6, "'\\?' in column 2"),
        (MAP.replace("2", "two"), 2, "whole number"),
        (MAP.replace("2", "0"), 3, "at least one cell"),
        (MAP.replace("width 3\n", ""), 3, "no width"),
        (MAP.replace("map\n", ""), 1, "no line `map`"),
        (MAP.replace("2", "9" * 12), 3, "past the limit"),
        (MAP.replace("2", "1000000"), 6, "ends after 2 rows"),
        (" \n", None, "no cells"),
    ],
)
def test_bad_text_names_the_line(write, text, line, message):
    file = write(text)
    with pytest.raises(FormatError, match=message) as caught:
        read_grid(file)
    assert (caught.value.file, caught.value.line) == (str(file), line)


def test_several_goals_must_be_told_apart():
    grid = Grid.from_text("G.S..G")
    with pytest.raises(ProblemError, match="marks 2 goals"):
        grid.problem()
    assert search(grid.problem(goal=grid.goals[1])).cost == 3


@pytest.mark.parametrize(
    "pixels",
    [
        np.array([[1, 0, 1], [1, 1, 0]], bool),
        np.array([[255, 20, 200], [130, 255, 120]], np.uint8),
        np.array([[65535, 5000, 50000], [40000, 65535, 300]], np.uint16),
        np.array([[0, 255, 0], [0, 0, 255]], np.uint8)[..., None] * np.array([0, 0, 0, 1], np.uint8),
    ],
)
def test_dark_pixels_are_walls(tmp_path, pixels):
    Image.fromarray(pixels).save(tmp_path / "map.png")
    assert read_grid(tmp_path / "map.png").costs.tolist() == [[1, X, 1], [1, 1, X]]


def test_bad_pictures(tmp_path, write):
    file = tmp_path / "cut.png"
    Image.effect_noise((64, 64), 50).save(file)
    file.write_bytes(file.read_bytes()[:999])
    for bad, message in ((file, "cannot be read"), (write("S.G", "text.png"), "no picture")):
        with pytest.raises(FormatError, match=message):
            read_grid(bad)
    with pytest.raises(FormatError, match="past the limit"):
        read_grid(write("P5 12000 12000 255 ", "huge.pgm"))


def test_numpy_files(tmp_path):
    file = tmp_path / "map.npy"
    for cells, legend, costs in (
        ([False, True], None, [1, X]),
        ([2, X], None, [2, X]),
        ([0, 1], {0: X}, [X, 1]),
    ):
        np.save(file, [cells])
        assert read_grid(file, legend=legend).costs.tolist() == [costs]
    for cells, message in (([[0, 1]], "either could be"), ([[1, -2]], "negative"), ([[{}]], "no whole")):
        np.save(file, cells)
        with pytest.raises(FormatError, match=message):
            read_grid(file)
    np.save(file, np.ones((50, 50)))
    file.write_bytes(file.read_bytes()[:500])
    with pytest.raises(FormatError, match="no whole"):
        read_grid(file)


def test_a_numpy_file_with_a_broken_header(tmp_path):
    file = tmp_path / "map.npy"
    np.save(file, [[1, 2]])
    file.write_bytes(file.read_bytes().replace(b"}", b"("))
    with pytest.raises(FormatError, match="no whole"):
        read_grid(file)


def test_a_scenario_whose_map_can_be_no_file(write):
    file = write(SCENARIOS.replace("my map", "m" * 5000), "a.scen")
    with pytest.raises(FormatError, match="not in the same folder"):
        read_scenarios(file)[0].map_beside(file)


def test_scenarios_turn_x_and_y_into_row_and_column(write):
    (scenario,) = read_scenarios(write(SCENARIOS.replace("1\t1\t", "2\t0\t"), "a.scen"))
    assert (scenario.goal, scenario.shape, scenario.cost, scenario.map) == (
        (0, 2),
        (2, 3),
        2,
        "maps/my map.map",
    )


@pytest.mark.parametrize(
    "text", [SCENARIOS[:-7], SCENARIOS.replace("2.0", "-1"), SCENARIOS.replace("3", "1")]
)
def test_bad_scenarios(write, text):
    with pytest.raises(FormatError, match="line 2"):
        read_scenarios(write(text, "a.scen"))


def solve(*words):
    return CliRunner().invoke(app, ["solve", *map(str, words)])


def test_the_command_draws_the_path(write):
    lines = solve(write("S#G\n...\n")).stdout.splitlines()
    assert lines[0] == "grid.txt: 2 rows × 3 columns, 4 neighbours; walls are #"
    assert lines[2:5] == ["S#G", "***", "(0, 0) → (0, 2): down, right×2, up"]


@pytest.mark.parametrize(
    ("name", "text", "options", "cost"),
    [
        ("maze", "S#G\n...", "--diagonal --cut-corners 1", 2 * math.sqrt(2)),
        ("maze.txt.gz", "S#G\n...", "--wrap", 1),
        ("maze.txt", "S~G\n...", "--set ~=2", 3),
        ("digits.txt", "19\n23", "--start 0,0 --goal (1,1)", 5),
        ("costs.csv", "1,9\n2,3", "--start 0,0 --goal 1,1", 5),
        ("level.map", MAP, "--start 0,0 --goal 1,1 --cut-corners 1", math.sqrt(2)),
        ("level.txt", MAP, "--start 0,0 --goal 1,1 --no-diagonal", 2),
        ("a.scen", SCENARIOS, "--set scenario=1", 2),
        ("edges.txt", "1 2 9\n2 3 4", "--start 1 --goal 3", 13),
        ("edges.txt", "S A\nA G", "--start S --goal G", 2),
    ],
)
def test_the_command_tells_grids_from_graphs(write, name, text, options, cost):
    write(MAP, "my map.map")
    assert json.loads(solve(write(text, name), "--json", *options.split()).stdout)["cost"] == cost


@pytest.mark.parametrize(
    ("text", "options", "status", "message"),
    [
        ("S#G", "", 1, "unsolvable"),
        ("...", "", 2, "give --start and --goal"),
        ("S.G", "--start here", 2, "ROW,COLUMN"),
        ("S#G", "--goal 0,1", 2, "on a wall"),
        ("S.G", "--undirected", 2, "does not apply to a grid"),
        ("S.G", "--set x", 2, "SYMBOL=COST"),
        ("S.~\n..G", "", 2, "line 1: '~'"),
    ],
)
def test_the_command_says_what_is_wrong(write, text, options, status, message):
    outcome = solve(write(text), *options.split())
    assert outcome.exit_code == status
    assert message in outcome.output


def test_a_small_file_loads_nothing_heavy(write):
    script = (
        "import sys; from rumbo import search; from rumbo.spaces import read_grid;"
        "cost = search(read_grid(sys.argv[1]).problem()).cost;"
        "print(cost, {'numpy', 'llvmlite', 'PIL'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script, write("S5G")], text=True)
    assert output == "6 set()\n"
