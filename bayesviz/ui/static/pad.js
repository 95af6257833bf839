// A phone's plot, and the two ways to put a curve on it: dragging one, and drawing one.
const SIZE = 1000, TOP = 100, FLOOR = 4;
// A dragged curve's knob rises from here to there as the prior gets firmer.
const [LOWEST, HIGHEST] = [0.2, 0.9], FULL_HEIGHT = 170;

const clamp = (x, top) => Math.min(Math.max(x, 0), top);
const svg = (tag, attributes) => {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const pair of Object.entries(attributes)) element.setAttribute(...pair);
  return element;
};
export const make = (tag, textContent = "", more = {}) => Object.assign(document.createElement(tag), { textContent, ...more });
const joined = (points) => points.map(([x, y]) => `${x},${SIZE - y}`).join(" ");

export class Pad {
  box = make("div", "", { className: "bv-pad" });
  // What a finger at a place, given as shares of the plot, does. `from` is where it last was.
  touch = null;
  key = null;

  constructor() {
    this.box.innerHTML = `<ul></ul><div><svg viewBox="0 0 ${SIZE} ${SIZE}" preserveAspectRatio="none"><g/><polygon/><polyline/></svg><i></i></div><ol></ol><p></p>`;
    [this.legend, this.plot, this.ticks, this.title] = this.box.children;
    [this.lines, this.fill, this.stroke] = this.plot.firstChild.children;
    this.knob = this.plot.lastChild;
    let from = null;
    const follow = ({ clientX, clientY }) => {
      const { left, bottom, width, height } = this.plot.getBoundingClientRect();
      const to = [clamp((clientX - left) / width, 1), clamp((bottom - clientY) / height, 1)];
      this.touch?.(to, from ?? to);
      from = to;
    };
    this.plot.onpointerdown = (event) => { this.plot.setPointerCapture(event.pointerId); follow(event); };
    this.plot.onpointermove = (event) => from && follow(event);
    this.plot.onpointerup = this.plot.onpointercancel = () => (from = null);
    this.plot.onkeydown = (event) => this.key?.(event);
  }

  show({ title, ticks, lines }) {
    this.title.textContent = title;
    this.plot.setAttribute("aria-label", [...lines.map(({ name }) => name), title].join(", "));
    this.ticks.replaceChildren(...ticks.map(([at, text]) => make("li", text, { style: `left: ${at / 10}%; translate: ${at < 20 ? 0 : at > 980 ? -100 : -50}%` })));
    this.legend.replaceChildren(...lines.map(({ name, color, dash }) => make("li", name, { style: `--line: ${color}; --kind: ${+dash === 0 ? "solid" : "dashed"}` })));
    this.lines.replaceChildren(...lines.map(({ x, y, color, dash }) => svg("polyline", { points: joined(x.map((at, i) => [at, y[i]])), stroke: color, "stroke-dasharray": dash })));
    this.own([]);
  }

  own(points, knob, touch, key) {
    Object.assign(this, { touch, key });
    this.plot.classList.toggle("bv-touched", Boolean(touch));
    this.plot.setAttribute("role", key ? "application" : "img");
    key ? (this.plot.tabIndex = 0) : this.plot.removeAttribute("tabindex");
    this.stroke.setAttribute("points", joined(points));
    this.fill.setAttribute("points", points.length ? joined([[points[0][0], 0], ...points, [points.at(-1)[0], 0]]) : "");
    this.knob.hidden = !knob;
    if (knob) this.knob.style.cssText = `left: ${100 * knob[0]}%; bottom: ${100 * knob[1]}%`;
  }

  dragged({ means, strengths, bytes }, { mean, strength }, change) {
    const size = bytes.length / means.length / strengths.length, start = (mean * strengths.length + strength) * size;
    const firmest = strengths.length - 1, level = LOWEST + ((HIGHEST - LOWEST) * strength) / firmest;
    const points = Array.from({ length: size / 2 }, (_, i) => [(SIZE * bytes[start + 2 * i]) / 255, (SIZE * level * bytes[start + 2 * i + 1]) / FULL_HEIGHT]);
    this.own(points, [(mean + 1) / (means.length + 1), level], ([x, y]) => change({
      mean: clamp(Math.round(x * (means.length + 1)) - 1, means.length - 1),
      strength: clamp(Math.round(((y - LOWEST) / (HIGHEST - LOWEST)) * firmest), firmest),
    }));
  }

  // Without `change`, the drawing is only shown.
  drawn(heights, change) {
    const last = heights.length - 1, points = heights.map((h, i) => [(SIZE * i) / last, (SIZE * h) / TOP]);
    if (!change) return this.own(points);
    const touch = ([x, y], [before, was]) => {
      const from = Math.round(before * last), to = Math.round(x * last);
      change(heights.map((h, i) => {
        if (i < Math.min(from, to) || i > Math.max(from, to)) return h;
        const height = Math.round(TOP * (i === to ? y : was + ((y - was) * (i - from)) / (to - from)));
        // A finger that follows the floor stays a little above it, and means nothing by that.
        return height < FLOOR ? 0 : height;
      }));
    };
    const key = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key], rise = { ArrowDown: -10, ArrowUp: 10 }[event.key];
      if (!step && !rise) return;
      event.preventDefault();
      this.at = clamp((this.at ?? last >> 1) + (step ?? 0), last);
      change(heights.with(this.at, clamp(heights[this.at] + (rise ?? 0), TOP)));
    };
    this.own(points, this.at <= last && [this.at / last, heights[this.at] / TOP], touch, key);
  }
}
