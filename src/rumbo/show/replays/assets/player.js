// The controls, and a pane for each search. Users' text only ever becomes a text node.

const VIEWS = { tree: TreeView, graph: GraphView, map: MapView };
const LISTED = 12;
const byId = (id) => document.getElementById(id);

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

class Pane {
  zoom = 1;
  step = 0;

  constructor(data) {
    this.search = new (data.scripted ? ScriptedSearch : PathSearch)(data);
    this.element = byId("run").content.firstElementChild.cloneNode(true);
    document.querySelector("main").append(this.element);
    Object.assign(this.part("h2"), { textContent: data.title, title: data.title });
    this.stage = this.part(".stage");
    this.views = data.views.map((view) => new VIEWS[view.kind](this.search, view));
    this.tabs = this.views.map((view) => make("button", "", view.kind));
    this.tabs.forEach((tab, at) => (tab.onclick = () => this.choose(at)));
    if (this.tabs.length > 1) this.part(".views").append(...this.tabs);
    this.part(".zoom-in").onclick = () => this.fit(this.zoom * 1.4);
    this.part(".zoom-out").onclick = () => this.fit(this.zoom / 1.4);
    this.choose(0);
    new ResizeObserver(() => this.fit(this.zoom)).observe(this.stage, { box: "border-box" });
  }

  part(selector) {
    return this.element.querySelector(selector);
  }

  choose(chosen) {
    this.view = this.views[chosen];
    this.tabs.forEach((tab, at) => tab.setAttribute("aria-pressed", at === chosen));
    this.stage.replaceChildren(this.view.element);
    this.part(".notes").textContent = this.view.notes.join(" ");
    this.fit(1);
  }

  fit(zoom) {
    const { view, stage } = this;
    const whole = Math.min((stage.offsetWidth - 8) / view.width, (stage.offsetHeight - 8) / view.height);
    if (whole <= 0) return; // hidden, for now
    const usual = Math.min(Math.max(whole, view.smallest), view.largest);
    this.zoom = Math.min(Math.max(zoom, Math.min(whole / usual, 0.5)), 8);
    view.resize(usual * this.zoom);
    this.draw();
  }

  draw() {
    const point = this.view.draw(this.step);
    if (!point) return;
    const { left, top, width, height } = this.stage.getBoundingClientRect();
    const [across, down] = [point[0] - left - width / 2, point[1] - top - height / 2];
    this.stage.scrollBy(Math.abs(across) > width * 0.35 ? across : 0, Math.abs(down) > height * 0.3 ? down : 0);
  }

  show(wanted) {
    const { search } = this;
    this.step = Math.min(wanted, search.length - 1);
    const lines = search.story(this.step).filter(([, items]) => items.length);
    this.part(".story").replaceChildren(
      ...lines.map(([lead, items]) => make("p", "", make("span", "", `${lead} `), make("b", "", listed(items)))),
      ...(this.step === search.length - 1 ? [make("p", "outcome", search.outcome)] : []),
    );
    const { caption, headers, rows, marked, more } = search.table(this.step);
    const row = (tag, cells, kind) => make("tr", kind, ...cells.map((cell) => make(tag, "", cell)));
    this.part("caption").textContent = caption;
    this.part("thead").replaceChildren(row("th", headers));
    this.part("tbody").replaceChildren(...rows.map((cells, at) => row("td", cells, at === marked && "current")));
    this.part(".more").textContent = more ? `… ${more.toLocaleString("en")} more` : "";
    this.draw();
  }
}

function listed(items) {
  const more = items.length > LISTED ? [`… ${items.length - LISTED} more`] : [];
  return [...items.slice(0, LISTED), ...more].join(", ");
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
      const isTheirs = event.key === " " && event.target.matches("button, select");
      if (!keys[event.key] || isTheirs || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      keys[event.key]();
    });
    byId("slider").max = this.length;
    byId("slider").oninput = (event) => this.jump(event.target.value - 1);
    const dark = matchMedia("(prefers-color-scheme: dark)");
    dark.onchange = () => this.darken(dark.matches);
    this.darken(dark.matches);
  }

  offerSpeeds() {
    const speeds = [1, 2, 5, 20, 100, 500, 2000, 10000, 50000].filter((speed) => speed <= Math.max(5, this.length));
    byId("speed").append(...speeds.map((speed) => new Option(`${speed.toLocaleString("en")} / s`, speed)));
    byId("speed").value = speeds.find((speed) => this.length / speed <= 30) ?? speeds.at(-1);
  }

  darken(dark) {
    document.documentElement.classList.toggle("dark", dark);
    this.show(this.step);
  }

  show(step) {
    this.step = Math.max(0, Math.min(step, this.length - 1));
    byId("slider").value = this.step + 1;
    byId("counter").value = `Step ${(this.step + 1).toLocaleString("en")} of ${this.length.toLocaleString("en")}`;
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
