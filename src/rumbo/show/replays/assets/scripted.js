// A game search or an AND/OR search, as events in its tree. It answers as a PathSearch does.

class ScriptedSearch {
  constructor(data) {
    Object.assign(this, data);
    unpack(this.nodes, this.steps);
    this.length = this.steps.node.length;
    this.solution = new Set(this.solution);
    this.visited = new Int32Array(this.nodes.born.length).fill(this.length);
    for (let step = this.length - 1; step >= 0; step--) this.visited[this.current(step)] = step;
  }

  status(node, step) {
    const { born, finished, ending } = this.nodes;
    if (born[node] > step) return "future";
    const done = finished[node] !== NONE && finished[node] <= step;
    const status = done ? this.texts[ending[node]] : `${this.waiting} unfinished`;
    if (this.visited[node] > step) return `${status} unvisited`;
    return node === this.current(step) ? `${status} current` : status;
  }

  current(step) {
    return this.steps.node[step];
  }

  parent(node) {
    return this.nodes.parent[node];
  }

  story(step) {
    return Array.from({ length: this.lines }, (_, at) => {
      const [lead, text] = [`lead${at}`, `text${at}`].map((name) => this.texts[this.steps[name][step]]);
      return [lead, text ? [text] : []];
    });
  }

  table(step) {
    const line = lineTo(this, this.current(step));
    const nodes = line.slice(0, AGENDA_ROWS).reverse();
    return {
      caption: "The line from the root",
      headers: this.headers,
      rows: nodes.map((node) => this.headers.map((_, at) => this.texts[this.nodes[`cell${at}`][node]])),
      marked: nodes.length - 1,
      more: line.length - nodes.length,
    };
  }
}
