// Histograms of latency and size, and mapped memory over time.

// spread[n] is how many values have n significant bits. Those with up to `floor` share a column.
function histogram(spread, format, floor) {
  const counts = [sum(spread.slice(0, floor + 1)), ...spread.slice(floor + 1)];
  const first = counts.findIndex(Boolean);
  if (first < 0) return h("p.soft", "No such calls.");
  const [most, total] = [largest(counts), sum(counts)];
  const bound = (index) => format(index ? 2 ** (floor + index - 1) : 0);
  const width = counts.length - first;
  const spacing = Math.ceil(width / 7);
  return h("div.columns", counts.map((count, index) => {
    const isPeak = count > (counts[index - 1] ?? 0) && count >= (counts[index + 1] ?? 0);
    const column = h("div.column",
      h("span", count > 0 && (isPeak || width <= 12) && scaled(count, ["", "k", "M", "G"], 1000)),
      h("i", {style: `height: ${count && Math.max(1, 130 * count / most)}px`}),
      h("span", (index - first) % spacing === 0 && bound(index)));
    addTip(column, () => [`${plural(count, "call")} (${formatShare(count, total)})`,
                          `from ${bound(index)} to under ${bound(index + 1)}`]);
    return column;
  }).slice(first));
}

function showHistograms() {
  const spreads = data.spreads.map(([name, durations, sizes]) =>
    ({name: text(name) || "unknown calls", durations, sizes, calls: sum(durations)}));
  spreads.sort((a, b) => b.calls - a.calls);
  const merged = (field) => Array.from({length: largest(spreads.map((spread) => spread[field].length))},
    (_, bits) => sum(spreads.map((spread) => spread[field][bits] ?? 0)));
  const options = [{name: "all calls", durations: merged("durations"), sizes: merged("sizes"),
                    calls: data.total[2]}, ...spreads];
  const charts = h("div.pair");
  const draw = ({durations, sizes}) => charts.replaceChildren(
    h("div", h("h3", "Time in the call"), histogram(durations, formatTime, 7)),
    h("div", h("h3", "Bytes moved or mapped"), histogram(sizes, formatSize, 0)));
  const menu = h("select", {ariaLabel: "Call", onchange: () => draw(options[menu.selectedIndex])},
    options.map(({name, calls}) => h("option", `${name} (${formatCount(calls)})`)));
  addSection("histograms", "Histograms", [menu], charts);
  draw(options[0]);
}

// Each point of data.memory is the highest amount since the point before.
function drawMemory(canvas, margin) {
  const [height, top, bottom] = [220, 10, 198];
  const context = freshContext(canvas, height);
  const width = canvas.clientWidth - margin;
  const peak = largest(data.memory.map(([, bytes]) => bytes));
  const step = 2 ** Math.ceil(Math.log2(peak / 5));
  const ceiling = Math.ceil(peak / step) * step;
  const x = (time) => margin + time / (data.wall || 1) * width;
  const y = (bytes) => bottom - bytes / ceiling * (bottom - top);
  for (let bytes = 0; bytes <= ceiling; bytes += step) {
    context.fillStyle = colour("rule");
    context.fillRect(margin, Math.round(y(bytes)), width, 1);
    context.fillStyle = colour("soft");
    context.fillText(formatSize(bytes), margin - 8 - context.measureText(formatSize(bytes)).width, y(bytes));
  }
  for (const [time, label] of timeTicks(0, data.wall, width))
    if (x(time) + context.measureText(label).width < canvas.clientWidth)
      context.fillText(label, x(time), bottom + 13);
  context.moveTo(x(0), y(0));
  data.memory.forEach(([time, bytes], index) => {
    context.lineTo(x(data.memory[index - 1]?.[0] ?? 0), y(bytes));
    context.lineTo(x(time), y(bytes));
  });
  context.strokeStyle = context.fillStyle = colour("accent");
  context.lineWidth = 1.5;
  context.stroke();
  context.lineTo(x(data.wall), y(0));
  context.globalAlpha = 0.18;
  context.fill();
}

function showMemory() {
  const margin = 64;
  const peak = largest(data.memory.map(([, bytes]) => bytes));
  if (!peak) {
    addSection("memory", "Memory", [], h("p.soft", "No memory was mapped by the traced calls."));
    return;
  }
  const canvas = h("canvas", {role: "img", ariaLabel: "Mapped memory over time"});
  const rows = data.holdings.map(([line, bytes]) =>
    h("tr", h("td.fill", {style: "width: 100%"}, pathElement(text(line) || "(no stack)")), h("td", formatSize(bytes))));
  const head = h("tr", h("th.left", "Held at the peak"), h("th", formatSize(peak)));
  const note = h("span.soft", "Mapped by mmap, mremap and brk in all processes, whether touched or not");
  addSection("memory", "Memory", [note],
    h("div.pair.wide-left", canvas, h("div", h("table", h("thead", head), h("tbody", rows)))));
  addTip(canvas, ({offsetX}) => {
    const time = (offsetX - margin) / (canvas.clientWidth - margin) * data.wall;
    const point = time >= 0 && data.memory.find(([end]) => end >= time);
    return point && [formatSize(point[1]), `at ${formatTime(time)}`];
  });
  keepDrawn(canvas, () => drawMemory(canvas, margin));
}
