"""The replay page, in Chromium and in Firefox, by itself and inside a notebook's frame."""

import re
from contextlib import ExitStack
from functools import cache
from itertools import count
from operator import attrgetter

import numpy as np
import pytest

from rumbo import AndOr, Problem, best_move, plan, search
from rumbo.examples import coins, hanoi_parts, sokoban, tictactoe, tiles, towns
from rumbo.exercises.games.branches import branches_of
from rumbo.exercises.games.open_lists import open_lists
from rumbo.games import game_tree
from rumbo.spaces import Grid
from tests.games.dice_games import dice_game
from tests.show import browsers
from tests.show.replayed import Replayed

TREE = [[6, 8], [4, 9, 7], [2, 5, 3]]
DEEP_TREE = [[[[5, 6], [7, 4]], [[3, 9], [1, 2]]], [[[6, 6], [9, 8]], [[7, 5], [2, 8]]], [[4, [9, 1]], 3]]
PHONE_UPRIGHT, PHONE_ON_ITS_SIDE = (360, 640), (667, 375)
_files = count()


@pytest.fixture(scope="module")
def tab_of():
    """Gives a browser's one tab. Each browser starts when it is first asked for."""
    with ExitStack() as running:
        yield cache(lambda browser: running.enter_context(getattr(browsers, browser)()))


@pytest.fixture(params=["chromium", "firefox", "chromium-framed"])
def place(request, tab_of):
    """A tab, and whether pages go in a notebook's frame there."""
    browser, _, framed = request.param.partition("-")
    return tab_of(browser), bool(framed)


@pytest.fixture
def opened(place, tmp_path):
    """Opens a replay. Afterwards it must have had no errors, and asked for nothing but itself."""
    tab, always_framed = place
    tab.troubles.clear()
    tab.requests.clear()

    def open_page(*results, framed=False, **options):
        return Replayed(tab, tmp_path / f"{next(_files)}.html", framed or always_framed, results, **options)

    yield open_page
    assert tab.troubles == []
    assert [address for address in tab.requests if not address.startswith(tmp_path.as_uri())] == []


def agendas(page, write):
    return " ".join(f"({' '.join(map(write, step['rows']))})" for step in page.walk())


def test_the_agendas_are_those_of_the_slides(opened, lecture):
    depth_first = agendas(opened(lecture("dfs")), lambda row: row[0])
    assert depth_first == "(I) (A D) (B D D) (C E D D) (E D D) (D F D D) (F D D) (M D D)"
    page = opened(lecture("astar"))
    assert agendas(page, lambda row: row[0] + row[3]) == (
        "(I11) (D12.9 A13.4) (E12.9 A13.4 A19.4) (F13 A13.4 B17.7 A19.4) (M13 A13.4 B17.7 A19.4)"
    )
    assert page.text(".outcome") == "Solved: I → D → E → F → M; cost 13, optimal."
    assert [label[1] for label in page.marked("solution")] == list("IDEFM")


@pytest.mark.parametrize(
    ("strategies", "options"),
    [
        (["bfs", "beam:2,by=g", "idastar", "smastar:5"], {}),
        (["bidirectional", "museum", "ids", "bnb:depth_first"], {"max_nodes": 6}),
        (["ucs", "focal:0.5", "hill", "astar:2,anytime"], {"kind": "graph"}),
        (["bfs", "dfs"], {"kind": "graph", "max_nodes": 3}),
    ],
)
def test_each_step_of_a_path_search_agrees_with_its_trace(opened, strategies, options):
    results = [search(towns.problem, strategy, trace=True) for strategy in strategies]
    for at, panes in enumerate(opened(*results, **options).look()):
        for result, seen in zip(results, panes, strict=True):
            step = result.trace[min(at, len(result.trace) - 1)]
            assert [row[:2] for row in seen["rows"]] == [[node.state, str(node.g)] for node in step.agenda]
            assert seen["story"][0].endswith(f"ake {step.node.state}")
            added = [line for line in seen["story"] if line.startswith("Added")]
            names = ", ".join(node.state for node in step.added)
            assert added == ([f"Added {names}"] if names else [])
            (current,) = seen["current"]
            assert step.node.state in current
            assert (seen["inSight"], seen["joined"], seen["rowInSight"]) == (True, True, True)


