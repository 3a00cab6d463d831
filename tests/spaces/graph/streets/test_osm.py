import bz2
import math
import random
import sys
from itertools import pairwise

import networkx as nx
import osmium
import pytest

from rumbo import FormatError, search
from rumbo.spaces import read_graph
from tests.spaces.graph.streets.maps import DEGREE, costs_from, osm_text

STEP = DEGREE / 1000
ROW = {1: (0, 0), 2: (1, 0), 3: (2, 0)}
MODES = ("car", "bike", "foot")


def tags_of(text):
    return dict(tag.split("=") for tag in text.split(",") if tag)


@pytest.fixture
def street(saved):
    """Reads one way from node 1 to node 3, in a map that has another street that is open to all."""

    def read(tags, mode="car", barrier="", **options):
        ways = {1: ([1, 2, 3], tags_of(tags)), 2: ([8, 9], {})}
        text = osm_text({**ROW, 8: (0, 5), 9: (1, 5)}, ways, node_tags={2: tags_of(barrier)})
        graph = read_graph(saved("street.osm", text), mode=mode, **options)
        return graph.costs([(1, 3), (3, 1)]) if 1 in graph else [math.inf] * 2

    return read


def arrows(costs):
    return {(True, True): "<>", (True, False): ">", (False, True): "<", (False, False): "x"}[
        tuple(cost < math.inf for cost in costs)
    ]


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("", "<> <> <>"),
        ("highway=motorway", "> x x"),
        ("highway=motorway,oneway=no", "<> x x"),
        ("highway=trunk,motorroad=yes", "<> x x"),
        ("highway=footway", "x x <>"),
        ("highway=footway,access=yes", "x x <>"),
        ("highway=footway,bicycle=designated", "x <> <>"),
        ("highway=cycleway", "x <> x"),
        ("highway=steps", "x x <>"),
        ("highway=track", "x <> <>"),
        ("highway=track,motor_vehicle=yes", "<> <> <>"),
        ("highway=construction,foot=yes", "x x x"),
        ("access=private", "x x x"),
        ("access=no,foot=yes", "x x <>"),
        ("vehicle=no", "x x <>"),
        ("motor_vehicle=no,motorcar=permissive", "<> <> <>"),
        ("motor_vehicle=agricultural;forestry", "x <> <>"),
        ("access=destination", "<> <> <>"),
        ("bicycle=use_sidepath", "<> x <>"),
        ("oneway=yes", "> > <>"),
        ("oneway=-1", "< < <>"),
        ("oneway=reversible", "x x <>"),
        ("oneway=yes,oneway:bicycle=no", "> <> <>"),
        ("oneway=yes,cycleway=opposite_lane", "> <> <>"),
        ("oneway=yes,cycleway:left=lane,cycleway:left:oneway=-1", "> <> <>"),
        ("oneway=yes,motorcar=yes,bicycle:backward=yes", "> <> <>"),
        ("motor_vehicle:backward=no", "> <> <>"),
        ("oneway:foot=yes", "<> <> >"),
        ("junction=roundabout", "> > <>"),
        ("highway=steps,conveying=backward", "x x <"),
        ("highway=steps,motor_vehicle=yes", "x x <>"),
        ("highway=service,service=emergency_access", "x <> <>"),
        ("smoothness=impassable", "x x <>"),
        ("impassable=yes", "x x x"),
    ],
)
def test_who_may_go_which_way(street, tags, expected):
    assert " ".join(arrows(street(tags, mode)) for mode in MODES) == expected


@pytest.mark.parametrize(
    ("barrier", "expected"),
    [
        ("barrier=bollard", "x <> <>"),
        ("barrier=bollard,motor_vehicle=yes", "<> <> <>"),
        ("barrier=gate", "<> <> <>"),
        ("barrier=gate,locked=yes", "x x x"),
        ("barrier=lift_gate,access=private,foot=yes", "x x <>"),
        ("barrier=stile", "x x <>"),
        ("barrier=wall", "x x x"),
    ],
)
def test_barriers(street, barrier, expected):
    assert " ".join(arrows(street("", mode, barrier)) for mode in MODES) == expected


