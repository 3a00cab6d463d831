import json
import math

import numpy as np
import pytest
from click.testing import CliRunner

from rumbo.cli.app import app

MAZE = "S....\n..#..\n.....\n....G\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "maze.txt").write_text(MAZE)
    (tmp_path / "costs.csv").write_text("2,3,4\n5,6,7\n")
    np.save("volume.npy", np.array([[[0, 1], [1, 1]], [[0, 0], [1, 0]]], bool))

    def run(line, status=0):
        result = CliRunner().invoke(app, line.split())
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.mark.parametrize(
    ("options", "cost", "end"),
    [
        ("maze.txt --hexagonal odd-r", 6, [3, 4]),
        ("maze.txt --hexagonal even-r", 5, [3, 4]),
        ("maze.txt --turn-cost 2", 9, [3, 4]),
        ("maze.txt --turn-cost 0.5", 7.5, [3, 4]),
        ("maze.txt --size 2 --goal 0,3", 7, [0, 3]),
        ("maze.txt --any-angle --goal 3,2", math.hypot(3, 2), [3, 2]),
        ("maze.txt --goal 3,4 --goal 0,3 --goal 3,3", 3, [0, 3]),
        ("maze.txt --start 1,4 --goal 1,2 --nearest", 1, [1, 3]),
        ("costs.csv --start 0,0 --goal 1,0;0,1", 3, [0, 1]),
        ("volume.npy --start 0,0,0 --goal 1,1,1", 3, [1, 1, 1]),
    ],
)
def test_solve_takes_each_option(run, options, cost, end):
    answer = json.loads(run(f"solve {options} --json").stdout)
    assert (answer["cost"], answer["path"][-1]) == (pytest.approx(cost), end)


@pytest.mark.parametrize(
    ("line", "drawing"),
    [
        ("solve maze.txt --hexagonal odd-r --goal 0,2", "S * G . .\n . . # . .\n"),
        ("solve maze.txt --hexagonal odd-q --goal 1,0", "S   .   .\n  .   .\nG   #   .\n"),
        ("solve maze.txt --size 2 --goal 1,0", "S+...\nG+#..\n++...\n"),
        ("solve maze.txt --any-angle --goal 3,0", "*.#..\n*....\nG....\n(0, 0) → (3, 0)\n"),
        ("solve volume.npy --start 0,0,0 --goal 1,1,1", "layer 0   layer 1\nS#        **\n##        #G\n"),
        ("field costs.csv --goal 0,0 --start 0,2", "G←←\n↑↑↑\n(0, 2) reaches (0, 0) at a cost of 5\n"),
    ],
)
def test_the_terminal_drawing(run, line, drawing):
    assert drawing in run(line).stdout


def test_a_field_as_data(run):
    expected = [[0, 2, 5], [2, 5, 9]]
    answer = json.loads(run("field costs.csv --goal 0,0 --start 1,1 --json -o out.csv").stdout)
    run("field costs.csv --goal 0,0 -o out.npy")
    run("field costs.csv --goal 0,0 -o out.npz")
    assert (
        answer["costs"]
        == np.loadtxt("out.csv", delimiter=",").tolist()
        == np.load("out.npy").tolist()
        == expected
    )
    assert answer["path"] == [[1, 1], [0, 1], [0, 0]]
    with np.load("out.npz") as arrays:
        assert arrays["next_cells"].tolist() == answer["next_cells"]
    assert json.loads(run("field maze.txt --start 1,2 --json", 1).stdout)["costs"][1][2] is None


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("field maze.txt --start 0,0 --hexagonal odd-r", "The cost to G"),
        ("show maze.txt --kind field", "The cost to G"),
        ("show maze.txt --any-angle", "theta"),
        ("show volume.npy --start 0,0,0 --goal 1,1,1", "layer 1"),
    ],
)
def test_pictures(run, tmp_path, line, words):
    run(f"{line} -o out.svg")
    assert words in (tmp_path / "out.svg").read_text(encoding="utf-8")


def test_a_batch_takes_volumes_and_units(run, tmp_path):
    (tmp_path / "queries.txt").write_text("0,0,0 1,1,1\n1,0,0 1,0,1\n")
    lines = run("batch volume.npy queries.txt --turn-cost 10").stdout.splitlines()
    assert sorted(json.loads(line)["cost"] for line in lines) == [1, 23]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve volume.npy --start 0,0 --goal 1,1", "LAYER,ROW,COLUMN"),
        ("solve maze.txt --goal 1,1,1", "a cell is ROW,COLUMN"),
        ("solve maze.txt --goal 1,2", "nearest"),
        ("solve maze.txt --hexagonal odd-r --diagonal", "diagonal does not apply"),
        ("solve maze.txt --size 0", "size"),
        ("solve maze.txt --turn-cost inf", "turn_cost"),
        ("solve towns --any-angle", "--any-angle does not apply"),
        ("solve towns --goal A --goal B", "only on a grid"),
        ("field maze.txt --turn-cost 1", "--turn-cost does not apply to a field"),
        ("field towns", "needs a grid"),
        ("field volume.npy", "give --goal as LAYER,ROW,COLUMN"),
        ("field volume.npy --goal 0,0,0 -o out.csv", "cannot hold a volume"),
        ("field costs.csv --goal 0,0 -o costs.csv", "would replace"),
    ],
)
def test_bad_input_is_named(run, line, message):
    assert message in run(line, 2).stderr
