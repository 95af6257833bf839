// A finger that lands on a slider may be about to scroll. The slider keeps its value until the
// finger moves sideways, or lifts as in a tap.
const DECIDED_PX = 6;

// The touch whose purpose isn't known yet.
let touch = null;

function accept() {
  const { range, before, wanted } = touch;
  touch = null;
  if (wanted === before) return;
  range.value = wanted;
  range.dispatchEvent(new Event("input", { bubbles: true }));
}

addEventListener("pointerdown", ({ target, pointerType, clientX, clientY }) => {
  const onSlider = pointerType !== "mouse" && target.matches("input[type=range]");
  touch = onSlider ? { range: target, before: target.value, wanted: target.value, x: clientX, y: clientY } : null;
}, true);

for (const type of ["input", "change"]) {
  addEventListener(type, (event) => {
    if (event.target !== touch?.range) return;
    event.stopPropagation();
    if (type === "input") touch.wanted = touch.range.value;
    touch.range.value = touch.before;
  }, true);
}

addEventListener("pointermove", ({ clientX, clientY }) => {
  if (touch && Math.abs(clientX - touch.x) > Math.max(Math.abs(clientY - touch.y), DECIDED_PX)) accept();
}, true);

// A scroll ends in `pointercancel` instead, and its touch is never accepted.
addEventListener("pointerup", () => touch && accept(), true);
addEventListener("keydown", () => (touch = null), true);
addEventListener("touchend", () => {
  const ended = touch;
  setTimeout(() => { if (touch === ended) touch = null; });
}, true);
