import { controls } from "./control.js";
import * as drag from "./drag.js";

// A pointer that only passes over a slider asks for nothing.
const LINGER_MS = 70;

export const slider = controls((box, send) => {
  box.className = "bv-slider";
  box.innerHTML = `<div><span></span><button>?</button></div><input type="text" autocomplete="off" maxlength="40">
    <input type="range" min="0" step="1"><small hidden></small><p role="alert"></p>`;
  const [{ children: [label, ask] }, exact, range, help, problem] = box.children;
  let control = null, grip = null, moved = false, typing = false, lingering = null;

  const at = () => Number(range.value);
  const paint = (text) => {
    range.style.setProperty("--share", at() / (range.max || 1));
    range.setAttribute("aria-valuetext", text);
    if (!typing) exact.value = text;
  };
  const take = (by) => { grip = by; drag.grab(control, at(), box); };
  const release = () => {
    if (grip) drag.release(moved && send({ value: control.stops[at()] }));
    grip = null;
    moved = false;
  };
  range.onpointerenter = () => (lingering = setTimeout(() => drag.approach(control, at(), box), LINGER_MS));
  range.onpointerleave = () => { clearTimeout(lingering); drag.leave(box); };
  range.onpointerdown = () => take("pointer");
  // A key that is tapped gives a final value at once. One that repeats is a hand on the slider.
  range.onkeydown = (event) => { if (event.repeat && !grip) take("key"); };
  range.onpointerup = range.onkeyup = range.onblur = range.ontouchend = release;
  range.onchange = () => grip !== "key" && release();
  range.oninput = () => {
    const tapped = !grip;
    if (tapped) { grip = "tap"; drag.grab({ ...control, swept: false }, at(), box); }
    moved = true;
    paint(String(control.stops[at()]));
    drag.move(at());
    if (tapped) release();
  };
  ask.onclick = () => ask.setAttribute("aria-expanded", !help.toggleAttribute("hidden"));
  exact.oninput = () => (typing = true);
  exact.onblur = () => (typing = false);
  exact.onchange = () => { typing = false; send({ text: exact.value }); };

  return (data, idle) => {
    label.textContent = data.label;
    box.style.setProperty("--bv-color", data.color || null);
    ask.title = help.textContent = data.help;
    ask.hidden = !data.help;
    ask.setAttribute("aria-label", `Explain ${data.label}`);
    range.setAttribute("aria-label", data.label);
    range.setAttribute("aria-description", data.help);
    exact.setAttribute("aria-label", `${data.label}, exact value`);
    exact.setAttribute("aria-invalid", Boolean(data.problem));
    problem.textContent = data.problem;
    if (grip || !idle) return;
    control = data;
    Object.assign(range, { max: data.stops.length - 1, value: data.position });
    paint(data.text);
  };
});
