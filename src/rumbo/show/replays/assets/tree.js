// The picture of a search's tree. One that fits in `room` nodes is laid out once, and its nodes appear in their
// places. A larger one is unfolded around the current node, and laid out anew at each step.

const [SIBLING_GAP, LEVEL_GAP, TREE_MARGIN, ARC_RADIUS] = [8, 30, 10, 16];
const [MOST_ANCESTORS, MOST_SIBLINGS] = [24, 10];

class TreeView {
  kind = "tree";
  element = shape("svg", {});

  constructor(search, { room, refused }) {
    Object.assign(this, { search, room, notes: [] });
    const all = Array.from({ length: search.count }, (_, node) => node);
    const joined = all.filter((node) => !search.isRefused(node));
    // To see the whole tree is worth more than to see the successors that were refused.
    this.nodes = refused && (all.length <= room || joined.length > room) ? all : joined;
    if (this.nodes.length < all.length) {
      this.notes.push(`Not drawn: ${grouped(all.length - joined.length)} pruned when generated.`);
    }
    if (this.nodes.length <= room) this.whole = this.laidOut(this.nodes);
    else this.notes.push("The tree unfolds around the current node: +N stands for N more nodes.");
  }

  holds() {
    return true;
  }

  scales(width, height) {
    if (!this.whole) return { usual: readableScale(), least: readableScale() / 4 };
    return diagramScales(this.whole, width, height);
  }

  draw(step, scale) {
    const { search } = this;
    const { boxes, width, height } = this.whole ?? this.unfolded(step);
    const solution = step === search.length - 1 ? search.solution : new Set();
    const line = new Set(lineTo(search, search.current(step)));
    const born = boxes.filter((box) => box.words || search.nodes.born[box.node] <= step);
    const [edges, nodes] = [[], []];
    for (const box of born) {
      const status = box.words ? "fold" : `node ${search.status(box.node, step)}`;
      nodes.push(this.drawnBox(box, step, solution.has(box.node) ? `${status} solution` : status));
      if (!box.above.above) continue;
      const classes = ["edge", status.replace("node ", "")];
      if (line.has(box.node)) classes.push("line");
      if (solution.has(box.node) && solution.has(box.above.node)) classes.push("solution");
      const course = `M${box.above.x} ${box.above.y + box.above.height / 2}L${box.x} ${box.y - box.height / 2}`;
      edges.push(shape("g", { class: classes.join(" ") }, shape("path", { d: course })));
    }
    const arcs = born.filter((box) => box.shape === "arc" && box.below.length > 1).map(drawnArc);
    this.element.replaceChildren(...edges, ...arcs, ...nodes);
    this.element.setAttribute("viewBox", `0 0 ${width} ${height}`);
    resize(this.element, width * scale, height * scale);
    return this.element.querySelector(".node.current").getBoundingClientRect();
  }

  drawnBox(box, step, classes) {
    const { x, y, width, height } = box;
    const rx = box.shape === "round" ? 8 : 0;
    const outline = shape("rect", { x: x - width / 2, y: y - height / 2, width, height, rx });
    const text = box.words ?? new CardText(this.search.card(box.node, step));
    return shape("g", { class: classes }, outline, ...text.drawn(x, y));
  }

  // The line down to the current node, and then the children of the nodes on it, from the bottom up.
  unfolded(step) {
    const { search, room } = this;
    const born = this.nodes.slice(0, firstAtLeast(this.nodes, firstAtLeast(search.nodes.born, step + 1)));
    const wholeLine = lineTo(search, search.current(step));
    const line = wholeLine.slice(0, Math.min(MOST_ANCESTORS, Math.ceil(room / 2)));
    const skipped = wholeLine.length - line.length;
    const kept = new Set(line);
    if (!skipped) line.push(NONE);
    for (const node of step === search.length - 1 ? [...search.solution].sort((a, b) => a - b) : []) {
      const parent = search.parent(node);
      if (kept.size < room && (kept.has(parent) || line.includes(parent))) kept.add(node);
    }
    const families = new Map(line.map((node) => [node, []]));
    for (const node of born) families.get(search.parent(node))?.push(node);
    line.forEach((parent, at) => {
      const children = families.get(parent);
      const middle = children.indexOf(line[at - 1]);
      const first = Math.max(0, Math.min(middle - MOST_SIBLINGS / 2, children.length - MOST_SIBLINGS));
      for (const child of children.slice(first, first + MOST_SIBLINGS)) if (kept.size < room) kept.add(child);
    });
    const shown = [...kept].sort((a, b) => a - b);
    return this.laidOut(shown, this.hiddenCounts(born, shown), skipped);
  }

