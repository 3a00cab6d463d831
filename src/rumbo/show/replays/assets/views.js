// The pictures of states: a graph and a map. Like the tree, each has an `element`, its `notes`, and three methods:
//   holds(step)            whether it has the current node of that step
//   scales(width, height)  its `usual` scale on a stage of that size, and the `least` that it can be zoomed to
//   draw(step, scale)      draws it, and returns where the current node is on the screen

// Below this scale the text of a diagram is too small to read.
function readableScale() {
  return parseFloat(getComputedStyle(document.documentElement).fontSize) / 15;
}

function diagramScales(diagram, width, height) {
  const whole = Math.min(width / diagram.width, height / diagram.height);
  const usual = Math.min(Math.max(whole, 0.9 * readableScale()), 2.2 * readableScale());
  return { usual, least: Math.min(whole, usual / 2) };
}

function resize(element, width, height) {
  Object.assign(element.style, { width: `${width}px`, height: `${height}px` });
}

class GraphView {
  constructor(search, data) {
    Object.assign(this, data, { search });
    this.element = document.adoptNode(new DOMParser().parseFromString(data.svg, "image/svg+xml").documentElement);
    ({ width: this.width, height: this.height } = this.element.viewBox.baseVal);
    this.parts = new Map([...this.element.querySelectorAll("g[data-id]")].map((g) => [g.dataset.id, g]));
  }

  holds(step) {
    return this.shown.includes(this.search.nodes.state[this.search.current(step)]);
  }

  scales(width, height) {
    return diagramScales(this, width, height);
  }

  mark(id, ...classes) {
    const part = this.parts.get(id);
    part?.setAttribute("class", [part.classList[0], ...classes.filter(Boolean)].join(" "));
  }

  draw(step, scale) {
    const { search } = this;
    const ended = step === search.length - 1;
    const statuses = search.stateStatuses(step);
    const line = lineTo(search, search.current(step)).map((node) => this.shown.indexOf(search.nodes.state[node]));
    const onLine = new Set(line.flatMap((at, i) => [`s${at}-s${line[i + 1]}`, `s${line[i + 1]}-s${at}`]));
    const path = new Set(ended ? search.path : []);
    this.shown.forEach((state, at) => this.mark(`s${at}`, STATUSES[statuses[state]], path.has(state) && "solution"));
    for (const [id, used] of Object.entries(this.edges)) {
      this.mark(id, onLine.has(id) && "line", ended && used && "solution");
    }
    resize(this.element, this.width * scale, this.height * scale);
    return this.parts.get(`s${line[0]}`).getBoundingClientRect();
  }
}

class MapView {
  constructor(search, data) {
    Object.assign(this, data, { search });
    ({ width: this.width, height: this.height } = data.ink);
    this.element = canvas(1, 1);
    this.explored = canvas(this.width, this.height);
    this.walls = canvas(this.width, this.height);
    this.pixels = new ImageData(this.width, this.height);
  }

  holds() {
    return true;
  }

  scales(width, height) {
    const whole = Math.min(width / this.width, height / this.height);
    return { usual: whole, least: whole / 2 };
  }

  rescale(scale) {
    const [width, height] = [this.width * scale, this.height * scale];
    this.sharpness = Math.min(devicePixelRatio, 2400 / Math.max(width, height));
    this.scale = scale;
    Object.assign(this.element, { width: width * this.sharpness, height: height * this.sharpness });
    resize(this.element, width, height);
  }

