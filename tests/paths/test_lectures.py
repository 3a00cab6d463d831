"""The worked examples of the two lectures, state by state."""

import pytest

import rumbo
from rumbo.examples import robot, towns


def backwards(node):
    return node.path[::-1]


@pytest.mark.parametrize(
    ("strategy", "ties", "tested", "costs"),
    [
        ("bfs", None, "f103 fe l2p3 f109 correo l2p1 l2p4 f111 f119 l3p2 l2p2 f109 almacén f123 l3p3 l3p1 l2p4 "
         "f111 f119 h123", [41, 47, 53]),
        ("dfs", None, "f103 fe correo l2p3 l2p1 l3p2 l3p3 l3p1 l3p3 l2p2 l2p4 f109 f111 f119 almacén f123 h123",
         [53, 47, 41]),
        ("ucs", backwards, "f103 l2p3 fe l2p1 l2p4 l3p2 f109 correo l2p2 l3p1 f111 l2p4 l3p3 f109 f111 l3p3 f109 "
         "f111 f119 f119 almacén f123 f119 almacén f125 h123", [41, 47, 53]),
        ("greedy", backwards, "f103 l2p3 l2p1 l3p2 l3p1 l3p3 l3p3 l2p2 l2p4 l2p4 f109 f119 f123 h123",
         [41, 53, 47]),
        ("astar", lambda node: (node.g, node.path[::-1]),
         "f103 l2p3 l2p1 l3p2 l3p1 l2p4 l2p2 l3p3 fe l2p4 l3p3 f109 f119 f123 h123", [41, 47, 53]),
    ],
)  # fmt: skip
def test_robot(strategy, ties, tested, costs):
    result = rumbo.search(robot.problem, strategy, prune="none", ties=ties, trace=True)
    assert [step.node.state for step in result.trace] == tested.split()
    assert [one.cost for one in rumbo.solutions(robot.problem, strategy, prune="none", ties=ties)] == costs


def drive(strategy, prune="cycles"):
    return rumbo.search(towns.problem, strategy, prune=prune, ties="newest", trace=True)


def agendas(result, valued=False):
    def text(node):
        return f"{node.state}{round(node.value, 1):g}" if valued else node.state

    return " ".join(f"({' '.join(map(text, step.agenda))})" for step in result.trace)


def taken(result):
    return "".join(step.node.state for step in result.trace)


def test_towns_depth_first():
    result = drive("dfs")
    assert agendas(result) == "(I) (A D) (B D D) (C E D D) (E D D) (D F D D) (F D D) (M D D)"
    assert ("".join(result.path), result.cost, result.optimal) == ("IABEFM", 19, False)


def test_towns_breadth_first():
    result = drive("bfs")
    assert taken(result) == "IADBDAECEEBBFDFBFCEACM"
    assert agendas(result).startswith("(I) (A D) (D B D) (B D A E) (D A E C E) (A E C E E) (E C E E B)")
    assert ("".join(result.path), result.cost) == ("IDEFM", 13)


def test_towns_uniform_cost():
    assert taken(drive("ucs")) == "IADEBDAEFCBEM"


def test_towns_hill_climbing():
    assert (taken(drive("hill:g")), drive("hill:g").status) == ("IABC", "gave_up")
    assert "".join(drive("hill").path) == "".join(drive("greedy").path) == "IDEFM"


def test_towns_beam_and_dynamic_programming():
    expected = "(I0) (A3 D4) (D4 B7) (E6 B7) (B7 F10) (F10 C11) (C11 M13) (M13)"
    assert agendas(drive("beam:2,by=g"), True) == agendas(drive("ucs", "paths"), True) == expected


def test_towns_branch_and_bound_expands_every_cheaper_path():
    result = drive("bnb:g")
    cheaper = [step.node.path for step in drive("museum").trace if step.node.g < 13]
    assert sorted(step.node.path for step in result.trace[:-1]) == sorted(cheaper)
    assert (result.cost, result.optimal) == (13, True)


def test_towns_astar():
    expected = "(I11) (D12.9 A13.4) (E12.9 A13.4 A19.4) (F13 A13.4 B17.7 A19.4) (M13 A13.4 B17.7 A19.4)"
    assert agendas(drive("astar"), True) == expected


def test_towns_british_museum():
    assert drive("museum").stats.tested == 27
    found = [("".join(one.path), one.cost) for one in rumbo.solutions(towns.problem, "museum")]
    assert found == [("IABEFM", 19), ("IADEFM", 17), ("IDABEFM", 25), ("IDEFM", 13)]
