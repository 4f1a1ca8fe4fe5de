// A lane for each thread. Only the lanes in view are drawn.

class Timeline {
  static GUTTER = 170;
  static AXIS = 20;
  static SPAN_FIELDS = 8;
  static LEAST_WINDOW = 2000;

  constructor() {
    this.allLanes = data.lanes.map(([name, pid, tid, start, end, calls, spans]) =>
      ({name: text(name), pid, tid, start, end, calls, spans}));
    this.lanes = this.allLanes;
    this.row = this.lanes.length > 24 ? 14 : this.lanes.length > 4 ? 17 : 30;
    this.canvas = h("canvas", {role: "img", ariaLabel: "Each thread's calls over time"});
    this.sheet = h("div", this.canvas);
    this.scroller = h("div.lanes", {onscroll: () => this.draw()}, this.sheet);
    this.range = h("span.soft.range");
    this.reset = h("button.reset", {onclick: () => this.show(0, data.wall)}, "Reset zoom");
    this.from = 0;
    this.to = Math.max(data.wall, 1);
    this.listen();
  }

  get width() { return this.canvas.clientWidth - Timeline.GUTTER; }
  x(time) { return Timeline.GUTTER + (time - this.from) / (this.to - this.from) * this.width; }
  timeAt(x) { return this.from + Math.max(0, x - Timeline.GUTTER) / this.width * (this.to - this.from); }

  show(from, to) {
    const length = Math.max(1, Math.min(data.wall, Math.max(to - from, Timeline.LEAST_WINDOW)));
    this.from = Math.max(0, Math.min(from, data.wall - length));
    this.to = this.from + length;
    this.draw();
  }

  filter(word) {
    this.lanes = this.allLanes.filter((lane) => `${lane.name} ${lane.tid}`.toLowerCase().includes(word));
    this.draw();
  }