def test_the_picture_keeps_step_both_ways(opened, lecture):
    page = opened(lecture("astar"))
    page.click("#last")
    for _ in range(3):
        page.click("#back")
    assert page.text("#counter") == "Step 2 of 5"
    assert page.marked("current") == [["#2", "D", "4+8.9=12.9"]]
    assert sorted(label[0] for label in page.marked("open")) == ["A", "A", "E"]
    assert page.marked("pruned") == [["I", "× cycle"]]
    assert page.marked("solution") == []
    assert page.at(2)["story"] == ["Take D", "Added A, E", "Dropped (cycle) I"]
    page.click(".views button:last-child")
    assert page.marked("current") == [["D"]]
    assert sorted(page.marked("open")) == [["A"], ["E"]]


def test_it_plays_in_a_notebooks_frame(opened, lecture):
    page = opened(lecture("astar"), framed=True)
    page.click("#next")
    page.press("ArrowRight")
    assert page.text("#counter") == "Step 3 of 5"
    assert [step["current"][0][1] for step in page.walk()] == list("IDEFM")


def test_play_pause_and_scrub(opened):
    page = opened(search(Problem(start=0, goal=2000, successors=lambda n: [n + 1]), "bfs", trace=True))
    page.run("() => { speed.focus(); speed.value = 1 }")
    page.press("Space")
    assert (page.text("#play"), page.each("#speed:focus", "1")) == ("Pause", [])
    page.click("#slider")
    assert page.text("#play") == "Play"
    assert 900 < int(page.each("#slider", "it.value")[0]) < 1100
    page.press("Home")
    page.press("ArrowRight")
    assert page.text("#counter") == "Step 2 of 2,001"
    assert page.walk([1999])[0]["current"] == [["#1999", "1998", "1998"]]
    page.run("() => { speed.value = 100 }")
    page.click("#play")
    page.wait_for(".outcome")
    assert (page.text("#counter"), page.text("#play")) == ("Step 2,001 of 2,001", "Play")


def test_panning_and_zooming(opened):
    page = opened(search(sokoban.problem, trace=True))
    page.at(40)

    def in_the_middle():
        """The point of the picture that is in the middle of the stage, as shares of its width and height."""
        (x, y), (box,) = page.middle(".stage"), page.boxes(".stage svg")
        return (x - box["x"]) / box["width"], (y - box["y"]) / box["height"]

    def scrolled():
        return np.array(page.each(".stage", "[it.scrollLeft, it.scrollTop]")[0])

    x, y = page.middle(".stage")
    before = scrolled()
    page.tab.drag((x, y), (x - 300, y - 100))
    assert scrolled() - before == pytest.approx([300, 100], abs=1)
    panned, width = in_the_middle(), page.boxes(".stage svg")[0]["width"]
    for button in (".zoom-in", ".zoom-in", "#theme", ".zoom-out"):
        page.click(button)
        assert in_the_middle() == pytest.approx(panned, abs=0.005)
    assert page.boxes(".stage svg")[0]["width"] == pytest.approx(1.4 * width, rel=0.01)
    for keys, way in [("Shift+ArrowRight", [1, 0]), ("Shift+ArrowUp", [0, -1]), ("ArrowLeft", [-1, 0])]:
        if "Shift" not in keys:
            page.run("() => document.querySelector('.stage').focus()")
        before = scrolled()
        page.press(keys)
        assert list(np.sign(scrolled() - before)) == way
    assert page.text("#counter").startswith("Step 40 ")
    page.walk([41])


