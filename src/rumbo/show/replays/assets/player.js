// The controls, and a pane for each search. Users' text only ever becomes a text node.

const VIEWS = { tree: TreeView, graph: GraphView, map: MapView };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP };
const LISTED = 12;
const byId = (id) => document.getElementById(id);

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

// Users' text keeps its spaces and line breaks, and its direction of writing does not spread to its neighbours.
function written(text) {
  return make("bdi", isBoard(text) ? "board" : "", text);
}

function listed(items) {
  const more = items.length > LISTED ? [`… ${grouped(items.length - LISTED)} more`] : [];
  const between = items.some(isBoard) ? " " : ", ";
  return [...items.slice(0, LISTED).map(written), ...more].flatMap((item) => [between, item]).slice(1);
}

// Scroll a part of the panel just far enough to show an element in it. `scrollIntoView` would move a notebook too.
function reveal(part, element) {
  part.scrollTop = 0;
  if (!element) return;
  const [outer, inner] = [part.getBoundingClientRect(), element.getBoundingClientRect()];
  part.scrollTop = Math.min(inner.bottom - outer.bottom + 1, inner.top - outer.top);
}

class Pane {
  step = 0;

  constructor(data) {
    this.search = new (data.scripted ? ScriptedSearch : PathSearch)(data);
    this.element = byId("run").content.firstElementChild.cloneNode(true);
    document.querySelector("main").append(this.element);
    Object.assign(this.part("h2"), { textContent: data.title, title: data.title });
    this.stage = new Stage(this.part(".stage"));
    this.views = data.views.map((view) => new VIEWS[view.kind](this.search, view));
    this.chosen = this.views[0];
    this.tabs = this.views.map((view) => make("button", "", view.kind));
    this.tabs.forEach((tab, at) => (tab.onclick = () => this.choose(this.views[at])));
    if (this.tabs.length > 1) this.part(".views").append(...this.tabs);
    this.part(".zoom-in").onclick = () => this.stage.zoomBy(ZOOM_STEP);
    this.part(".zoom-out").onclick = () => this.stage.zoomBy(1 / ZOOM_STEP);
  }

  part(selector) {
    return this.element.querySelector(selector);
  }

  choose(view) {
    this.chosen = view;
    this.stage.zoom = 1;
    this.draw();
  }

  show(wanted) {
    const { search } = this;
    this.step = Math.min(wanted, search.length - 1);
    const lines = search.story(this.step).filter(([, items]) => items.length);
    this.part(".story").replaceChildren(
      ...lines.map(([lead, items]) => make("p", "", make("span", "", lead && `${lead} `), make("b", "", ...listed(items)))),
      ...(this.step === search.length - 1 ? [make("p", "outcome", search.outcome)] : []),
    );
    const { caption, headers, rows, marked, more } = search.table(this.step);
    const row = (tag, cells, kind) => make("tr", kind, ...cells.map((cell) => make(tag, "", written(cell))));
    this.part("caption").textContent = caption;
    this.part("thead").replaceChildren(row("th", headers));
    this.part("tbody").replaceChildren(...rows.map((cells, at) => row("td", cells, at === marked && "current")));
    this.part(".more").textContent = more ? `… ${grouped(more)} more` : "";
    this.draw();
    reveal(this.part(".story"), this.part(".outcome"));
    reveal(this.part(".listing"), this.part("tr.current"));
  }

  // The graph of a large problem leaves states out. At a step that takes one of those, the tree stands in for it.
  draw() {
    const { chosen, step } = this;
    const view = chosen.holds(step) ? chosen : this.views.find((other) => other.kind === "tree");
    this.tabs.forEach((tab, at) => tab.setAttribute("aria-pressed", this.views[at] === chosen));
    const notes = view === chosen ? view.notes : [`The ${chosen.kind} leaves this state out, so this is the tree.`];
    this.part(".notes").textContent = notes.join(" ");
    this.stage.show(view, step);
  }
}

class Player {
  step = 0;
  frame = null; // the animation frame awaited, while playing

