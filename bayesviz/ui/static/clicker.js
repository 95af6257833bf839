// A clicker's keys. A press steps the player here if that has frames left, or else goes to the page.
import { newToken, parts } from "./drag.js";

const PATIENCE_MS = 4000, MOST_PRESSES = 24, PRESSES_WHEN_LONG = 10;
// A clicker's start button sends F5 and Escape in turn, and its blank button "." or B.
const ALWAYS = { PageDown: "forward", PageUp: "back", F5: "start" };
const OUTSIDE_CONTROLS = { ArrowRight: "forward", ArrowLeft: "back", r: "reset", p: "present" };
// At home these keys scroll.
const PROJECTED = { ArrowDown: "forward", " ": "forward", ArrowUp: "back", Home: "first", End: "last", n: "notes", Escape: "stop", ".": "blank", b: "blank" };
const PLAYER = "bayesviz:player";

const queue = [];
let now = null, awaited = null, speaker = null, tabbed = false;

const playing = (fold) => [...parts].find((part) => part.last > 0 && (fold === undefined || part.rest.fold === fold));

function work() {
  while (now && queue.length && !awaited) {
    const action = queue.shift(), part = playing();
    const start = now.start === null || now.start < 0 ? part?.opening : now.start;
    const end = now.until < 0 ? part?.last : Math.min(now.until, part?.last);
    const waits = part?.step < end, played = part?.step > start;
    const stride = now.stride || (part?.last > MOST_PRESSES ? Math.ceil(part.last / PRESSES_WHEN_LONG) : 1);
    part?.pause();
    if (action === "forward" && now.plays && waits) part.go(Math.min(part.step + stride, end));
    else if (action === "back" && now.rewinds && played) part.go(Math.max(part.step - stride, start));
    else {
      awaited = { token: newToken(), timer: setTimeout(() => { awaited = null; queue.length = 0; }, PATIENCE_MS) };
      now.send("press", { action, waits, played, token: awaited.token });
    }
  }
  if (!awaited) notePlayer();
  now?.root.toggleAttribute("data-ready", !awaited);
}

// The page knows nothing of the player's frame, so the tab keeps it for a reload or a new connection.
function notePlayer() {
  const part = playing();
  if (now && part) try { sessionStorage[PLAYER] = JSON.stringify([now.where, part.step]); } catch {}
}

function resumePlayer(own, patience = 100) {
  try { own.kept ??= JSON.parse(sessionStorage[PLAYER]); } catch { return; }
  const [where, frame] = own.kept, part = playing();
  if (where !== own.where || now?.opening !== own.opening) return;
  if (part?.rest.cue?.[0] === own.opening) part.go(frame);
  else if (patience) setTimeout(() => resumePlayer(own, patience - 1), 50);
}

const blank = (on) => document.documentElement.classList.toggle("bv-blanked", on);
const isBlank = () => document.documentElement.classList.contains("bv-blanked");

function actionOf({ key, target, shiftKey, ctrlKey, metaKey, altKey }) {
  if (!now || ctrlKey || metaKey || altKey || document.querySelector("[role=dialog], [role=listbox]")) return null;
  const typing = target.matches("textarea, input:is([type=text], [type=number], :not([type])):not([role=combobox])");
  // A control that was reached by the keyboard keeps its keys. One that was clicked gives them up.
  if (typing || (tabbed && target.matches("input, select, button, a, [role=slider]"))) return ALWAYS[key];
  if (key === " " && shiftKey) key = "ArrowUp";
  return { ...ALWAYS, ...OUTSIDE_CONTROLS, ...(now.projected && PROJECTED) }[key.length === 1 ? key.toLowerCase() : key];
}

function hear(event) {
  tabbed ||= event.key === "Tab";
  // The box sends its text on this key, and the button's click must follow that.
  if (event.key === "Enter" && event.target.matches(".st-key-step-question input"))
    setTimeout(() => document.querySelector(".st-key-commit button")?.click(), 100);
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  event.target.blur();
  if (action === "notes") return openNotes();
  // While the screen is blank, a press only brings it back.
  if (action === "blank" || isBlank()) return event.repeat || blank(!isBlank());
  // A key that is held down mustn't run on after it is let go.
  if (!(event.repeat && awaited)) queue.push(action);
  work();
}
addEventListener("keydown", hear, true);
addEventListener("pointerdown", () => (tabbed = false), true);
addEventListener("click", () => blank(false), true);
addEventListener("pagehide", () => { notePlayer(); speaker?.close(); });

function openNotes() {
  speaker = open("", "bayesviz-notes", "popup,width=560,height=560");
  if (!speaker) return;
  speaker.document.title = "Speaker's notes";
  speaker.document.body.style.cssText = "font: 22px/1.4 system-ui; margin: 1em; white-space: pre-line";
  speaker.document.body.innerHTML = "<h3></h3><p></p><p style='color: #1a66b8'></p><p style='color: #565d6b'></p>";
  speaker.onkeydown = hear;
  showNotes();
}

function showNotes() {
  if (speaker && !speaker.closed) Object.values(now.notes ?? {}).forEach((text, i) => (speaker.document.body.children[i].textContent = text));
}

// In a host's frame, keys go to the host's page until the frame has the focus. A browser may refuse
// to give it, and a click outside takes it away, so the page then says what to do.
function sayIfDeaf() {
  const deaf = parent !== window && now?.projected && !document.hasFocus() && !speaker?.document?.hasFocus();
  document.body.classList.toggle("bv-deaf", Boolean(deaf));
}
for (const type of ["focus", "blur"]) addEventListener(type, () => setTimeout(sayIfDeaf, 200));

export function clicker({ parentElement: root, data, setTriggerValue }) {
  const wasProjected = now?.projected, own = (now = { ...JSON.parse(data), send: setTriggerValue, root });
  if (own.projected && !wasProjected) window.focus();
  sayIfDeaf();
  if (own.resumes && root.opening !== own.opening) resumePlayer(own);
  const button = root.querySelector("button") ?? root.appendChild(document.createElement("button"));
  Object.assign(button, { textContent: "Speaker's notes", className: "bv-notes", hidden: !own.projected, onclick: openNotes });
  if (root.opening !== own.opening) document.querySelector(".stMain")?.scrollTo(0, 0);
  root.opening = own.opening;
  showNotes();
  root.toggleAttribute("data-ready", !awaited);
  if (awaited?.token === own.token) {
    clearTimeout(awaited.timer);
    // The step's parts arrive with this message, and need a moment to mount.
    awaited.timer = setTimeout(() => { awaited = null; work(); }, 40);
  }
  // Between two steps it is briefly unmounted, and a press then must not be lost.
  return () => setTimeout(() => { if (now === own) { now = null; blank(false); } }, 500);
}

// Tells the page where its player stands, as a view is made a step.
// Most players rest at their end, and a step that opened there would give it away.
export function playhead({ parentElement: root, data: fold, setTriggerValue }) {
  const part = playing(fold ?? "");
  if (part && !root.told) setTriggerValue("at", { frame: part.step === part.last ? 0 : part.step });
  root.told = true;
}
