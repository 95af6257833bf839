// A Vega view of one picture. It is built once for a design, and after that only its data change.
import { inFrame, moves, rows } from "./packets.js";

async function loadVega() {
  // The folder's name changes with its content, so a kept copy is never out of date.
  const packed = await fetch(new URL("vendor/vega.js.gz", import.meta.url), { cache: "force-cache" });
  const code = await new Response(packed.body.pipeThrough(new DecompressionStream("gzip"))).blob();
  const script = document.head.appendChild(document.createElement("script"));
  script.src = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  await new Promise((onload, onerror) => Object.assign(script, { onload, onerror }));
}
// A handout brings its own copy.
export const vegaLoaded = globalThis.vegaLite ? null : loadVega();
export const designs = {};

const INK = "currentColor", PADDING = 4;
// An image has larger type than a page, so its labels stand further apart.
const IMAGE_LIFT = 1.4;

// As text, a curve's colour moves toward the page's own, for contrast in light and in dark.
export const asText = (color) => color && `color-mix(in srgb, ${color} 76%, ${INK})`;

function theme(font, size, stacked, hasNames) {
  // Names on the y axis never overprint, however many rows share its height.
  const byRow = hasNames && !stacked && { labelFontSize: { expr: `min(${size * 0.93}, height / max(length(y_ticks), 1))` } };
  // A title much longer than its axis would squeeze the plot flat. Stacked panels have short y titles.
  const within = (side, spare) => ({ titleLimit: { expr: `${side} + ${spare * size}` } });
  const type = { labelColor: INK, titleColor: INK, labelFontSize: size * 0.93, titleFontSize: size, titleFontWeight: 400 };
  return {
    font, aria: false, background: null, padding: PADDING, view: { stroke: null }, concat: { spacing: 8 }, text: { fontSize: size },
    axis: { ...type, domainColor: INK, tickColor: INK, gridColor: INK, domainOpacity: 0.5, tickOpacity: 0.5, gridOpacity: 0.1, labelSeparation: 8 },
    axisY: { domain: false, ticks: false, labelPadding: 6, minExtent: 2.2 * size, ...(stacked || within("height", 4)), ...byRow },
    axisX: within("width", 1),
    legend: { ...type, orient: "top", labelLimit: 0 },
  };
}

function* layers(spec, table) {
  if (spec.mark) yield [spec, spec.data?.name ?? table];
  for (const inner of spec.layer ?? spec.vconcat ?? []) yield* layers(inner, spec.data?.name ?? table);
}

export const isPath = (type) => ["line", "area", "trail"].includes(type);

export const wordIn = (text) => typeof text === "string" && text.match(/^\{(\w+)\}$/)?.[1];

function compile(picture, font, size) {
  const spec = JSON.parse(designs[picture.design]), readouts = {}, paths = new Set();
  [...layers(spec)].forEach(([layer, table], i) => {
    if (isPath(layer.mark.type ?? layer.mark)) paths.add(table);
    // Tooltips are read by `pointing.js` instead: Vega would format every row in every frame.
    if (!layer.encoding?.tooltip) return;
    readouts[`${(layer.name = `layer${i}`)}_marks`] = [layer.encoding.tooltip].flat();
    delete layer.encoding.tooltip;
  });
  for (const panel of spec.vconcat ?? [spec]) Object.assign(panel, { width: 500, height: panel.height ?? 300 });
  const params = Object.entries(picture.params).map(([name, value]) => ({ name, value: inFrame(value, 0) }));
  const compiled = vegaLite.compile({ ...spec, params: [...params, ...(spec.params ?? [])], config: theme(font, size, "vconcat" in spec, "y_ticks" in picture.params) }).spec;
  // Each "{name}" becomes a signal, so that words change without a new view and are never code.
  const worded = JSON.parse(JSON.stringify(compiled), (key, value) => {
    const name = wordIn(value?.value) || (key !== "value" && wordIn(value));
    return name ? { signal: name in picture.params ? name : "''" } : value;
  });
  return { spec: worded, readouts, paths };
}

