import json

import pytest

from rumbo.cli.app import run

TEA = {
    "start": "tea",
    "options": {"tea": [["buy", 9, []], ["brew", 2, ["water", 7]]], "water": [["boil", 1, []]]},
    "is_solved": [7],
}
TOML = """
start = "tea"
is_solved = ["leaves"]
[options]
tea = [{cost = 9}, {action = "brew", cost = 2, parts = ["water", "leaves"]}]
water = [["boil", 1, []]]
"""


@pytest.fixture
def solve(capsys, tmp_path, monkeypatch):
    def call(*arguments, content=None):
        if content is not None:
            path = tmp_path / arguments[0]
            path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
            arguments = (str(path), *arguments[1:])
        monkeypatch.setattr("sys.argv", ["rumbo", "solve", *arguments])
        return run(), *capsys.readouterr()

    return call


@pytest.mark.parametrize(("name", "content"), [("a.json", TEA), ("A.TOML", TOML)])
def test_files(solve, name, content):
    status, out, _ = solve(name, "--json", content=content)
    data = json.loads(out)
    assert (status, data["cost"], data["tree"]["action"], data["labels"]["water"]) == (0, 3, "brew", "S")
    assert "cost 1," in solve(name, "--start", "water", content=content)[1]
    assert "cost 9, not proven" in solve(name, "-s", "dfs", content=content)[1]


def test_a_python_file(solve):
    source = (
        "from rumbo import AndOr\nproblem = AndOr(start=3, options=lambda n: [(print(n), 1, [n - 1] * 2)], "
    )
    status, out, _ = solve("mine.py", "--combine", "max", "--json", content=source + "is_solved=[0])")
    assert (status, json.loads(out)["cost"]) == (0, 3)


def test_names_match_however_their_accents_are_stored(solve):
    content = {"start": "t\u00e9", "options": {"te\u0301": [["brew", 2, ["Water"]]]}, "is_solved": ["water"]}
    status, out, _ = solve("a.json", content=content)
    assert status == 1 and "'Water' (did you mean water?)" in out


def test_statuses(solve):
    status, out, _ = solve("a.json", content={"start": "a", "options": {"a": [["x", 1, ["typo\x1b"]]]}})
    assert status == 1 and "dead ends: 'typo\\x1b'" in out
    assert solve("coins", "--max-expansions", "2")[0] == 3
    assert solve("coins", "--all")[0] == 2
    assert "cost 4 at worst" in solve("coins", "--set", "coins=13")[1]


@pytest.mark.parametrize("strategy", ["aostar", "astar"])
def test_a_trace(solve, strategy):
    status, out, _ = solve("crafting", "-s", strategy, "--trace-format", "csv")
    assert status == 0 and "lantern" in out.split("\n")[1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({**TEA, "start": "tee"}, "did you mean tea"),
        ({**TEA, "solved": []}, "did you mean is_solved"),
        ({**TEA, "is_solved": "water"}, "must be a list"),
        ({**TEA, "options": {"tea": [["buy", -1, []]]}}, "negative"),
        ({**TEA, "options": {"tea": [["buy", 1, [None]]]}}, "no name"),
        ({"options": {}}, "no start"),
        ('{"start": "a", "options": {"a": [], "a": []}}', "given twice"),
        ('{"start": "a",\n"options": }', "line 2"),
    ],
)
def test_bad_files(solve, content, message):
    status, _, err = solve("a.json", content=content)
    assert status == 2 and message in err and "a.json" in err