  constructor(panes) {
    this.panes = panes;
    this.length = Math.max(...panes.map((pane) => pane.search.length));
    this.offerSpeeds();
    const stride = Math.max(2, Math.round(this.length / 20));
    const by = (steps) => () => this.jump(this.step + steps);
    const [first, last] = [by(-Infinity), by(Infinity)];
    const play = () => (this.frame === null ? this.play() : this.pause());
    const theme = () => this.darken(!document.documentElement.classList.contains("dark"));
    const buttons = { first, back: by(-1), play, next: by(1), last, theme };
    const keys = {
      Home: first, End: last, ArrowLeft: by(-1), ArrowRight: by(1), PageUp: by(-stride), PageDown: by(stride),
      " ": play, t: theme, T: theme,
    };
    for (const [id, action] of Object.entries(buttons)) byId(id).onclick = action;
    // A clicked button lets go of the focus, so that Space goes on meaning play.
    addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
    addEventListener("keydown", (event) => {
      // Space opens a list that has the focus, as the list of speeds has once it was used.
      if (event.key === " " && event.target.matches("select")) event.target.blur();
      const isTheirs = event.key === " " && event.target.matches("button");
      const action = this.pictureAction(event) ?? keys[event.key];
      if (!action || isTheirs || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      action();
    });
    byId("slider").max = this.length;
    byId("slider").oninput = (event) => this.jump(event.target.value - 1);
    const dark = matchMedia("(prefers-color-scheme: dark)");
    dark.onchange = () => this.darken(dark.matches);
    this.darken(dark.matches);
  }

  // What a key does to the picture that has the focus, or else to all. Without the focus, panning needs Shift.
  pictureAction({ key, shiftKey, target }) {
    const all = this.panes.map((pane) => pane.stage);
    const focused = all.find((stage) => stage.element === target);
    const stages = focused ? [focused] : all;
    if (ZOOMS[key]) return () => stages.forEach((stage) => stage.zoomBy(ZOOMS[key]));
    if (ARROWS[key] && (focused || shiftKey)) return () => stages.forEach((stage) => stage.pan(...ARROWS[key]));
    return null;
  }

  offerSpeeds() {
    const speeds = [1, 2, 5, 20, 100, 500, 2000, 10000, 50000].filter((speed) => speed <= Math.max(5, this.length));
    byId("speed").append(...speeds.map((speed) => new Option(`${grouped(speed)} / s`, speed)));
    byId("speed").value = speeds.find((speed) => this.length / speed <= 30) ?? speeds.at(-1);
  }

  darken(dark) {
    document.documentElement.classList.toggle("dark", dark);
    this.show(this.step);
  }

  show(step) {
    this.step = Math.max(0, Math.min(step, this.length - 1));
    byId("slider").value = this.step + 1;
    byId("counter").value = `Step ${grouped(this.step + 1)} of ${grouped(this.length)}`;
    for (const pane of this.panes) pane.show(this.step);
  }

  jump(step) {
    this.pause();
    this.show(step);
  }

  play() {
    if (this.step === this.length - 1) this.show(0);
    let [reached, before] = [this.step, performance.now()];
    const tick = (now) => {
      reached += (Math.min(Math.max(now - before, 0), 250) / 1000) * byId("speed").value;
      before = now;
      if (Math.floor(reached) !== this.step) this.show(Math.floor(reached));
      this.frame = requestAnimationFrame(tick);
      if (this.step === this.length - 1) this.pause();
    };
    this.frame = requestAnimationFrame(tick);
    this.announce(true);
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.frame = null;
    this.announce(false);
  }

  announce(playing) {
    byId("play").textContent = playing ? "Pause" : "Play";
    for (const pane of this.panes) pane.part(".story").ariaLive = playing ? "off" : "polite";
  }
}

function bytesOf(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return new Blob([bytes]);
}

async function begin() {
  const packed = bytesOf(byId("data").textContent).stream();
  const searches = await new Response(packed.pipeThrough(new DecompressionStream("gzip"))).json();
  for (const view of searches.flatMap((search) => search.views)) {
    if (view.ink) view.ink = await createImageBitmap(bytesOf(view.ink));
  }
  document.querySelector("main").classList.toggle("several", searches.length > 1);
  new Player(searches.map((search) => new Pane(search)));
  document.body.dataset.ready = "";
}

begin();
