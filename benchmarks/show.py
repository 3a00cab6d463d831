"""What tracing costs, and the replay page of a 100,000-step search on a grid: its making, size and speed.

The last rows are whole commands, which draw, replay and set exercises.
"""

import shutil
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.harness import Counted, Job, Timing, command, timed

SIDE = 512
_QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]

# Milliseconds from moving the slider to the frame after it, at scattered steps.
_SCRUB = """async () => {
  const slider = document.getElementById("slider"), times = [];
  for (let turn = 1; turn <= 60; turn++) {
    const began = performance.now();
    slider.value = (turn * 0.618 % 1) * slider.max;
    slider.dispatchEvent(new Event("input"));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    times.push(performance.now() - began);
  }
  return times;
}"""


def _searched(ground, steps, trace=True):
    """Corner to corner. On "costs" hardly two nodes have the same g, which makes the largest page."""
    import numpy as np

    from rumbo import search
    from rumbo.spaces import Grid

    side = round(SIDE * (steps / 100_000) ** 0.5)
    random = np.random.default_rng(9).random((side, side))
    random[0, 0] = random[-1, -1] = 1
    cells = {"walls": random < 0.1} if ground == "walls" else {"costs": 1 + 9 * random}
    problem = Grid(**cells, diagonal=True).problem((0, 0), (side - 1, side - 1))
    strategy = "ucs" if ground == "walls" else "astar"
    return partial(search, problem, strategy, max_expansions=steps, trace=trace, compile=False)


def _search(steps, trace):
    run = _searched("walls", steps, trace)
    return timed(lambda: Counted(None, run().stats.expanded))


def _table(steps):
    trace = _searched("walls", steps)().trace
    return timed(lambda: Counted(None, len(str(trace)) and steps))


def _page(ground, steps):
    from rumbo.show import replay

    result = _searched(ground, steps)()
    return timed(lambda: Counted(None, len(replay(result).html().encode())))


def _browse(ground, what):
    from playwright.sync_api import sync_playwright

    from rumbo.show import save

    if not (chromium := shutil.which("chromium")):
        raise FileNotFoundError("chromium")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        file = Path(folder, "replay.html")
        save(_searched(ground, 100_000)(), file)
        page = driver.chromium.launch(executable_path=chromium, args=_QUIET).new_page(
            viewport={"width": 1280, "height": 720}
        )
        began = time.perf_counter()
        page.goto(file.as_uri())
        page.wait_for_selector("body[data-ready]")
        opened = time.perf_counter() - began
        return Timing(opened if what == "open" else statistics.median(page.evaluate(_SCRUB)) / 1000)


def _command(name, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        return command("python", "-m", "rumbo", name, *arguments[:-1], "-o", Path(folder, arguments[-1]))


def jobs():
    for steps in (10_000, 100_000):
        entries = {"traced": partial(_search, steps, True), "untraced": partial(_search, steps, False)}
        yield Job(f"show: search of {steps:,} steps, interpreted", entries)
        yield Job(f"show: table of {steps:,} steps", {"rumbo": partial(_table, steps)})
        for ground in ("walls", "costs"):
            yield Job(
                f"show: write a page of {steps:,} steps, {ground} (bytes)",
                {"rumbo": partial(_page, ground, steps)},
            )
    for ground in ("walls", "costs"):
        for what in ("open", "scrub"):
            yield Job(
                f"show: {what} a page of 100,000 steps, {ground}",
                {"chromium": partial(_browse, ground, what)},
            )
    for file in ("tree.svg", "replay.html"):
        yield Job(f"show: command, towns to {file}", {"rumbo": partial(_command, "show", "towns", file)})
    yield Job(
        "show: command, tic-tac-toe to replay.html",
        {"rumbo": partial(_command, "show", "tictactoe", "replay.html")},
    )
    for students in ("1", "30"):
        arguments = "astar", "--seed", "7", "--students", students, "sheet.html"
        yield Job(
            f"show: command, exercises in A* for {students}",
            {"rumbo": partial(_command, "exercise", *arguments)},
        )
