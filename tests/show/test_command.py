import pytest
from click.testing import CliRunner

from rumbo.cli.app import app


@pytest.fixture
def rumbo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(app, line.split())


def test_trace_with_the_textbook_switches(rumbo):
    done = rumbo("solve towns -s dfs --prune cycles --children reversed --trace-format compact")
    assert done.stdout == "(I) (D A) (E A A) (F B A A) (M B A A)\n"
    assert (
        "not proven optimal" in rumbo("solve towns -s ucs --goal-test generated --ties oldest --trace").stdout
    )


@pytest.mark.parametrize(
    ("arguments", "status", "inside"),
    [
        ("towns -s astar -o a.svg", 0, "4+8.9=12.9"),
        ("towns --kind graph -o a.dot", 0, "start"),
        ("towns -s hill:by=g -o a.svg", 3, "gave up"),
        ("towns -s bfs -s astar -o a.html", 0, "<title>towns</title>"),
        ("tiles --start 2,1,3,4,5,6,7,8,0 -o a.html", 1, "<title>tiles</title>"),
        ("towns --max-expansions 0 -o a.html", 3, "<title>towns</title>"),
        ("towns --goal I -s bidirectional -o a.html", 0, "<title>towns</title>"),
        ("tiles -o a.svg", 0, "26. "),
        ("tictactoe -o a.svg", 0, "nodes are left out"),
        ("grid.map --start 0,0 --goal 0,2 -o a.svg", 0, "<image"),
        ("grid.map --start 0,0 --goal 0,2 -o a.dot", 0, "(1, 1)"),
        ("tea.py -o a.svg", 0, "brew (2)"),
    ],
)
def test_show(rumbo, tmp_path, arguments, status, inside):
    (tmp_path / "grid.map").write_text("type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n")
    tea = "AndOr(start='tea', options={'tea': [('brew', 2, ['water'])]}, is_solved={'water'})"
    (tmp_path / "tea.py").write_text(f"from rumbo import AndOr\nproblem = {tea}")
    done = rumbo(f"show {arguments}")
    assert done.exit_code == status, done.output
    assert inside in (tmp_path / arguments.split()[-1]).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ("towns -o a.jpg", "must end in"),
        ("roads.dot -o ./roads.dot", "would replace roads.dot"),
        ("towns -s bfs -s dfs -o a.svg", "side by side"),
        ("towns --kind tour -o a.svg", "Choose from tree, graph, steps"),
        ("towns --kind steps -o a.html", "Choose from tree, graph"),
        ("towns --max-nodes 0 -o a.svg", "max_nodes must be"),
        ("nim --prune none -o a.svg", "--prune does not apply to a game"),
    ],
)
def test_bad_input_writes_nothing(rumbo, tmp_path, arguments, why):
    done = rumbo(f"show {arguments}")
    assert (done.exit_code, why in done.stderr) == (2, True), done.output
    assert list(tmp_path.iterdir()) == []