@pytest.mark.parametrize(
    ("tags", "mode", "there", "back"),
    [
        ("", "car", 30, 30),
        ("maxspeed=50", "car", 50, 50),
        ("maxspeed=30 mph", "car", 48.28032, 48.28032),
        ("maxspeed=10 knots", "car", 18.52, 18.52),
        ("maxspeed=70,maxspeed:backward=40", "car", 70, 40),
        ("maxspeed=RU:urban", "car", 60, 60),
        ("maxspeed=DE:zone:20", "car", 20, 20),
        ("maxspeed=60;40", "car", 40, 40),
        ("maxspeed=walk", "car", 5, 5),
        ("maxspeed=none", "car", 30, 30),
        ("maxspeed=0", "car", 30, 30),
        ("maxspeed=90", "bike", 15, 15),
        ("maxspeed=10", "bike", 10, 10),
        ("bicycle=dismount", "bike", 5, 5),
        ("maxspeed=90", "foot", 5, 5),
    ],
)
def test_speeds(street, tags, mode, there, back):
    assert street(tags, mode) == pytest.approx([2 * STEP * 3.6 / speed for speed in (there, back)])


def test_weights_and_the_users_speeds(street):
    assert street("", weight="length") == pytest.approx([2 * STEP] * 2)
    assert street("", weight=False) == [2, 2]
    assert street("", speeds={"residential": 3.6}) == pytest.approx([2 * STEP] * 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mode": "boat"}, "'car', 'bike', 'foot'"),
        ({"weight": "km"}, "'time', 'length'"),
        ({"speeds": {"residental": 9}}, "did you mean residential"),
        ({"speeds": {"service": 0}}, "above 0"),
        ({"directed": False}, "one-way"),
    ],
)
def test_bad_options(street, options, message):
    with pytest.raises(FormatError, match=message):
        street("", **options)


def test_each_form_of_file(saved, tmp_path):
    text = osm_text(ROW, {1: ([1, 2, 3], {"name": "Straße"})})
    plain, pbf = saved("a.osm", text), tmp_path / "a.osm.pbf"
    with osmium.SimpleWriter(pbf) as writer:
        osmium.apply(plain, writer)
    for path in (plain, pbf, saved("a.osm.gz", text), saved("A.OSM.BZ2", bz2.compress(text.encode()))):
        [leg] = search(read_graph(path).problem(1, 3)).legs()
        assert (leg.street, leg.path, leg.length) == ("Straße", [1, 2, 3], pytest.approx(2 * STEP))
        path.write_bytes(path.read_bytes()[:-20])
        with pytest.raises(FormatError, match="cut short"):
            read_graph(path)
    with pytest.raises(FormatError, match="cannot read"):
        read_graph(tmp_path / "absent.osm")


def test_the_extra_is_named(saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "osmium", None)
    with pytest.raises(FormatError, match=r"rumbo\[osm\]"):
        read_graph(saved("a.osm", ""))


@pytest.mark.parametrize("nodes_last", [False, True])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_way_that_leaves_the_extract_is_not_bridged(saved, sign, nodes_last):
    nodes = {sign * node: (node, 0) for node in (5, 2, 4, 1)}
    ways = {sign: ([sign * node for node in range(1, 7)], {})}
    text = osm_text(
        nodes, ways, [(sign, sign * 6, 77, {"restriction": "only_left_turn"})], nodes_last=nodes_last
    )
    graph = read_graph(saved("cut.osm", text), weight=False)
    assert graph.costs([(sign, sign * 2), (sign * 2, sign * 4), (sign * 5, sign * 4)]) == [1, math.inf, 1]
    assert "1 whose streets are missing" in graph.description


# The crossing is node 1, with the arms south (2), west (3, then 6), north (4, then 7) and east (5).
CROSSING = {1: (0, 0), 2: (0, -1), 3: (-1, 0), 4: (0, 1), 5: (9, 0), 6: (-2, 0), 7: (0, 3)}
ARMS = {20: ([2, 1], {}), 30: ([1, 3, 6], {}), 40: ([1, 4, 7], {}), 50: ([5, 1], {})}


@pytest.mark.parametrize(
    ("tags", "bound"),
    [
        ("restriction=no_left_turn", "car bike"),
        ("restriction=no_left_turn,except=psv;bicycle", "car"),
        ("restriction=no_left_turn,except=motorcar", "bike"),
        ("restriction:motorcar=no_left_turn", "car"),
        ("restriction:hgv=no_left_turn", ""),
        ("restriction:foot=no_left_turn", "foot"),
        ("type=restriction:bicycle,restriction=no_left_turn", "bike"),
        ("type=restriction:hgv,restriction=no_left_turn", ""),
    ],
)
def test_whom_a_restriction_binds(saved, tags, bound):
    path = saved("x.osm", osm_text(CROSSING, ARMS, [(20, 1, 30, tags_of(tags))]))
    paths = {mode: search(read_graph(path, mode=mode).problem(2, 3)).path for mode in MODES}
    assert [mode for mode in MODES if paths[mode] != [2, 1, 3]] == bound.split()


