// A double click is one click. After a click on a button, an invisible shield lies under the pointer
// until the server has answered, so a second click reaches neither that button nor what replaces it.
const BUTTONS = ".stButton button, .stFormSubmitButton button, .stPageLink a";
const DOUBLE_CLICK_MS = 500, TIME_TO_SEE_MS = 200, LONGEST_WAIT_MS = 4000, RADIUS_PX = 14;

const app = document.querySelector(".stApp"), shield = document.createElement("div");
shield.id = "bv-shield";
shield.style.cssText = `position: fixed; z-index: 2147483647; padding: ${RADIUS_PX}px; margin: -${RADIUS_PX}px; cursor: pointer; touch-action: manipulation`;
// Without this, a dialog that opens would switch the shield off.
shield.dataset.reactAriaTopLayer = true;
let clickedAt = 0, timer = null;

function lowerAfter(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(() => shield.remove(), milliseconds);
}

// `counted_clicks.js` has already taken the clicks on buttons that are meant to be clicked repeatedly.
document.addEventListener("click", (event) => {
  const { target, detail: clicks, clientX, clientY } = event, byKeyboard = clicks === 0;
  if (byKeyboard || !target.closest(BUTTONS)) return;
  // This button has taken the place of one of those.
  if (clicks > 1) return event.stopPropagation();
  Object.assign(shield.style, { left: `${clientX}px`, top: `${clientY}px` });
  document.body.append(shield);
  clickedAt = performance.now();
  lowerAfter(LONGEST_WAIT_MS);
}, true);

new MutationObserver(() => {
  if (!shield.isConnected || app.dataset.testScriptState !== "notRunning") return;
  lowerAfter(Math.max(clickedAt + DOUBLE_CLICK_MS - performance.now(), TIME_TO_SEE_MS));
}).observe(app, { attributeFilter: ["data-test-script-state"] });

// A click on the shield must not move the focus, or count as a click outside an open menu.
for (const type of ["pointerdown", "mousedown", "click"]) {
  addEventListener(type, (event) => {
    if (event.target !== shield) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
}

// Holding Enter down is one click too.
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && event.target.closest(BUTTONS)) event.preventDefault();
}, true);
