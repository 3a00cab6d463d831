// A search for a path, read back from its columns. Steps and nodes are numbered from 0.

const NONE = -1;
const AGENDA_ROWS = 30;

class PathSearch {
  constructor(data) {
    Object.assign(this, data);
    unpack(this.nodes, this.steps, this.states);
    this.count = this.nodes.state.length;
    this.length = this.steps.node.length;
    this.inOrder = summed(this.inOrder);
    this.taken = new Int32Array(this.count).fill(NONE);
    this.steps.node.forEach((node, step) => (this.taken[node] = step));
    this.solution = new Set(this.solution);
  }

  // As it is once the step's successors are in.
  status(node, step) {
    const { born, dropped } = this.nodes;
    const taken = this.taken[node];
    if (node === this.current(step)) return "current";
    if (born[node] > step) return "future";
    if (taken !== NONE && taken < step) return this.steps.partly[taken] ? "partly" : "closed";
    return dropped[node] !== NONE && dropped[node] <= step ? "pruned" : "open";
  }

  // For each state, the status of the node that got furthest in this round.
  stateStatuses(step) {
    const { state, born } = this.nodes;
    const found = new Uint8Array(this.states.name.length);
    let round = step;
    while (round > 0 && this.steps.bound[round - 1] === this.steps.bound[step]) round--;
    for (let node = 0; node < this.count && born[node] <= step; node++) {
      if (born[node] < round) continue;
      found[state[node]] = Math.max(found[state[node]], STRENGTH[this.status(node, step)]);
    }
    return found;
  }

  current(step) {
    return this.steps.node[step];
  }

  parent(node) {
    return this.nodes.parent[node];
  }

  name(node) {
    return this.texts[this.states.name[this.nodes.state[node]]];
  }

  isRefused(node) {
    return this.nodes.joined[node] === NONE;
  }

  shape() {
    return "round";
  }

  card(node, step) {
    const text = (column) => this.texts[this.nodes[column]?.[node]];
    const taken = this.taken[node];
    const card = { state: this.name(node), why: this.status(node, step) === "pruned" ? `× ${text("why")}` : "" };
    if (this.isRefused(node)) return card;
    card.heading = text("action");
    if (this.parent(node) === NONE) {
      const bound = this.texts[this.steps.bound[taken]];
      if (bound) card.heading = `bound ${bound}`;
      if (this.nodes.backward[node]) card.heading = "from the goal";
    }
    if (taken !== NONE && taken <= step) card.order = `#${taken + 1}`;
    card.figures = text("h") ? `${text("g")}+${text("h")}=${text("f")}` : text("g");
    if (text("value")) card.figures += ` [${text("value")}]`;
    return card;
  }

  // A card only grows, so the last one needs the most room.
  cards(node) {
    return [this.card(node, this.length - 1)];
  }

  story(step) {
    const { born, dropped, why, parent } = this.nodes;
    const node = this.current(step);
    const added = [];
    const lost = new Map();
    for (let other = 0; other < this.count; other++) {
      if (born[other] === step && parent[other] === node && !this.isRefused(other)) added.push(this.name(other));
      if (dropped[other] !== step) continue;
      if (!lost.has(why[other])) lost.set(why[other], []);
      lost.get(why[other]).push(this.name(other));
    }
    const unnamed = this.steps.unnamed[step];
    const bound = this.texts[this.steps.bound[step]];
    return [
      [this.nodes.backward[node] ? "From the goal, take" : "Take", [this.name(node)]],
      ["Under the bound", bound ? [bound] : []],
      ["Added", added],
      ...[...lost].map(([reason, names]) => [`Dropped (${this.texts[reason]})`, names]),
      ["Pruned when generated:", unnamed ? [grouped(unnamed)] : []],
    ];
  }

  // The agenda as it stood when the step's node was taken.
  table(step) {
    const { joined, dropped } = this.nodes;
    const front = [this.current(step)];
    let size = 1;
    for (const node of this.inOrder) {
      const taken = this.taken[node];
      const waits = joined[node] <= step && (taken === NONE || taken > step);
      if (waits && (dropped[node] === NONE || dropped[node] >= step) && ++size <= AGENDA_ROWS) front.push(node);
    }
    const side = (node) => (this.twoSided ? [this.nodes.backward[node] ? "goal" : "start"] : []);
    const figures = (node) => this.columns.map((column) => this.texts[this.nodes[column][node]]);
    return {
      caption: `Agenda: ${grouped(size)}, in the order of taking`,
      headers: ["state", ...this.columns, ...(this.twoSided ? ["from"] : [])],
      rows: front.map((node) => [this.name(node), ...figures(node), ...side(node)]),
      marked: 0,
      more: size - front.length,
    };
  }
}

const STATUSES = ["unseen", "pruned", "open", "partly", "closed", "current"];
const STRENGTH = Object.fromEntries(STATUSES.map((status, at) => [status, at]));

// A column is stored as the differences between its numbers, which compress well.
function summed(differences) {
  const column = Int32Array.from(differences);
  for (let at = 1; at < column.length; at++) column[at] += column[at - 1];
  return column;
}

function unpack(...tables) {
  for (const columns of tables) {
    for (const name in columns) columns[name] = summed(columns[name]);
  }
}

// The first place in a sorted stretch of a column whose number is at least `wanted`.
function firstAtLeast(column, wanted, low = 0, high = column.length) {
  while (low < high) {
    const middle = (low + high) >> 1;
    if (column[middle] < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}

function grouped(number) {
  return number.toLocaleString("en");
}

// The node and those above it.
function lineTo(search, node) {
  const line = [];
  for (; node !== NONE; node = search.parent(node)) line.push(node);
  return line;
}