  draw(step, scale) {
    if (scale !== this.scale) this.rescale(scale);
    const { search } = this;
    const theme = getComputedStyle(document.documentElement);
    const colour = (name) => theme.getPropertyValue(`--${name}`).trim();
    const pen = this.element.getContext("2d");
    const statuses = search.stateStatuses(step);
    pen.reset();
    pen.scale(this.sharpness, this.sharpness);
    pen.imageSmoothingEnabled = !this.cells || scale * this.sharpness < 2;
    const layers = [this.paintExplored(statuses, colour), this.paintWalls(colour("wall"))];
    for (const layer of this.cells ? layers : layers.reverse()) {
      pen.drawImage(layer, 0, 0, this.width * scale, this.height * scale);
    }
    if (this.hasRings) {
      statuses.forEach((status, state) => {
        if (STATUSES[status] === "open") this.dot(pen, state, this.ring, colour("open"), colour("frontier"));
      });
    }
    const solved = step === search.length - 1 && search.path.length > 0;
    const line = lineTo(search, search.current(step)).map((node) => search.nodes.state[node]);
    this.stroke(pen, solved ? search.path : line, solved ? 4 : 2, colour(solved ? "path" : "ink"));
    Object.assign(pen, { font: "bold 13px system-ui", textAlign: "center", textBaseline: "middle" });
    for (const [letter, state] of this.ends) {
      const [fill, ink] = state === line[0] ? ["ink", "paper"] : ["paper", "ink"];
      this.dot(pen, state, 10, colour(fill), colour("path"));
      pen.fillStyle = colour(ink);
      pen.fillText(letter, ...this.point(state));
    }
    if (!this.ends.some(([, state]) => state === line[0])) this.dot(pen, line[0], 6, colour("ink"), colour("paper"));
    const box = this.element.getBoundingClientRect();
    const [x, y] = this.point(line[0]);
    return new DOMRect(box.x + x - 6, box.y + y - 6, 12, 12);
  }

  get ring() {
    return Math.min(8, this.scale * (this.cells ? 0.32 : this.spot));
  }

  get hasRings() {
    return this.ring >= 2.5;
  }

  point(state) {
    const { x, y } = this.search.states;
    return [(x[state] + 0.5) * this.scale, (y[state] + 0.5) * this.scale];
  }

  // Pixel by pixel: a hundred thousand calls of fillRect would take too long for one frame.
  paintExplored(statuses, colour) {
    const { x, y } = this.search.states;
    const words = new Uint32Array(this.pixels.data.buffer).fill(0);
    const [closed, open] = [colour("explored"), colour("frontier")].map(asPixel);
    const reach = this.spot;
    for (let state = 0; state < statuses.length; state++) {
      const isOpen = statuses[state] === STRENGTH.open;
      if (statuses[state] < STRENGTH.open || (isOpen && this.hasRings)) continue;
      for (let down = -reach; down <= reach; down++) {
        const across = Math.floor(Math.sqrt(reach * reach + reach - down * down));
        const middle = (y[state] + down) * this.width + x[state];
        for (let at = middle - across; at <= middle + across; at++) words[at] = isOpen ? open : closed;
      }
    }
    this.explored.getContext("2d").putImageData(this.pixels, 0, 0);
    return this.explored;
  }

  paintWalls(colour) {
    if (this.wallColour !== colour) {
      const pen = this.walls.getContext("2d");
      pen.reset();
      pen.drawImage(this.ink, 0, 0);
      Object.assign(pen, { globalCompositeOperation: "source-in", fillStyle: colour });
      pen.fillRect(0, 0, this.width, this.height);
      this.wallColour = colour;
    }
    return this.walls;
  }

  stroke(pen, states, lineWidth, strokeStyle) {
    Object.assign(pen, { lineWidth, strokeStyle, lineJoin: "round", lineCap: "round" });
    pen.beginPath();
    let last = null;
    for (const point of states.map((state) => this.point(state))) {
      const step = last ? Math.hypot(point[0] - last[0], point[1] - last[1]) / this.scale : 0;
      step > (this.longest_step ?? Infinity) ? pen.moveTo(...point) : pen.lineTo(...point);
      last = point;
    }
    pen.stroke();
  }

  dot(pen, state, radius, fillStyle, strokeStyle) {
    Object.assign(pen, { fillStyle, strokeStyle, lineWidth: 2 });
    pen.beginPath();
    pen.arc(...this.point(state), radius, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  }
}

function canvas(width, height) {
  return Object.assign(document.createElement("canvas"), { width, height });
}

function asPixel(hex) {
  const bytes = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  return new Uint32Array(Uint8Array.of(...bytes, 255).buffer)[0];
}
