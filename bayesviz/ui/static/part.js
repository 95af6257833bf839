// Draws a scene: charts, large numbers, sentences, tables and a player, all at one frame.
import { announce } from "./announce.js";
import { asText, Chart, designs, vegaLoaded } from "./chart.js";
import { crowd } from "./crowd.js";
import { inHand, newToken, parts } from "./drag.js";
import { handle } from "./handle.js";
import { player } from "./player.js";
import { inView, readOut } from "./pointing.js";
import { inFrame, packets } from "./packets.js";

const LAST = 1e6, GRACE_MS = 1500;
const kept = new Map();

const add = (parent, tag, className = "") => Object.assign(parent.appendChild(document.createElement(tag)), { className });
const write = (element, text) => {
  // Changing a text node is far cheaper for the page's style sheets than replacing it.
  if (element.textContent === text) return;
  if (element.firstChild && text) element.firstChild.data = text; else element.textContent = text;
};

function sized(parent, count, tag) {
  while (parent.children.length > count) parent.lastChild.remove();
  while (parent.children.length < count) add(parent, tag);
  return [...parent.children];
}

const words = (className) => (box) => {
  box.className = className;
  return { show: ({ text }, frame) => write(box, inFrame(text, frame)) };
};

function numbers(box) {
  box.className = "bv-numbers";
  return {
    show: ({ all }, frame) => sized(box, all.length, "div").forEach((one, i) => {
      const [label, value] = sized(one, 2, "span");
      write(label, inFrame(all[i].label, frame));
      write(value, inFrame(all[i].value, frame));
      value.style.color = asText(all[i].color);
      value.classList.toggle("bv-long", value.textContent.length > 16);
    }),
  };
}

function table(box) {
  Object.assign(box, { className: "bv-table", tabIndex: 0 });
  const grid = add(box, "table");
  return {
    show({ header, rows }, frame) {
      const lines = [header, ...rows];
      sized(grid, lines.length, "tr").forEach((line, i) =>
        sized(line, lines[i].length, i ? "td" : "th").forEach((cell, j) => write(cell, inFrame(lines[i][j], frame))));
    },
  };
}

function beside(box, part) {
  box.className = "bv-beside";
  const close = () => [...box.children].forEach((column) => showItems(column, []));
  return {
    async show({ columns, shares }, frame, packet) {
      if (box.children.length !== columns.length) close();
      await Promise.all(sized(box, columns.length, "div").map((column, i) => {
        column.style.flexGrow = shares[i] ?? 1;
        return showItems(column, columns[i], frame, packet, part);
      }));
    },
    close,
  };
}

function picture(box, part) {
  box.className = "bv-chart";
  const plot = add(box, "div"), tip = add(box, "div", "bv-tip"), placeHandle = handle(box, part), paintCrowd = crowd(box);
  add(tip, "span");
  tip.hidden = true;
  plot.setAttribute("role", "img");
  let chart = null, built = null, fitted = null, shown = null, size = null, look = null;

  const resizing = new ResizeObserver(() => {
    const { fontFamily, fontSize } = getComputedStyle(box);
    if (!box.clientWidth) return;
    size = [box.clientWidth, box.clientHeight];
    look = [fontFamily, parseFloat(fontSize)];
    part.redraw();
  });
  resizing.observe(box);
  plot.onpointermove = plot.onpointerdown = (event) => chart && !inHand() && readOut(chart, event, tip);
  plot.onpointerleave = (event) => event.pointerType === "mouse" && (tip.hidden = true);
  plot.onclick = (event) => {
    if (!shown?.clickable || !chart) return;
    const { view } = chart, [x, y] = inView(view, event);
    if (x >= 0 && y >= 0 && x <= view.width() && y <= view.height()) part.act(`click:${shown.title}`, [view.scale("x").invert(x), view.scale("y").invert(y)]);
  };

  return {
    async show(item, frame, packet) {
      if (item !== shown) {
        box.style.setProperty("--bv-own-height", `${item.height}px`);
        box.classList.toggle("bv-main", item.title === part.rest.main);
        box.classList.toggle("bv-clickable", item.clickable);
      }
      shown = item;
      tip.hidden = true;
      plot.setAttribute("aria-label", `${item.title}. ${inFrame(item.description, frame)}`);
      await vegaLoaded;
      if (!size?.[0]) return;
      const wanted = [item.design, look, Object.keys(item.params).filter((name) => name !== "handle").sort()].join();
      if (wanted !== built) {
        chart?.view.finalize();
        chart = new Chart(item, ...look, plot);
        [built, fitted] = [wanted, null];
      }
      await chart.set(item, frame, packet);
      // Axis labels may have grown, but the plot mustn't shift under the hand.
      const room = [size, packet === part.rest || !fitted ? part.rest.revision : fitted.split(";")[1]].join(";");
      if (room !== fitted) await chart.fit(...size);
      fitted = room;
      paintCrowd(chart.view, item.tables.crowd, frame, packet);
      placeHandle(chart.view, inFrame(item.params.handle, frame));
      box.toggleAttribute("data-drawn", true);
    },
    close() { resizing.disconnect(); chart?.view.finalize(); },
  };
}

