import csv
import json

import pytest
from click.testing import CliRunner

from rumbo.cli.app import app
from tests.spaces.graph.streets.maps import DEGREE, osm_text

STEP = DEGREE / 1000
NODES = {1: (0, 0), 2: (1, 0), 3: (2, 0), 4: (0, 1), 5: (2, 1), 6: (3, 0)}
WAYS = {
    1: ([1, 2, 3], {"name": "High Street"}),
    2: ([1, 4, 5, 3], {"name": "Ring\x7f Road"}),
    3: ([3, 6], {"oneway": "yes"}),
}


@pytest.fixture
def rumbo(saved, tmp_path, monkeypatch):
    saved("town.osm", osm_text(NODES, WAYS))
    monkeypatch.chdir(tmp_path)

    def run(line, *more, status=0):
        done = CliRunner().invoke(app, [*line.split(), *more])
        assert done.exit_code == status, done.output
        return done

    return run


def test_a_route_is_listed_and_written(rumbo, tmp_path):
    done = rumbo("solve town.osm --mode car --start near:0,0.001 --goal near:0.001,0 -o route.geojson")
    assert done.stdout.index("Ring\\x7f Road") < done.stdout.index("High Street")
    assert "4 → 1 → 2" in done.stdout
    route = json.loads((tmp_path / "route.geojson").read_text())
    assert route["geometry"]["coordinates"] == [[0, 0.001], [0, 0], [0.001, 0]]
    assert route["properties"]["length"] == pytest.approx(2 * STEP)
    rumbo("solve town.osm --start 1 --goal 3 -k 2 -o two.geojson")
    assert len(json.loads((tmp_path / "two.geojson").read_text())["features"]) == 2
    assert "not written" in rumbo("solve town.osm --start 6 --goal 1 -o route.geojson", status=1).stderr
    assert json.loads((tmp_path / "route.geojson").read_text()) == route


def test_every_command_reads_a_prepared_file(rumbo, saved):
    rumbo("prepare town.osm --unweighted")
    saved("trips.csv", "start,goal\n1,6\n")
    assert "cost 3" in rumbo("solve town.rumbo --start 1 --goal 6").stdout
    assert "cost 4" in rumbo("solve town.rumbo --start 1 --goal 6 --close", "high street").stdout
    assert json.loads(rumbo("batch town.rumbo trips.csv --close-edge 1 2").stdout)["cost"] == 4


@pytest.mark.parametrize(
    ("places", "labels"),
    [
        ('name,lat,lon\n=Home,0,0\n"Shop, big",0,0.003\n', ["'=Home", "Shop, big"]),
        ("node\n1\n6\n", ["1", "6"]),
        ("1\n6\n", ["1", "6"]),
        ("near:0,0\nnear:0.003,0\n", ["near:0,0", "near:0.003,0"]),
        ("0,0\n0.003,0\n", ["0,0", "0.003,0"]),
        ("Home;0;0\nShop;0,003;0\n", ["Home", "Shop"]),
        ("shop,node\nHome,1\nShop,6\n", ["Home", "Shop"]),
        ("Home,1\nShop,near:0.003,0\n", ["Home", "Shop"]),
    ],
)
def test_a_matrix_is_labelled(rumbo, saved, places, labels):
    saved("places.csv", places)
    rows = list(csv.reader(rumbo("matrix town.osm places.csv places.csv --unweighted").stdout.splitlines()))
    assert rows[0] == ["from", *labels]
    assert rows[1] == [labels[0], "0", "3"]
    assert rows[2][0] == labels[1]


def test_a_matrix_with_closures_and_missing_paths(rumbo, saved, tmp_path):
    saved("from.txt", "1\n6\n")
    saved("to.txt", "3\n")
    done = rumbo("matrix town.osm from.txt to.txt --weight length -o out.csv --close", "High Street")
    assert "1 of the 2 trips have no path" in done.stderr
    _, first, second = csv.reader((tmp_path / "out.csv").read_text().splitlines())
    assert (float(first[1]), second) == (pytest.approx(4 * STEP), ["6", ""])


def test_names_with_spaces_are_one_place(rumbo, saved):
    saved("roads.csv", "from,to,km\nNew York,Los Angeles,4500\n")
    saved("places.txt", "New York\nLos Angeles\n")
    assert rumbo("matrix roads.csv places.txt").stdout.splitlines()[1] == "New York,0,4500"


def test_reach(rumbo):
    def costs(*more):
        features = json.loads(rumbo("reach town.osm --unweighted --start 1 --max-cost 2", *more).stdout)[
            "features"
        ]
        assert [one["geometry"]["type"] for one in features[:2]] == ["Polygon", "MultiLineString"]
        return {one["properties"]["node"]: one["properties"]["cost"] for one in features[2:]}

    assert costs() == {1: 0, 2: 1, 4: 1, 3: 2, 5: 2}
    assert costs("--close", "High Street") == costs("--close-edge", "1", "2") == {1: 0, 4: 1, 5: 2}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve towns -o a.geojson", "a graph with positions"),
        ("solve town.osm --start 1 --goal 2 -o town.osm", "must end in .geojson"),
        ("solve town.osm --start 1 --goal 2 -o absent/a.geojson", "no such folder"),
        ("solve town.osm --start 1 --goal 2 --close Nowhere", "no street 'Nowhere'"),
        ("solve town.osm --start 1 --goal 2 --speed fast", "HIGHWAY=KMH"),
        ("solve places.csv --start 1 --goal 2 --mode car", "only an OpenStreetMap file"),
        ("prepare towns", "takes a graph's file"),
        ("prepare town.osm --start 1", "--start does not apply"),
        ("matrix town.osm places.csv", "places.csv, line 2"),
        ("matrix town.osm places.csv -o places.csv", "would replace"),
        ("reach town.osm --max-cost 5", "give --start"),
        ("reach town.osm --start 1 --max-cost nan", "0 or more"),
    ],
)
def test_bad_input(rumbo, saved, line, message):
    saved("places.csv", "1\n99\n")
    assert message in rumbo(line, status=2).stderr