@pytest.mark.parametrize("size", [(1280, 720), (800, 640), PHONE_UPRIGHT, PHONE_ON_ITS_SIDE, (568, 320)])
def test_nothing_is_clipped_or_too_small_to_touch(opened, lecture, size):
    page = opened(*map(lecture, ["astar", "astar:2", "greedy", "idastar"]), size=size)
    assert all(seen["inSight"] and seen["rowInSight"] for panes in page.look() for seen in panes)
    assert set(page.each("html, main, .listing, td", "it.scrollWidth <= it.clientWidth")) == {True}
    assert min(box["height"] for box in page.boxes("button, select")) >= 28
    if size != PHONE_UPRIGHT:
        page.at(2)
        assert page.boxes("tr.current")[0]["bottom"] <= page.boxes("nav")[0]["top"] < size[1]


def test_the_theme_follows_the_system_until_it_is_changed(opened, lecture):
    page = opened(lecture("astar"))
    assert page.each("body", "getComputedStyle(it).backgroundColor") == ["rgb(18, 22, 29)"]
    page.click("#theme")
    assert page.each("body", "getComputedStyle(it).backgroundColor") == ["rgb(255, 255, 255)"]


def test_awkward_names_stay_text(opened, awkward, awkward_names):
    page = opened(awkward, title="</title><b>$x")
    assert agendas(page, lambda row: row[0]) == " ".join(f"({name})" for name in awkward_names)
    assert [label[-2] for label in page.marked("solution")] == awkward_names
    assert page.text("title") == page.text("h1") == "</title><b>$x"


def test_boards_keep_their_spaces_and_lines(opened):
    result = search(sokoban.problem, trace=True, max_expansions=40)
    page = opened(result, size=PHONE_ON_ITS_SIDE, max_nodes=30)
    for step, seen in zip(result.trace, page.walk(), strict=True):
        boards = [sokoban.problem.name_of(node.state) for node in step.agenda[:30]]
        assert [row[0] for row in seen["rows"]] == boards
        assert boards[0] in "\n".join(seen["current"][0])
    assert set(page.each(".board, .stage text", "getComputedStyle(it).whiteSpace")) == {"pre"}
    assert page.each("tr.current .board", "it.innerText") == boards[:1]


def test_a_search_with_no_path_says_why(opened):
    results = [
        search(tiles.build("2 1 3 4 5 6 7 8 0"), trace=True),
        search(towns.problem, max_expansions=2, trace=True),
        search(towns.problem, "hill:by=g", trace=True),
    ]
    page = opened(*results)
    page.walk()
    assert len(results[0].trace) == 0
    assert page.each(".outcome", "it.textContent") == [
        f"No path, proven unsolvable: {results[0].reason}.",
        "Stopped by max_expansions before a path was found. There may still be one.",
        "Gave up: the strategy threw nodes away, so a path may still exist.",
    ]


def test_an_agenda_of_both_ends_says_which_side(opened):
    steps = opened(search(towns.problem, "bidirectional", trace=True)).walk()
    assert steps[0]["rows"] == [["I", "0", "start"], ["M", "0", "goal"]]
    sides = {(row[0], row[1]): row[2] for step in steps for row in step["rows"]}
    assert [sides[node] for node in [("A", "3"), ("F", "3"), ("E", "7")]] == ["start", "goal", "goal"]


def test_alpha_beta_narrows_its_window_and_says_why_it_cuts(opened):
    page = opened(best_move(game_tree(TREE), "alphabeta", trace=True))
    assert page.at(5)["story"] == ["Back up a (MIN) = 6", "Now α = 6 at the root (MAX)"]
    assert page.at(6)["rows"] == [["the root (MAX)", "[-∞, ∞]", "[6, ∞]"], ["b (MIN)", "[6, ∞]", "[6, ∞]"]]
    assert page.at(7)["story"] == ["Visit a", "Score 4", "Now β = 4 at b (MIN)"]
    assert page.marked("partly") == [["MAX", "[6, ∞]"], ["b", "MIN", "[6, 4]"]]
    assert page.marked("pruned") == []
    assert page.at(8)["story"] == ["Back up b (MIN) ≤ 4", "Cut off b, c", "Because 4 ≤ α = 6"]
    assert len(page.marked("pruned")) == 2


