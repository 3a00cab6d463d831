"""The replay page, in headless Chromium."""

import shutil

import numpy as np
import pytest

from rumbo import best_move, plan, search
from rumbo.games import game_tree
from rumbo.show import replay, save
from rumbo.spaces import Grid


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a replay. Afterwards it must have had no errors, and asked for nothing but itself."""
    file, troubles, requests, pages = tmp_path / "replay.html", [], [], []

    def open_page(*results, title="Test", **context):
        save(list(results), file, title=title)
        page = browser.new_page(**context)
        pages.append(page)
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", troubles.append)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert troubles == []
    assert set(requests) == {file.as_uri()}


def agenda(page, run=0):
    rows = page.locator(".run").nth(run).locator("tbody tr")
    return rows.evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.textContent))")


def walked(page, write):
    """Each step's agenda, going forward by the keyboard."""
    agendas = []
    for _ in range(int(page.get_attribute("#slider", "max"))):
        agendas.append(f"({' '.join(map(write, agenda(page)))})")
        page.keyboard.press("ArrowRight")
    return " ".join(agendas)


def marked(page, status):
    """The visible text of the nodes in that status."""
    return page.locator(f".stage .node.{status}").evaluate_all(
        """nodes => nodes.map(node => [...node.querySelectorAll("text")]
            .filter(text => getComputedStyle(text).visibility === "visible")
            .map(text => text.textContent.trim()))"""
    )


def test_depth_first_has_the_slides_agendas(opened, lecture):
    agendas = walked(opened(lecture("dfs")), lambda row: row[0])
    assert agendas == "(I) (A D) (B D D) (C E D D) (E D D) (D F D D) (F D D) (M D D)"


def test_a_star_has_the_slides_agendas(opened, lecture):
    page = opened(lecture("astar"))
    assert walked(page, lambda row: row[0] + row[3]) == (
        "(I11) (D12.9 A13.4) (E12.9 A13.4 A19.4) (F13 A13.4 B17.7 A19.4) (M13 A13.4 B17.7 A19.4)"
    )
    assert page.inner_text(".outcome") == "Solved: I → D → E → F → M; cost 13, optimal."
    assert [label[1] for label in marked(page, "solution")] == list("IDEFM")


@pytest.mark.parametrize("strategy", ["bfs", "beam:2,by=g", "idastar", "smastar:5", "bidirectional"])
def test_the_page_and_the_trace_have_the_same_agendas(opened, lecture, strategy):
    result = lecture(strategy, prune=None, ties=None)
    expected = " ".join(f"({' '.join(f'{n.state}{n.g}' for n in step.agenda)})" for step in result.trace)
    assert walked(opened(result), lambda row: row[0] + row[1]) == expected


def test_the_picture_keeps_step_both_ways(opened, lecture):
    page = opened(lecture("astar"))
    page.click("#last")
    for _ in range(3):
        page.click("#back")
    assert page.inner_text("#counter") == "Step 2 of 5"
    assert marked(page, "current") == [["#2", "D", "4+8.9=12.9"]]
    assert sorted(label[0] for label in marked(page, "open")) == ["A", "A", "E"]
    assert marked(page, "pruned") == [["I", "× cycle"]]
    assert marked(page, "solution") == []
    assert page.locator(".story p").all_inner_texts() == ["Take D", "Added A, E", "Dropped (cycle) I"]
    page.click("button:text('graph')")
    assert marked(page, "current") == [["D"]]
    assert sorted(marked(page, "open")) == [["A"], ["E"]]


def test_play_pause_and_scrub(opened, lecture):
    page = opened(lecture("bfs"))
    page.select_option("#speed", "20")
    page.click("#next")
    page.keyboard.press("Space")
    page.wait_for_selector("#counter:text('Step 22 of 22')")
    assert page.inner_text("#play") == "Play"
    page.select_option("#speed", "1")
    page.click("#play")
    assert page.inner_text("#play") == "Pause"
    box = page.locator("#slider").bounding_box()
    page.mouse.click(box["x"] + box["width"] * 10 / 21, box["y"] + box["height"] / 2)
    assert (page.inner_text("#counter"), page.inner_text("#play")) == ("Step 11 of 22", "Play")
    page.keyboard.press("ArrowLeft")
    assert page.inner_text("#counter") == "Step 10 of 22"
    page.keyboard.press("Home")
    assert agenda(page) == [["I", "0"]]


def test_side_by_side_on_a_phone_in_the_dark(opened, lecture):
    page = opened(
        lecture("bfs"), lecture("astar"), viewport={"width": 360, "height": 640}, color_scheme="dark"
    )
    page.fill("#slider", "7")
    assert [agenda(page, run)[0][0] for run in (0, 1)] == ["E", "M"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    paper = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(paper) == "rgb(18, 22, 29)"
    page.click("#theme")
    assert page.evaluate(paper) == "rgb(255, 255, 255)"


def test_awkward_names_stay_text(opened, awkward, awkward_names):
    page = opened(awkward, title="</title><b>$x")
    assert walked(page, lambda row: row[0]) == " ".join(f"({name})" for name in awkward_names)
    assert [label[-2] for label in marked(page, "solution")] == awkward_names
    assert page.title() == page.inner_text("h1") == "</title><b>$x"


def test_a_game_backs_values_up_and_cuts_off(opened):
    page = opened(best_move(game_tree([[6, 8], [4, 9, 7]]), "alphabeta", trace=True))
    page.fill("#slider", "7")
    assert page.locator(".story p").all_inner_texts() == ["Visit a", "Score 4"]
    assert marked(page, "partly") == [["MAX", "[-∞, ∞]"], ["b", "MIN", "[6, ∞]"]]
    assert marked(page, "pruned") == []
    page.click("#next")
    assert page.locator(".story p").all_inner_texts() == ["Back up b (MIN) ≤ 4", "Cut off b, c"]
    assert len(marked(page, "pruned")) == 2


def test_a_plan_gets_its_labels_as_they_follow(opened, trip):
    page = opened(plan(trip, "dfs"))
    stories = []
    for _ in range(4):
        stories.append(
            [
                line
                for line in page.locator(".story p:not(.outcome)").all_inner_texts()
                if "Options" not in line
            ]
        )
        page.click("#next")
    assert stories == [
        ["Expand trip", "Labelled money S"],
        ["Expand car", "Labelled car N"],
        ["Expand ticket", "Labelled money S, ticket S"],
        ["Expand station", "Labelled ticket S, station S, trip S"],
    ]


def test_a_hundred_thousand_steps_on_a_grid(opened, tmp_path):
    walls = np.random.default_rng(1).random((400, 400)) < 0.1
    walls[0, 0] = walls[-1, -1] = False
    problem = Grid(walls=walls, diagonal=True).problem((0, 0), (399, 399))
    result = search(problem, "ucs", trace=True, max_expansions=100_000)
    page = opened(result)
    assert (tmp_path / "replay.html").stat().st_size < 5e6
    before = page.locator("canvas").screenshot()
    page.fill("#slider", "77777")
    assert [row[0] for row in agenda(page)] == [str(node.state) for node in result.trace[77776].agenda[:30]]
    assert page.locator("canvas").screenshot() != before


def test_it_plays_in_a_notebooks_frame(browser, lecture):
    page = browser.new_page()
    page.set_content(replay(lecture("astar"))._repr_html_())
    frame = page.frame_locator("iframe")
    frame.locator("body[data-ready] #next").click()
    assert frame.locator("#counter").inner_text() == "Step 2 of 5"
