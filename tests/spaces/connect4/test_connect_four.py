import random
from dataclasses import replace

import pytest

from rumbo import ProblemError, best_move
from rumbo.spaces import connect_four


def random_game(seed, length):
    """An unfinished game in which no win was on offer, or None."""
    rng, game = random.Random(seed), connect_four()
    state, moves = game.start, ""
    while len(moves) < length:
        safe = [move for move in game.moves(state) if not game.is_over(game.play(state, move))]
        quiet = [
            move
            for move in safe
            if not any(
                game.is_over(game.play(game.play(state, move), reply))
                for reply in game.moves(game.play(state, move))
            )
        ]
        if not safe:
            return None
        moves += str(move := rng.choice(quiet or safe))
        state = game.play(state, move)
    return connect_four(moves)


def end_of(game, line):
    state = game.start
    for move in line:
        state = game.play(state, move)
    return state


@pytest.mark.parametrize(
    ("name", "count"), [("L3_R1", 500), ("L2_R1", 500), ("L2_R2", 150), ("L1_R1", 500), ("L1_R2", 10)]
)
def test_the_published_scores(shared_data, name, count):
    for row in (shared_data / "connect4" / f"Test_{name}").read_text().splitlines()[:count]:
        moves, score = row.split()
        game = connect_four(moves)
        result = best_move(game, compile=True)
        assert result.exact and result.value == int(score) * (-1) ** len(moves)
        end = end_of(game, result.line)
        assert game.is_over(end) and game.score(end) == result.value


def test_the_hooks_agree_with_plain_rules_in_both_engines():
    for game in filter(None, (random_game(seed, 29 + seed % 4) for seed in range(40))):
        expected = best_move(game.replace(), every_move=True)
        slow, fast = (best_move(game, compile=compile) for compile in (False, True))
        assert slow.value == expected.value == expected.values[slow.move]
        assert (fast.line, fast.stats.compiled) == (slow.line, True)
        assert best_move(game, every_move=True, compile=True).values == expected.values
        assert best_move(game, workers=2).line == fast.line


def test_a_horizon_gives_minimaxs_value():
    for seed in range(8):
        game = random_game(seed, 3 * seed)
        expected = best_move(game.replace(), "alphabeta", max_depth=4).value
        assert best_move(game, "scout", max_depth=4, compile=False).value == expected
        assert best_move(game, max_depth=4, compile=False).value == expected
        assert best_move(game, max_depth=4, compile=True).value == expected


def test_a_finished_game():
    for moves, value in (("1212121", 18), ("12121232", -18)):
        result = best_move(connect_four(moves))
        assert (result.move, result.value, result.exact) == (None, value, True)


def test_a_trace_shows_positions():
    result = best_move(connect_four([4, 4, 5, 5]), trace=True)
    assert result.value == 18 and result.move in (3, 6)
    assert str(result.trace.root.state).endswith("...OO../...XX..")


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ("408", "move 2 is '0'"),
        ("1111111", "full"),
        ("12121212", "move 8 comes after"),
        ("121212171", "move 8"),
        (44, "as text"),
    ],
)
def test_bad_moves_are_refused(moves, message):
    with pytest.raises(ProblemError, match=message):
        connect_four(moves)


def answer(result):
    return result.move, result.value, result.line, result.exact, result.depth


def test_the_kept_search_gives_what_the_general_one_does():
    games = [
        *filter(None, (random_game(seed, 20 + seed % 20) for seed in range(60))),
        connect_four("1212121"),
    ]
    for game in games:
        kept, general = best_move(game, compile=True), best_move(game, "strongest", compile=True)
        assert answer(kept) == answer(general)
        assert kept.stats == replace(general.stats, seconds=kept.stats.seconds)
    assert type(games[0])._kept


def test_threads_that_share_the_table_give_the_answer_of_one():
    visited = 0
    for seed in range(12):
        if game := random_game(seed, 12):
            alone, shared = best_move(game, compile=True), best_move(game, compile=True, workers=2 + seed % 2)
            assert answer(shared)[:4] == answer(alone)[:4]
            visited = max(visited, alone.stats.visited)
    assert visited > 100_000  # A shorter search is left to one thread.


def test_text_is_read_as_a_list_of_moves_is():
    rng = random.Random(0)
    for _ in range(300):
        moves = rng.choices("12345678" if rng.random() < 0.1 else "1234567", k=rng.randrange(24))
        outcomes = []
        for given in (moves, "".join(moves)):
            try:
                outcomes.append(connect_four(given).start)
            except ProblemError as error:
                outcomes.append(str(error))
        assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize("workers", [2, 3])
def test_a_team_that_takes_short_turns_gives_the_answer_of_one(monkeypatch, workers):
    """Real threads overlap only by luck. Here they surely do, so each puts off moves and catches up."""
    turns = []

    def take_turn(loop):
        loop.notices[len(loop.notices) - 1] = 0  # The last turn has asked all the others to pause.
        return loop.run(1)

    def in_turns(_, calls):
        if calls[0].func.__name__ != "run":
            return [call() for call in calls]
        for _ in range(calls[0].args[0] // 256 + 1):
            turns.append(len(calls))
            if any(signals := [take_turn(call.func.__self__) for call in calls]):
                break
        return signals

    monkeypatch.setattr("rumbo.games.team._LEAST_FOR_THREADS", 0)
    monkeypatch.setattr("rumbo.workers.lockstep.Lockstep.run", in_turns)
    for game in filter(None, (random_game(seed, 13) for seed in range(12))):
        alone, shared = best_move(game, compile=True), best_move(game, compile=True, workers=workers)
        assert answer(shared)[:4] == answer(alone)[:4]
    assert turns.count(workers) > 100