def test_sss_star_cuts_what_it_purges(opened):
    page = opened(best_move(game_tree(TREE), "sss", trace=True))
    page.walk()
    assert page.marked("pruned") == [["b", "× cut"], ["c", "× cut"]] * 2
    assert page.marked("partly") == []


def test_sss_star_backs_values_up_at_the_steps_at_which_it_solves_them(opened):
    game = game_tree([[[5, 1], [2, 3]], [[9, 8], [4, 1]]])
    expected = []
    for taken, left in open_lists(branches_of(game)):
        if not taken.is_solved:
            expected.append("Visit")
        elif any(entry.is_solved and taken.node in entry.node.children for entry in left):
            expected.append("Back")
    steps = opened(best_move(game, "sss", trace=True)).walk()
    assert [step["story"][0].split()[0] for step in steps] == expected


def test_each_step_of_a_game_search_agrees_with_its_trace(opened):
    strategies = ["minimax", "alphabeta", "scout", "sss"]
    results = [best_move(game_tree(DEEP_TREE), strategy, trace=True) for strategy in strategies]
    page = opened(*results)
    for result, steps in zip(results, zip(*page.look(), strict=True), strict=True):
        assert all(len(one["current"]) == 1 and one["inSight"] and one["joined"] for one in steps)
        lines = [
            [row[0][0] for row in one["rows"][1:]] for one in steps if one["story"][0].startswith("Visit")
        ]
        visits = sorted(result.trace, key=attrgetter("order"))
        assert lines == [_moves_to(visit) for visit in visits]
        assert steps[-1]["nodes"] == sum(1 + len(visit.cut) for visit in visits)
    assert page.marked("partly") == []


def test_chance_shows_its_probabilities(opened):
    game = dice_game(11, exact=True, bounds=lambda _: (-5, 5))
    for players in (2, 3):
        result = best_move(game if players == 2 else dice_game(11, 3), trace=True)
        steps = opened(result).walk()
        visiting = [step for step in steps if step["story"][0].startswith("Visit")]
        for visit, seen in zip(sorted(result.trace, key=attrgetter("order")), visiting, strict=True):
            card = " ".join(seen["current"][0])
            assert ("CHANCE" in card, "(p=" in card) == (
                visit.role == "chance",
                visit.probability is not None,
            )
        assert any(visit.role == "chance" for visit in result.trace)


def test_monte_carlo_has_a_step_for_each_simulation(opened):
    result = best_move(tictactoe.build("XOX/OO./X.."), "mcts", trace=True)
    steps = opened(result).walk()
    told = [step for step in steps if step["story"][0].startswith("Simulation")]
    assert [step["rows"][0][1] for step in told] == [
        str(count + 1) for count in range(result.stats.simulations)
    ]
    assert told[-1]["rows"][0][2] == "= -1" and "the root" in told[-1]["story"][-2]


def _moves_to(visit):
    return [] if visit.parent is None else [*_moves_to(visit.parent), visit.move]


@pytest.mark.parametrize("strategy", ["alphabeta", None])
def test_a_large_game_unfolds_around_the_board_being_visited(opened, strategy):
    game = tictactoe.build("XO./.X./...")
    result = best_move(game, strategy, trace=True, max_depth=3)
    steps = opened(result, max_nodes=12).walk()
    visiting = [step for step in steps if step["story"][0].startswith("Visit")]
    for visit, seen in zip(sorted(result.trace, key=attrgetter("order")), visiting, strict=True):
        assert seen["story"][1] == game.name_of(visit.state)
        assert game.name_of(visit.state) in "\n".join(seen["current"][0])
    assert max(step["nodes"] for step in steps) <= 12 < len(result.trace)


