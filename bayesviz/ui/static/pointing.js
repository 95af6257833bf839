// Reads out the mark nearest to the pointer, in the data's units.
import { isPath, wordIn } from "./chart.js";

const REACH = 45;

function* marks(mark, left, top) {
  if (mark.marktype !== "group") yield { mark, left, top };
  else for (const group of mark.items) for (const inner of group.items) yield* marks(inner, left + (group.x || 0), top + (group.y || 0));
}

// Where the pointer is, in the pixels of the view's scales.
export function inView(view, event) {
  const box = view.container().querySelector("svg").getBoundingClientRect(), [x, y] = view.origin(), { left, top } = view.padding();
  return [event.clientX - box.left - x - left, event.clientY - box.top - y - top];
}

export function moveTo(element, view, x, y) {
  const [across, down] = view.origin(), { left, top } = view.padding();
  element.style.translate = `${x + across + left}px ${y + down + top}px`;
}

// Four digits, or as many more as it takes to tell a value from its neighbours.
function numeral(value, neighbours) {
  if (typeof value !== "number") return String(value);
  const finite = neighbours.filter(Number.isFinite), spread = Math.max(...finite) - Math.min(...finite), size = Math.abs(value);
  const needed = spread > 0 ? Math.log10(size / spread) + 3 : size < 1e5 ? 4 : 12;
  const digits = { maximumSignificantDigits: Math.min(Math.max(4, Math.ceil(needed), Math.ceil(Math.log10(size))), 15) };
  const far = size && (size < 1e-4 || size >= 1e15) && Number.isFinite(size);
  return (far ? value.toExponential(2) : value.toLocaleString("en", digits)).replace(/-/g, "−");
}

export function readOut({ view, readouts }, event, tip) {
  const [x, y] = inView(view, event);
  let best = { distance: REACH };
  for (const { mark, left, top } of marks(view.scenegraph().root, 0, 0)) {
    for (const item of readouts[mark.name] ? mark.items : []) {
      const joined = isPath(mark.marktype);
      const { x1, x2, y1, y2 } = joined ? { x1: item.x, x2: item.x, y1: item.y, y2: item.y2 ?? item.y } : item.bounds;
      const at = [left + Math.min(Math.max(x - left, x1), x2), top + Math.min(Math.max(y - top, y1), y2)];
      const distance = Math.hypot(at[0] - x, at[1] - y);
      if (distance <= best.distance) best = { distance, at, item, mark };
    }
  }
  tip.hidden = !best.item;
  if (tip.hidden) return;
  const { at, item: { datum }, mark } = best;
  const lines = readouts[mark.name].filter(({ field }) => datum[field] !== undefined).map(({ field, title, type }) => {
    const name = wordIn(title) ? view.signal(wordIn(title)) : title ?? (type === "quantitative" ? field : "");
    return (name ? `${name}: ` : "") + numeral(datum[field], mark.items.map((other) => other.datum[field]));
  });
  tip.firstChild.textContent = lines.join("\n");
  tip.classList.toggle("bv-leftward", at[0] > view.container().clientWidth / 2);
  moveTo(tip, view, ...at);
}
