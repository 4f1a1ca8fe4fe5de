// Elements, figures and tooltips. The traced program's strings only ever become text nodes.

const data = JSON.parse(document.getElementById("data").textContent);

// Control characters and changes of direction are spelled out, so that a name cannot hide anything.
function visible(string) {
  return string.replace(/[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, (character) => {
    const code = character.charCodeAt(0);
    return (code > 0xff ? "\\u" : "\\x") + code.toString(16).padStart(2, "0");
  });
}

function text(index) {
  return visible(data.texts[index] ?? "(name left out)");
}

// h("td.left", {title: "x"}, child...). Children that are null, false or "" are skipped.
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

function addSection(id, title, controls, ...children) {
  const heading = controls && h("div.bar", h("h2", title), controls);
  const section = h("section", {id}, heading, ...children);
  document.getElementById("main").append(section);
  document.getElementById("contents").append(h("a", {href: "#" + id}, title));
  return section;
}

// Buttons of which one is pressed. `options` maps each value to its label.
function choices(options, chosen, onChoice) {
  const buttons = Object.entries(options).map(([value, label]) =>
    h("button", {value, ariaPressed: value === chosen}, label));
  for (const button of buttons)
    button.onclick = () => {
      for (const other of buttons) other.ariaPressed = other === button;
      onChoice(button.value);
    };
  return h("span.choices", buttons);
}

function searchBox(placeholder, onInput) {
  return h("input", {type: "search", placeholder, ariaLabel: placeholder,
                     oninput: (event) => onInput(event.target.value.toLowerCase())});
}

function scaled(value, units, step) {
  let unit = 0;
  for (; value >= 999.5 && unit < units.length - 1; unit++) value /= step;
  return `${value >= 100 ? Math.round(value) : Number(value.toPrecision(3))}${units[unit]}`;
}

const counter = new Intl.NumberFormat("en");
const formatCount = (count) => counter.format(count);
const formatTime = (time) => scaled(time, [" ns", " µs", " ms", " s"], 1000);
const formatSize = (size) => scaled(size, [" B", " KiB", " MiB", " GiB", " TiB"], 1024);
const formatShare = (part, whole) => `${(100 * part / (whole || 1)).toFixed(1)}%`;
const percent = (part, whole) => `${100 * part / (whole || 1)}%`;
const plural = (count, one, many = one + "s") => `${formatCount(count)} ${count === 1 ? one : many}`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const largest = (values) => values.reduce((most, value) => Math.max(most, value), 0);

function figures(pairs) {
  return h("div.figures", pairs.map(([name, value, tone = "plain"]) =>
    h("div", h("b." + tone, value), h("span.soft", name))));
}

// When room is short, the directory gives way before the file's name.
function pathElement(path) {
  const cut = path.lastIndexOf("/") + 1;
  return h("span.path.code", {title: path}, h("span", path.slice(0, cut)), h("span", path.slice(cut)));
}

function track(start, length, whole) {
  const style = `left: ${percent(start, whole)}; width: ${percent(length, whole)}`;
  return h("div.track", h("i", {style}));
}

// `describe` gives the lines for a pointer event, or nothing.
function addTip(element, describe) {
  const tip = document.getElementById("tip");
  element.addEventListener("pointerleave", () => (tip.hidden = true));
  element.addEventListener("pointermove", (event) => {
    const lines = describe(event);
    tip.hidden = !lines;
    if (!lines) return;
    tip.replaceChildren(...lines.filter(Boolean).map((line) => h("div", line)));
    tip.style.left = "0";
    tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 24))}px`;
    const above = event.clientY + tip.offsetHeight + 24 > innerHeight;
    tip.style.top = `${event.clientY + (above ? -tip.offsetHeight - 10 : 16)}px`;
  });
}

const colour = (name) => getComputedStyle(document.body).getPropertyValue("--" + name);

// Calls `draw` now, and whenever the element's width or the colour scheme changes.
function keepDrawn(element, draw) {
  let width = element.clientWidth;
  draw();
  addEventListener("resize", () => {
    if (width !== element.clientWidth) draw();
    width = element.clientWidth;
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
}

// Clears a canvas, and returns a context that draws in CSS pixels.
function freshContext(canvas, height) {
  canvas.style.height = `${height}px`;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = "11px system-ui, sans-serif";
  context.textBaseline = "middle";
  return context;
}

// Round times between `from` and `to`, with labels that tell them apart.
function timeTicks(from, to, pixels) {
  const rough = Math.max(1, (to - from) / Math.max(1, pixels / 110));
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => power * factor >= rough);
  const [unit, name] = [[1e9, "s"], [1e6, "ms"], [1e3, "µs"]].find(([size]) => to >= size) ?? [1, "ns"];
  const decimals = Math.max(0, Math.ceil(Math.log10(unit / step) - 1e-9));
  const first = Math.ceil(from / step);
  return Array.from({length: Math.floor(to / step) - first + 1}, (_, index) => {
    const time = (first + index) * step;
    return [time, `${(time / unit).toFixed(decimals)} ${name}`];
  });
}
