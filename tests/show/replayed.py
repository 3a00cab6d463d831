"""A replay in a browser's tab, as a user sees it."""

from rumbo.show import replay

_WAIT = """async (test) => {
  while (!document.querySelector(test)) await new Promise((done) => setTimeout(done, 10));
  for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
}"""

# What each pane shows, at each of the steps. It reads the document only, and none of the page's own objects.
_LOOK = """(steps) => {
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const isWithin = (inner, outer) => {
    const [a, b] = [inner, outer].map((element) => element.getBoundingClientRect());
    const [right, bottom] = [b.left + outer.clientWidth + 2, b.top + outer.clientHeight + 2];
    return a.width > 0 && a.left >= b.left - 1 && a.top >= b.top - 1 && a.right <= right && a.bottom <= bottom;
  };
  const isJoined = (stage) => {
    const boxes = all(stage, "rect").map((rect) => ["x", "y", "width", "height"].map((n) => +rect.getAttribute(n)));
    const touches = (x, y, side) => boxes.some(([l, t, w, h]) => Math.hypot(l + w / 2 - x, t + side * h - y) < 0.1);
    return !boxes.length || all(stage, ".edge:not(.arc) path").every((path) => {
      const [x, y, toX, toY] = path.getAttribute("d").match(/[\\d.]+/g).map(Number);
      return touches(x, y, 1) && touches(toX, toY, 0);
    });
  };
  const pane = (run) => {
    const stage = run.querySelector(".stage");
    const current = all(stage, ".node.current");
    return {
      current: current.map((node) => all(node, "text").map((text) => text.textContent)),
      inSight: current.every((node) => isWithin(node, stage)),
      joined: isJoined(stage),
      nodes: all(stage, ".node").length,
      story: all(run, ".story p").map((line) => line.textContent),
      rows: all(run, "tbody tr").map((row) => [...row.cells].map((cell) => cell.textContent)),
      rowInSight: isWithin(run.querySelector("tr.current"), run.querySelector(".listing")),
    };
  };
  const slider = document.getElementById("slider");
  return (steps ?? Array.from({ length: slider.max }, (_, at) => at + 1)).map((step) => {
    if (step !== +slider.value) {
      slider.value = step;
      slider.dispatchEvent(new Event("input"));
    }
    return all(document, ".run").map(pane);
  });
}"""


class Replayed:
    """Steps are numbered from 1, as on the page."""

    def __init__(self, tab, file, framed, results, size=(1280, 720), **options):
        self.tab, self.file, self.run, self.press = tab, file, tab.run, tab.press
        page = replay(*results, **options)
        notebook = f'<!DOCTYPE html><meta charset="utf-8"><body style="margin:0">{page._repr_html_()}'
        # The frame is made as tall as the window, so that it has the size that the test asks for.
        notebook += "<style>iframe { display: block; height: 100vh !important }</style>"
        file.write_text(notebook if framed else page.html(), encoding="utf-8")
        tab.open(file.as_uri(), *size)
        self.wait_for("body[data-ready]")
        self.click("h1")  # which gives a frame the keyboard

    def wait_for(self, selector):
        self.run(_WAIT, selector)

    def each(self, selector, expression):
        return self.run(f"(all) => [...document.querySelectorAll(all)].map((it) => {expression})", selector)

    def text(self, selector):
        return self.each(selector, "it.textContent")[0]

    def boxes(self, selector):
        return self.each(selector, "it.getBoundingClientRect().toJSON()")

    def middle(self, selector):
        box = self.boxes(selector)[0]
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click(self, selector):
        self.tab.drag(self.middle(selector), self.middle(selector))

    def marked(self, status):
        """The text of the nodes in that status."""
        return self.each(
            f".stage .node.{status}", "[...it.querySelectorAll('text')].map((t) => t.textContent)"
        )

    def look(self, steps=None):
        """For each step, what each pane shows."""
        return self.run(_LOOK, steps)

    def at(self, step):
        return self.look([step])[0][0]

    def walk(self, steps=None):
        """What the first pane shows at each step, where the current node must always be whole and in sight."""
        seen = [panes[0] for panes in self.look(steps)]
        for at, step in enumerate(seen):
            checks = len(step["current"]), step["inSight"], step["joined"], step["rowInSight"]
            assert checks == (1, True, True, True), (at, step)
        return seen
