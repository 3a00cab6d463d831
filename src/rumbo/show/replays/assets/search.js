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
    if (taken === step) return "current";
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

  story(step) {
    const { born, dropped, why, parent } = this.nodes;
    const node = this.current(step);
    const added = [];
    const lost = new Map();
    for (let other = 0; other < this.count; other++) {
      const refused = this.nodes.joined[other] === NONE;
      if (born[other] === step && parent[other] === node && !refused) added.push(this.name(other));
      if (dropped[other] !== step) continue;
      if (!lost.has(why[other])) lost.set(why[other], []);
      lost.get(why[other]).push(this.name(other));
    }
    const unnamed = this.steps.unnamed[step];
    const bound = this.texts[this.steps.bound[step]];
    const side = this.steps.backward[step] ? ", from the goal" : "";
    return [
      ["Take", [this.name(node) + side + (bound ? `, under the bound ${bound}` : "")]],
      ["Added", added],
      ...[...lost].map(([reason, names]) => [`Dropped (${this.texts[reason]})`, names]),
      ["Pruned when generated:", unnamed ? [unnamed] : []],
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
    return {
      caption: `Agenda: ${size.toLocaleString("en")}, in the order of taking`,
      headers: ["state", ...this.columns],
      rows: front.map((node) => [this.name(node), ...this.columns.map((c) => this.texts[this.nodes[c][node]])]),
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

// The node and those above it.
function lineTo(search, node) {
  const line = [];
  for (; node !== NONE; node = search.parent(node)) line.push(node);
  return line;
}
