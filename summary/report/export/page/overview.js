// The first screen: the verdict, the findings and the costliest operations.

function activityLegend(label) {
  return h("div.legend", data.activities.map(([key, name, time]) => label(text(name), time) &&
    h("span", h("i", {style: `background: var(--${text(key)})`}), label(text(name), time))));
}

function runFigures() {
  const [, , calls, , errors] = data.total;
  const [user, system, resident] = data.usage;
  const status = text(data.status);
  return figures([
    ["wall time", formatTime(data.wall)],
    data.usage.length && ["user", formatTime(user)],
    data.usage.length && ["system", formatTime(system)],
    data.usage.length && ["peak memory", formatSize(resident)],
    ["calls", formatCount(calls)],
    ["errors", formatCount(errors)],
    [data.processCount === 1 ? "process" : "processes", formatCount(data.processCount)],
    [data.threadCount === 1 ? "thread" : `threads, ${formatCount(data.idleThreads)} idle`,
     formatCount(data.threadCount)],
    status && ["status", status, status === "exit 0" ? "good" : "bad"],
  ].filter(Boolean));
}

function splitBar() {
  const busy = sum(data.activities.map(([, , time]) => time));
  const matters = (time) => time > 0 && time >= busy / 1000;
  return [
    h("div.split", data.activities.map(([key, name, time]) => matters(time) &&
      h("div", {title: text(name), style: `flex: ${time}; background: var(--${text(key)})`}))),
    activityLegend((name, time) => matters(time) && `${name} ${formatShare(time, busy)}`),
  ];
}

function filesOf(file, count) {
  return text(file) + (count > 1 ? ` (+${formatCount(count - 1)} more)` : "");
}

function findingCard([kind, evidence, cure, call, file, line, fileCount]) {
  return h("div.finding.warn",
    h("span.kind", text(kind)), h("span", text(evidence)),
    h("div.code", [text(call), filesOf(file, fileCount)].join(" ")),
    text(line) && h("div.code", "at " + text(line)),
    h("div.soft", text(cure)));
}

function findingCards() {
  const shown = 3;
  const cards = data.findings.map(findingCard);
  if (!cards.length) return h("p.soft", "None of the wasteful habits that trapline knows.");
  const rest = cards.splice(shown);
  return [...cards, rest.length > 0 && h("details", h("summary.soft", `${rest.length} more`), rest)];
}

function operationTable() {
  const rows = data.operations.map(([call, file, line, fileCount, calls, time]) => h("tr",
    h("td.left.code", text(call)),
    h("td.fill", {style: "width: 50%"}, pathElement(filesOf(file, fileCount))),
    data.hasStacks && h("td.fill", {style: "width: 50%"}, pathElement(text(line))),
    h("td", formatCount(calls)), h("td", formatTime(time))));
  const head = h("tr", h("th.left", "Call"), h("th.left", "File"), data.hasStacks && h("th.left", "Line"),
    h("th", "Calls"), h("th", "Time"));
  return h("table", h("thead", head), h("tbody", rows));
}

function showOverview() {
  const [, lead, rest] = data.verdict.match(/^([^:]*:?)(.*)$/s);
  const notes = [...data.notes, data.interrupted && "Tracing ended before the program did."];
  addSection("verdict", "Verdict", null,
    h("h1", h("b", lead), rest),
    notes.map((note) => note && h("p.warn", note)),
    runFigures(), splitBar(),
    h(data.findings.length ? "div.pair" : "div",
      h("div", {id: "findings"}, h("h3", "Findings"), findingCards()),
      h("div", h("h3", "Top operations"), operationTable())));
}
