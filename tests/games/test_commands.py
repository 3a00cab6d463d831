"""`rumbo solve` on games, and `rumbo play`."""

import json
import subprocess
import sys

import pytest


def rumbo(*arguments, typed="", status=0):
    done = subprocess.run(
        [sys.executable, "-m", "rumbo", *map(str, arguments)],
        input=typed,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def test_solve_prints_the_value_the_move_and_the_line():
    text = rumbo("solve", "tictactoe", "--start", "XX./OO./...")
    assert "value: 1 for X, exact\nbest move: 3\nline: 3\n" in text


def test_solve_gives_every_move_as_json():
    data = json.loads(rumbo("solve", "nim", "--start", "1 2", "--all", "--json"))
    assert (data["move"], data["value"], data["exact"]) == ([2, 1], 1, True)
    assert [row["value"] for row in data["values"]] == [-1, -1, 1]


@pytest.mark.parametrize("name", ["exercise.tree", "exercise.JSON"])
def test_a_tree_file_with_its_trace(tmp_path, name):
    (tmp_path / name).write_bytes(b'\xef\xbb\xbf{"left": [6, 8],\r\n"right": [4, 9]}\r\n')
    text = rumbo("solve", tmp_path / name, "-s", "alphabeta", "--trace")
    assert "right: min [6, inf] ≤ 4 cut: b" in text and "3 leaves, 1 cut-off" in text


def test_what_does_not_apply_is_refused():
    assert "--prune does not apply" in rumbo("solve", "nim", "--prune", "none", status=2)
    assert "not a game" in rumbo("play", "towns", status=2)
    assert "stopped by --max-seconds" in rumbo("solve", "nim", "--max-seconds", 0, status=3)


def test_a_wrong_move_is_asked_again():
    text = rumbo("play", "tictactoe", "--max-depth", 9, typed="0\nundo\n2\nundo\n1\n5\n2\n4\n")
    assert "'0' is not one of the moves" in text and "'5' is not one of the moves" in text
    assert "no move to take back" in text and "Rumbo wins." in text


def test_a_person_can_win_or_leave():
    text = rumbo("play", "nim", "--start", "1 2", "--max-depth", 3, typed="hint\n2 1\n2,1\n1 1\n")
    assert "Try (2, 1).\n" in text and "You win." in text
    assert "Rumbo plays" in (text := rumbo("play", "kalah", "--second", "--max-depth", 2))
    assert "left unfinished" in text


def test_many_moves_are_listed_once_and_again_on_help():
    text = rumbo("play", "nim", "--start", "5 6", typed="9 9\nhelp\n")
    assert (text.count("Moves: (1, "), text.count("Your move: "), text.count("Type a move")) == (2, 3, 2)


def test_solve_gives_each_of_many_players_a_value():
    text = rumbo("solve", "pig", "--set", "players=3", "--set", "target=2")
    # Whoever first rolls anything but a 1 wins, so each has a sixth of the chances of the one before.
    assert (
        "value: 0.837209302326 for player 0, 0.139534883721 for player 1, 0.0232558139535 for player 2"
        in text
    )


def test_play_rolls_the_dice_and_takes_a_turn_back():
    arguments = "play", "pig", "--set", "target=12", "--set", "players=3", "--seed", 0, "-s", "mcts:50"
    text = rumbo(*arguments, typed="roll\nundo\nquit\n")
    assert "You are player 0." in text and "Chance gives 6." in text
    assert text.count("player 0 has 0 at stake") == 2
    assert "The game is over. Scores: player 0" in rumbo(*arguments, "--watch")
    lost = "2 4 2 4 / 4 2 4 2 / 2 4 2 4 / 8 16 32 0"
    assert "The game is over, with a score of" in rumbo(
        "play", "2048", "--start", lost, "--watch", "-s", "mcts:2"
    )


def test_compare_counts_the_leaves_of_each_strategy(tmp_path):
    (tmp_path / "a.tree").write_text("[[6, 8], [4, 9, 7], [2, 5, 3]]")
    data = json.loads(rumbo("compare", tmp_path / "a.tree", "--max-seconds", 600, "--json"))
    runs = {run["strategy"]: run for run in data["runs"]}
    assert {run["value"] for run in runs.values()} == {6} and len(runs) == 6
    assert [runs[name]["stats"]["leaves"] for name in ("minimax", "alphabeta")] == [8, 4]


def test_compare_plays_a_match():
    strategies = "strongest max_depth=12,mcts:1,seed=3"
    data = json.loads(rumbo("compare", "nim", "--match", 4, "-s", strategies, "--json"))
    assert [(each["won"], each["lost"]) for each in data["standings"]] == [(4, 0), (0, 4)]
    assert "two strategies" in rumbo("compare", "nim", "--match", 2, status=2)
    assert "only to a game" in rumbo("compare", "towns", "--match", 2, status=2)