  // For each node that is shown, and for NONE above the roots, how many nodes under it are hidden.
  hiddenCounts(born, shown) {
    const counts = new Int32Array(this.search.count + 1); // by node + 1
    const isShown = new Uint8Array(this.search.count);
    for (const node of shown) isShown[node] = 1;
    for (let at = born.length - 1; at >= 0; at--) {
      const node = born[at];
      if (!isShown[node]) counts[this.search.parent(node) + 1] += 1 + counts[node + 1];
    }
    return new Map([NONE, ...shown].map((node) => [node, counts[node + 1]]));
  }

  // `nodes` has each parent before its children, and `skipped` levels above the first of them are left out.
  laidOut(nodes, hidden = new Map(), skipped = 0) {
    const top = { width: 0, height: 0, below: [] };
    const boxes = [];
    const add = (above, texts, fields) => {
      const [width, height] = ["width", "height"].map((side) => Math.max(...texts.map((text) => text[side])));
      boxes.push({ above, below: [], width, height, ...fields });
      above.below.push(boxes.at(-1));
      return boxes.at(-1);
    };
    const addFold = (above, figures) => {
      const words = new CardText({ figures });
      return add(above, [words], { words });
    };
    const crown = skipped ? addFold(top, `+${grouped(hidden.get(NONE))}, in ${grouped(skipped)} levels above`) : top;
    const boxOf = new Map();
    for (const node of nodes) {
      const texts = this.search.cards(node).map((card) => new CardText(card));
      boxOf.set(node, add(boxOf.get(this.search.parent(node)) ?? crown, texts, { node, shape: this.search.shape(node) }));
    }
    if (!skipped) boxOf.set(NONE, top);
    for (const [node, box] of boxOf) if (hidden.get(node)) addFold(box, `+${grouped(hidden.get(node))}`);
    return { boxes, ...place(top, boxes) };
  }
}

// Give each box its centre, and return the size of the tree. Each subtree stands as close to the one on its left as
// their outlines allow, and a parent stands over the middle of its children.
function place(top, boxes) {
  for (const box of [top, ...boxes].reverse()) {
    const outline = []; // the left and right ends of each level under the box
    for (const child of box.below) {
      const gaps = child.outline.slice(0, outline.length).map(([left], level) => outline[level][1] - left);
      child.x = gaps.length ? Math.max(...gaps) + SIBLING_GAP : 0;
      child.outline.forEach(([left, right], level) => {
        outline[level] = [outline[level]?.[0] ?? child.x + left, child.x + right];
      });
      delete child.outline;
    }
    const middle = (box.below.at(-1)?.x ?? 0) / 2;
    for (const child of box.below) child.x -= middle;
    box.outline = [[-box.width / 2, box.width / 2], ...outline.map((ends) => ends.map((end) => end - middle))];
  }
  const ends = top.outline.flat();
  Object.assign(top, { x: TREE_MARGIN - Math.min(...ends), level: -1 });
  const heights = [];
  for (const box of boxes) {
    box.x += box.above.x;
    box.level = box.above.level + 1;
    heights[box.level] = Math.max(heights[box.level] ?? 0, box.height);
  }
  const tops = [TREE_MARGIN];
  for (const height of heights) tops.push(tops.at(-1) + height + LEVEL_GAP);
  for (const box of boxes) box.y = tops[box.level] + box.height / 2;
  return { width: top.x + Math.max(...ends) + TREE_MARGIN, height: tops.at(-1) - LEVEL_GAP + TREE_MARGIN };
}

// The arc across the edges of an AND node.
function drawnArc(box) {
  const bottom = box.y + box.height / 2;
  const [from, to] = [box.below[0], box.below.at(-1)].map((child) => {
    const angle = Math.atan2(child.y - child.height / 2 - bottom, child.x - box.x);
    return `${box.x + ARC_RADIUS * Math.cos(angle)} ${bottom + ARC_RADIUS * Math.sin(angle)}`;
  });
  return shape("g", { class: "edge arc" }, shape("path", { d: `M${from}A${ARC_RADIUS} ${ARC_RADIUS} 0 0 0 ${to}` }));
}
