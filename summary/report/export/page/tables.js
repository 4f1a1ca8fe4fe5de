// The process tree, and the sortable tables by call, file and line.

// Appends rows as the user scrolls towards them.
function fillLazily(scroller, body, items, makeRow) {
  let next = 0;
  const more = () => body.append(...items.slice(next, (next += 100)).map(makeRow));
  body.replaceChildren();
  more();
  scroller.onscroll = () => {
    if (scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight) more();
  };
}

function processForest() {
  const byId = new Map();
  const roots = [];
  for (const [id, parent, pid, threads, start, life, calls, bytes, name, command, status] of data.processes) {
    const above = byId.get(parent);
    const process = {pid, threads, start, life, calls, bytes, name, command, status, children: [], open: true,
                     depth: above ? above.depth + 1 : 0};
    (above?.children ?? roots).push(process);
    byId.set(id, process);
  }
  return roots;
}

function openProcesses(roots) {
  const shown = [];
  for (const pending = [...roots].reverse(); pending.length; ) {
    const process = pending.pop();
    shown.push(process);
    if (process.open) pending.push(...[...process.children].reverse());
  }
  return shown;
}

function processRow(process, onToggle) {
  const status = text(process.status);
  const command = text(process.command);
  const parent = process.children.length > 0;
  const twisty = h("button.twisty", {disabled: !parent, ariaExpanded: parent ? process.open : null,
                                     onclick: () => onToggle(process)}, parent && (process.open ? "▾" : "▸"));
  return h("tr",
    h("td.fill", {title: command, style: `width: 55%; padding-left: ${16 * Math.min(process.depth, 20)}px`},
      twisty, h("b.code", {style: "font-weight: 600"}, text(process.name)), " ",
      h("span.code.soft", command.replace(/^\S*/, ""))),
    h("td", process.pid), h("td", process.threads),
    h("td", {style: "width: 30%"}, track(process.start, process.life, data.wall)),
    h("td", formatTime(process.life)), h("td", formatCount(process.calls)),
    h("td", process.bytes > 0 && formatSize(process.bytes)),
    h(status === "exit 0" ? "td.soft" : "td.bad", status));
}

function showProcesses() {
  const roots = processForest();
  const body = h("tbody");
  const head = h("tr", h("th.left", "Command"),
    ["Pid", "Threads", "", "Lifetime", "Calls", "Bytes", "Status"].map((title) => h("th", title)));
  const scroller = h("div.scroll", h("table", h("thead", head), body));
  const fill = () => {
    const top = scroller.scrollTop;
    fillLazily(scroller, body, openProcesses(roots), (process) => processRow(process, toggle));
    for (let rows = 0; rows < body.rows.length && scroller.scrollHeight < top + scroller.clientHeight; ) {
      rows = body.rows.length;
      scroller.scrollTop = top;
      scroller.onscroll();
    }
    scroller.scrollTop = top;
  };
  const toggle = (process) => {
    process.open = !process.open;
    fill();
  };
  const note = data.processes.length < data.processCount &&
    h("span.soft", `The ${formatCount(data.processes.length)} that lived longest`);
  addSection("processes", "Processes", [note], scroller);
  fill();
}

const blankIfZero = (format) => (value) => (value ? format(value) : "");
const TABLE_COLUMNS = [
  ["Calls", formatCount], ["Errors", blankIfZero(formatCount)], ["Time", formatTime],
  ["Bytes", blankIfZero(formatSize)], ["p50", formatTime], ["p99", formatTime], ["Max", formatTime],
];

class GroupTable {
  static NAMES = {calls: "Call", files: "File", lines: "Line"};

  constructor() {
    this.body = h("tbody");
    this.head = h("thead");
    this.foot = h("tfoot");
    this.scroller = h("div.scroll", h("table", this.head, this.body, this.foot));
    this.state = {key: "calls", word: "", descending: true, column: {calls: 1, time: 3, bytes: 4}[data.weight]};
  }

  header(title, column) {
    const {state} = this;
    const sorted = column === state.column;
    const onclick = () => this.update({column, descending: sorted ? !state.descending : column > 0});
    const ariaSort = sorted ? (state.descending ? "descending" : "ascending") : null;
    return h(column ? "th" : "th.left", {ariaSort}, h("button", {onclick}, title));
  }

  static row(name, values, bar) {
    return h("tr", h("td.fill", name), h("td", bar),
      TABLE_COLUMNS.map(([, format], index) => h("td", index < values.length && format(values[index]))));
  }

  update(change) {
    const {key, word, column, descending} = Object.assign(this.state, change);
    const table = data[key];
    this.scroller.dataset.key = key;
    const rows = table.rows.map(([name, ...values]) => [text(name) || "(none)", ...values])
      .filter(([name]) => name.toLowerCase().includes(word));
    rows.sort((a, b) => (descending ? -1 : 1) * (column ? a[column] - b[column] : a[0] < b[0] ? -1 : 1));
    const measure = column || 3;
    const most = largest(rows.map((row) => row[measure]));
    this.head.replaceChildren(h("tr", this.header(GroupTable.NAMES[key], 0), h("th"),
      TABLE_COLUMNS.map(([title], index) => this.header(title, index + 1))));
    this.scroller.scrollTop = 0;
    fillLazily(this.scroller, this.body, rows, (row) =>
      GroupTable.row(pathElement(row[0]), row.slice(1), row[measure] > 0 && track(0, row[measure], most)));

    const others = word ? 0 : table.count - table.rows.length;
    const all = others ? [...rows, table.others] : rows;
    const totals = [1, 2, 3, 4].map((index) => sum(all.map((row) => row[index])));
    const name = others ? `Total, with ${plural(others, "smaller row")} not shown` : "Total";
    this.foot.replaceChildren(GroupTable.row(name, totals));
  }
}

function showTables() {
  const table = new GroupTable();
  const keys = {calls: "By call", files: "By file", ...(data.hasStacks && {lines: "By line"})};
  addSection("tables", "Tables", [choices(keys, "calls", (key) => table.update({key})),
                                  searchBox("Filter rows", (word) => table.update({word}))], table.scroller);
  table.update({});
}