def test_a_route_turns_round_only_where_ways_meet_or_end(saved):
    path = saved("x.osm", osm_text(CROSSING, ARMS, [(20, 1, 40, {"restriction": "only_straight_on"})]))
    paths = [search(read_graph(path, turns=turns).problem(2, 3)).path for turns in (None, "u-turns", "free")]
    assert paths == [[2, 1, 4, 7, 4, 1, 3], [2, 1, 4, 1, 3], [2, 1, 3]]


def test_a_way_that_was_not_split_at_the_crossing(saved):
    ways = {20: ([2, 1], {}), 30: ([6, 3, 1, 5], {})}
    graph = read_graph(
        saved("x.osm", osm_text(CROSSING, ways, [(20, 1, 30, {"restriction": "no_left_turn"})]))
    )
    assert [search(graph.problem(2, goal)).path for goal in (5, 3)] == [[2, 1, 5], [2, 1, 5, 1, 3]]


def test_a_street_for_local_traffic_is_no_short_cut(saved):
    nodes = {1: (0, 0), 2: (1, 0), 3: (2, 0), 4: (3, 0), 5: (4, 0), 6: (2, 9), 7: (5, 0), 8: (6, 0)}
    local = {"motor_vehicle": "destination"}
    ways = {1: ([1, 2, 6, 4, 5], {}), 2: ([2, 3, 4], local), 3: ([5, 7], local), 4: ([7, 8], {})}
    graph = read_graph(saved("x.osm", osm_text(nodes, ways)))
    paths = [search(graph.problem(*ends)).path for ends in ((1, 5), (1, 3), (3, 5), (4, 8))]
    assert paths == [[1, 2, 6, 4, 5], [1, 2, 3], [3, 4, 5], [4, 5, 7, 8]]  # There is no other way to 8.


def test_a_local_street_leads_to_what_a_barrier_cuts_off(saved):
    nodes = {1: (0, 0), 2: (1, 0), 3: (2, 0), 4: (3, 0), 5: (4, 0), 6: (2, 9)}
    ways = {1: ([1, 2, 6, 5, 4, 3], {}), 2: ([2, 3], {"access": "destination"})}
    graph = read_graph(saved("x.osm", osm_text(nodes, ways, node_tags={5: {"barrier": "bollard"}})))
    assert [search(graph.problem(*ends)).path for ends in ((1, 4), (4, 1))] == [[1, 2, 3, 4], [4, 3, 2, 1]]


def test_a_public_driveway_opens_no_way_through_local_streets(saved):
    nodes = {1: (0, 0), 2: (1, 0), 3: (2, 0), 4: (3, 0), 5: (4, 0), 6: (2, 9), 7: (2, -0.1)}
    ways = {1: ([1, 2, 6, 4, 5], {}), 2: ([2, 3, 4], {"access": "destination"}), 3: ([3, 7], {})}
    graph = read_graph(saved("x.osm", osm_text(nodes, ways)))
    paths = [search(graph.problem(*ends)).path for ends in ((1, 5), (1, 7), (7, 5))]
    assert paths == [[1, 2, 6, 4, 5], [1, 2, 3, 7], [7, 3, 4, 5]]


def test_a_commanded_turn_that_leaves_the_extract_bans_the_others(saved):
    ways = {**ARMS, 40: ([1, 99], {})}
    text = osm_text(CROSSING, ways, [(20, 1, 40, {"restriction": "only_straight_on"})])
    graph = read_graph(saved("x.osm", text), weight=False)
    assert graph.costs([(2, 1), (2, 3), (5, 3)]) == [1, math.inf, 2]


@pytest.mark.parametrize(
    ("tags", "modes", "seconds"),
    [
        ("route=ferry", "bike foot", 2 * STEP * 3.6 / 10),
        ("route=ferry,motor_vehicle=yes,duration=01:15", "car bike foot", 4500),
        ("route=ferry,bicycle=no,duration=7", "foot", 420),
        ("route=ferry,duration=00:02:30", "bike foot", 150),
        ("route=ferry,duration=PT1H5M", "bike foot", 3900),
        ("route=ferry,duration=long", "bike foot", 2 * STEP * 3.6 / 10),
        ("route=ferry,access=private", "", 0),
        ("route=ski", "", 0),
    ],
)
def test_ferries(saved, tags, modes, seconds):
    ways = {1: ([1, 2, 3], {"highway": "-", **tags_of(tags)}), 2: ([8, 1], {}), 3: ([3, 9], {})}
    text = osm_text({**ROW, 8: (0, 5), 9: (2, 5)}, ways).replace('<tag k="highway" v="-"/>', "")
    for mode in MODES:
        costs = read_graph(saved("x.osm", text), mode=mode).costs([(1, 3), (3, 1)])
        assert costs == pytest.approx([seconds if mode in modes else math.inf] * 2)