def test_a_plan_gets_its_labels_as_they_follow(opened, trip):
    steps = opened(plan(trip, "dfs")).walk()
    assert [[line for line in step["story"][:3] if "Options" not in line] for step in steps] == [
        ["Expand trip", "Labelled money S"],
        ["Expand car", "Labelled car N"],
        ["Expand ticket", "Labelled money S, ticket S"],
        ["Expand station", "Labelled ticket S, station S, trip S"],
    ]


@pytest.mark.parametrize("max_nodes", [200, 8])
def test_each_step_of_a_plan_highlights_the_subproblem_that_is_expanded(opened, max_nodes):
    circular = AndOr(
        start="a", options={"a": [("x", 1, ["b", "c"])], "b": [("y", 1, ["a"]), ("z", 9, ["c"])]}
    )
    results = [
        plan(hanoi_parts.problem),
        plan(hanoi_parts.problem, "bfs"),
        plan(coins.build(4)),
        plan(circular),
    ]
    seen = zip(*opened(*results, max_nodes=max_nodes).look(), strict=True)
    for result, steps in zip(results, seen, strict=True):
        expanded = sorted((one for one in result.explored if one.order), key=attrgetter("order"))
        for subproblem, step in zip(expanded, steps, strict=False):
            name = result.problem.name_of(subproblem.problem)
            assert [label[:2] for label in step["current"]] == [[f"#{subproblem.order}", name]]
            assert (step["story"][0], step["rows"][-1]) == (f"Expand {name}", [name])
            assert (step["inSight"], step["joined"]) == (True, True)


# For each step, whether the map has a dot on that step's cell: more ink around its centre than a line leaves.
_DOTS = """([cells, side]) => cells.map(([row, column], step) => {
  slider.value = step + 1;
  slider.dispatchEvent(new Event("input"));
  const map = document.querySelector("canvas"), cell = map.width / side;
  const pen = new OffscreenCanvas(16, 16).getContext("2d");
  pen.drawImage(map, ...[column, row].map((at) => Math.round(8 - (at + 0.5) * cell)));
  return pen.getImageData(0, 0, 16, 16).data.filter((red, at) => at % 4 === 0 && red === 0xed).length > 45;
})"""


def test_each_step_on_a_map_has_a_dot_on_the_cell_taken(opened):
    walls = np.zeros((6, 6), bool)
    walls[1:, 3] = True
    result = search(Grid(walls=walls).problem((5, 0), (5, 5)), "astar", trace=True)
    page = opened(result)
    cells = [step.node.state for step in result.trace]
    assert page.run(_DOTS, [cells, 6]) == [True] * len(cells)
    assert [panes[0]["rows"][0][0] for panes in page.look()] == list(map(str, cells))


@pytest.mark.parametrize("place", ["chromium"], indirect=True)
def test_forty_thousand_steps_on_a_grid(opened):
    walls = np.random.default_rng(1).random((250, 250)) < 0.1
    walls[0, 0] = walls[-1, -1] = False
    problem = Grid(walls=walls, diagonal=True).problem((0, 0), (249, 249))
    result = search(problem, "ucs", trace=True, max_expansions=40_000)
    page = opened(result)
    assert page.file.stat().st_size < 2e6
    before = page.each("canvas", "it.toDataURL()")
    agenda = [str(node.state) for node in result.trace[33332].agenda[:30]]
    assert [row[0] for row in page.at(33333)["rows"]] == agenda
    assert page.each("canvas", "it.toDataURL()") != before
    page.click(".views button:last-child")
    assert agenda[0] in page.walk([33333])[0]["current"][0]
    assert re.fullmatch(r"\+[\d,]+, in \d+ levels above", page.text(".fold text"))
