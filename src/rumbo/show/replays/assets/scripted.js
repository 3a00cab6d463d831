// A search that was told as changes to a tree: see script.py. It answers as a PathSearch does.

class ScriptedSearch {
  constructor(data) {
    Object.assign(this, data);
    unpack(this.nodes, this.steps, this.changes, this.sayings);
    this.count = this.nodes.parent.length;
    this.length = this.steps.node.length;
    this.solution = new Set(this.solution);
    // The changes are sorted by node and then by step, so those of one node lie between two of these places.
    this.firstChange = Int32Array.from({ length: this.count + 1 }, (_, node) => firstAtLeast(this.changes.node, node));
    this.nodes.born = this.firstChange.slice(0, -1).map((change) => this.changes.step[change]);
  }

  changeAt(node, step) {
    return firstAtLeast(this.changes.step, step + 1, this.firstChange[node], this.firstChange[node + 1]) - 1;
  }

  status(node, step) {
    const status = this.texts[this.changes.status[this.changeAt(node, step)]];
    return node === this.current(step) ? `${status} current` : status;
  }

  card(node, step) {
    const change = this.changeAt(node, step);
    return Object.fromEntries(Object.keys(CARD_FONTS).map((field) => [field, this.texts[this.changes[field][change]]]));
  }

  // Every card that the node ever has.
  cards(node) {
    const steps = this.changes.step.slice(this.firstChange[node], this.firstChange[node + 1]);
    return Array.from(steps, (step) => this.card(node, step));
  }

  shape(node) {
    return this.texts[this.nodes.shape[node]];
  }

  isRefused() {
    return false;
  }

  current(step) {
    return this.steps.node[step];
  }

  parent(node) {
    return this.nodes.parent[node];
  }

  story(step) {
    const { sayings, texts } = this;
    const lines = [];
    for (let at = firstAtLeast(sayings.step, step); sayings.step[at] === step; at++) {
      const lead = texts[sayings.lead[at]];
      if (lines.at(-1)?.[0] !== lead) lines.push([lead, []]);
      lines.at(-1)[1].push(texts[sayings.item[at]]);
    }
    return lines;
  }

  table(step) {
    const line = lineTo(this, this.current(step));
    const changes = line.slice(0, AGENDA_ROWS).map((node) => this.changeAt(node, step)).reverse();
    return {
      caption: "The line from the root",
      headers: this.headers,
      rows: changes.map((change) => this.headers.map((_, at) => this.texts[this.changes[`cell${at}`][change]])),
      marked: changes.length - 1,
      more: line.length - changes.length,
    };
  }
}
