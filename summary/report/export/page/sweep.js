// The results of a sweep.

const VERDICTS = {
  "crash": ["bad", "The program was killed by a signal."],
  "hang": ["bad", "The program stopped making progress."],
  "silent-damage": ["bad", "The program reported success, but its output differs."],
  "warned": ["warn", "The program exited with 0 and a message, and its output differs."],
  "ignored": ["warn", "A failed write, close or sync changed nothing."],
  "reported": ["good", "The program exited with an error."],
  "recovered": ["good", "The program gave the same result."],
  "not-reached": ["soft", "The fault never fired."],
};

function frameText({function: name, file, line, object, offset}) {
  const place = file ? `${file}:${line}` : `${object ?? "anonymous"}+${offset}`;
  return visible(name ? `${name} at ${place}` : place);
}

function faultText({syscall, fault, occurrence, occurrences, persistent}) {
  const when = `${persistent ? "from call" : "call"} ${occurrence} of ${occurrences}`;
  return `${syscall} ${fault === "short" ? "cut short" : "fails with " + fault} (${when})`;
}

function resultDetails(result) {
  return [
    result.difference && h("div.code", visible(result.difference)),
    result.message && h("div.code", "stderr: " + visible(result.message)),
    h("pre.command", {title: "Reproduces it"}, result.reproduce),
  ];
}

// `results` share a call site and a verdict.
function siteCard([first, ...others]) {
  const [tone, meaning] = VERDICTS[first.verdict];
  return h("div.finding." + tone,
    h("span.kind", first.verdict + (first.accepted ? " (accepted)" : "")),
    h("span", faultText(first), first.path && [" on ", h("code", visible(first.path))]),
    first.caller && h("div.code", frameText(first.caller)),
    h("div.soft", meaning),
    resultDetails(first),
    h("details", h("summary.soft", "Stack"), h("pre", first.stack.map(frameText).join("\n"))),
    others.length > 0 && h("details", h("summary.soft", `${plural(others.length, "more run")} like it`),
      others.map((result) => h("div", h("p", faultText(result)), resultDetails(result)))));
}

function runRow(result) {
  return h("tr", {title: result.reproduce},
    h("td.left." + VERDICTS[result.verdict][0], result.verdict),
    h("td.left", faultText(result)),
    h("td.fill", {style: "width: 30%"}, pathElement(visible(result.path ?? ""))),
    h("td.fill.code", {style: "width: 30%"}, result.caller && frameText(result.caller)),
    h("td.fill.code", {style: "width: 40%"}, visible(result.difference ?? result.message ?? "")));
}

function showRuns() {
  const body = h("tbody");
  const head = h("tr", ["Verdict", "Fault", "File", "Caller", "Outcome"].map((title) => h("th.left", title)));
  const scroller = h("div.scroll", h("table", h("thead", head), body));
  const fill = (verdict) => fillLazily(scroller, body,
    data.results.filter((result) => verdict === "all" || result.verdict === verdict), runRow);
  const present = ["all", ...Object.keys(VERDICTS).filter((verdict) => data.verdicts[verdict])];
  addSection("runs", "Runs", [choices(Object.fromEntries(present.map((key) => [key, key])), "all", fill)], scroller);
  fill("all");
}

function showSweep() {
  const sites = new Map();
  for (const result of data.results) {
    if (!result.finding && !["bad", "warn"].includes(VERDICTS[result.verdict][0])) continue;
    const key = `${result.site} ${result.verdict}`;
    if (!sites.has(key)) sites.set(key, []);
    sites.get(key).push(result);
  }
  const failing = new Set(data.results.filter((result) => result.finding).map((result) => result.site));
  addSection("verdict", "Verdict", null,
    data.failed
      ? h("h1", h("b.bad", "Failed: "), `faults are mishandled at ${failing.size} of ${plural(data.sites, "call site")}.`)
      : h("h1", h("b.good", "Passed: "), `no new finding at ${plural(data.sites, "call site")}.`),
    figures([["runs", formatCount(data.runs)], ["wall time", formatTime(data.seconds * 1e9)],
             ...Object.entries(VERDICTS).filter(([verdict]) => data.verdicts[verdict])
               .map(([verdict, [tone]]) => [verdict, formatCount(data.verdicts[verdict]), tone === "soft" ? "plain" : tone])]),
    sites.size > 0 && h("div", {id: "findings"}, h("h3", "Findings"),
      h("p.soft", "The command under each finding reproduces it, and acts on your real files."),
      [...sites.values()].map(siteCard)));
  showRuns();
}