const BUILDERS = {
  Picture: picture, Number: numbers, Table: table, Player: player, Beside: beside,
  Sentence: words("bv-sentence"), Note: words("bv-note"), Message: words("bv-message"),
};

// An item keeps its element from frame to frame, also when others come and go around it.
function showItems(parent, items, frame, packet, part) {
  const grouped = [], counts = {}, old = parent.shown ?? new Map();
  for (const item of items) {
    if (item.kind === "Number" && grouped.at(-1)?.kind === "Number") grouped.at(-1).all.push(item);
    else grouped.push(item.kind === "Number" ? { kind: "Number", all: [item] } : item);
  }
  const keys = grouped.map(({ kind }) => kind + (counts[kind] = (counts[kind] ?? 0) + 1));
  for (const [key, { box, close }] of old) if (!keys.includes(key)) { close?.(); box.remove(); old.delete(key); }
  parent.shown = old;
  return Promise.all(grouped.map((item, i) => {
    if (!old.has(keys[i])) {
      const box = document.createElement("div");
      old.set(keys[i], { box, ...BUILDERS[item.kind](box, part) });
    }
    const { box, show } = old.get(keys[i]);
    if (parent.children[i] !== box) parent.insertBefore(box, parent.children[i] ?? null);
    return show(item, frame, packet);
  }));
}

const playerIn = (items) => items.flatMap((item) => (item.columns ? item.columns.map(playerIn) : item.kind === "Player" && item)).find(Boolean);

export class Part {
  step = 0;
  last = 0;
  mounts = new Map();
  box = Object.assign(document.createElement("div"), { className: "bv-part" });
  pause() {}

  receive(rest) {
    Object.assign(designs, rest.designs);
    const steps = playerIn(rest.scene), last = (steps?.captions.frames?.length ?? 1) - 1, before = this.rest;
    if (rest.subject !== before?.subject || rest.series !== before.series || last !== this.last) {
      this.pause();
      this.step = steps?.from_start ? 0 : last;
    }
    // A lecture's step opens the player at a frame of its own.
    if (rest.cue && rest.cue[0] !== before?.cue?.[0]) {
      const frame = rest.cue[1] ?? (steps?.from_start ? 0 : -1);
      this.pause();
      this.step = this.opening = frame < 0 ? last : Math.min(frame, last);
    }
    Object.assign(this, { rest, last });
    this.box.classList.toggle("bv-still", !rest.live);
    this.box.classList.toggle("bv-blank", !rest.scene.length);
    if (inHand()) this.redraw(); else this.letGo();
  }

  playhead() { return this.rest.toEnd || this.step === this.last ? LAST : this.step; }

  go(step, byHand) { this.step = Math.min(Math.max(step, 0), this.last); byHand ? this.redrawSoon() : this.redraw(); }

  grabbed() { this.pause(); if (this.rest.toEnd && this.step < this.last) this.go(this.last); }

  hold(frame, waiting) {
    this.box.classList.toggle("bv-waiting", waiting);
    if (frame && frame !== this.held) { this.held = frame; this.redrawSoon(); }
  }

  letGo() { this.held = null; this.unannounced = true; this.box.classList.remove("bv-waiting"); this.redraw(); }

  // Later in this same frame. The pointer's next move can't be taken in until its handler ends.
  redrawSoon() { this.soon ??= requestAnimationFrame(() => { this.soon = null; this.redraw(); }); }

  // One drawing at a time, and always of the newest frame.
  async redraw() {
    this.stale = true;
    if (this.drawing) return;
    this.drawing = true;
    try {
      while (this.stale && parts.has(this)) {
        this.stale = false;
        const { packet, frame } = this.held ?? { packet: this.rest, frame: this.step };
        await showItems(this.box, packet.scene, frame, packet, this);
      }
      if (this.unannounced && !this.held) { this.unannounced = false; announce(this.box); }
    } finally {
      this.drawing = false;
    }
  }

  close() { kept.delete(this.rest.part); showItems(this.box, []); }
}

// Streamlit mounts a part anew whenever something appears above it. Its charts and its player's
// place outlive that. For a while it is mounted in both places, and either may be the one to go.
export function part({ parentElement: root, data, setStateValue }) {
  const [rest] = packets(data), own = kept.get(rest.part) ?? new Part();
  const moveIn = () => {
    kept.set(rest.part, own);
    parts.add(own);
    clearTimeout(own.closing);
    if (own.box.parentNode !== root) root.replaceChildren(own.box);
    own.act = (key, value) => {
      const token = newToken();
      setStateValue("act", { key, value, token });
      return token;
    };
    own.receive(rest);
  };
  own.mounts.set(root, moveIn);
  moveIn();
  return () => {
    // A call that was overtaken by the next is cleaned up too, though the mount stays.
    if (own.mounts.get(root) !== moveIn) return;
    own.mounts.delete(root);
    if (own.box.parentNode !== root) return;
    if (own.mounts.size) return [...own.mounts.values()].at(-1)();
    parts.delete(own);
    own.closing = setTimeout(() => own.close(), GRACE_MS);
  };
}