// Rows are changed in place, so that their elements stay: making new ones costs more than drawing.
// A path's rows must also stay in their own series, and in order.
function renewed(old, next, path) {
  const change = vega.changeset(), fields = new Set(), moved = new Set();
  const alike = (row, i) => Object.keys(old[i]).every((field) => typeof row[field] !== "string" || row[field] === old[i][field]);
  const kept = path && !(old.length === next.length && next.every(alike)) ? 0 : Math.min(old.length, next.length);
  for (let i = 0; i < kept; i++) {
    for (const field in old[i]) if (!(field in next[i])) next[i][field] = undefined;
    for (const field in next[i]) {
      if (old[i][field] === next[i][field]) continue;
      old[i][field] = next[i][field];
      fields.add(field);
      moved.add(old[i]);
    }
    next[i] = old[i];
  }
  // Vega hears only of the rows that moved, and so leaves the other curves alone.
  for (const field of fields) change.modify((row) => moved.has(row), field, (row) => row[field]);
  return change.remove(old.slice(kept)).insert(next.slice(kept));
}

export class Chart {
  // With no `box`, it draws nothing until it is asked for an image.
  constructor(picture, font, size, box) {
    const { spec, readouts, paths } = compile(picture, font, size);
    const sized = (pattern) => [...spec.signals, ...["width", "height"].filter((name) => name in spec).map((name) => ({ name, value: spec[name] }))]
      .filter(({ name, value }) => pattern.test(name) && value > 0 && !(name in picture.params));
    this.sizes = [sized(/width$/i), sized(/height$/i)];
    this.tables = spec.data.filter((data) => !data.source && !data.values).map(({ name }) => name);
    const description = box?.getAttribute("aria-label");
    this.view = new vega.View(vega.parse(spec), { renderer: box ? "svg" : "none", container: box, logLevel: vega.Error });
    if (box) {
      // Vega has just labelled the box "Vega visualization". Clipped marks would each be an image with no name.
      box.setAttribute("role", "img");
      box.setAttribute("aria-label", description);
      box.removeAttribute("aria-roledescription");
      box.querySelector("svg").setAttribute("aria-hidden", true);
    }
    Object.assign(this, { readouts, paths, rows: {}, known: new Set(Object.keys(picture.params)), shown: {} });
    // A design that has these two parameters is told its real sizes.
    this.knowsSize = this.known.delete("type_size") && this.known.delete("chart_width");
    if (this.knowsSize) this.view.signal("type_size", size);
  }

  set(picture, frame, packet) {
    const { view, shown } = this;
    for (const name of this.known) {
      const value = inFrame(picture.params[name], frame) ?? null;
      if (JSON.stringify(value) !== JSON.stringify(view.signal(name))) view.signal(name, value);
    }
    for (const name of this.tables) {
      const table = picture.tables[name];
      if (table === shown[name] && !(table && moves(table))) continue;
      const next = rows(table ?? [], frame, packet);
      if (name.endsWith("labels")) for (const row of next) {
        if (!view.container()) row.lift &&= row.lift * IMAGE_LIFT;
        else if (row.color) row.color = asText(row.color);
      }
      view.change(name, renewed(this.rows[name] ?? [], next, this.paths.has(name)));
      [shown[name], this.rows[name]] = [table, next];
    }
    return view.runAsync();
  }

  // Stretch the plots until they and their axes fill a size.
  async fit(...wanted) {
    const { view } = this;
    if (this.knowsSize) view.signal("chart_width", wanted[0]);
    for (let pass = 0; pass < 3; pass++) {
      await view.resize().runAsync();
      const { x1, x2, y1, y2 } = view.scenegraph().root.bounds;
      const used = [Math.max(x2, view.width()) - Math.min(x1, 0), Math.max(y2, view.height()) - Math.min(y1, 0)];
      const spare = wanted.map((pixels, i) => pixels - used[i] - 2 * PADDING - 1);
      if (spare.every((pixels) => Math.abs(pixels) < 2) || pass === 2) return;
      const [widths, heights] = this.sizes, panels = view.scenegraph().root.items[0].items.filter((mark) => mark.role === "scope" && /^concat/.test(mark.name));
      const total = panels.reduce((sum, panel) => sum + panel.items[0].height, 0) || view.height();
      for (const { name } of widths) view.signal(name, Math.max(view.signal(name) + spare[0], 40));
      for (const { name } of heights) view.signal(name, Math.max(view.signal(name) * (1 + spare[1] / total), 8));
    }
  }
}
