// A row of heights to draw across with a pointer, or to set one by one with the arrow keys.
import { controls } from "./control.js";
import * as drag from "./drag.js";

export const sketch = controls((pad, send) => {
  pad.className = "bv-sketch";
  pad.tabIndex = 0;
  pad.setAttribute("role", "slider");
  pad.innerHTML = `<svg viewBox="0 0 1 1" preserveAspectRatio="none"><polygon/><line y1="0" y2="1"/></svg>`;
  let control = null, heights = [], at = 0, drawing = false;

  const clamp = (x, top) => Math.min(Math.max(x, 0), top);
  const paint = () => {
    const across = (i) => i / (heights.length - 1);
    pad.querySelector("polygon").setAttribute("points", `0,1 ${heights.map((h, i) => [across(i), 1 - h]).join(" ")} 1,1`);
    for (const end of ["x1", "x2"]) pad.querySelector("line").setAttribute(end, across(at));
    pad.setAttribute("aria-valuenow", heights[at]);
    pad.setAttribute("aria-valuetext", `point ${at + 1} of ${heights.length}, height ${heights[at]}`);
  };
  const draw = (to, height, held) => {
    const from = at, start = heights[at];
    at = clamp(Math.round(to), heights.length - 1);
    for (let i = Math.min(from, at); i <= Math.max(from, at); i++) {
      const between = i === at ? height : start + ((height - start) * (i - from)) / (at - from);
      if (drawing || i === at) heights[i] = Math.round(clamp(between, 1) * 100) / 100;
    }
    paint();
    // The shape so far is a slider with one stop.
    const now = { ...control, stops: [[...heights]] };
    if (!drawing) drag.grab(now, 0, pad);
    drag.move(0, now);
    if (!held) drag.release(send({ value: [...heights] }));
  };
  const follow = (event, held) => {
    const { left, bottom, width, height } = pad.getBoundingClientRect();
    draw(((event.clientX - left) / width) * (heights.length - 1), (bottom - event.clientY) / height, held);
    drawing = held;
  };
  pad.onpointerdown = (event) => { pad.setPointerCapture(event.pointerId); follow(event, true); };
  pad.onpointermove = (event) => drawing && follow(event, true);
  pad.onpointerup = (event) => drawing && follow(event, false);
  pad.onpointercancel = () => { drawing = false; drag.release(send({ value: [...heights] })); };
  pad.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key], rise = { ArrowDown: -0.05, ArrowUp: 0.05 }[event.key];
    if (step) { at = clamp(at + step, heights.length - 1); paint(); }
    if (rise) draw(at, heights[at] + rise, false);
    if (step || rise) event.preventDefault();
  };

  return (data, idle) => {
    pad.setAttribute("aria-label", data.label);
    if (drawing || !idle) return;
    control = data;
    heights = [...data.heights];
    at = clamp(at, heights.length - 1);
    paint();
  };
});
