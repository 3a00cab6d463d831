import json
import subprocess
import sys

ROADS = "from,to,km,minutes\nOslo,Moss,60,45\nMoss,Halden,58,50\n"


def solve(*arguments, python=()):
    command = [sys.executable, *python, "-m", "rumbo", "solve", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, encoding="utf-8")


def test_a_small_file_says_how_it_was_read_and_loads_nothing_heavy(saved):
    ends = "--start", "Halden", "--goal", "Oslo"
    done = solve(
        saved("roads.csv", ROADS), *ends, "--undirected", "--weight", "km", python=["-X", "importtime"]
    )
    assert done.returncode == 0
    assert "118" in done.stdout
    assert "2 edges, undirected, cost from column 'km'" in done.stdout + done.stderr
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert not imported & {"numpy", "numba", "llvmlite"}


def test_bad_input_and_no_path_have_their_own_statuses(saved):
    path = saved("roads.csv", ROADS)
    for arguments, status, message in (
        (["--start", "Oslo", "--goal", "Moss"], 2, "--weight"),
        (["--unweighted", "--start", "Olso", "--goal", "Moss"], 2, "did you mean 'Oslo'"),
        (["--unweighted", "--start", "Oslo"], 2, "give --goal"),
        (["--unweighted", "--start", "Moss", "--goal", "Oslo"], 1, "directed"),
    ):
        done = solve(path, *arguments)
        assert done.returncode == status
        assert message in done.stdout + done.stderr


def test_numbers_and_labels_name_nodes(saved):
    document = {"nodes": [{"id": 0, "name": "Oslo"}, {"id": 1}], "links": [{"source": 0, "target": 1}]}
    done = solve(saved("a.json", json.dumps(document)), "--start", "Oslo", "--goal", "1", "--json")
    assert json.loads(done.stdout)["path"] == [0, 1]


def test_an_exercise_needs_no_options(saved):
    path = saved(
        "a.toml", 'start = "A"\ngoal = "C"\nedges = [["A", "B", 3], ["B", "C", 1]]\n[heuristic]\nA = 4\n'
    )
    assert json.loads(solve(path, "--json").stdout)["path"] == ["A", "B", "C"]
    other = solve(path, "--goal", "B")
    assert "heuristic is for another goal" in other.stdout + other.stderr
