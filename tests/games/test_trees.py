import json

import pytest

from rumbo import FormatError, ProblemError, best_move, game_tree, read_game_tree


@pytest.mark.parametrize(
    "tree",
    [
        [[3, 12], [2, 4]],
        {"a": (3, 12), "b": {"x": 2, "y": 4}},
        "[[3, 12], [2, 4]]",
        '{"a": [3, 12.0], "b": [2, 4e0]}',
        "((3 12) (2 4))",
        "# an exercise\nMAX(\n  a: min(3; 12),\n\n  b: MIN(−∞, 4),  # cut\n)",
    ],
)
def test_each_form_gives_the_same_game(tree):
    result = best_move(game_tree(tree), "alphabeta")
    assert (result.move, result.value, result.stats.leaves) == ("a", 3, 3)


def test_min_may_begin():
    assert best_move(game_tree([[3, 12], [2, 4]], first="min")).value == 4
    assert best_move(game_tree("min([3, 12], [2, 4])")).value == 4


def test_a_tree_may_be_deep_or_wide():
    assert len(best_move(game_tree("[" * 3000 + "7" + "]" * 3000)).line) == 3000
    assert best_move(game_tree(list(range(30)))).move == "ad"


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("[[1, 2],\n [3", 2, "never closed"),
        ("[1,\n x]", 2, "'x' is no score"),
        ("[nan]", 1, "no score"),
        ("[1]\n[2]", 2, "more after the tree"),
        ("[[1], []]", 1, "needs a score"),
        ("[1, 2)", 1, "did not expect"),
        ("(a: 1, a: 2)", 1, "two moves"),
        ("[[1,5; 2,5]; 3]", 1, "decimals take a point"),
        ("[3,\n4,,5]", 2, "a score is missing"),
        ("", 1, "expected a tree"),
    ],
)
def test_a_bad_file_gives_its_line(tmp_path, text, line, message):
    (tmp_path / "bad.tree").write_text(text)
    with pytest.raises(FormatError, match=message) as error:
        read_game_tree(tmp_path / "bad.tree")
    assert error.value.line == line and "bad.tree" in str(error.value)


def test_names_may_have_the_escapes_of_json():
    names = ["café", 'the "long" way', "a\\b"]
    assert game_tree(json.dumps(dict.fromkeys(names, 1))).moves(0) == names


@pytest.mark.parametrize("tree", [[[1], []], [1, "two"], [float("nan")]])
def test_a_bad_list_is_refused(tree):
    with pytest.raises(ProblemError):
        game_tree(tree)