@pytest.mark.parametrize("seed", range(4))
def test_random_restrictions_agree_with_an_expansion(saved, seed):
    draw, lattice = random.Random(seed), nx.convert_node_labels_to_integers(nx.grid_2d_graph(8, 8), 1)
    nodes = {
        node: ((node - 1) // 8 + draw.random() / 2, (node - 1) % 8 + draw.random() / 2) for node in lattice
    }
    ways = {way: (draw.sample(ends, 2), {}) for way, ends in enumerate(lattice.edges, 1)}
    way_of = {frozenset(ends): way for way, (ends, _) in ways.items()}
    relations, banned, commanded = [], set(), {}
    while len(relations) < 60:
        walk = [draw.choice(list(lattice))]
        for _ in range(draw.choice([2, 2, 3, 4])):
            walk.append(draw.choice([node for node in lattice[walk[-1]] if node not in walk] or walk[:1]))
        if len(set(walk)) < len(walk) or tuple(walk[:2]) in commanded:
            continue
        first, *via, last = (way_of[frozenset(ends)] for ends in pairwise(walk))
        if draw.random() < 0.3:
            commanded[tuple(walk[:2])] = tuple(walk)
        else:
            banned.add(tuple(walk))
        rule = "no_left_turn" if tuple(walk[:2]) not in commanded else "only_left_turn"
        relations.append((first, draw.sample(via, len(via)) or walk[1], last, {"restriction": rule}))

    def price(walk):
        for ending in (walk[start:] for start in range(len(walk) - 2)):
            order = commanded.get(ending[:2], ())[: len(ending)]
            if ending in banned or (len(order) == len(ending) and order != ending):
                return math.inf
        return 0

    graph = read_graph(saved("town.osm", osm_text(nodes, ways, relations)), weight="length").prepare()
    assert graph.hierarchy is not None
    for start in (1, 29):
        lowest = costs_from(graph.edges(), start, price, memory=3)
        expected = [lowest.get(goal, math.inf) for goal in graph]
        assert graph.costs([(start, goal) for goal in graph]) == pytest.approx(expected)


def test_moscow_agrees_with_an_expansion(shared_data):
    path = shared_data / "streets" / "moscow.osm.pbf"
    graph = read_graph(path, turns="u-turns")
    edges = list(graph.edges())
    arcs, ways, banned = {edge[:2] for edge in edges}, {}, set()
    for one in osmium.FileProcessor(path):
        if one.is_node() and "barrier" in one.tags and {"block", "private"} & {tag.v for tag in one.tags}:
            beside = [node for arc in arcs if one.id in arc for node in arc if node != one.id]
            banned |= {(before, one.id, after) for before in beside for after in beside if before != after}
        elif one.is_way():
            ways[one.id] = {frozenset(ends) for ends in pairwise(node.ref for node in one.nodes)}
        elif one.is_relation() and "restriction" in one.tags:
            members = {member.role: member.ref for member in one.members}
            via, onward = members.get("via"), {head for tail, head in arcs if tail == members.get("via")}
            befores = [
                t for t, h in arcs if h == via and frozenset((t, h)) in ways.get(members.get("from"), ())
            ]
            afters = {node for node in onward if frozenset((via, node)) in ways.get(members.get("to"), ())}
            if afters and one.tags["restriction"].startswith("only"):
                afters = onward - afters
            banned |= {(before, via, after) for before in befores for after in afters}
    for start in random.Random(0).sample(list(graph), 6):
        lowest = costs_from(edges, start, lambda walk: math.inf if walk in banned else 0)
        assert graph.matrix([start])[0] == pytest.approx([lowest.get(goal, math.inf) for goal in graph])


def test_lengths_agree_with_osmnx(shared_data, tmp_path):
    osmnx = pytest.importorskip("osmnx")
    path = shared_data / "streets" / "monaco.osm.gz"
    graph = read_graph(path, weight="length")
    peer = osmnx.graph_from_xml(path, simplify=False, retain_all=True)  # This reads only the local file.
    for tail, head, metres in graph.edges():
        assert metres == pytest.approx(peer[tail][head][0]["length"], rel=1e-6)
