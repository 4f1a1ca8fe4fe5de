// The flame graph, hanging from its root: threads, then functions, then calls.

class Flame {
  static ROW = 18;
  static KINDS = ["thread", "function", "syscall", "address"];
  static MEASURES = {
    work: ["Time less idling", formatTime],
    time: ["All time", formatTime],
    calls: ["Calls", formatCount],
    bytes: ["Bytes", formatSize],
  };

  constructor() {
    const [time, work, calls, bytes] = data.total;
    this.root = {name: "all", kind: "thread", time, work, calls, bytes, children: []};
    const byId = new Map();
    for (const [name, id, above, kind, time, work, calls, bytes] of data.flame) {
      const parent = byId.get(above) ?? this.root;
      const node = {name: text(name), kind: Flame.KINDS[kind], time, work, calls, bytes, parent, children: []};
      parent.children.push(node);
      byId.set(id, node);
    }
    this.state = {focus: this.root, word: "", measure: data.weight === "time" && work ? "work" : data.weight};
    this.sheet = h("div");
    this.element = h("div.flame", this.sheet);
    this.element.onclick = ({target}) => target.node && this.update({focus: target.node});
    this.reset = h("button.reset", {onclick: () => this.update({focus: this.root})}, "Reset zoom");
    addTip(this.element, ({target: {node}}) => node && this.describe(node));
  }

  describe(node) {
    const {measure} = this.state;
    return [
      node.name,
      `${Flame.MEASURES[measure][1](node[measure])}, ${formatShare(node[measure], this.root[measure])} of all`,
      `${plural(node.calls, "call")} in ${formatTime(node.time)}, ${formatSize(node.bytes)}`,
    ];
  }

  static colourOf({name, kind}) {
    if (kind !== "function") return {thread: "#b5dfbf", syscall: "#a3c8f7", address: "#e3d9cc"}[kind];
    let hash = 0;
    for (const character of name) hash = (hash * 31 + character.codePointAt(0)) % 1009;
    return `hsl(${14 + hash % 34} 92% ${72 + hash % 9}%)`;
  }

  frame(node, depth, left, width, outer) {
    const {word} = this.state;
    const style = `top: ${depth * Flame.ROW}px; left: ${100 * left}%; width: ${100 * width}%;` +
      `background: ${Flame.colourOf(node)}`;
    const frame = h("div.frame", {style, node}, width * this.width > 28 && node.name);
    frame.classList.toggle("outer", outer);
    frame.classList.toggle("match", word !== "" && node.name.toLowerCase().includes(word));
    return frame;
  }

  update(change) {
    const {focus, measure} = Object.assign(this.state, change);
    this.width = this.element.clientWidth;
    const outer = [];
    for (let node = focus.parent; node; node = node.parent) outer.unshift(node);
    const frames = outer.map((node, depth) => this.frame(node, depth, 0, 1, true));
    let deepest = 0;
    for (const pending = [[focus, outer.length, 0, 1]]; pending.length; ) {
      let [node, depth, left, width] = pending.pop();
      frames.push(this.frame(node, depth, left, width, false));
      deepest = Math.max(deepest, depth);
      for (const child of node.children.sort((a, b) => b[measure] - a[measure])) {
        const part = child[measure] / (focus[measure] || 1);
        if (part * this.width >= 1.5) pending.push([child, depth + 1, left, part]);
        left += part;
      }
    }
    this.sheet.style.height = `${(deepest + 1) * Flame.ROW}px`;
    this.sheet.replaceChildren(...frames);
    this.reset.disabled = focus === this.root;
  }
}

function showFlame() {
  const flame = new Flame();
  const labels = Object.fromEntries(Object.entries(Flame.MEASURES).map(([key, [label]]) => [key, label]));
  addSection("flame", "Flame graph",
    [h("span.soft", "Click to zoom"), flame.reset,
     choices(labels, flame.state.measure, (measure) => flame.update({measure})),
     searchBox("Find a function", (word) => flame.update({word}))],
    flame.element,
    !data.hasStacks && h("p.soft", "This run has no stacks. Save it with -k to see functions and lines."));
  keepDrawn(flame.element, () => flame.update({}));
}