  listen() {
    const canvas = this.canvas;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.selection = [event.offsetX, event.offsetX];
    };
    canvas.onpointermove = (event) => {
      if (!this.selection) return;
      this.selection[1] = event.offsetX;
      this.draw();
    };
    canvas.onpointerup = canvas.onpointercancel = () => {
      const [left, right] = this.selection?.sort((a, b) => a - b) ?? [0, 0];
      this.selection = null;
      if (right - left > 4) this.show(this.timeAt(left), this.timeAt(right));
      else this.draw();
    };
    canvas.ondblclick = this.reset.onclick;
    canvas.addEventListener("wheel", (event) => this.turnWheel(event), {passive: false});
    addTip(canvas, (event) => this.describe(event));
  }

  turnWheel(event) {
    if (event.ctrlKey || event.metaKey) {
      const pivot = this.timeAt(event.offsetX);
      const factor = Math.exp(event.deltaY / 250);
      this.show(pivot - (pivot - this.from) * factor, pivot + (this.to - pivot) * factor);
    } else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      const shift = (event.deltaX || event.deltaY) / this.width * (this.to - this.from);
      this.show(this.from + shift, this.to + shift);
    } else {
      return;
    }
    event.preventDefault();
  }

  describe({offsetX, offsetY}) {
    const lane = this.lanes[Math.floor((offsetY - Timeline.AXIS + this.scroller.scrollTop) / this.row)];
    if (!lane || offsetY < Timeline.AXIS) return null;
    const thread = `${lane.name}, thread ${lane.tid} of process ${lane.pid}`;
    const [early, late] = [this.timeAt(offsetX - 1), this.timeAt(offsetX + 1)];
    let best = -1;
    for (let at = 0, spans = lane.spans; at < spans.length; at += Timeline.SPAN_FIELDS)
      if (spans[at] <= late && spans[at] + spans[at + 1] >= early && (best < 0 || spans[at + 2] > spans[best + 2]))
        best = at;
    if (best < 0 || offsetX < Timeline.GUTTER)
      return [thread, `${plural(lane.calls, "call")} in ${formatTime(lane.end - lane.start)}`];
    const [start, , time, calls, , call, file, error] = lane.spans.slice(best, best + Timeline.SPAN_FIELDS);
    return [calls > 1 ? `${plural(calls, "call")}, mostly ${text(call)}` : `${text(call)} ${text(error)}`,
            text(file), `${formatTime(time)} at ${formatTime(start)}`, thread];
  }

  // Calls narrower than a pixel share its column, each activity as high as its part of the time.
  drawLane(context, lane, top, colours) {
    const {spans} = lane;
    const height = this.row - 3;
    const width = Math.ceil(this.width);
    const clamp = (time) => Math.max(0, Math.min(width, this.x(time) - Timeline.GUTTER));
    context.fillStyle = colours[0];
    context.fillRect(Timeline.GUTTER + clamp(lane.start), top, clamp(lane.end) - clamp(lane.start), height);
    const cover = [];
    const named = [];
    for (let at = 0; at < spans.length; at += Timeline.SPAN_FIELDS) {
      const [left, right] = [clamp(spans[at]), clamp(spans[at] + spans[at + 1])];
      const density = Math.min(1, spans[at + 2] / spans[at + 1]);
      const columns = (cover[spans[at + 4]] ??= new Float32Array(width));
      for (let x = Math.floor(left); x < right; x++)
        columns[x] += density * (Math.min(right, x + 1) - Math.max(left, x));
      if (right - left > 44 && spans[at + 3] <= 1) named.push([left, right, spans[at + 4], spans[at + 5]]);
    }
    const filled = new Float32Array(width);
    cover.forEach((columns, activity) => {
      context.fillStyle = colours[activity];
      for (let x = 0, next; x < width; x = next) {
        for (next = x + 1; columns[x] === 1 && columns[next] === 1; ) next++;
        if (!columns[x]) continue;
        const part = Math.min(height - filled[x], Math.max(1, columns[x] * height));
        filled[x] += part;
        context.fillRect(Timeline.GUTTER + x, top + height - filled[x], next - x, part);
      }
    });
    for (const [left, right, activity, call] of named) {
      context.fillStyle = this.quiet[activity] ? this.soft : "#fff";
      if (context.measureText(text(call)).width + 8 < right - left)
        context.fillText(text(call), Timeline.GUTTER + left + 4, top + height / 2 + 0.5);
    }
  }

  drawAxis(context, height) {
    context.clearRect(0, 0, this.canvas.clientWidth, Timeline.AXIS);
    for (const [time, label] of timeTicks(this.from, this.to, this.width)) {
      const x = Math.round(this.x(time));
      context.fillStyle = "#8884";
      context.fillRect(x, 2, 1, height);
      context.fillStyle = this.soft;
      if (x + 4 + context.measureText(label).width < this.canvas.clientWidth) context.fillText(label, x + 4, 9);
    }
  }

  draw() {
    const full = Timeline.AXIS + this.lanes.length * this.row;
    this.sheet.style.height = `${full}px`;
    const height = Math.min(full, this.scroller.clientHeight);
    const context = freshContext(this.canvas, height);
    const colours = data.activities.map(([key]) => colour(text(key)));
    const ink = colour("ink");
    this.soft = colour("soft");
    this.quiet = data.activities.map(([key]) => ["sleeping", "waiting"].includes(text(key)));
    const scrolled = this.scroller.scrollTop;
    const first = Math.floor(scrolled / this.row);
    this.lanes.slice(first, first + Math.ceil(height / this.row) + 1).forEach((lane, index) => {
      const top = Timeline.AXIS + (first + index) * this.row - scrolled;
      const middle = top + (this.row - 2) / 2;
      context.fillStyle = ink;
      context.fillText(lane.name, lane.tid === lane.pid ? 0 : 10, middle, Timeline.GUTTER - 70);
      context.fillStyle = this.soft;
      context.fillText(lane.tid, Timeline.GUTTER - 8 - context.measureText(lane.tid).width, middle);
      this.drawLane(context, lane, top, colours);
    });
    this.drawAxis(context, height);
    context.fillStyle = "#2f74d944";
    if (this.selection) context.fillRect(this.selection[0], 0, this.selection[1] - this.selection[0], height);
    this.reset.disabled = this.to - this.from >= data.wall;
    this.range.textContent = this.reset.disabled
      ? "Drag or Ctrl+wheel to zoom, Shift+wheel to pan"
      : `${formatTime(this.to - this.from)} from ${formatTime(this.from)}`;
  }
}

function showTimeline() {
  const timeline = new Timeline();
  const notes = [
    data.grain > 0 && `Calls within ${formatTime(data.grain)} of one another are merged.`,
    data.lanes.length < data.threadCount &&
      `These are the ${formatCount(data.lanes.length)} threads with the most calls.`,
  ].filter(Boolean);
  const filter = data.lanes.length > 8 && searchBox("Filter threads", (word) => timeline.filter(word));
  const legend = activityLegend((name) => name);
  legend.append(h("span.soft", notes.join(" ")));
  addSection("timeline", "Timeline", [timeline.range, timeline.reset, filter], timeline.scroller, legend);
  keepDrawn(timeline.canvas, () => timeline.draw());
}
