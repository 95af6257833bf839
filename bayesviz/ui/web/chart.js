// A Vega view of one picture. It is built once for a design, and after that only its data change.
import { inFrame, moves, rows } from "./wire.js";

async function loadVega() {
  // The folder's name changes with its content, so a kept copy is never out of date.
  const packed = await fetch(new URL("vendor/vega.js.gz", import.meta.url), { cache: "force-cache" });
  const code = await new Response(packed.body.pipeThrough(new DecompressionStream("gzip"))).blob();
  const script = document.head.appendChild(document.createElement("script"));
  script.src = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  await new Promise((onload, onerror) => Object.assign(script, { onload, onerror }));
}
export const vegaLoaded = loadVega();
export const designs = {};

const INK = "currentColor", PADDING = 4;

function theme(font, size) {
  const type = { labelColor: INK, titleColor: INK, labelFontSize: size * 0.93, titleFontSize: size, titleFontWeight: 400 };
  return {
    font, aria: false, background: null, padding: PADDING, view: { stroke: null }, concat: { spacing: 8 }, text: { fontSize: size },
    axis: { ...type, domainColor: INK, tickColor: INK, gridColor: INK, domainOpacity: 0.5, tickOpacity: 0.5, gridOpacity: 0.1, labelSeparation: 8 },
    axisY: { domain: false, ticks: false, labelPadding: 6, minExtent: 2.2 * size },
    legend: { ...type, orient: "top", labelLimit: 0 },
  };
}

// Tooltips are taken out, and read by `pointing.js`: Vega would format every row in every frame.
function takeTooltips(spec, found) {
  (spec.layer ?? spec.vconcat ?? []).forEach((inner) => takeTooltips(inner, found));
  if (spec.mark && spec.encoding?.tooltip) {
    spec.name = `readout${Object.keys(found).length}`;
    found[`${spec.name}_marks`] = [spec.encoding.tooltip].flat();
    delete spec.encoding.tooltip;
  }
  return found;
}

export const wordIn = (text) => typeof text === "string" && text.match(/^\{(\w+)\}$/)?.[1];

function compile(picture, font, size) {
  const spec = JSON.parse(designs[picture.design]), readouts = takeTooltips(spec, {});
  for (const panel of spec.vconcat ?? [spec]) Object.assign(panel, { width: 500, height: panel.height ?? 300 });
  const params = Object.entries(picture.params).map(([name, value]) => ({ name, value: inFrame(value, 0) }));
  const compiled = vegaLite.compile({ ...spec, params: [...params, ...(spec.params ?? [])], config: theme(font, size) }).spec;
  // Each "{name}" becomes a signal, so that words change without a new view and are never code.
  const worded = JSON.parse(JSON.stringify(compiled), (key, value) => {
    const name = wordIn(value?.value) || (key !== "value" && wordIn(value));
    return name ? { signal: name in picture.params ? name : "''" } : value;
  });
  return { spec: worded, readouts };
}

export class Chart {
  // With no `box`, it draws nothing until it is asked for an image.
  constructor(picture, font, size, box) {
    const { spec, readouts } = compile(picture, font, size);
    const sized = (pattern) => [...spec.signals, ...["width", "height"].filter((name) => name in spec).map((name) => ({ name, value: spec[name] }))]
      .filter(({ name, value }) => pattern.test(name) && value > 0 && !(name in picture.params));
    this.sizes = [sized(/width$/i), sized(/height$/i)];
    this.tables = spec.data.filter((data) => !data.source && !data.values).map(({ name }) => name);
    this.view = new vega.View(vega.parse(spec), { renderer: box ? "svg" : "none", container: box, logLevel: vega.Error });
    Object.assign(this, { readouts, known: new Set(Object.keys(picture.params)), shown: {} });
  }

  set(picture, frame, packet) {
    const { view, shown } = this;
    for (const name of this.known) {
      const value = inFrame(picture.params[name], frame) ?? null;
      if (JSON.stringify(value) !== JSON.stringify(view.signal(name))) view.signal(name, value);
    }
    for (const name of this.tables) {
      const table = picture.tables[name];
      if (table !== shown[name] || (table && moves(table))) view.data(name, rows(table ?? [], frame, packet));
      shown[name] = table;
    }
    return view.runAsync();
  }

  // Stretch the plots until they and their axes fill a size.
  async fit(...wanted) {
    const { view } = this;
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
